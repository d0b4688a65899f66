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

// Each method of a generic type is compiled twice for each generated type, whether or not a program
// calls it. So the methods here and in stream.go are few, short and kept from being inlined, and what
// can be a function is one.

// With returns a codec that applies options to every call, which then costs no more than one without them.
// If one is out of range, every call fails with [ErrLimit].
//
//go:noinline
func (c *Codec[T]) With(options ...Option) *Codec[T] {
	changed := *c
	changed.Impl.Limits = changedLimits(c.Impl.Limits, options)
	return &changed
}

// DecodeCBOR decodes a payload of exactly one item.
//
//go:noinline
func (c *Codec[T]) DecodeCBOR(payload []byte, options ...Option) (v T, err error) {
	d := startCBOR(payload, c.Impl.Limits, options)
	v = c.Impl.Decode(d)
	if err = finishCBOR(d); err != nil {
		var zero T
		v = zero
	}
	return v, err
}

//go:noinline
func finishCBOR(d *core.Decoder) error { return errorOf(core.Finish(d)) }

//go:noinline
func startCBOR(payload []byte, limits *core.Limits, options []Option) *core.Decoder {
	return core.Start(core.Borrow(payload), limitsFor(limits, options))
}

// AppendCBOR appends v's payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendCBOR(dst []byte, v T, options ...Option) ([]byte, error) {
	out, f := c.Impl.Encode(core.To(dst, limitsFor(c.Impl.Limits, options)), v)
	if f != nil {
		return dst, newError(f)
	}
	return out, nil
}

// AppendFrame appends v's length and payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendFrame(dst []byte, v T, options ...Option) ([]byte, error) {
	frame, f := c.Impl.Encode(startFrame(dst, c.Impl.Limits, options), v)
	return finishFrame(dst, frame, f)
}

//go:noinline
func startFrame(dst []byte, limits *core.Limits, options []Option) core.Output {
	return core.To(append(dst, 0, 0, 0, 0), limitsFor(limits, options))
}

//go:noinline
func finishFrame(dst, frame []byte, f *core.Fault) ([]byte, error) {
	if f != nil {
		return dst, newError(f)
	}
	return sealFrame(frame, len(dst)), nil
}

// DecodeJSON decodes exactly one JSON value. Duplicate keys and bad Unicode are errors,
// and the limits hold for the same value in CBOR.
//
//go:noinline
func (c *Codec[T]) DecodeJSON(text []byte, options ...Option) (v T, err error) {
	d, err := firstPass(c.Impl.JSON, text, c.Impl.Limits, options)
	for d != nil {
		v = c.Impl.Decode(d)
		d, err = nextPass(d)
	}
	if err != nil {
		var zero T
		v = zero
	}
	return v, err
}

func firstPass(route core.Route, text []byte, limits *core.Limits, options []Option) (*core.Decoder, error) {
	d, f := core.FirstPass(route, text, limitsFor(limits, options))
	return d, errorOf(f)
}

func nextPass(d *core.Decoder) (*core.Decoder, error) {
	d, f := core.NextPass(d)
	return d, errorOf(f)
}

// AppendJSON appends v to dst as compact JSON.
//
//go:noinline
func (c *Codec[T]) AppendJSON(dst []byte, v T, options ...Option) ([]byte, error) {
	var w core.Writing
	for startWriting(&w, dst, c.Impl.JSON, c.Impl.Limits, options); w.Again(c.Impl.Encode(w.Output, v)); {
	}
	return written(&w)
}

func startWriting(w *core.Writing, dst []byte, route core.Route, limits *core.Limits, options []Option) {
	w.Start(dst, route, limitsFor(limits, options))
}

//go:noinline
func written(w *core.Writing) ([]byte, error) { return w.Bytes, errorOf(w.Fault) }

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
	s, out := startValue(c.Impl.Limits, options)
	payload, f := c.Impl.Encode(out, v)
	return finishValue(s, payload, f)
}

func startValue(limits *core.Limits, options []Option) (*core.Scratch, core.Output) {
	s := core.TakeScratch()
	return s, core.To(s.Bytes, limitsFor(limits, options))
}

// finishValue copies payload, which has grown from s.
func finishValue(s *core.Scratch, payload []byte, f *core.Fault) (Value, error) {
	defer s.Release()
	if s.Bytes = payload; f != nil {
		return Value{}, newError(f)
	}
	return Value(core.Part(core.Borrow(payload))), nil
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
	if f = notes.Lost(core.Borrow(cbor), limits); f == nil {
		f = use(core.Borrow(cbor))
	}
	if f != nil {
		return newError(core.InJSON(f, core.Borrow(s.Bytes), text))
	}
	return nil
}
