package diag

import (
	"cmp"
	"fmt"
	"slices"
)

// A Warning is a problem that does not stop a command.
type Warning struct {
	Problem
	// Kind is the same for warnings that differ only in their details.
	Kind string
	// Schema is the place of the schema that the warning is about. It is zero for a warning about a whole document.
	Schema Pos
}

// Warnings is a list of warnings.
type Warnings []Warning

// Addf adds a warning. Its format is its Kind.
func (ws *Warnings) Addf(pos Pos, format string, args ...any) {
	ws.AddAbout(Pos{}, pos, format, args...)
}

// AddAbout is Addf for a warning that matters only where the schema at the first place is used.
func (ws *Warnings) AddAbout(schema, pos Pos, format string, args ...any) {
	*ws = append(*ws, Warning{Problemf(pos, format, args...), format, schema})
}

// Sorted returns the warnings in the order of their places, without repeats.
func (ws Warnings) Sorted() Warnings {
	sorted := slices.SortedFunc(slices.Values(ws), func(a, b Warning) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(sorted, func(a, b Warning) bool { return a.Problem == b.Problem })
}

// Err returns the warnings as an error, or nil where there are none.
func (ws Warnings) Err() error {
	var problems Problems
	for _, w := range ws {
		problems = append(problems, w.Problem)
	}
	return problems.Err()
}

// Lines returns a line for each warning if verbose is set. Otherwise it returns
// a line for the first warning of each kind, which also counts the others.
func (ws Warnings) Lines(verbose bool) []string {
	counts := map[string]int{}
	for _, w := range ws {
		counts[w.Kind]++
	}
	var lines []string
	for _, w := range ws {
		switch n := counts[w.Kind]; {
		case verbose || n == 1:
			lines = append(lines, w.Error())
		case n > 1:
			lines = append(lines, fmt.Sprintf("%s (and %d more of this kind; -v lists them)", w.Error(), n-1))
			counts[w.Kind] = 0
		}
	}
	return lines
}
