package impl

import (
	"bytes"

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
	// A Guess is the state of telling variants apart by a late tag.
	Guess = core.Guess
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

// The functions below take a *Parts[T], and pointers to T. Were they generic, each would be compiled
// twice more for each generated type.

// MarshalJSON is the method of that name.
//
//go:noinline
func MarshalJSON(parts, v any) ([]byte, error) {
	c := core.CodecOf(parts)
	text, f := c.AppendText(nil, v, c.Limits)
	return text, errorOf(f)
}

// MarshalCBOR is the method of that name.
//
//go:noinline
func MarshalCBOR(parts, v any) ([]byte, error) {
	c := core.CodecOf(parts)
	s := core.TakeScratch()
	defer s.Release()
	payload, f := c.AppendCBOR(s.Bytes, v, c.Limits)
	if s.Bytes = payload; f != nil {
		return nil, errorOf(f)
	}
	return bytes.Clone(payload), nil
}

// UnmarshalJSON is the method of that name. It decodes into fresh, a zero T, and changes v only if that succeeds.
//
//go:noinline
func UnmarshalJSON(parts, v, fresh any, text []byte) error {
	c := core.CodecOf(parts)
	return assign(v, fresh, c.DecodeText(fresh, text, c.Limits))
}

// UnmarshalCBOR is UnmarshalJSON for CBOR.
//
//go:noinline
func UnmarshalCBOR(parts, v, fresh any, payload []byte) error {
	c := core.CodecOf(parts)
	return assign(v, fresh, c.DecodeCBOR(fresh, core.Borrow(payload), c.Limits))
}

func assign(v, decoded any, f *Fault) error {
	if f == nil {
		core.Assign(v, decoded)
	}
	return errorOf(f)
}

// Valid reports whether v can be encoded.
//
//go:noinline
func Valid(parts, v any) bool {
	c := core.CodecOf(parts)
	_, f := c.AppendCBOR(nil, v, c.Limits)
	return f == nil
}

func errorOf(f *Fault) error {
	if f == nil {
		return nil
	}
	return &wire.Error{Path: f.Path, Offset: int64(f.Offset), Message: f.Message, Err: f.Cause.Err()}
}
