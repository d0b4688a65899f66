package mem

import "sync"

// A Buffer is a byte slice that is reused from one message to the next.
type Buffer struct {
	Bytes []byte
	// idle counts the latest uses in a row that left most of a large buffer empty.
	idle int
}

// Reset empties b. A large buffer is kept only while large messages keep coming.
func (b *Buffer) Reset() {
	const small, patience = 64 << 10, 16
	if cap(b.Bytes) <= small || len(b.Bytes) >= cap(b.Bytes)/4 {
		b.idle = 0
	} else if b.idle++; b.idle == patience {
		b.Bytes, b.idle = nil, 0
	}
	b.Bytes = b.Bytes[:0]
}

var buffers = sync.Pool{New: func() any { return new(Buffer) }}

// TakeBuffer returns an empty buffer from a pool. Release must follow.
func TakeBuffer() *Buffer {
	return buffers.Get().(*Buffer) //nolint:errcheck // the pool holds nothing else
}

// Release gives b back to the pool.
func (b *Buffer) Release() {
	b.Reset()
	buffers.Put(b)
}
