package wire

import "github.com/protogen/protogen/runtime/internal/engine"

// A Codec encodes and decodes one generated type, checking the whole schema both ways.
// A generated package has one for each type T, or each that -codecs names, called TCodec.
// It is safe for concurrent use.
//
// On failure the Append methods return dst at its old length, and the Decode methods the zero T.
type Codec[T any] struct {
	// Table and Inline are for generated code only. They are exported so that a codec can be a plain
	// literal, which costs nothing at start-up and is not linked into a program that does not use it.
	Table  *engine.Table
	Inline *engine.Direct[T]

	options *engine.Options
}

// Each method of a generic type is compiled twice for each generated type, whether or not a program calls it.
// So the methods here and in stream.go are few, are kept from being inlined, and do no more than copy a T to or
// from the engine's own variable. That copy is also what lets the caller's value stay on the stack.
// Each method tries inlined code itself, since a shared helper would copy the value once more.

// With returns a codec that applies options to every call, which then costs no more than one without them.
// If one is out of range, every call fails with [ErrLimit].
//
//go:noinline
func (c *Codec[T]) With(options ...Option) *Codec[T] {
	changed, inlines := &Codec[T]{Table: c.Table}, false
	if changed.options, inlines = with(c.Table, c.options, options); inlines {
		changed.Inline = c.Inline
	}
	return changed
}

// DecodeCBOR decodes a payload of exactly one item.
//
//go:noinline
func (c *Codec[T]) DecodeCBOR(payload []byte, options ...Option) (v T, err error) {
	if c.Inline != nil && len(options) == 0 {
		var ok bool
		if v, ok = c.Inline.DecodeCBOR(payload, defaultsOf(c.Table, c.options)); ok {
			return
		}
		options = afterInline[:]
	}
	d, err := decodeWithEngine(c.Table, c.options, payload, false, options)
	take(d, &v)
	return
}

// AppendCBOR appends v's payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendCBOR(dst []byte, v T, options ...Option) ([]byte, error) {
	if c.Inline != nil && len(options) == 0 {
		if out, ok := c.Inline.AppendCBOR(dst, v, defaultsOf(c.Table, c.options)); ok {
			return out, nil
		}
		options = afterInline[:]
	}
	return encode(c, dst, &v, toCBOR, options)
}

// AppendFrame appends v's length and payload to dst.
//
//go:noinline
func (c *Codec[T]) AppendFrame(dst []byte, v T, options ...Option) ([]byte, error) {
	out, err := c.AppendCBOR(openFrame(dst), v, options...)
	return closeFrame(dst, out, err)
}

// DecodeJSON decodes exactly one JSON value. Duplicate keys and bad Unicode are errors,
// and the limits hold for the same value in CBOR.
//
//go:noinline
func (c *Codec[T]) DecodeJSON(text []byte, options ...Option) (v T, err error) {
	if c.Inline != nil && len(options) == 0 {
		var ok bool
		if v, ok = c.Inline.DecodeJSON(text, defaultsOf(c.Table, c.options)); ok {
			return
		}
		options = afterInline[:]
	}
	d, err := decodeWithEngine(c.Table, c.options, text, true, options)
	take(d, &v)
	return
}

// AppendJSON appends v to dst as compact JSON.
//
//go:noinline
func (c *Codec[T]) AppendJSON(dst []byte, v T, options ...Option) ([]byte, error) {
	if c.Inline != nil && len(options) == 0 {
		if out, ok := c.Inline.AppendJSON(dst, v, defaultsOf(c.Table, c.options)); ok {
			return out, nil
		}
		options = afterInline[:]
	}
	return encode(c, dst, &v, toJSON, options)
}

// DecodeValue decodes an opaque value.
//
//go:noinline
func (c *Codec[T]) DecodeValue(value Value, options ...Option) (T, error) {
	input, isJSON := lend(&value)
	if isJSON {
		return c.DecodeJSON(input, options...)
	}
	return c.DecodeCBOR(input, options...)
}

// EncodeValue encodes v as an opaque value.
//
//go:noinline
func (c *Codec[T]) EncodeValue(v T, options ...Option) (Value, error) {
	return encodedValue(encode(c, nil, &v, toValue, options))
}

// Validate returns the error that encoding v with codec would, and keeps no bytes.
func Validate[T any](codec *Codec[T], v T, options ...Option) error {
	_, err := encode(codec, nil, &v, toNothing, options)
	return err
}

// take copies the value that d has decoded to v, and releases d.
//
//go:noinline
func take[T any](d *engine.Decoder, v *T) {
	*v = *d.Value().(*T) //nolint:errcheck // a codec has the table of its T
	d.Release()
}

// encode does the work of the methods that encode.
//
//go:noinline
func encode[T any](c *Codec[T], dst []byte, v *T, to output, options []Option) ([]byte, error) {
	e := engine.NewEncoder(c.Table, c.options)
	*e.Value().(*T) = *v //nolint:errcheck // a codec has the table of its T
	return encodeWithEngine(e, dst, to, options)
}
