package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// Pointer allocates a T within the memory limit, and fills it by the function for d's format. The other is nil.
func Pointer[T any](d *Decoder, cbor func(*Decoder, *T), json func(*JSONReader, *T)) *T {
	return core.Pointer(d, cbor, json)
}

// Elements allocates the elements that an array has left, within the memory limit. Settle must follow them.
func Elements[T any](d *Decoder, s core.Span) ([]T, core.Era) { return core.Elements[T](d, s) }

// Settle returns the list that Elements gave, or a copy of it.
func Settle[T any](d *Decoder, list []T, era core.Era) []T { return core.Settle(d, list, era) }

// Element reports whether the array a has another element, and adds a zero one to list for it.
func Element[S ~[]T, T any](r *JSONReader, a *core.JSONArray, list *S) bool {
	return core.Element(r, a, list)
}

// DecodeExtra reads the value of the key just read, which is not in its struct's table, into m.
//
//go:noinline
func DecodeExtra(d *Decoder, m *map[string]wire.Value) {
	key := d.OtherKey()
	core.Put(d, m, key, ReadValue(d))
}

// AppendExtra appends the entries of m, the field Extra of a struct with the given keys.
func AppendExtra(e *Encoder, b []byte, table *KeyTable, m map[string]wire.Value) []byte {
	if len(m) > 0 {
		return appendExtra(e, b, table, m)
	}
	return b
}

func appendExtra(e *Encoder, b []byte, table *KeyTable, m map[string]wire.Value) []byte {
	keys := core.SortKeys(m)
	for _, key := range keys.List {
		e.Declared(b, table, key, "Extra")
		if b = e.Text(b, key); table.Tolerant {
			e.TolerateKey(b)
		}
		b = AppendValue(e, b, m[key])
	}
	keys.Release()
	return b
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
