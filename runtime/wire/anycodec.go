package wire

import (
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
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

// An output is what a method of a codec makes of a value.
type output uint8

const (
	toJSON output = iota
	toCBOR
	// toValue is CBOR, or JSON for a number that only this can hold, and then a byte that is 1 for JSON.
	toValue
	toNothing
)

//go:noinline
func encodeWithEngine(e *engine.Encoder, dst []byte, to output, options []Option) (out []byte, _ error) {
	defer e.Release()
	var f *syntax.Fault
	switch apply(&e.Options, options); to {
	case toJSON:
		out, f = e.JSON(dst)
	case toCBOR:
		out, f = e.CBOR(dst)
	default:
		buffer := mem.TakeBuffer()
		defer buffer.Release()
		buffer.Bytes, f = e.CBOR(buffer.Bytes)
		held, isJSON := buffer.Bytes, f != nil && f.Message == tree.InexactMessage
		if isJSON {
			held, f = e.BorrowJSON()
		}
		if f == nil && to == toValue {
			out = append(append(make([]byte, 0, len(held)+1), held...), byte(engine.One(isJSON)))
		}
	}
	return out, errorOf(f)
}

// openFrame appends room for a frame's header.
//
//go:noinline
func openFrame(dst []byte) []byte { return append(dst, 0, 0, 0, 0) }

// closeFrame completes the frame that has been appended to dst to give out, unless that has failed with err.
//
//go:noinline
func closeFrame(dst, out []byte, err error) ([]byte, error) {
	if err != nil {
		return dst, err
	}
	return sealFrame(out, len(dst)), nil
}

// encodedValue makes a Value of what toValue has given.
//
//go:noinline
func encodedValue(out []byte, err error) (Value, error) {
	if err != nil {
		return Value{}, err
	}
	last := len(out) - 1
	return Value(tree.Adopt(mem.Borrow(out[:last]), out[last] == 1)), nil
}
