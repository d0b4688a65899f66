package impl

import (
	"bytes"

	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/wire"
)

// The functions here take a pointer to a value of the table's type. Were they
// generic, each would be compiled twice more for each generated type.

// MarshalJSON is the method of that name. It takes the value itself, which makes the method smaller.
//
//go:noinline
func MarshalJSON(t *Table, v any) ([]byte, error) {
	e := engine.NewEncoder(t, nil)
	defer e.Release()
	e.Set(v)
	text, f := e.JSON(nil)
	return text, ErrorOf(f)
}

// MarshalCBOR is MarshalJSON for CBOR.
//
//go:noinline
func MarshalCBOR(t *Table, v any) ([]byte, error) {
	e, buffer := engine.NewEncoder(t, nil), mem.TakeBuffer()
	defer buffer.Release()
	defer e.Release()
	e.Set(v)
	payload, f := e.CBOR(buffer.Bytes)
	if buffer.Bytes = payload; f != nil {
		return nil, ErrorOf(f)
	}
	return bytes.Clone(payload), nil
}

// UnmarshalJSON is the method of that name. It changes target only if it succeeds.
//
//go:noinline
func UnmarshalJSON(t *Table, target any, text []byte) error { return DecodeInto(t, target, text, nil) }

// UnmarshalCBOR is UnmarshalJSON for CBOR.
//
//go:noinline
func UnmarshalCBOR(t *Table, target any, payload []byte) error {
	d := engine.NewDecoder(t, nil)
	return store(d, target, d.CBOR(mem.Borrow(payload)))
}

// AppendJSON is that of a codec.
func AppendJSON(t *Table, dst []byte, source any, options []wire.Option) ([]byte, error) {
	e := engine.NewEncoder(t, nil)
	defer e.Release()
	Apply(&e.Options, options)
	e.From(source)
	text, f := e.JSON(dst)
	return text, ErrorOf(f)
}

// DecodeInto is UnmarshalJSON with options.
func DecodeInto(t *Table, target any, text []byte, options []wire.Option) error {
	d := engine.NewDecoder(t, nil)
	Apply(&d.Options, options)
	return store(d, target, d.JSON(mem.Borrow(text)))
}

func store(d *engine.Decoder, target any, f *syntax.Fault) error {
	if f == nil {
		d.Store(target)
	}
	d.Release()
	return ErrorOf(f)
}

// Valid reports whether source can be encoded.
//
//go:noinline
func Valid(t *Table, source any) bool {
	_, err := AppendJSON(t, nil, source, nil)
	return err == nil
}

// Default stores the schema's default for a key in target, which is the field's value. owner is the table of the struct.
//
//go:noinline
func Default(owner *Table, key string, target any, text string) {
	engine.DecodeField(owner, key, target, text)
}

// Apply changes options of the engine.
func Apply(to *Options, options []wire.Option) {
	for _, o := range options {
		to.Apply(engine.Setting(o))
	}
}

// ErrorOf returns f, which may be nil, as a [*wire.Error].
func ErrorOf(f *syntax.Fault) error {
	if f == nil {
		return nil
	}
	return &wire.Error{Path: syntax.Pointer(f.Path...), Offset: int64(f.Offset), Message: f.Message, Err: f.Cause.Err()}
}

// EngineOnly leaves a package's inlined code unused. It is for tests that compare the two.
func EngineOnly() wire.Option { return wire.Option(engine.NewSetting(engine.SetNoShortcut, 1)) }

// ShortcutOnly makes a call fail wherever inlined code gives up. It is for the same tests.
func ShortcutOnly() wire.Option { return wire.Option(engine.NewSetting(engine.SetOnlyShortcut, 1)) }
