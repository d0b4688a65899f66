package impl

import (
	"unsafe"

	"github.com/protogen/protogen/runtime/internal/core"
)

// Pointer allocates a T within the memory limit, and has decode fill it.
func Pointer[T any](d *Decoder, decode func(*Decoder, *T)) *T {
	if core.Alone(d, unsafe.Sizeof(*new(T))) {
		p := new(T)
		decode(d, p)
		return p
	}
	shared, era := core.Take(d, (*T)(nil))
	p, ok := shared.(*T)
	if !ok {
		p = new(T)
	}
	if decode(d, p); ok && !core.Within(d, era) {
		return core.MoveOut(d, p).(*T) //nolint:errcheck // it is a copy
	}
	return p
}

// ReadPointer is Pointer for JSON.
func ReadPointer[T any](r *JSONReader, decode func(*JSONReader, *T)) *T {
	if core.Alone(&r.Decoder, unsafe.Sizeof(*new(T))) {
		p := new(T)
		decode(r, p)
		return p
	}
	shared, era := core.Take(&r.Decoder, (*T)(nil))
	p, ok := shared.(*T)
	if !ok {
		p = new(T)
	}
	if decode(r, p); ok && !core.Within(&r.Decoder, era) {
		return core.MoveOut(&r.Decoder, p).(*T) //nolint:errcheck // it is a copy
	}
	return p
}

// Elements allocates the elements that an array has left, within the memory limit. Settle must follow them.
func Elements[T any](d *Decoder, s core.Span) ([]T, core.Era) { return core.Elements[T](d, s) }

// Settle returns the list that Elements gave, or a copy of it.
func Settle[T any](d *Decoder, list []T, era core.Era) []T { return core.Settle(d, list, era) }

// Element reports whether the array a has another element, and adds a zero one to list for it.
func Element[S ~[]T, T any](r *JSONReader, a *core.JSONArray, list *S) bool {
	return core.Element(r, a, list)
}

// SortKeys returns m's keys in the order they are written. Release must follow.
func SortKeys[T any](m map[string]T) *core.SortedKeys { return core.SortKeys(m) }

// One returns 1 for true and 0 for false.
func One(present bool) int {
	if present {
		return 1
	}
	return 0
}

// The most that these take of the heap.
const (
	EmptyMap       = 48
	BoxedScalar    = 16
	UnknownVariant = 48
	TimeZone       = 160
)

// Allocated says that the value being decoded holds so many bytes that d has not allocated. Its neighbours in a block keep them alive.
func Allocated(d *Decoder, size int64) { core.ChargeEra(d, size) }
