package impl

import (
	"github.com/protogen/protogen/runtime/internal/core"
	"github.com/protogen/protogen/runtime/wire"
)

// SupportsGenV2 is mentioned by generated code that has static codecs, tables of keys and functions for JSON.
// It stands for all that is outside impl.go.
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
	CBOR          = core.CBOR
	JSON          = core.DirectJSON
	ConvertedJSON = core.ConvertedJSON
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
