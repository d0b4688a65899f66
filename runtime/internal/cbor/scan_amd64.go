//go:build !purego

package cbor

import (
	"golang.org/x/sys/cpu"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// scansPlain says whether the processor has what scanPlain and search need.
var scansPlain = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// scanPlain holds this many open containers, and this many keys of them.
const (
	plainLevels = 16
	plainKeys   = 96
)

// This overflows where they do not fit the frame that the assembly declares.
const _ = uint(736 - 96 - 16*plainLevels - 4*plainKeys)

// scanPlain checks the container at pos, if all of it is plain: valid, in its shortest form, with safe numbers
// and small maps. It then returns the end, how many levels have children, and the size of the largest container.
// Otherwise levels is negative, and end is about how far it got. It judges nothing to be invalid.
//
// Where huge is not nil, the first text of hugeText bytes or more is noted there, and its UTF-8 is not checked.
//
//go:noescape
func scanPlain(src string, pos int, huge *extent) (end, levels int, largest uint32)

// plainText returns the end of the plain text at pos, or -1. scanPlain calls it for what is not ASCII.
func plainText(src string, pos int, huge *extent) int {
	text, end := TextAt(src, pos)
	switch {
	case end < 0 || uint64(len(text)) < shortestArg[end-len(text)-pos]:
		return -1
	case len(text) >= hugeText && huge != nil && huge.end == 0:
		*huge = extent{end - len(text), end}
	case !syntax.ValidText(text):
		return -1
	}
	return end
}

var _ = plainText // only the assembly refers to it

// seek passes over the next of a map's n entries for as long as they have short keys other than key. It may stop
// sooner, and returns how many are left, or else the value's offset and found. Like skip, it checks nothing.
//
//go:noescape
func seek(src string, pos int, n uint64, key string) (at int, left uint64)

// search returns the end of the first bytes from pos on that are the item of key, or -1. The key has 2 to 23 bytes.
// It may miss those near the end, and without vectors it misses all.
func search(src string, pos int, key string) int {
	if !scansPlain {
		return -1
	}
	return searchVectors(src, pos, key)
}

//go:noescape
func searchVectors(src string, pos int, key string) int
