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
)

// The routes that a type's marshaling methods ask for.
const (
	CBOR = core.CBOR
	JSON = core.DirectJSON
)

// Marshal encodes v without a codec, which would cost far more to compile.
//
//go:noinline
func Marshal[T any](route core.Route, limits *Limits, encode func(Output, T) ([]byte, *Fault), v T) ([]byte, error) {
	var w core.Writing
	for w.Start(nil, route, limits); w.Again(encode(w.Output, v)); { //nolint:revive // the condition does the work
	}
	return w.Bytes, errorOf(w.Fault)
}

// Unmarshal decodes input without a codec, and stores the value in target unless that fails.
//
//go:noinline
func Unmarshal[T any](route core.Route, limits *Limits, decode func(*Decoder) T, input []byte, target *T) error {
	var v T
	d, f := core.FirstPass(route, input, limits)
	for d != nil {
		v = decode(d)
		d, f = core.NextPass(d)
	}
	if f == nil {
		*target = v
	}
	return errorOf(f)
}

// Valid reports whether v can be encoded.
//
//go:noinline
func Valid[T any](limits *Limits, encode func(Output, T) ([]byte, *Fault), v T) bool {
	_, f := encode(core.To(nil, limits), v)
	return f == nil
}

//go:noinline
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
		b = AppendValue(e, e.Text(b, key), m[key])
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

// Element reports whether the array a has another element, and adds a zero one to list for it.
//
//go:noinline
func Element[S ~[]T, T any](r *JSONReader, a *core.JSONArray, list *S) bool {
	return core.Element(r, a, list)
}
