package cbor

import (
	"math"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Looking ahead checks nothing, and what it returns is borrowed from the input.

// TagAt returns the item at pos as a tag.
func TagAt(src string, pos int) string {
	if text, next := TextAt(src, pos); next >= 0 {
		return text
	}
	switch KindAt(src, pos) {
	case syntax.Null:
		return syntax.TagNull
	case syntax.Boolean:
		if src[pos] == True {
			return syntax.TagTrue
		}
		return syntax.TagFalse
	case syntax.Integer, syntax.Fraction:
		return syntax.TagNumber + NumberAt(src, pos).String()
	}
	return syntax.TagOther
}

// Find returns where the value of key starts in the map at pos, or -1.
func Find(src string, pos int, key string) int {
	if uint(pos) >= uint(len(src)) {
		return -1
	}
	n, next := uint64(mem.Byte(src, pos)-MajorMap), pos+1
	if n >= 24 {
		var major byte
		if major, n, next = Head(src, pos); major != MajorMap || n > uint64(len(src)) {
			return -1
		}
	}
	for pos = next; n > 0; n-- {
		if pos, n = seek(src, pos, n, key); n == found {
			return pos
		} else if n == 0 {
			break
		}
		name, end := TextAt(src, pos)
		if end < 0 || name == key {
			return end
		}
		pos = Skip(src, end)
	}
	return -1
}

// found is what seek returns, in place of a count, with the value of its key. No source holds that many entries.
const found = math.MaxUint64

// Kind returns the kind of the next item.
func (r *Reader) Kind() syntax.Kind { return KindAt(r.Src, r.Pos) }

// Scalar returns the next item as a tag.
func (r *Reader) Scalar() string { return TagAt(r.Src, r.Pos) }

// Has reports whether the next item is a map with key.
func (r *Reader) Has(key string) bool { return Find(r.Src, r.Pos, key) >= 0 }

// FirstKey returns the first key of the next item as a tag.
func (r *Reader) FirstKey() string {
	if major, n, pos := Head(r.Src, r.Pos); major == MajorMap && n > 0 {
		return TagAt(r.Src, pos)
	}
	return syntax.TagAbsent
}

// Tag returns the value of key in the next item as a tag.
func (r *Reader) Tag(key string) string {
	src, pos := r.Src, r.Pos
	// A tag is usually the first key of a small map.
	if n := len(key); n >= 4 && n <= 8 && pos+2+n < len(src) && mem.Byte(src, pos)-MajorMap-1 < 23 && int(mem.Byte(src, pos+1)) == MajorText+n &&
		mem.Load32(src, pos+2) == mem.Load32(key, 0) && mem.Load32(src, pos+n-2) == mem.Load32(key, n-4) {
		pos += 2 + n
	} else {
		pos = Find(src, pos, key)
	}
	if uint(pos) >= uint(len(src)) {
		return syntax.TagAbsent
	}
	if text := shortTag(src, pos); text != "" {
		return text
	}
	return TagAt(src, pos)
}

// shortTag returns the text at pos, which is in src, if it has a head of one byte. Otherwise it returns "".
func shortTag(src string, pos int) string {
	if n := int(mem.Byte(src, pos) - MajorText); uint(n-1) < 23 && n < len(src)-pos {
		return mem.Part(src, pos+1, n)
	}
	return ""
}

// GuessTag is Tag for a key that comes after other containers. It searches for the key's bytes, which is faster
// than passing over each item before it, but may find them in another place. So each variant must refuse every
// tag but its own, and a failure does not prove that the message is invalid.
func (r *Reader) GuessTag(key string) string {
	const reach = 4 << 10
	if src := r.Src; len(key) >= 2 && len(key) < 24 {
		if pos := search(src[:r.Pos+min(len(src)-r.Pos, reach)], r.Pos, key); uint(pos) < uint(len(src)) {
			if tag := shortTag(src, pos); tag != "" {
				return tag
			}
		}
	}
	return r.Tag(key)
}
