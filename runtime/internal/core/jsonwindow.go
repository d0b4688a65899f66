package core

import (
	"encoding/binary"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/decimal"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// A window is a stretch of JSON that is read or written by words, with no test for its end.
type window = decimal.Window

const windowSize = len(window{})

// The functions below have no bounds checks: callers see to it that the bytes are there.

func pointerTo(b []byte, at int) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at)
}

func wordAt(w *window, at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(w), at))[:])
}

func borrowAt(b []byte, at, n int) string { return unsafe.String((*byte)(pointerTo(b, at)), n) }

// shortAt and putAt return the bytes that quoted.CopyShort and quoted.PutShort need.
func shortAt(b []byte, at int) *[quoted.ShortSize]byte {
	return (*[quoted.ShortSize]byte)(pointerTo(b, at))
}

func putAt(b []byte, at int) *[quoted.PutRoom]byte { return (*[quoted.PutRoom]byte)(pointerTo(b, at)) }

func move16(dst []byte, at int, s string, from int) {
	*(*[16]byte)(pointerTo(dst, at)) = *(*[16]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), from))
}
