package core

import "unsafe"

// Borrow views b as a string. The string is good only while b stays unchanged.
func Borrow(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Lend views s as bytes, which nobody may write to.
func Lend(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func sizeOf[T any]() int64 {
	var p *T
	return int64(unsafe.Sizeof(*p))
}
