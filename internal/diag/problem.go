// Package diag holds places in files, the problems found there, and the wording of both for a terminal.
package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Pos is a place in a file. Lines and columns count from 1, columns in characters.
type Pos struct {
	File      string
	Line, Col int
}

// String returns "file:line:col".
func (p Pos) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col) }

// Compare orders places by file and then from top to bottom.
func (p Pos) Compare(q Pos) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Col, q.Col))
}

// A Problem is a message about a place.
type Problem struct {
	Pos     Pos
	Message string
}

// Problemf makes a Problem.
func Problemf(pos Pos, format string, args ...any) Problem {
	return Problem{pos, fmt.Sprintf(format, args...)}
}

// Error returns "file:line:col: message" on one line.
func (p Problem) Error() string { return Printable(p.Pos.String() + ": " + p.Message) }

// Problems is an error with a line for each problem.
type Problems []Problem

// Addf adds a problem.
func (ps *Problems) Addf(pos Pos, format string, args ...any) {
	*ps = append(*ps, Problemf(pos, format, args...))
}

// Sorted returns the problems in the order of their places, without repeats.
func (ps Problems) Sorted() Problems {
	return slices.Compact(slices.SortedFunc(slices.Values(ps), func(a, b Problem) int {
		return cmp.Or(a.Pos.Compare(b.Pos), cmp.Compare(a.Message, b.Message))
	}))
}

// Err returns the sorted problems, or nil where there are none.
func (ps Problems) Err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps.Sorted()
}

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Printable escapes the characters of s that a terminal or a compiler would not show as text.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// List words the first few of values for a person, and counts the rest.
func List[T fmt.Stringer](values []T) string {
	const most = 8
	var texts []string
	for _, v := range values[:min(len(values), most)] {
		texts = append(texts, v.String())
	}
	if len(values) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(texts, ", "), len(values)-most)
	}
	return strings.Join(texts, ", ")
}

// Suggest returns `; did you mean "x"?` for the word that typo most nearly spells, or nothing.
func Suggest(typo string, words []string) string {
	best, least := "", min(3, 1+len(typo)/5)
	for _, word := range slices.Sorted(slices.Values(words)) {
		if max(len(word)-len(typo), len(typo)-len(word)) > least || len(word) > 100 {
			continue
		}
		if d := distance(strings.ToLower(typo), strings.ToLower(word)); d < least || (d == least && best == "") {
			best, least = word, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", best)
}

// distance counts the insertions, deletions, changes and swaps between a and b.
func distance(a, b string) int {
	rows := make([][]int, len(a)+1)
	for i := range rows {
		rows[i] = make([]int, len(b)+1)
		for j := range rows[i] {
			switch {
			case i == 0 || j == 0:
				rows[i][j] = i + j
			case a[i-1] == b[j-1]:
				rows[i][j] = rows[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				rows[i][j] = 1 + min(rows[i-2][j-2], rows[i-1][j], rows[i][j-1])
			default:
				rows[i][j] = 1 + min(rows[i-1][j-1], rows[i-1][j], rows[i][j-1])
			}
		}
	}
	return rows[len(a)][len(b)]
}
