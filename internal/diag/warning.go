package diag

import (
	"cmp"
	"slices"
)

// An Edition is a set of choices for generated code and for what -strict refuses.
type Edition int

// The editions. The zero Edition is the first.
const (
	Edition1 Edition = iota + 1
	Edition2
)

// A Warning is a problem that does not stop a command.
type Warning struct {
	Problem
	// From is the first edition in which -strict makes an error of it. A warning that is
	// added after an edition's release counts from the next, so that no manifest starts to fail.
	From Edition
}

// Warnings is a list of warnings.
type Warnings []Warning

// Addf adds a warning that counts from the given edition.
func (ws *Warnings) Addf(from Edition, pos Pos, format string, args ...any) {
	*ws = append(*ws, Warning{Problemf(pos, format, args...), from})
}

// Sorted returns the warnings in the order of their places, without repeats.
func (ws Warnings) Sorted() Warnings {
	return slices.Compact(slices.SortedFunc(slices.Values(ws), func(a, b Warning) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Message, b.Message))
	}))
}

// Strict returns the warnings that count in an edition as an error, or nil where there are none.
func (ws Warnings) Strict(edition Edition) error {
	var problems Problems
	for _, w := range ws {
		if w.From <= max(edition, Edition1) {
			problems = append(problems, w.Problem)
		}
	}
	return problems.Err()
}
