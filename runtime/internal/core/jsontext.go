package core

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A window is a stretch of text that is read or written by words, with no test for its end.
type window = decimal.Window

const windowSize = len(window{})

// A jsonText is input that reads as if zeros followed it. No token holds a zero, so each ends there by itself.
type jsonText struct {
	src string
	// tail holds the text from tailAt on, and a window of zeros.
	tail   [2 * windowSize]byte
	tailAt int
}

func (t *jsonText) reset(src string) {
	t.src, t.tailAt = src, max(len(src)-windowSize, 0)
	n := copy(t.tail[:windowSize], src[t.tailAt:])
	*(*window)(t.tail[n:]) = window{}
}

// at returns the window at pos, which is from 0 to the text's length. Nobody may write to it.
func (t *jsonText) at(pos int) *window {
	if pos < t.tailAt {
		return (*window)(unsafe.Add(unsafe.Pointer(unsafe.StringData(t.src)), pos))
	}
	return (*window)(unsafe.Add(unsafe.Pointer(&t.tail), pos-t.tailAt))
}

// shortAt returns the bytes of b from at on that quoted.CopyShort needs, with no bounds checks.
func shortAt(b []byte, at int) *[quoted.ShortSize]byte {
	return (*[quoted.ShortSize]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}

// putAt is shortAt for quoted.PutShort.
func putAt(b []byte, at int) *[quoted.PutRoom]byte {
	return (*[quoted.PutRoom]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}

// plainAt returns how many bytes of w from at on are plain ASCII, up to two words.
func plainAt(w *window, at int) int {
	if found := quoted.Special(wordAt(w, at)); found != 0 {
		return bits.TrailingZeros64(found) >> 3
	}
	return 8 + bits.TrailingZeros64(quoted.Special(wordAt(w, at+8)))>>3
}

// closesAfter reports whether the string that w starts with ends after the n plain bytes that CopyShort has found.
func closesAfter(w *window, n int) bool { return w[(n+1)&(windowSize-1)] == '"' }

// byteAt returns 0 past the end.
func (t *jsonText) byteAt(pos int) byte {
	if uint(pos) < uint(len(t.src)) {
		return t.src[pos]
	}
	return 0
}

// wordAt has no bounds checks: at is at most a word before the end of w.
func wordAt(w *window, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(w), at))[:])
}

// token returns where the first token from pos on starts.
func (t *jsonText) token(pos int) int {
	if uint(pos) < uint(len(t.src)) && t.src[pos] > ' ' {
		return pos
	}
	return t.skipSpace(pos)
}

// skipSpace takes each white character together with the spaces after it, as indentation has them.
func (t *jsonText) skipSpace(pos int) int {
	const (
		spaces = ' ' * 0x0101010101010101
		white  = uint64(1<<' ' | 1<<'\n' | 1<<'\t' | 1<<'\r')
	)
	w := t.at(pos)
	for c := w[0]; c <= ' ' && white&(1<<(c%64)) != 0; c = w[0] {
		n := 1
		for n < windowSize-16 && wordAt(w, n) == spaces {
			n += 8
		}
		pos += n + bits.TrailingZeros64(wordAt(w, n)^spaces|1<<63)/8
		w = t.at(pos)
	}
	return pos
}

// borrowAt is Borrow for n bytes from at, with no bounds checks.
func borrowAt(b []byte, at, n int) string {
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at)), n)
}

// move16 copies sixteen bytes, with no bounds checks.
func move16(dst []byte, at int, s string, from int) {
	*(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), at)) = *(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), from))
}

// copyFew copies s, of one to three bytes.
func copyFew(dst *window, s string) {
	last := uint(len(s) - 1)
	dst[0], dst[last/2%2], dst[last%4] = s[0], s[last/2], s[last]
}

// A jsonBuffer is output with room for windows after its end.
type jsonBuffer struct {
	buf []byte // as long as its capacity
	n   int
	// idle counts the messages in a row that used little of a large buffer.
	idle int
}

// spareRoom is for two windows, and then the closing brackets of the deepest nest.
const spareRoom = 2*windowSize + DepthCeiling + 2

// room sees to it that spareRoom is left after size more bytes.
func (b *jsonBuffer) room(size int) {
	if len(b.buf)-b.n < size+spareRoom {
		b.grow(size)
	}
}

//go:noinline
func (b *jsonBuffer) grow(size int) {
	grown := make([]byte, max(b.n+size, 2*b.n)+2*spareRoom)
	copy(grown, b.buf[:b.n])
	b.buf = grown
}

// at returns the window at n, for which room was made.
func (b *jsonBuffer) at(n int) *window {
	return (*window)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b.buf)), n))
}

func (b *jsonBuffer) bytes() []byte { return b.buf[:b.n] }

// adopt takes the result of appending to bytes.
func (b *jsonBuffer) adopt(bytes []byte) { b.buf, b.n = bytes[:cap(bytes)], len(bytes) }

// A buffer of up to keptScratch bytes stays in its pool. A larger one
// stays until idleLimit messages in a row have used less than a quarter of it.
const (
	keptScratch = 64 << 10
	idleLimit   = 16
)

// recycle empties b for another message.
func (b *jsonBuffer) recycle() {
	if len(b.buf) <= keptScratch || b.n >= len(b.buf)/4 {
		b.idle = 0
	} else if b.idle++; b.idle == idleLimit {
		b.buf, b.idle = nil, 0
	}
	b.n = 0
}

// fitsAsCBOR reports whether JSON of the given size is sure to be within the limit as CBOR. growth is
// what its floats may add. Otherwise only long text grows, by the bytes of its head less its quotes.
func fitsAsCBOR(size int, growth int64, limits *Limits) bool {
	return int64(size)+int64(size)/256+growth <= int64(limits.MaxBytes)
}

// floatGrowth is the most by which a number is longer in CBOR than in JSON.
const floatGrowth = 8
