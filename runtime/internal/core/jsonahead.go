package core

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// Looking ahead checks nothing. It is right for valid JSON, and other text is not read to its end.

// Kind looks at the kind of the next value.
func (r *JSONReader) Kind() Kind {
	switch r.byteAt(r.pos) {
	case '{':
		return Object
	case '[':
		return Array
	case '"':
		return String
	case 't', 'f':
		return Boolean
	case 'n':
		return Null
	}
	if _, size := decimal.Natural(r.at(r.pos)); size > 0 {
		return Integer
	}
	n, end := r.numberAt(r.pos)
	if end < 0 || n.loss != lossless {
		r.GiveUp()
		return 0
	}
	var item [9]byte
	return KindAt(Borrow(n.appendCBOR(item[:0])), 0)
}

// Scalar looks ahead at the next value, as [Decoder.Scalar] does.
//
//go:noinline
func (r *JSONReader) Scalar() string { return r.tagAt(r.pos) }

func (r *JSONReader) tagAt(pos int) string {
	switch r.byteAt(pos) {
	case '"':
		text, _ := r.borrow(pos)
		return text
	case '{', '[':
		return TagOther
	case 't':
		return TagTrue
	case 'f':
		return TagFalse
	case 'n':
		return TagNull
	}
	n, end := r.numberAt(pos)
	if end < 0 || n.loss != lossless {
		r.GiveUp()
		return TagOther
	}
	return TagOf(Borrow(n.appendCBOR(nil)), 0)
}

// Tag looks ahead at the value of key in the next value, as [Decoder.Tag] does.
func (r *JSONReader) Tag(key string) string {
	// A tag is usually the first key of compact text.
	if w, n := r.at(r.pos), len(key); string(w[:2]) == `{"` && hasShortKey(w, key) && string(w[n+2:n+5]) == `":"` {
		text, _ := r.borrow(r.pos + n + 4)
		return text
	}
	if pos := r.find(key); pos >= 0 {
		return r.tagAt(pos)
	}
	return TagAbsent
}

// hasShortKey reports whether key has four to sixteen bytes that JSON writes as they are, and follows the first two of w.
func hasShortKey(w *window, key string) bool {
	var first, last, differ uint64
	switch n := len(key); {
	case n < 4 || n > 16:
		return false
	case n >= 8:
		first, last = load64(key, 0), load64(key, n-8)
		differ = (wordAt(w, 2) ^ first) | (wordAt(w, n-6) ^ last)
	default:
		first = uint64(load32(key, 0)) | uint64(load32(key, n-4))<<32
		last, differ = first, (uint64(uint32(wordAt(w, 2)))|wordAt(w, n-2)<<32)^first
	}
	return differ|quoted.Special(first)|quoted.Special(last) == 0
}

// Has looks ahead at whether the next value is an object with key.
//
//go:noinline
func (r *JSONReader) Has(key string) bool { return r.find(key) >= 0 }

// FirstKey looks ahead at the first key of the next value, as [Decoder.FirstKey] does.
func (r *JSONReader) FirstKey() string {
	if r.byteAt(r.pos) == '{' {
		if pos := r.token(r.pos + 1); r.byteAt(pos) == '"' {
			return r.tagAt(pos)
		}
	}
	return TagAbsent
}

// find returns where the value of key starts in the next value, or -1.
func (r *JSONReader) find(key string) int {
	for pos, before := r.pos, byte('{'); r.byteAt(pos) == before; before = ',' {
		if pos = r.token(pos + 1); r.byteAt(pos) != '"' {
			break
		}
		name, end := r.borrow(pos)
		if pos = r.token(end); r.byteAt(pos) != ':' {
			break
		}
		if pos = r.token(pos + 1); name == key {
			return pos
		}
		pos = r.token(r.skip(pos))
	}
	return -1
}

// A jsonSpan is an array or object that has been skipped. Unions nest, and with their
// tags last each would otherwise skip again what the one around it has.
type jsonSpan struct {
	start uint32
	end   uint32 // until that is found, the index of the span around this one
}

// shortSpan is the size below which skipping again costs less than remembering.
const shortSpan = 256

// skip returns the end of the value at pos, or of the text.
func (r *JSONReader) skip(pos int) int {
	switch r.byteAt(pos) {
	case '"':
		return stringEnd(r.src, pos)
	case '{', '[':
		if n := len(r.skipped); n > 0 && uint32(pos) <= r.skipped[n-1].start {
			if i, ok := slices.BinarySearchFunc(r.skipped, uint32(pos), func(s jsonSpan, start uint32) int { return cmp.Compare(s.start, start) }); ok {
				return int(r.skipped[i].end)
			}
		}
		return r.skipContainer(pos)
	}
	return scalarEnd(r.src, pos)
}

func (r *JSONReader) skipContainer(pos int) int {
	var outline quoted.Outline
	spans := r.skipped
	for open, depth := 0, int32(0); pos < len(r.src) && depth <= r.Decoder.depth+1; pos += windowSize {
		w := r.at(pos)
		for brackets := outline.Brackets(w); brackets != 0; brackets &= brackets - 1 {
			at := bits.TrailingZeros64(brackets)
			if w[at&(windowSize-1)]|0x20 == '{' {
				spans = append(spans, jsonSpan{uint32(pos + at), uint32(open)})
				open, depth = len(spans)-1, depth+1
				continue
			}
			span := &spans[open]
			around := int(span.end)
			if span.end = uint32(pos + at + 1); span.end-span.start < shortSpan {
				spans = spans[:open]
			}
			if open, depth = around, depth-1; depth == 0 {
				r.skipped = spans
				return pos + at + 1
			}
		}
	}
	r.GiveUp()
	return len(r.src)
}

// stringEnd returns the end of the string at pos, or of src.
func stringEnd(src string, pos int) int {
	for pos++; ; {
		n := strings.IndexByte(src[pos:], '"')
		if n < 0 {
			return len(src)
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

// scalarEnd returns the end of the number or literal at pos.
func scalarEnd(src string, pos int) int {
	for pos < len(src) && src[pos] > ' ' && src[pos] != ',' && src[pos]|0x20 != '}' {
		pos++
	}
	return pos
}
