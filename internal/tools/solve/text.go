package solve

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/schema/ecma"
)

// formatExamples holds a string for each format. Examples follow a format even where
// it is only an annotation, since other validators may assert it.
var formatExamples = map[string]string{
	"byte":                  "YQ==",
	"date":                  "2030-01-02",
	"date-time":             "2030-01-02T03:04:05Z",
	"duration":              "PT1S",
	"email":                 "a@example.com",
	"hostname":              "example.com",
	"idn-email":             "a@example.com",
	"idn-hostname":          "example.com",
	"ipv4":                  "192.0.2.1",
	"ipv6":                  "2001:db8::1",
	"iri":                   "https://example.com/a",
	"iri-reference":         "https://example.com/a",
	"json-pointer":          "/a",
	"relative-json-pointer": "0/a",
	"time":                  "03:04:05Z",
	"uri":                   "https://example.com/a",
	"uri-reference":         "https://example.com/a",
	"uri-template":          "https://example.com/{a}",
	"url":                   "https://example.com/a",
	"uuid":                  "00000000-0000-4000-8000-000000000000",
}

// formatShapes holds, for each format that can be asserted, a pattern for many of its strings.
var formatShapes = map[string]string{
	"date":          `^20\d\d-0[1-9]-1\d$`,
	"date-time":     `^20\d\d-0[1-9]-1\dT0\d:[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]0\d:00)$`,
	"duration":      `^P(\d+[YMWD]|T\d+[HMS])$`,
	"email":         `^[a-z\d]{1,64}@([a-z]{1,60}\.)+[a-z]{2,20}$`,
	"hostname":      `^[a-z]{1,60}(\.[a-z]{1,60})*$`,
	"ipv4":          `^(1?[1-9]?\d)(\.1?[1-9]?\d){3}$`,
	"ipv6":          `^[\da-f]{1,4}(:[\da-f]{1,4}){7}$`,
	"json-pointer":  `^(/\w*)*$`,
	"time":          `^0\d:[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]0\d:00)$`,
	"uri":           `^[a-z]+:(//[a-z.]+/)?[\w.-][\w./-]*$`,
	"uri-reference": `^([a-z]+:(//[a-z.]+/)?)?[\w.-][\w./-]*$`,
	"uuid":          `^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$`,
}

// text decides lengths, enums and regular patterns exactly. For formats and patterns
// that backtrack it can only try strings.
func (b *search) text() Answer {
	least, most := b.sizes(b.atoms)
	if least > most {
		return Answer{}
	}
	var (
		regular, opaque []Term
		guesses         []string
		excluded        int
	)
	for _, t := range b.atoms {
		switch n := b.node(t); {
		case n.op == opHint:
			guesses = append(guesses, formatExamples[n.text])
		case n.op == opFormat || (n.op == opPattern && n.pattern.Extended):
			opaque = append(opaque, t)
		case n.op != opSize:
			regular, excluded = append(regular, t), excluded+len(n.values)
		}
	}
	if b.random == nil && least <= MaxSize {
		b.steps += int(least / 16)
		guesses = append(guesses, strings.Repeat("a", int(max(least, 1))), "other", "", "a"+strconv.Itoa(excluded))
	}
	for _, guess := range guesses {
		if v := stringValue(guess); b.fits(v) {
			return found(v)
		}
	}
	p, err := b.product(regular)
	if err != nil {
		return Answer{Undecided: err.Error()}
	}
	if b.random != nil {
		if v := p.wander(b.random, least, most); b.fits(v) {
			return found(v)
		}
	}
	// Where the patterns contradict each other, that shows sooner without the least length.
	a := p.shortest(nil, 0, 0, most)
	switch {
	case a.Value != nil && least > MaxSize:
		return Answer{Undecided: tooLarge}
	case a.Value != nil && a.Value.length() < least:
		a = p.shortest(nil, 0, least, most)
	}
	if a.Value == nil || b.fits(a.Value) {
		return a
	}
	return b.guess(p, regular, opaque, least, most)
}

// ofFormat returns the shortest string in the usual shape of t's format, if t asks for that format and the string fits.
func (b *search) ofFormat(t Term, regular []Term, least, most int64) *Value {
	shape, err := ecma.Compile(formatShapes[b.node(t).text])
	if err != nil || t.negated() || shape.Everything {
		return nil
	}
	p, err := b.product(append(slices.Clip(regular), b.pattern(shape)))
	if err != nil {
		return nil
	}
	if v := p.shortest(nil, 0, least, most).Value; b.fits(v) {
		return v
	}
	return nil
}

// guess tries strings that p accepts against the opaque atoms.
func (b *search) guess(p *product, regular, opaque []Term, least, most int64) Answer {
	const tries = 200
	lengths := []int64{least + 1, least + 2, least + 3}
	sources := []*product{p}
	var names []string
	for _, t := range opaque {
		n := b.node(t)
		names = append(names, strconv.Quote(n.text))
		if n.op == opFormat {
			if v := b.ofFormat(t, regular, least, most); v != nil {
				return found(v)
			}
			continue
		}
		tokens := patternToken.FindAllString(n.text, -1)
		// Strings that hold what the lookarounds look for are worth a try, to match or to miss.
		for _, source := range []string{relax(tokens), relax(inlineLookarounds(tokens))} {
			if like, err := ecma.Compile(source); err == nil && !like.Extended && !like.Everything {
				if q, err := b.product(append(slices.Clip(regular), b.pattern(like))); err == nil {
					sources = append(sources, q)
				}
			}
		}
		for _, token := range tokens {
			if count := largeCount.FindStringSubmatch(token); count != nil {
				length, _ := strconv.ParseInt(count[1], 10, 20)
				lengths = append(lengths, length, length+1)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < tries && !b.outOfSteps(); i++ {
		var v *Value
		if b.steps += 200; i >= len(lengths) {
			v = sources[i%len(sources)].wander(random, least, most)
		} else if lengths[i] <= most {
			v = p.shortest(nil, 0, lengths[i], most).Value
		}
		if v == nil {
			continue
		}
		// A backreference asks for some part to come twice.
		characters := []rune(v.text)
		at := random.IntN(len(characters) + 1)
		for _, text := range []string{v.text, v.text + v.text, v.text + string(characters[:at]), string(characters[:at]) + string(characters[max(at-1, 0):])} {
			if v := stringValue(text); b.fits(v) {
				return found(v)
			}
		}
	}
	slices.Sort(names)
	return Answer{Undecided: "strings can only be tried against " + strings.Join(names, " and ") + ", and none that was tried is an example"}
}
