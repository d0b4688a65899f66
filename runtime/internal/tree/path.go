package tree

import (
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Path returns the keys and indices that lead to the value at offset. A key counts as its
// value. Only what lies before the offset need be valid, and the message may end there.
func (d *Doc) Path(offset int) []string { return d.PathFrom(d.Root(), offset) }

// PathFrom is Path for a value that lies within the one at pos.
func (d *Doc) PathFrom(pos, offset int) (path []string) {
	w := pathWalk{doc: d, offsets: []int{offset}, visit: func(_ int, found []string) { path = slices.Clone(found) }}
	if offset > pos {
		w.walk(pos, -1)
	}
	return path
}

// Paths calls visit with the path for each of offsets, which are in rising order. It lends the path, whose keys are copies.
func (d *Doc) Paths(offsets []int, visit func(i int, path []string)) {
	w := pathWalk{doc: d, offsets: offsets, visit: visit}
	w.walk(d.Root(), -1)
}

type pathWalk struct {
	doc     *Doc
	offsets []int
	done    int // how many of them
	path    []string
	visit   func(int, []string)
}

// visitBefore gives the present path to the offsets before end, or to all where that is negative.
func (w *pathWalk) visitBefore(end int) {
	for ; w.done < len(w.offsets) && (end < 0 || w.offsets[w.done] < end); w.done++ {
		w.visit(w.done, w.path)
	}
}

func (w *pathWalk) walk(pos, end int) {
	for c := w.doc.Children(pos); w.done < len(w.offsets) && len(w.path) <= syntax.DepthCeiling && w.doc.Next(&c); {
		w.visitBefore(c.KeyAt)
		if c.End = w.doc.End(c.At); w.done == len(w.offsets) || (c.End >= 0 && c.End <= w.offsets[w.done]) {
			continue
		}
		step := strconv.Itoa(c.Index)
		if c.isObject {
			step = strings.Clone(c.Key)
		}
		w.path = append(w.path, step)
		w.walk(c.At, c.End)
		w.path = w.path[:len(w.path)-1]
	}
	w.visitBefore(end)
}

// Follow returns the offset of the value that path leads to from the one at pos, or of the last value on the way that exists.
func (d *Doc) Follow(pos int, path []string) int {
	for _, step := range path {
		c, found := d.Children(pos), false
		for !found && d.Next(&c) {
			found = (c.isObject && c.Key == step) || (!c.isObject && strconv.Itoa(c.Index) == step)
		}
		if !found {
			break
		}
		pos = c.At
	}
	return pos
}
