// Package regex matches the ECMA-262 patterns that package regexp cannot: those with
// lookaround, backreferences or counts above 1,000.
//
// A match first backtracks, which is fastest on ordinary text. Where that takes more than a
// few steps for each byte, an automaton takes over and answers in linear time. No automaton
// can follow a backreference, so such a pattern backtracks until its budget is spent.
// Budgets count steps and never time, so the same text always gets the same answer.
package regex

import "sync"

// A Regexp is a compiled expression. It is safe for concurrent use.
type Regexp struct {
	program *program
	// automaton gives nil where the expression has none.
	automaton func() *automaton
	// size is the number of nodes in the expression.
	size int64
}

// MustCompile reads an expression in the form that the generator writes, and panics on any other; see [parser].
func MustCompile(expr string) *Regexp {
	t, err := parse(expr)
	if err != nil {
		panic(err)
	}
	return &Regexp{
		program:   compileProgram(t),
		automaton: sync.OnceValue(func() *automaton { return compileAutomaton(t) }),
		size:      int64(t.nodes),
	}
}

const (
	// quickSteps is what backtracking may take for each byte and each node before it gives way.
	quickSteps = 16
	// linearSteps is what an automaton may take for each pair of a byte and a node. Only counts call for more.
	linearSteps = 8

	// quickMemory and maxMemory bound the bytes of the first attempt and of the second.
	quickMemory = 1 << 20
	maxMemory   = 64 << 20
)

// Match reports whether s, which is UTF-8, holds a match. The steps that it takes beyond those
// in proportion to s come out of reserve, and it returns what is left of that. Where the reserve
// runs out, or memory does, there is no answer and left is negative.
func (re *Regexp) Match(s string, reserve int64) (matched bool, left int64) {
	length := int64(len(s)) + 1
	quick := quickSteps * (length + re.size)
	matched, left = re.program.match(s, quick, quickMemory)
	if left >= 0 {
		return matched, reserve
	}
	if a := re.automaton(); a != nil {
		matched, left = a.match(s, linearSteps*length*re.size+reserve)
	} else {
		matched, left = re.program.match(s, quick+reserve, maxMemory)
	}
	return matched, min(reserve, left)
}
