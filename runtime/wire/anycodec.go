package wire

import "github.com/protogen/protogen/runtime/internal/core"

// The methods of [Codec] for any T. codec is a *Codec[T], and v a *T.

//go:noinline
func copyWith(changed, codec any, options []Option) {
	c := core.CodecOf(changed)
	*c = *core.CodecOf(codec)
	c.Limits = changedLimits(c.Limits, options)
}

//go:noinline
func decodeCBOR(codec, v any, payload []byte, options []Option) error {
	c := core.CodecOf(codec)
	return errorOf(c.DecodeCBOR(v, core.Borrow(payload), limitsFor(c.Limits, options)))
}

//go:noinline
func decodeValue(codec, v any, value *Value, options []Option) error {
	return decodeCBOR(codec, v, core.Lend(value.raw()), options)
}

//go:noinline
func decodeJSON(codec, v any, text []byte, options []Option) error {
	c := core.CodecOf(codec)
	return errorOf(c.DecodeText(v, text, limitsFor(c.Limits, options)))
}

// appendCBOR takes c as one word, so that all its arguments fit in registers.
//
//go:noinline
func appendCBOR(c *core.Codec, v any, dst []byte, options []Option) ([]byte, error) {
	var encoder core.Encoder // c.AppendCBOR would add a tenth to the time for a small message
	encoder.Start(core.To(dst, limitsFor(c.Limits, options)))
	e, value := core.HideBoth(&encoder, v)
	out := c.Append(e, dst, value)
	if f := encoder.Fault(out); f != nil {
		return dst, newError(f)
	}
	return out, nil
}

//go:noinline
func appendFrame(codec, v any, dst []byte, options []Option) ([]byte, error) {
	frame, err := appendCBOR(core.CodecOf(codec), v, append(dst, 0, 0, 0, 0), options)
	if err != nil {
		return dst, err
	}
	return sealFrame(frame, len(dst)), nil
}

//go:noinline
func appendJSON(codec, v any, dst []byte, options []Option) ([]byte, error) {
	c := core.CodecOf(codec)
	out, f := c.AppendText(dst, v, limitsFor(c.Limits, options))
	return out, errorOf(f)
}

//go:noinline
func encodeValue(codec, v any, options []Option) (_ Value, err error) {
	s := core.TakeScratch()
	defer s.Release()
	if s.Bytes, err = appendCBOR(core.CodecOf(codec), v, s.Bytes, options); err != nil {
		return Value{}, err
	}
	return Value(core.Part(core.Borrow(s.Bytes))), nil
}
