package core

import (
	"encoding/binary"
	"strings"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// All use of package unsafe is in this file. It spares copies and bounds checks on the hot paths, and
// passes under -race and -d=checkptr. No function or generated value is ever cast.

// Borrow views b as a string. The string is good only while b stays unchanged.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Lend views s as bytes, which nobody may write to.
func Lend(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// uncleared returns n bytes that hold whatever was there before, for a caller that shows only those it has written.
func uncleared(n int) []byte {
	var b strings.Builder
	b.Grow(n)
	b.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(b.String()), n)
}

// typeID is a number that v's type alone has: the first word of the interface. Package
// reflect gives the same, at four times the cost of finding a block.
func typeID(v any) uintptr { return *(*uintptr)(unsafe.Pointer(&v)) }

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
	pair := (*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), from))
	*(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(dst)), at)) = *pair
	return binary.LittleEndian.Uint64(pair[:8]) | binary.LittleEndian.Uint64(pair[8:])
}

func pairAt(s string, at int) *[16]byte {
	return (*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))
}

// loadPair returns the two words at at.
func loadPair(s string, at int) (first, second uint64) {
	pair := (*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))
	return binary.LittleEndian.Uint64(pair[:8]), binary.LittleEndian.Uint64(pair[8:])
}

func byteAt(s string, at int) byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), at))
}

// borrowPart is Borrow(b[at:at+n]) for an at below len(b).
func borrowPart(b []byte, at, n int) string {
	return unsafe.String((*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at)), n)
}

func wordAt(w *window, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(w), at))[:])
}

func windowOf(first *byte, at int) *window { return (*window)(unsafe.Add(unsafe.Pointer(first), at)) }

func windowAt(b []byte, at int) *window { return windowOf(unsafe.SliceData(b), at) }

func textWindow(s string, at int) *window { return windowOf(unsafe.StringData(s), at) }

// shortAt returns the bytes that quoted.CopyShort needs.
func shortAt(b []byte, at int) *[quoted.ShortSize]byte {
	return (*[quoted.ShortSize]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}

// putAt returns the bytes that quoted.PutShort needs.
func putAt(b []byte, at int) *[quoted.PutRoom]byte {
	return (*[quoted.PutRoom]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}
