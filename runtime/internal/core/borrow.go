package core

import (
	"encoding/binary"
	"reflect"
	"strings"
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// All use of package unsafe is in this file, and passes under -race and -d=checkptr. The first part lets one
// function serve all generated types. The rest spares copies and bounds checks on the hot paths.

// Whatever is generic is compiled again for each generated type, and a function that copies a T costs more to
// compile than the codec behind it. So values go by pointer, through functions that are cast to take a *slot.
// That changes nothing but the type pointed to, and all pointers are passed alike.

// A slot is a variable whose type only the generated functions for it know.
type slot struct{}

// An anyWords is the layout of an empty interface that holds a pointer.
type anyWords struct{ typ, data unsafe.Pointer }

func wordsOf(v *any) *anyWords { return (*anyWords)(unsafe.Pointer(v)) }

// typeID is a number that v's type alone has. Package reflect gives the same, at four times the cost of finding a block.
func typeID(v any) uintptr { return uintptr(wordsOf(&v).typ) }

// CodecOf takes a pointer to Parts, or to a struct of nothing else.
func CodecOf(parts any) *Codec { return (*Codec)(wordsOf(&parts).data) }

func slotOf(pointer any) *slot { return (*slot)(wordsOf(&pointer).data) }

func firstSlot(v reflect.Value) *slot { return (*slot)(v.UnsafePointer()) }

// after returns the slot that lies so many bytes on in the same block.
func (s *slot) after(bytes int64) *slot { return (*slot)(unsafe.Add(unsafe.Pointer(s), bytes)) }

// as returns s as a pointer of the same type as like.
func (s *slot) as(like any) any {
	wordsOf(&like).data = unsafe.Pointer(s)
	return like
}

// hide returns pointer so that the compiler does not move its variable to the heap, as it would for any call
// of a function value. The result must not be kept, or stored outside a stack. Generated functions do neither
// with their parameters, which a test holds them to. What the variable refers to still goes to the heap.
//
// It must stay nosplit and out of line, so that no stack can move while the pointer is a number.
//
//go:noinline
//go:nosplit
//go:nocheckptr
func hide(pointer any) (hidden any) {
	from, to := (*anyWords)(unsafe.Pointer(&pointer)), (*anyWords)(unsafe.Pointer(&hidden))
	if leak.never {
		leak.content = *(*unsafe.Pointer)(from.data)
	}
	typ, data := uintptr(from.typ), uintptr(from.data)
	to.typ, to.data = *(*unsafe.Pointer)(unsafe.Pointer(&typ)), *(*unsafe.Pointer)(unsafe.Pointer(&data))
	return hidden
}

// HideBoth is hide for an encoder and its value. It is inlined, which is safe only where its results go
// straight into the next call and are not used again: a stack moves only at a call.
//
//go:nosplit
//go:nocheckptr
func HideBoth(e *Encoder, pointer any) (*Encoder, *slot) {
	v := (*anyWords)(unsafe.Pointer(&pointer)).data
	if leak.never {
		leak.content, leak.limits = *(*unsafe.Pointer)(v), e.limits
	}
	encoder, value := uintptr(unsafe.Pointer(e)), uintptr(v)
	return *(**Encoder)(unsafe.Pointer(&encoder)), *(**slot)(unsafe.Pointer(&value))
}

// leak tells the compiler what goes to the heap.
var leak struct {
	never   bool
	content unsafe.Pointer
	limits  *Limits
}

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

func sizeOf[T any]() int64 {
	var p *T
	return int64(unsafe.Sizeof(*p))
}

const scalarsOfLimits = unsafe.Offsetof(Limits{}.Invalid)

// scalars returns the part of l that holds no pointer.
func (l *Limits) scalars() *[scalarsOfLimits]byte {
	return (*[scalarsOfLimits]byte)(unsafe.Pointer(l))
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
func borrowPart(b []byte, at, n int) string { return textFrom(unsafe.SliceData(b), at, n) }

// textPart is s[at:at+n] for an at below len(s).
func textPart(s string, at, n int) string { return textFrom(unsafe.StringData(s), at, n) }

// textFrom does without unsafe.String, which would check n.
func textFrom(first *byte, at, n int) string {
	header := struct {
		data unsafe.Pointer
		n    int
	}{unsafe.Add(unsafe.Pointer(first), at), n}
	return *(*string)(unsafe.Pointer(&header))
}

// bytesPart is b[at:at+n:at+n] for an at below len(b).
func bytesPart(b []byte, at, n int) []byte {
	header := struct {
		data     unsafe.Pointer
		n, limit int
	}{unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at), n, n}
	return *(*[]byte)(unsafe.Pointer(&header))
}

func putByte(b []byte, at int, v byte) {
	*(*byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at)) = v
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
