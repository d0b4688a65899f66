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
	// pairs holds the same by twos, where that is faster.
	pairs []fixedPair

	// Any other pattern is compiled from expr when it is first used. Its constructor must stay one
	// expression, which the compiler evaluates, so that a program links only the engines that it uses.
	expr    string
	compile func(expr string) matcher
	once    sync.Once
	matcher matcher
}

// A matcher has the contract of [regex.Regexp.Match].
type matcher func(s string, reserve int64) (matched bool, left int64)

// LinearPattern matches by expr, a translation of source for package regexp.
func LinearPattern(source, expr string) *Pattern {
	return &Pattern{source: source, expr: expr, compile: compileLinear}
}

func compileLinear(expr string) matcher {
	re := regexp.MustCompile(expr)
	return func(s string, reserve int64) (bool, int64) { return re.MatchString(s), reserve }
}

// ExtendedPattern matches by expr, a translation of source for package regex.
func ExtendedPattern(source, expr string) *Pattern {
	return &Pattern{source: source, expr: expr, compile: compileExtended}
}

func compileExtended(expr string) matcher { return regex.MustCompile(expr).Match }

// MatchString reports whether s matches p, and false where finding out takes too much work.
func (p *Pattern) MatchString(s string) bool {
	ok, _, _ := p.match(s, 0)
	return ok
}

// match is given how much of the message's reserve is spent, and returns how much is spent afterwards.
func (p *Pattern) match(s string, spent int64) (ok bool, _ int64, _ *Fault) {
	if p.fixed != nil {
		return p.matchFixed(s), spent, nil
	}
	p.once.Do(func() { p.matcher = p.compile(p.expr) })
	ok, left := p.matcher(s, patternReserve-spent)
	if left < 0 {
		return false, patternReserve, faultf(Limit, 0, "matching pattern %s exceeds the limit of work or memory", p.quoted())
	}
	return ok, patternReserve - left, nil
}

// quoted shows p in a message as the schema has it, cut to a readable length.
func (p *Pattern) quoted() string { return "/" + shorten(p.source, 200) + "/" }
