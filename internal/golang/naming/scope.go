package naming

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Scope is a set of names in use.
type Scope map[string]bool

// A Claim asks for one name.
type Claim struct {
	// Choices are the acceptable names, best first. There is at least one.
	Choices []string
	// Source is the text being named. Between claims for one name the plainer source wins,
	// and where no choice is left the name gets a fingerprint of it.
	Source string
	// Rank settles a clash before Source does; the lower wins.
	Rank int
	// Companions gives the other names that go with a name. It may be nil.
	Companions func(name string) []string
	// Grant receives the name.
	Grant func(name string)
}

// Take marks name and its companions as used, if all are free.
func (s Scope) Take(name string, companions func(string) []string) bool {
	names := []string{name}
	if companions != nil {
		names = append(names, companions(name)...)
	}
	if slices.ContainsFunc(names, func(n string) bool { return s[n] }) {
		return false
	}
	for _, n := range names {
		s[n] = true
	}
	return true
}

// Fresh takes name, with a number after it where that is needed. It is for unexported names.
func (s Scope) Fresh(name string) string {
	fresh := name
	for n := 2; !s.Take(fresh, nil); n = max(n+1, len(s)-100) {
		fresh = name + strconv.Itoa(n)
	}
	return fresh
}

// Settle grants every claim a name. All get to try their first choice before any tries its second.
func (s Scope) Settle(claims []Claim) {
	claims = slices.Clone(claims)
	slices.SortStableFunc(claims, func(a, b Claim) int {
		return cmp.Or(
			cmp.Compare(a.Rank, b.Rank),
			cmp.Compare(len(a.Choices[0]), len(b.Choices[0])), // Foo takes FooCodec before a type can
			cmp.Compare(oddness(a.Source), oddness(b.Source)),
			cmp.Compare(b.Source, a.Source), // lower case first
		)
	})
	for round := 0; len(claims) > 0; round++ {
		claims = slices.DeleteFunc(claims, func(c Claim) bool {
			var name string
			if round < len(c.Choices) {
				name = c.Choices[round]
				if !s.Take(name, c.Companions) {
					return false
				}
			} else {
				base := c.Choices[0] + "_" + fingerprint(c.Source)
				name = base
				for n := 2; !s.Take(name, c.Companions); n = max(n+1, len(s)-100) {
					name = base + "_" + strconv.Itoa(n)
				}
			}
			c.Grant(name)
			return true
		})
	}
}

// oddness counts the characters of text that a name loses.
func oddness(text string) int {
	return len(text) - len(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text))
}
