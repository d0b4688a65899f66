package delta

import (
	"sync/atomic"
	"unicode/utf16"
)

// A text is a window on a buffer that is only ever added to, so that older and newer
// versions of a growing text share their bytes.
type text struct {
	bytes  []byte
	buffer *buffer // nil where the bytes are borrowed from CBOR
}

type buffer struct {
	size int
	// free counts the bytes at the end that no version has taken.
	free atomic.Int64
}

// newText copies head and tail into a buffer with room to grow.
func newText(head []byte, tail string) text {
	n := len(head) + len(tail)
	t := text{append(append(make([]byte, 0, n+n/2+32), head...), tail...), new(buffer)}
	t.buffer.size = cap(t.bytes)
	t.buffer.free.Store(int64(cap(t.bytes) - n))
	return t
}

// add writes in place where t is the version that ends last, and copies otherwise.
func (t text) add(tail string) text {
	free := int64(cap(t.bytes) - len(t.bytes))
	if t.buffer != nil && int64(len(tail)) <= free && t.buffer.free.CompareAndSwap(free, free-int64(len(tail))) {
		return text{append(t.bytes, tail...), t.buffer}
	}
	return newText(t.bytes, tail)
}

// from drops the first n bytes, and lets go of a buffer that is mostly dropped.
func (t text) from(n int) text {
	if t.buffer == nil || len(t.bytes)-n < t.buffer.size/4-32 {
		return newText(t.bytes[n:], "")
	}
	return text{t.bytes[n:], t.buffer}
}

// offsetOf returns the length in bytes of the first units UTF-16 code units of s, or of
// all of s. It reports false where they end inside a surrogate pair.
func offsetOf(s string, units int64) (int, bool) {
	for i, r := range s {
		if units <= 0 {
			return i, units == 0
		}
		units -= int64(utf16.RuneLen(r))
	}
	return len(s), units >= 0
}

func countUnits(s string) (units int64) {
	for _, r := range s {
		units += int64(utf16.RuneLen(r))
	}
	return units
}
