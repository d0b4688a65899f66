package core

import (
	"encoding/binary"
	"unsafe"
)

// Borrow views b as a string. The string is good only while b stays unchanged.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Lend views s as bytes, which nobody may write to.
func Lend(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func sizeOf[T any]() int64 {
	var p *T
	return int64(unsafe.Sizeof(*p))
}

// The functions below have no bounds checks: callers see to it that the bytes are there.

func load64(s string, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

func load32(s string, at int) uint32 {
	return binary.LittleEndian.Uint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))[:])
}

func store64(b []byte, at int, v uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))[:], v)
}

func store32(b []byte, at int, v uint32) {
	binary.LittleEndian.PutUint32((*[4]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))[:], v)
}

// movePair copies sixteen bytes, and returns their two words ORed together.
func movePair(dst []byte, at int, s string, from int) uint64 {
	first, second := load64(s, from), load64(s, from+8)
	store64(dst, at, first)
	store64(dst, at+8, second)
	return first | second
}
