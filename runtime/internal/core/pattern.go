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

	// fixed holds the words of a fixed-length ASCII pattern of size bytes.
	fixed []fixedWord
	size  int

	linear    func() *regexp.Regexp
	backtrack func(string) (bool, error)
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
	return false, faultf(Limit, 0, "matching pattern %s exceeds the limit of time or memory", quote(p.source))
}
