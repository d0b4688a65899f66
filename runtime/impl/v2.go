package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// SupportsGenV2 is for generated code with static codecs, tables of keys and functions for JSON.
//
// That code calls what is here from thousands of places, so most of it is kept from being inlined.
const SupportsGenV2 = true

type (
	// Parts are what a codec is made of.
	Parts[T any] = core.Parts[T]
	// A KeyTable holds the keys of a struct.
	KeyTable = core.KeyTable
	// Fields is the state of reading a struct.
	Fields = core.Fields
	// Limits are the wire rules of a profile.
	Limits = core.Limits
)

// The limits of the profiles. Their addresses are constants to the compiler.
var (
	DefaultLimits = core.Defaults(true)
	PiLimits      = core.Defaults(false)

	TolerantDefaultLimits = core.TolerantDefaults(true)
	TolerantPiLimits      = core.TolerantDefaults(false)
)

// The routes that a type's marshaling methods ask for.
const (
	CBOR = core.CBOR
	JSON = core.DirectJSON
)

// A Marshaling is the state of a type's Marshal method, which has no codec to call:
//
//	m := Marshal(route, limits)
//	for m.Again(encode(m.Output, v)) {
//	}
//	return Marshaled(&m)
type Marshaling = core.Writing

// Marshal begins the first pass.
//
//go:noinline
func Marshal(route core.Route, limits *Limits) (m Marshaling) {
	m.Start(nil, route, limits)
	return m
}

// Marshaled returns the outcome of the last pass.
//
//go:noinline
func Marshaled(m *Marshaling) ([]byte, error) { return m.Bytes, errorOf(m.Fault) }

// An Unmarshaling is the state of a type's Unmarshal method:
//
//	u := Unmarshal(route, limits, data)
//	for u.Decoder != nil {
//		if decoded := decode(u.Decoder); u.Finish() {
//			*v = decoded
//		}
//	}
//	return u.Err
type Unmarshaling struct {
	Decoder *Decoder
	Err     error
}

// Unmarshal begins the first pass.
//
//go:noinline
func Unmarshal(route core.Route, limits *Limits, data []byte) Unmarshaling {
	d, f := core.FirstPass(route, data, limits)
	return Unmarshaling{d, errorOf(f)}
}

// Finish ends a pass, and reports whether its value is good.
//
//go:noinline
func (u *Unmarshaling) Finish() bool {
	d, f := core.NextPass(u.Decoder)
	u.Decoder, u.Err = d, errorOf(f)
	return d == nil && f == nil
}

// Valid reports whether v can be encoded.
//
//go:noinline
func Valid[T any](limits *Limits, encode func(Output, T) ([]byte, *Fault), v T) bool {
	_, f := encode(core.To(nil, limits), v)
	return f == nil
}

func errorOf(f *Fault) error {
	if f == nil {
		return nil
	}
	return &wire.Error{Path: f.Path, Offset: int64(f.Offset), Message: f.Message, Err: f.Cause.Err()}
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
