package mem

import (
	"strings"
	"unsafe"
)

// BlockSize is the size of an arena's blocks. The strings of one decoded value lie next to each other, so
// they share only their first and their last block with other values. A program that keeps the value thus
// keeps at most 512 bytes of those.
const BlockSize = 256

// largeItem is the size from which an item that does not fit the current block gets an allocation of its own.
const largeItem = BlockSize / 2

// An Arena lets short strings, and short lists of numbers, share an allocation. It holds no pointers, so one
// item can never keep alive what another refers to. What one message leaves of a block serves the next.
type Arena struct {
	block *[BlockSize]byte
	free  int // the bytes at the end of block that are not handed out
}

// Free returns how many bytes may be written at Next.
func (a *Arena) Free() int { return a.free }

// Next returns the address of the first free byte, of which there must be one.
func (a *Arena) Next() unsafe.Pointer { return unsafe.Add(unsafe.Pointer(a.block), BlockSize-a.free) }

// Renew starts a new block.
func (a *Arena) Renew() { a.block, a.free = new([BlockSize]byte), BlockSize }

// Take returns the n bytes that were written at Next as a string. They are never written again.
func (a *Arena) Take(n int) string {
	first := (*byte)(a.Next())
	a.free -= n
	return unsafe.String(first, n)
}

// Clone returns a copy of s.
func (a *Arena) Clone(s string) string {
	switch {
	case s == "":
		return ""
	case len(s) <= a.free:
	case len(s) >= largeItem:
		return strings.Clone(s)
	default:
		a.Renew()
	}
	copy(a.block[BlockSize-a.free:], s)
	return a.Take(len(s))
}

// Words returns room for n values of eight bytes that are no pointers, or nil where n is 0 or too large to share a block.
func (a *Arena) Words(n int) unsafe.Pointer {
	if n == 0 || n > largeItem/8 {
		return nil
	}
	if a.free &^= 7; a.free < 8*n {
		a.Renew()
	}
	first := a.Next()
	a.free -= 8 * n
	return first
}
