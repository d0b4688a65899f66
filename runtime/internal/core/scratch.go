package core

import "sync"

// A Scratch is a reused buffer.
type Scratch struct {
	Bytes []byte
	// underused counts the latest uses in a row that left most of a large buffer empty.
	underused int
}

var scratches = sync.Pool{New: func() any { return new(Scratch) }}

// TakeScratch returns an empty buffer. Release must follow.
func TakeScratch() *Scratch {
	return scratches.Get().(*Scratch) //nolint:errcheck // the pool holds nothing else
}

// Release gives up s. A large buffer is kept only while large messages come.
func (s *Scratch) Release() {
	const small, patience = 256 << 10, 4
	if s.underused++; cap(s.Bytes) <= small || len(s.Bytes) >= cap(s.Bytes)/4 {
		s.underused = 0
	}
	if s.Bytes = s.Bytes[:0]; s.underused < patience {
		scratches.Put(s)
	}
}
