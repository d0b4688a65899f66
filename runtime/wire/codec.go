package wire

import (
	"sync"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A Codec encodes and decodes one generated type, checking the whole schema both ways.
// A generated package has one for each type T, named TCodec. It is safe for concurrent use.
//
// On failure the Append methods return dst at its old length, and the Decode methods the zero T.
type Codec[T any] core.Codec[T]

func (c *Codec[T]) core() *core.Codec[T] { return (*core.Codec[T])(c) }

func (c *Codec[T]) limits() *core.Limits { return core.LimitsOf(c.core()) }

// DecodeCBOR decodes a payload of exactly one item.
func (c *Codec[T]) DecodeCBOR(payload []byte, options ...Option) (v T, _ error) {
	limits, err := withOptions(c.limits(), options)
	if err != nil {
		return v, err
	}
	v, f := core.Decode(c.core(), core.Borrow(payload), limits)
	return v, errorOf(f)
}

// AppendCBOR appends v's payload to dst.
func (c *Codec[T]) AppendCBOR(dst []byte, v T, options ...Option) ([]byte, error) {
	limits, err := withOptions(c.limits(), options)
	if err != nil {
		return dst, err
	}
	out, f := core.Encode(c.core(), dst, v, limits)
	if f != nil {
		return dst, newError(f)
	}
	return out, nil
}

// AppendFrame appends v's length and payload to dst.
func (c *Codec[T]) AppendFrame(dst []byte, v T, options ...Option) ([]byte, error) {
	out, err := c.AppendCBOR(append(dst, 0, 0, 0, 0), v, options...)
	if err != nil {
		return dst, err
	}
	return sealFrame(out, len(dst)), nil
}

// DecodeJSON decodes exactly one JSON value. Duplicate keys and bad Unicode are errors,
// and the limits hold for the same value in CBOR.
func (c *Codec[T]) DecodeJSON(text []byte, options ...Option) (v T, _ error) {
	limits, err := withOptions(c.limits(), options)
	if err != nil {
		return v, err
	}
	failure := fromJSON(text, limits, func(cbor string) (f *core.Fault) {
		v, f = core.Decode(c.core(), cbor, limits)
		return f
	})
	return v, failure
}

// AppendJSON appends v to dst as compact JSON.
func (c *Codec[T]) AppendJSON(dst []byte, v T, options ...Option) ([]byte, error) {
	s := takeScratch()
	defer s.release()
	var err error
	if s.bytes, err = c.AppendCBOR(s.bytes[:0], v, options...); err != nil {
		return dst, err
	}
	return core.AppendJSON(dst, core.Borrow(s.bytes)), nil
}

// DecodeValue decodes an opaque value.
func (c *Codec[T]) DecodeValue(value Value, options ...Option) (T, error) {
	return c.DecodeCBOR(core.Lend(value.raw()), options...)
}

// EncodeValue encodes v as an opaque value.
func (c *Codec[T]) EncodeValue(v T, options ...Option) (Value, error) {
	s := takeScratch()
	defer s.release()
	var err error
	if s.bytes, err = c.AppendCBOR(s.bytes[:0], v, options...); err != nil {
		return Value{}, err
	}
	return Value(core.Part(core.Borrow(s.bytes))), nil
}

// fromJSON lends use the CBOR for text, and places a fault in the text.
func fromJSON(text []byte, limits *core.Limits, use func(cbor string) *core.Fault) error {
	s := takeScratch()
	defer s.release()
	var f *core.Fault
	if s.bytes, f = core.AppendFromJSON(s.bytes[:0], text, *limits); f != nil {
		return newError(f)
	}
	if f = use(core.Borrow(s.bytes)); f != nil {
		return newError(core.InJSON(f, core.Borrow(s.bytes), text))
	}
	return nil
}

// A scratch is a reused buffer. One that has grown large is dropped.
type scratch struct{ bytes []byte }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func takeScratch() *scratch {
	return scratches.Get().(*scratch) //nolint:errcheck // the pool holds nothing else
}

func (s *scratch) release() {
	if cap(s.bytes) <= 4*chunkSize {
		scratches.Put(s)
	}
}
