package output

import (
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
)

const (
	contextLines = 3
	// maxRounds bounds how often a stretch between matches is searched again, and with it the time.
	maxRounds = 8
)

// A diffLine is a line that is kept (' '), removed ('-') or added ('+').
type diffLine struct {
	op   byte
	text string
}

// Diff returns the unified diff from the file on disk to what is wanted.
func (c Change) Diff() string {
	lines := align(nil, splitLines(c.Old), splitLines(c.New), maxRounds)
	shown := make([]bool, len(lines))
	for i, line := range lines {
		for j := max(0, i-contextLines); line.op != ' ' && j < min(len(lines), i+contextLines+1); j++ {
			shown[j] = true
		}
	}
	var out, hunk strings.Builder
	fmt.Fprintf(&out, "--- %s\ton disk\n+++ %[1]s\tgenerated\n", filepath.ToSlash(c.Path))
	var oldStart, newStart, oldEnd, newEnd int
	for i, line := range lines {
		if line.op != '+' {
			oldEnd++
		}
		if line.op != '-' {
			newEnd++
		}
		if !shown[i] {
			oldStart, newStart = oldEnd, newEnd
			continue
		}
		hunk.WriteByte(line.op)
		hunk.WriteString(line.text)
		if !strings.HasSuffix(line.text, "\n") {
			hunk.WriteString("\n\\ No newline at end of file\n")
		}
		if i+1 == len(lines) || !shown[i+1] {
			fmt.Fprintf(&out, "@@ -%s +%s @@\n%s", span(oldStart, oldEnd), span(newStart, newEnd), &hunk)
			hunk.Reset()
		}
	}
	return out.String()
}

// span writes a hunk's range, in which an empty one names the line before it.
func span(start, end int) string { return fmt.Sprintf("%d,%d", min(start+1, end), end-start) }

func splitLines(text []byte) []string { return slices.Collect(strings.Lines(string(unixLines(text)))) }

// align appends the edits from a to b. It is a patience diff: lines that occur once on each side
// are matched first, and then the stretches between them.
func align(out []diffLine, a, b []string, rounds int) []diffLine {
	emit := func(op byte, texts []string) {
		for _, text := range texts {
			out = append(out, diffLine{op, text})
		}
	}
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		emit(' ', a[:1])
		a, b = a[1:], b[1:]
	}
	same := 0
	for same < min(len(a), len(b)) && a[len(a)-1-same] == b[len(b)-1-same] {
		same++
	}
	tail := a[len(a)-same:]
	a, b = a[:len(a)-same], b[:len(b)-same]

	if matches := anchors(a, b); rounds > 0 && len(matches) > 0 {
		var from match
		for _, to := range append(matches, match{len(a), len(b)}) {
			out = align(out, a[from.a:to.a], b[from.b:to.b], rounds-1)
			from = to
		}
	} else {
		emit('-', a)
		emit('+', b)
	}
	emit(' ', tail)
	return out
}

// A match is the indexes of one line on both sides.
type match struct{ a, b int }

// anchors returns the longest run, in order on both sides, of lines that occur once on each.
func anchors(a, b []string) []match {
	inA, inB := uniqueLines(a), uniqueLines(b)
	type link struct {
		match
		before *link
	}
	var ends []*link // ends[n] ends the run of length n+1 that stops earliest in b
	for i, text := range a {
		j, ok := inB[text]
		if !ok || j < 0 || inA[text] < 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return ends[n].b > j })
		l := &link{match: match{i, j}}
		if n > 0 {
			l.before = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = l
	}
	run := make([]match, len(ends))
	if len(ends) > 0 {
		for n, l := len(ends)-1, ends[len(ends)-1]; l != nil; n, l = n-1, l.before {
			run[n] = l.match
		}
	}
	return run
}

// uniqueLines maps each line to its index, or to -1 if it is repeated.
func uniqueLines(lines []string) map[string]int {
	index := make(map[string]int, len(lines))
	for i, text := range lines {
		if _, repeated := index[text]; repeated {
			i = -1
		}
		index[text] = i
	}
	return index
}
