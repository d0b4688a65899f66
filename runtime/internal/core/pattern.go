package core

import (
	"regexp"
	"sync"
	"time"
)

// BacktrackBudget is the time that one message may spend in backtracking patterns.
const BacktrackBudget = time.Second

// A Pattern is an ECMA-262 regular expression, in the fastest form that means the same.
type Pattern struct {
	source string

	// fixed has, for each position of a fixed-length ASCII pattern, the bit of its
	// class. classes has, for each byte, the bits of the classes that hold it.
	fixed   []uint8
	classes *[256]uint8

	linear    func() *regexp.Regexp
	backtrack func(string) (bool, error)
}

// FixedPattern matches text with one byte for each digit of layout, taken from the
// class that the digit numbers. There are at most eight classes.
func FixedPattern(source, layout string, classes ...string) *Pattern {
	p := &Pattern{source: source, fixed: make([]uint8, len(layout)), classes: new([256]uint8)}
	for i, class := range classes {
		for _, b := range []byte(class) {
			p.classes[b] |= 1 << i
		}
	}
	for i := range p.fixed {
		p.fixed[i] = 1 << (layout[i] - '0')
	}
	return p
}

// LinearPattern matches by expr, a translation of source for package regexp.
func LinearPattern(source, expr string) *Pattern {
	return &Pattern{source: source, linear: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
}

// BacktrackPattern matches by a function that fails where it takes too long.
func BacktrackPattern(source string, match func(string) (bool, error)) *Pattern {
	return &Pattern{source: source, backtrack: match}
}

// MatchString reports whether s matches p, and false where finding out takes too long.
func (p *Pattern) MatchString(s string) bool {
	var spent time.Duration
	ok, _ := p.match(s, &spent)
	return ok
}

func (p *Pattern) matchFixed(s string) bool {
	fixed, classes := p.fixed, p.classes
	if len(s) != len(fixed) {
		return false
	}
	var missed uint8
	for len(s) >= 4 && len(fixed) >= 4 {
		missed |= fixed[0]&^classes[s[0]] | fixed[1]&^classes[s[1]] | fixed[2]&^classes[s[2]] | fixed[3]&^classes[s[3]]
		s, fixed = s[4:], fixed[4:]
	}
	for i, bit := range fixed {
		missed |= bit &^ classes[s[i]]
	}
	return missed == 0
}

// match adds the time that backtracking takes to spent, and fails past the budget.
func (p *Pattern) match(s string, spent *time.Duration) (bool, *Fault) {
	switch {
	case p.fixed != nil:
		return p.matchFixed(s), nil
	case p.linear != nil:
		return p.linear().MatchString(s), nil
	}
	if *spent <= BacktrackBudget {
		began := time.Now()
		ok, err := p.backtrack(s)
		*spent += time.Since(began)
		if err == nil {
			return ok, nil
		}
		*spent += BacktrackBudget
	}
	return false, faultf(Limit, 0, "matching pattern %s exceeds the time limit", quote(p.source))
}
