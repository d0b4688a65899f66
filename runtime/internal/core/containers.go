package core

import (
	"math/bits"
)

// A Span is an open map or array: where it starts, and how many children are unread.
type Span struct {
	Start int
	Left  int
}

// Object opens a map. End must follow its entries.
func (d *Decoder) Object() Span { return d.open(majorMap, Object) }

// Array opens an array. End must follow its elements.
func (d *Decoder) Array() Span { return d.open(majorArray, Array) }

func (d *Decoder) open(major byte, kind Kind) Span {
	start := d.pos
	d.last = start
	d.depth--
	var n uint64
	next := start + 1
	if start < len(d.src) && d.src[start]-major < 24 {
		n = uint64(d.src[start] - major)
	} else {
		var got byte
		if got, n, next = head(d.src, start); got != major || next < 0 {
			d.Expect(kind)
			return Span{Start: start}
		}
	}
	if n > uint64(len(d.src)-next) || n > uint64(d.limits.MaxItems) || (d.depth < 0 && n > 0) {
		d.malformed()
		return Span{Start: start}
	}
	d.pos = next
	return Span{Start: start, Left: int(n)}
}

// Next reports whether s has another child, and counts it as read.
func (d *Decoder) Next(s *Span) bool {
	s.Left--
	return s.Left >= 0 && !d.failed
}

// End closes s, which then counts as the item just read.
func (d *Decoder) End(s Span) {
	d.depth++
	d.last = s.Start
}

// Once records the key just read as the given bit of seen, and fails on a repeat.
func (d *Decoder) Once(seen *uint64, bit uint) {
	if *seen&(1<<bit) != 0 {
		d.failed = true // Finish finds the duplicate, and a trial does not retry for it
	}
	*seen |= 1 << bit
}

// Unknown fails the key just read.
func (d *Decoder) Unknown() { d.Reject(msgUnknownKey) }

// Missing fails the map just closed for the lowest bit of absent. keys names each bit.
func (d *Decoder) Missing(absent uint64, keys ...string) {
	d.stop(failure{cause: Schema, offset: d.last, message: "missing key", key: keys[bits.TrailingZeros64(absent)], hasKey: true})
}

// New allocates a T within the memory limit.
func New[T any](d *Decoder) *T {
	d.spend(sizeOf[T]())
	return new(T)
}

// Slice allocates the elements that s has left. Every element takes a byte of
// input, so heads that together claim more than that are false.
func Slice[T any](d *Decoder, s Span) []T {
	n := d.reserve(s, sizeOf[T]())
	d.eraLeft -= int64(n) * sizeOf[T]()
	return make([]T, n)
}

func (d *Decoder) reserve(s Span, size int64) int {
	n := max(s.Left, 0)
	if d.elementsLeft -= n; d.elementsLeft < 0 {
		d.malformed()
	}
	if d.allow(int64(n) * size); d.failed {
		return 0
	}
	return n
}

// Put stores an entry, making the map where it is nil, and fails on a repeated key.
//
//go:noinline
func Put[M ~map[string]T, T any](d *Decoder, m *M, key string, v T) {
	// A Go map has room for at least eight entries, and may be less than half full.
	entry := sizeOf[string]() + sizeOf[T]()
	if *m == nil {
		d.spend(8 * entry)
		*m = M{}
	}
	d.spend(2 * entry)
	d.undeclared += len(key) + 1
	n := len(*m)
	if (*m)[key] = v; len(*m) == n {
		d.malformed()
	}
}
