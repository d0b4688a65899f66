package core

// A jsonBuffer is output with room for windows after its end.
type jsonBuffer struct {
	buf []byte // as long as its capacity
	n   int
	// idle counts the messages in a row that used little of a large buffer.
	idle int
	// expected, where it is not 0, is about how large the message will be if it is large at all.
	expected int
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
	var grown []byte
	if b.n+size+spareRoom > largeText && b.n+size <= b.expected {
		grown = uncleared(b.expected + 2*spareRoom)
	} else {
		grown = make([]byte, max(b.n+size, 2*b.n)+2*spareRoom)
	}
	copy(grown, b.buf[:b.n])
	b.buf = grown
}

// at returns the window at n, for which room was made.
func (b *jsonBuffer) at(n int) *window { return windowAt(b.buf, n) }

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
