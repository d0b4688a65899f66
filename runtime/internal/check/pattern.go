package check

import (
	"regexp"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/regex"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// patternReserve is how many steps the extended patterns of one message may take, beyond
// those in proportion to their texts.
const patternReserve = 100_000_000

// A Pattern is an ECMA-262 regular expression, in the fastest form that means the same. It is written
// as a literal and compiled when it is first used, so a program links only the engines that it needs.
type Pattern struct {
	// Source is the expression as the schema has it.
	Source string
	// Expr is its translation for Compile, which is [Linear] or [Extended].
	Expr    string
	Compile func(expr string) Matcher
	// Layout takes their place for ASCII text of one length. It has a digit for
	// each byte, which is the number of the class that the byte is taken from.
	Layout  string
	Classes []string

	compiled atomic.Pointer[compiledPattern]
}

type compiledPattern struct {
	fixed   fixedMatcher
	matcher Matcher
}

// A Matcher has the contract of [regex.Regexp.Match].
type Matcher func(s string, reserve int64) (matched bool, left int64)

// Linear compiles an expression for package regexp.
func Linear(expr string) Matcher {
	re := regexp.MustCompile(expr)
	return func(s string, reserve int64) (bool, int64) { return re.MatchString(s), reserve }
}

// Extended compiles an expression with lookaround, a backreference or a large count.
func Extended(expr string) Matcher { return regex.MustCompile(expr).Match }

// MatchString reports whether s matches p, and false where finding out takes too much work.
func (p *Pattern) MatchString(s string) bool {
	if c := p.compiled.Load(); c != nil && c.fixed.pairs != nil {
		return len(s) == c.fixed.size && matchPairs(c.fixed.pairs, s)
	}
	ok, _, _ := p.match(s, 0)
	return ok
}

func (p *Pattern) compile() *compiledPattern {
	c := new(compiledPattern)
	if p.Compile != nil {
		c.matcher = p.Compile(p.Expr)
	} else {
		c.fixed = newFixedMatcher(p.Layout, p.Classes)
	}
	p.compiled.Store(c)
	return c
}

// match is given how much of the message's reserve is spent, and returns how much is spent afterwards.
func (p *Pattern) match(s string, spent int64) (ok bool, _ int64, _ *syntax.Fault) {
	c := p.compiled.Load()
	if c == nil {
		c = p.compile()
	}
	if c.matcher == nil {
		return c.fixed.match(s), spent, nil
	}
	ok, left := c.matcher(s, patternReserve-spent)
	if left < 0 {
		return false, patternReserve, syntax.Faultf(syntax.Limit, 0, "matching pattern %s exceeds the limit of work or memory", p.quoted())
	}
	return ok, patternReserve - left, nil
}

// Mismatch is the message for text that does not match p.
func (p *Pattern) Mismatch() string { return "does not match pattern " + p.quoted() }

// quoted shows p in a message as the schema has it, cut to a readable length.
func (p *Pattern) quoted() string { return "/" + syntax.Shorten(p.Source, 200) + "/" }
