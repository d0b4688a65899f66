// Package mem holds the byte-level helpers that both wire formats share: views between strings and
// bytes, loads and stores without bounds checks, and the arena that decoded strings are copied to.
//
// It uses package unsafe only in the ways that its documentation allows. No pointer here ever lies
// outside the allocation that it was made from, and nothing writes to the bytes of a string.
package mem

import (
	"encoding/binary"
	"unsafe"
)

// Borrow views b as a string. The string is valid only while b stays unchanged.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Lend views s as bytes, which nobody may write to.
func Lend(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// The functions below have no bounds checks, so their callers must make sure that the bytes exist.
// A destination slice is written to within its capacity, not its length.

// In returns the address of s[at].
func In(s string, at int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at) }

// At returns the address of b[at].
func At(b []byte, at int) unsafe.Pointer { return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at) }

// Byte returns s[at].
func Byte(s string, at int) byte { return *(*byte)(In(s, at)) }

// Load32 returns the four bytes of s from at on, with the first one lowest.
func Load32(s string, at int) uint32 { return binary.LittleEndian.Uint32((*[4]byte)(In(s, at))[:]) }

// Load64 returns the eight bytes of s from at on, with the first one lowest.
func Load64(s string, at int) uint64 { return binary.LittleEndian.Uint64((*[8]byte)(In(s, at))[:]) }

// Load128 returns the two words of s from at on.
func Load128(s string, at int) (first, second uint64) {
	pair := (*[16]byte)(In(s, at))
	return binary.LittleEndian.Uint64(pair[:8]), binary.LittleEndian.Uint64(pair[8:])
}

// Part returns s[at:at+n], for an at below len(s).
func Part(s string, at, n int) string { return unsafe.String((*byte)(In(s, at)), n) }

// Put sets b[at].
func Put(b []byte, at int, v byte) { *(*byte)(At(b, at)) = v }

// Copy16 copies sixteen bytes, and returns their two words ORed together.
func Copy16(dst unsafe.Pointer, at int, s string, from int) uint64 {
	pair := (*[16]byte)(In(s, from))
	*(*[16]byte)(unsafe.Add(dst, at)) = *pair
	return binary.LittleEndian.Uint64(pair[:8]) | binary.LittleEndian.Uint64(pair[8:])
}

// Copy8To16 copies s, which has eight to sixteen bytes, and returns its words ORed together.
func Copy8To16(dst unsafe.Pointer, s string) uint64 {
	first, last := Load64(s, 0), Load64(s, len(s)-8)
	binary.LittleEndian.PutUint64((*[8]byte)(dst)[:], first)
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(dst, len(s)-8))[:], last)
	return first | last
}

// Copy4To8 is Copy8To16 for four to eight bytes.
func Copy4To8(dst unsafe.Pointer, s string) uint64 {
	first, last := Load32(s, 0), Load32(s, len(s)-4)
	binary.LittleEndian.PutUint32((*[4]byte)(dst)[:], first)
	binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Add(dst, len(s)-4))[:], last)
	return uint64(first | last)
}

// CopyFew is Copy8To16 for any number of bytes, one at a time.
func CopyFew(dst unsafe.Pointer, s string) (bits uint64) {
	for i := range len(s) {
		*(*byte)(unsafe.Add(dst, i)) = s[i]
		bits |= uint64(s[i])
	}
	return bits
}

// HighBits has a bit in common with every word of text that is not all ASCII.
const HighBits = 0x8080808080808080

// FirstWord returns the first eight bytes of s, padded with zeros.
func FirstWord(s string) uint64 {
	switch n := len(s); {
	case n >= 8:
		return Load64(s, 0)
	case n >= 4:
		return uint64(Load32(s, 0)) | uint64(Load32(s, n-4))<<(8*(n-4)&63)
	case n > 0:
		return uint64(s[0]) | uint64(s[n/2])<<(8*(n/2)) | uint64(s[n-1])<<(8*(n-1))
	}
	return 0
}

// PrefixMasks keeps the first n bytes of two words.
var PrefixMasks = [17][2]uint64{
	{}, {1<<8 - 1}, {1<<16 - 1}, {1<<24 - 1}, {1<<32 - 1}, {1<<40 - 1}, {1<<48 - 1}, {1<<56 - 1}, {all},
	{all, 1<<8 - 1}, {all, 1<<16 - 1}, {all, 1<<24 - 1}, {all, 1<<32 - 1}, {all, 1<<40 - 1}, {all, 1<<48 - 1}, {all, 1<<56 - 1}, {all, all},
}

const all = 1<<64 - 1

// Padded returns s with enough zeros after it that two words can be loaded from any of its bytes.
func Padded(s string) string { return s + string(make([]byte, 16)) }
