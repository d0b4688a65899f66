package json

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A span is an array or object that has been passed over. Unions nest, and with their
// tags last each would otherwise pass again over what the one around it has.
type span struct {
	start uint32
	end   uint32 // until that is found, the index of the span around this one
}

// shortSpan is the size below which passing over a value again costs less than remembering it.
const shortSpan = 256

// End returns the end of the value at pos, or -1 where it has none.
func (s *Source) End(pos int) int {
	switch s.ByteAt(pos) {
	case 0:
		return -1
	case '"':
		return stringEnd(s.src, pos)
	case '{', '[':
		i := len(s.skipped)
		if i > 0 && uint32(pos) <= s.skipped[i-1].start {
			var known bool
			if i, known = slices.BinarySearchFunc(s.skipped, uint32(pos), func(s span, start uint32) int { return cmp.Compare(s.start, start) }); known {
				return int(s.skipped[i].end)
			}
		}
		return s.containerEnd(pos, i)
	}
	for pos < len(s.src) && s.src[pos] > ' ' && s.src[pos] != ',' && s.src[pos]|0x20 != '}' {
		pos++
	}
	return pos
}

// containerEnd remembers the large containers that it passes, from the given index of skipped on.
func (s *Source) containerEnd(pos, index int) int {
	var outline quoted.Outline
	spans := s.skipped
	for open, depth := 0, 0; pos < len(s.src) && depth <= syntax.DepthCeiling+1; pos += windowSize {
		w := s.at(pos)
		for brackets := outline.Brackets(w); brackets != 0; brackets &= brackets - 1 {
			at := bits.TrailingZeros64(brackets)
			if w[at&(windowSize-1)]|0x20 == '{' {
				spans = append(spans, span{uint32(pos + at), uint32(open)})
				open, depth = len(spans)-1, depth+1
				continue
			}
			closed := &spans[open]
			around := int(closed.end)
			if closed.end = uint32(pos + at + 1); closed.end-closed.start < shortSpan {
				spans = spans[:open]
			}
			if open, depth = around, depth-1; depth > 0 {
				continue
			}
			if known := len(s.skipped); len(spans) > known && index < known {
				spans = append(spans[:index], spans[known:]...)
			}
			s.skipped = spans
			return pos + at + 1
		}
	}
	return -1
}

// stringEnd returns the end of the string at pos, or -1.
func stringEnd(src string, pos int) int {
	for pos++; ; {
		n := strings.IndexByte(src[pos:], '"')
		if n < 0 {
			return -1
		}
		pos += n + 1
		backslashes := 0
		for src[pos-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return pos
		}
	}
}

// Find returns where the value of key starts in the object at pos, or -1.
func (s *Source) Find(pos int, key string) int {
	for before := byte('{'); s.ByteAt(pos) == before; before = ',' {
		name, end := s.TextAt(s.Token(pos + 1))
		if end < 0 {
			break
		}
		if pos = s.Token(end); s.ByteAt(pos) != ':' {
			break
		}
		if pos = s.Token(pos + 1); name == key {
			return pos
		}
		if end = s.End(pos); end < 0 {
			break
		}
		pos = s.Token(end)
	}
	return -1
}

// TagAt returns the value at pos as a tag, which may be borrowed.
func (s *Source) TagAt(pos int) string {
	switch s.ByteAt(pos) {
	case '"':
		if text, end := s.TextAt(pos); end >= 0 {
			return text
		}
	case 't':
		return syntax.TagTrue
	case 'f':
		return syntax.TagFalse
	case 'n':
		return syntax.TagNull
	case '{', '[', 0:
	default:
		if _, literal, end := s.NumberAt(pos); end >= 0 {
			return syntax.TagNumber + literal.String()
		}
	}
	return syntax.TagOther
}

// The methods below look ahead at a reader's next value. They check nothing.

// Kind returns the kind of the next value.
func (r *Reader) Kind() syntax.Kind { return r.KindAt(r.Pos) }

// Scalar returns the next value as a tag.
func (r *Reader) Scalar() string { return r.TagAt(r.Pos) }

// Has reports whether the next value is an object with key.
func (r *Reader) Has(key string) bool { return r.Find(r.Pos, key) >= 0 }

// FirstKey returns the first key of the next value as a tag.
func (r *Reader) FirstKey() string {
	if r.ByteAt(r.Pos) == '{' {
		if pos := r.Token(r.Pos + 1); r.ByteAt(pos) == '"' {
			return r.TagAt(pos)
		}
	}
	return syntax.TagAbsent
}

// Tag returns the value of key in the next value as a tag.
func (r *Reader) Tag(key string) string {
	// A tag is usually the first key of compact text.
	if w, n := r.at(r.Pos), len(key); string(w[:2]) == `{"` && hasShortKey(w, key) && string(w[n+2:n+5]) == `":"` {
		pos := r.Pos + n + 4
		if size := plainLength(r.at(pos)); size >= 0 {
			return mem.Part(r.src, pos+1, size)
		}
	}
	if pos := r.Find(r.Pos, key); pos >= 0 {
		return r.TagAt(pos)
	}
	return syntax.TagAbsent
}

// hasShortKey reports whether key has four to sixteen bytes that JSON writes as they are, and follows the first two of w.
func hasShortKey(w *window, key string) bool {
	var first, last, differ uint64
	switch n := len(key); {
	case n < 4 || n > 16:
		return false
	case n >= 8:
		first, last = mem.Load64(key, 0), mem.Load64(key, n-8)
		differ = (wordAt(w, 2) ^ first) | (wordAt(w, n-6) ^ last)
	default:
		first = uint64(mem.Load32(key, 0)) | uint64(mem.Load32(key, n-4))<<32
		last, differ = first, (uint64(uint32(wordAt(w, 2)))|wordAt(w, n-2)<<32)^first
	}
	return differ|quoted.Special(first)|quoted.Special(last) == 0
}
