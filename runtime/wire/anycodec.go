package wire

import (
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// This file has the work of the methods of [Codec], for any T. base is the codec's own options, which may be nil.
// A decoder that is returned holds the value. An encoder that is given holds it, and is released.

func defaultsOf(t *engine.Table, base *engine.Options) *engine.Options {
	if base == nil {
		return t.Profile.Options()
	}
	return base
}

// afterInline takes the place of a call's options, which were none, once inlined code has given up.
var afterInline = [...]Option{Option(engine.ShortcutTried)}

// with returns the options of a changed codec, and whether that may still use inlined code on its own.
//
//go:noinline
func with(t *engine.Table, base *engine.Options, options []Option) (_ *engine.Options, inlines bool) {
	o := changed(defaultsOf(t, base), options)
	return o, o.Invalid == nil && !o.NoShortcut && !o.OnlyShortcut
}

//go:noinline
func decodeWithEngine(t *engine.Table, base *engine.Options, input []byte, isJSON bool, options []Option) (*engine.Decoder, error) {
	d := engine.NewDecoder(t, base)
	if apply(&d.Options, options); isJSON {
		return d, errorOf(d.JSON(mem.Borrow(input)))
	}
	return d, errorOf(d.CBOR(mem.Borrow(input)))
}

// lend returns v's bytes, which nobody may change, and whether they are JSON.
//
//go:noinline
func lend(v *Value) (_ []byte, isJSON bool) {
	raw, isJSON := v.raw()
	return mem.Lend(raw), isJSON
}

//go:noinline
func appendCBOR(e *engine.Encoder, dst []byte, options []Option) ([]byte, error) {
	apply(&e.Options, options)
	out, f := e.CBOR(dst)
	e.Release()
	return out, errorOf(f)
}

//go:noinline
func appendJSON(e *engine.Encoder, dst []byte, options []Option) ([]byte, error) {
	apply(&e.Options, options)
	out, f := e.JSON(dst)
	e.Release()
	return out, errorOf(f)
}

// openFrame appends room for a frame's header.
func openFrame(dst []byte) []byte { return append(dst, 0, 0, 0, 0) }

// closeFrame returns dst with the frame that was appended to it, unless that has failed with err.
//
//go:noinline
func closeFrame(dst, frame []byte, err error) ([]byte, error) {
	if err != nil {
		return dst, err
	}
	return sealFrame(frame, len(dst)), nil
}

// encodeValue prefers CBOR, and takes JSON for a number that only this can hold. Unless keep is set, it only checks.
//
//go:noinline
func encodeValue(e *engine.Encoder, options []Option, keep bool) (Value, error) {
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	defer e.Release()
	apply(&e.Options, options)
	out, f := e.CBOR(buffer.Bytes)
	isJSON := f != nil && f.Message == tree.InexactMessage
	if buffer.Bytes = out; isJSON {
		out, f = e.BorrowJSON()
	}
	if f != nil || !keep {
		return Value{}, errorOf(f)
	}
	return Value(tree.Part(mem.Borrow(out), isJSON)), nil
}
