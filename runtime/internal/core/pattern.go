package core

import (
	"regexp"
	"sync"

	"github.com/protogen/protogen/runtime/internal/regex"
)

// patternReserve is how many steps the extended patterns of one message may take, beyond
// those in proportion to their texts.
const patternReserve = 100_000_000

// A Pattern is an ECMA-262 regular expression, in the fastest form that means the same.
type Pattern struct {
	source string

	// fixed holds the words of a fixed-length ASCII pattern of size bytes.
	fixed []fixedWord
	size  int

	linear   func() *regexp.Regexp
	extended func() matcher
}

// A matcher is [regex.Regexp.Match]. As a function, it is linked only where a pattern needs it.
type matcher func(s string, reserve int64) (matched bool, left int64)

// LinearPattern matches by expr, a translation of source for package regexp.
func LinearPattern(source, expr string) *Pattern {
	return &Pattern{source: source, linear: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })}
}

// ExtendedPattern matches by what expr gives, a translation of source for package regex.
func ExtendedPattern(source string, expr func() string) *Pattern {
	return &Pattern{source: source, extended: sync.OnceValue(func() matcher { return regex.MustCompile(expr()).Match })}
}

// MatchString reports whether s matches p, and false where finding out takes too much work.
func (p *Pattern) MatchString(s string) bool {
	ok, _, _ := p.match(s, 0)
	return ok
}

// match is given how much of the message's reserve is spent, and returns how much is spent afterwards.
func (p *Pattern) match(s string, spent int64) (ok bool, _ int64, _ *Fault) {
	switch {
	case p.fixed != nil:
		return p.matchFixed(s), spent, nil
	case p.linear != nil:
		return p.linear().MatchString(s), spent, nil
	}
	ok, left := p.extended()(s, patternReserve-spent)
	if left < 0 {
		return false, patternReserve, faultf(Limit, 0, "matching pattern %s exceeds the limit of work or memory", p.quoted())
	}
	return ok, patternReserve - left, nil
}

// quoted shows p in a message as the schema has it, cut to a readable length.
func (p *Pattern) quoted() string { return "/" + shorten(p.source, 200) + "/" }
