package core

import (
	"iter"
	"slices"
	"strings"
)

// A Value is one checked item in its shortest form, with the facts that let an
// encoder hold it to its limits without reading it. The zero Value is null.
type Value struct {
	raw   string
	items uint32
	depth uint16
	wide  bool
}

const rawNull = "\xf6"

// Raw returns v's CBOR.
func Raw(v Value) string {
	if v.raw == "" {
		return rawNull
	}
	return v.raw
}

// value wraps raw, which s has just checked from the given depth and which is not borrowed.
func (s *scanner) value(raw string, depth int32) Value {
	if raw == rawNull {
		return Value{}
	}
	return Value{raw: raw, items: s.items, depth: uint16(depth - s.room), wide: s.wide}
}

// NewValue checks src and copies it into a Value.
func NewValue(src string, limits Limits) (Value, *Fault) {
	s := scanner{src: src, limits: limits}
	if f := s.whole(); f != nil {
		return Value{}, f
	}
	if s.longhand {
		return s.value(Borrow(AppendShortest(nil, src)), limits.MaxDepth), nil
	}
	return s.value(strings.Clone(src), limits.MaxDepth), nil
}

// TextValue makes a Value of s, unless s is not UTF-8 or is near the limit on bytes.
func TextValue(s string, limits *Limits) (Value, bool) {
	const longestHead = 5
	if uint64(len(s))+longestHead > uint64(limits.MaxBytes) || !validText(s) {
		return Value{}, false
	}
	return Value{raw: Borrow(appendText(make([]byte, 0, len(s)+longestHead), s))}, true
}

// Part makes a Value of a child that Children gave. It copies, so that a small
// part does not keep a large whole alive.
func Part(raw string) Value {
	v, _ := NewValue(raw, Loosest())
	return v
}

// Len returns the number of elements or entries of the item raw, and 0 for a scalar.
func Len(raw string) int {
	if major, n, _ := head(raw, 0); major == majorArray || major == majorMap {
		return int(n)
	}
	return 0
}

// Text returns the text that raw holds.
func Text(raw string) (string, bool) {
	text, next := textAt(raw, 0)
	return text, next >= 0
}

// Children yields the keys and items of the checked map raw, or the items of the
// checked array raw with empty keys.
func Children(raw string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		major, n, pos := head(raw, 0)
		if major != majorArray && major != majorMap {
			return
		}
		for ; n > 0; n-- {
			var key string
			if major == majorMap {
				key, pos = textAt(raw, pos)
			}
			end := skip(raw, pos)
			if !yield(key, raw[pos:end]) {
				return
			}
			pos = end
		}
	}
}

// Identity returns bytes that are the same for exactly those checked items that
// JSON Schema calls equal: key order and the spelling of numbers do not count.
func Identity(raw string) string {
	identity, _ := appendIdentity(nil, raw, 0)
	return Borrow(identity)
}

func appendIdentity(dst []byte, src string, pos int) (_ []byte, end int) {
	major, n, next := head(src, pos)
	switch {
	case src[pos] >= itemFloat16:
		return numberAt(src, pos).appendIdentity(dst), next
	case major == majorText:
		return appendText(dst, src[next:next+int(n)]), next + int(n)
	case major == majorArray:
		for dst = appendHead(dst, major, n); n > 0; n-- {
			dst, next = appendIdentity(dst, src, next)
		}
		return dst, next
	case major == majorMap:
		dst = appendHead(dst, major, n)
		start, entries := len(dst), make([]string, n)
		for i := range entries {
			dst, next = appendIdentity(dst, src, next)
			dst, next = appendIdentity(dst, src, next)
			entries[i], dst = string(dst[start:]), dst[:start]
		}
		slices.Sort(entries)
		for _, entry := range entries {
			dst = append(dst, entry...)
		}
		return dst, next
	}
	return appendHead(dst, major, n), next
}
