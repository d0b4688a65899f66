package wire

import "github.com/protogen/protogen/runtime/internal/core"

// A Codec encodes and decodes one generated type, checking the whole schema both ways.
// A generated package has one for each type T, named TCodec. It is safe for concurrent use.
//
// On failure the Append methods return dst at its old length, and the Decode methods the zero T.
type Codec[T any] core.Codec[T]

// Each method of a generic type is compiled twice for each generated type, whether or not a program
// calls it. So the methods here and in stream.go are few, short and kept from being inlined, and what
// can be a function is one.

// With returns a codec that applies options to every call, which then costs no more than one without them.
// If one is out of range, every call fails with [ErrLimit].
//
//go:noinline
func (c *Codec[T]) With(options ...Option) *Codec[T] {
	changed := *c
	p := core.PartsOf((*core.Codec[T])(&changed))
	p.Limits = changedLimits(p.Limits, options)
	return &changed
}

// DecodeCBOR decodes a payload of exactly one item.
//
//go:noinline
func (c *Codec[T]) DecodeCBOR(payload []byte, options ...Option) (T, error) {
	p := core.PartsOf((*core.Codec[T])(c))
	d := startDecoding(payload, p.Limits, options)
	v := p.Decode(d)
	if f := core.Finish(d); f != nil {
		var zero T
		return zero, newError(f)
	}
	return v, nil
}

//go:noinline
func startDecoding(payload []byte, limits *core.Limits, options []Option) *core.Decoder {
	return core.Start(core.Borrow(payload), limitsFor(limits, options))
}

// AppendCBOR appends v's payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendCBOR(dst []byte, v T, options ...Option) ([]byte, error) {
	p := core.PartsOf((*core.Codec[T])(c))
	out, f := p.Encode(core.To(dst, limitsFor(p.Limits, options)), v)
	if f != nil {
		return dst, newError(f)
	}
	return out, nil
}

// AppendFrame appends v's length and payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendFrame(dst []byte, v T, options ...Option) ([]byte, error) {
	out, err := c.AppendCBOR(append(dst, 0, 0, 0, 0), v, options...)
	if err != nil {
		return dst, err
	}
	return sealedFrame(out, len(dst))
}

//go:noinline
func sealedFrame(frame []byte, at int) ([]byte, error) { return sealFrame(frame, at), nil }

// DecodeJSON decodes exactly one JSON value. Duplicate keys and bad Unicode are errors,
// and the limits hold for the same value in CBOR.
//
//go:noinline
func (c *Codec[T]) DecodeJSON(text []byte, options ...Option) (v T, _ error) {
	p := core.PartsOf((*core.Codec[T])(c))
	r := core.Reading{Input: text, Route: p.JSON, Limits: limitsFor(p.Limits, options)}
	for r.Next() {
		v = p.Decode(r.Decoder)
	}
	if r.Fault != nil {
		var zero T
		return zero, newError(r.Fault)
	}
	return v, nil
}

// AppendJSON appends v to dst as compact JSON.
//
//go:noinline
func (c *Codec[T]) AppendJSON(dst []byte, v T, options ...Option) ([]byte, error) {
	p := core.PartsOf((*core.Codec[T])(c))
	w := core.Writing{Bytes: dst, Route: p.JSON, Limits: limitsFor(p.Limits, options)}
	for w.Start(); w.Again(p.Encode(w.Output, v)); { //nolint:revive // the condition does the work
	}
	return w.Bytes, errorOf(w.Fault)
}

// DecodeValue decodes an opaque value.
//
//go:noinline
func (c *Codec[T]) DecodeValue(value Value, options ...Option) (T, error) {
	return c.DecodeCBOR(lend(value), options...)
}

//go:noinline
func lend(value Value) []byte { return core.Lend(value.raw()) }

// EncodeValue encodes v as an opaque value.
//
//go:noinline
func (c *Codec[T]) EncodeValue(v T, options ...Option) (Value, error) {
	s := core.TakeScratch()
	payload, err := c.AppendCBOR(s.Bytes, v, options...)
	return valueFrom(s, payload, err), err
}

// valueFrom copies payload, which has grown from s, unless encoding failed.
func valueFrom(s *core.Scratch, payload []byte, err error) Value {
	defer s.Release()
	if s.Bytes = payload; err != nil {
		return Value{}
	}
	return Value(core.Part(core.Borrow(payload)))
}

// Validate returns the error that encoding v with codec would, and keeps no bytes.
func Validate[T any](codec *Codec[T], v T, options ...Option) (err error) {
	s := core.TakeScratch()
	defer s.Release()
	s.Bytes, err = codec.AppendCBOR(s.Bytes, v, options...)
	return err
}

// fromJSON lends use the CBOR for text, and places a fault in the text.
func fromJSON(text []byte, limits *core.Limits, use func(cbor string) *core.Fault) error {
	s := core.TakeScratch()
	defer s.Release()
	cbor, notes, f := core.ConvertJSON(s.Bytes, text, limits, false)
	if s.Bytes = cbor; f != nil {
		return newError(f)
	}
	if f = use(core.Borrow(cbor)); f == nil {
		f = notes.Lost(core.Borrow(cbor), limits)
	}
	if f != nil {
		return newError(core.InJSON(f, core.Borrow(s.Bytes), text))
	}
	return nil
}
