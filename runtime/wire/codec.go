package wire

import "github.com/protogen/protogen/runtime/internal/core"

// A Codec encodes and decodes one generated type, checking the whole schema both ways.
// A generated package has one for each type T, or each that -codecs names, called TCodec.
// It is safe for concurrent use.
//
// On failure the Append methods return dst at its old length, and the Decode methods the zero T.
type Codec[T any] struct {
	// Impl is for generated code only. It is exported so that a codec can be a plain literal,
	// which costs nothing at start-up and is not linked into a program that does not use it.
	Impl core.Parts[T]
}

// Each method of a generic type is compiled twice for each generated type, whether or not a program calls
// it. So the methods here and in stream.go are few, are kept from being inlined, and only pass pointers
// to the plain functions of anycodec.go.

// With returns a codec that applies options to every call, which then costs no more than one without them.
// If one is out of range, every call fails with [ErrLimit].
//
//go:noinline
func (c *Codec[T]) With(options ...Option) *Codec[T] {
	changed := new(Codec[T])
	copyWith(changed, c, options)
	return changed
}

// DecodeCBOR decodes a payload of exactly one item.
//
//go:noinline
func (c *Codec[T]) DecodeCBOR(payload []byte, options ...Option) (v T, err error) {
	err = decodeCBOR(c, &v, payload, options)
	return
}

// AppendCBOR appends v's payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendCBOR(dst []byte, v T, options ...Option) ([]byte, error) {
	return appendCBOR(core.CodecOf(c), &v, dst, options)
}

// AppendFrame appends v's length and payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendFrame(dst []byte, v T, options ...Option) ([]byte, error) {
	return appendFrame(c, &v, dst, options)
}

// DecodeJSON decodes exactly one JSON value. Duplicate keys and bad Unicode are errors,
// and the limits hold for the same value in CBOR.
//
//go:noinline
func (c *Codec[T]) DecodeJSON(text []byte, options ...Option) (v T, err error) {
	err = decodeJSON(c, &v, text, options)
	return
}

// AppendJSON appends v to dst as compact JSON.
//
//go:noinline
func (c *Codec[T]) AppendJSON(dst []byte, v T, options ...Option) ([]byte, error) {
	return appendJSON(c, &v, dst, options)
}

// DecodeValue decodes an opaque value.
//
//go:noinline
func (c *Codec[T]) DecodeValue(value Value, options ...Option) (v T, err error) {
	err = decodeValue(c, &v, &value, options)
	return
}

// EncodeValue encodes v as an opaque value.
//
//go:noinline
func (c *Codec[T]) EncodeValue(v T, options ...Option) (Value, error) {
	return encodeValue(c, &v, options)
}

// Validate returns the error that encoding v with codec would, and keeps no bytes.
func Validate[T any](codec *Codec[T], v T, options ...Option) (err error) {
	s := core.TakeScratch()
	defer s.Release()
	s.Bytes, err = codec.AppendCBOR(s.Bytes, v, options...)
	return err
}
