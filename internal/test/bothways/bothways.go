// Package bothways holds a codec's inlined code to the engine, and its JSON to its CBOR.
package bothways

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A format is the methods of a codec for JSON or for CBOR.
type format[T any] struct {
	name   string
	decode func(*wire.Codec[T], []byte, ...wire.Option) (T, error)
	encode func(*wire.Codec[T], []byte, T, ...wire.Option) ([]byte, error)
}

func jsonOf[T any]() format[T] {
	return format[T]{"JSON", (*wire.Codec[T]).DecodeJSON, (*wire.Codec[T]).AppendJSON}
}

func cborOf[T any]() format[T] {
	return format[T]{"CBOR", (*wire.Codec[T]).DecodeCBOR, (*wire.Codec[T]).AppendCBOR}
}

// An outcome is all that a decode gives.
type outcome[T any] struct {
	value     T
	err       error
	tolerated []wire.Toleration
}

func (f format[T]) run(c *wire.Codec[T], input []byte, options ...wire.Option) (o outcome[T]) {
	note := wire.OnTolerate(func(t wire.Toleration) { o.tolerated = append(o.tolerated, t) })
	o.value, o.err = f.decode(c.With(append(slices.Clip(options), note)...), input)
	return o
}

// compareDecoding returns the engine's outcome, and how the shortcut differs from that.
func (f format[T]) compareDecoding(c *wire.Codec[T], input []byte, options []wire.Option) (outcome[T], error) {
	engine := f.run(c.With(impl.EngineOnly()), input, options...)
	usual, shortcut := f.run(c, input, options...), f.run(c.With(impl.ShortcutOnly()), input, options...)
	if !usual.same(engine) {
		return engine, fmt.Errorf("decoding %s gives %#v, and with the engine alone %#v", f.name, usual, engine)
	}
	if shortcut.err == nil && !shortcut.same(engine) {
		return engine, fmt.Errorf("decoding %s gives %#v with inlined code, and %#v with the engine", f.name, shortcut, engine)
	}
	return engine, nil
}

func (o outcome[T]) same(other outcome[T]) bool {
	return reflect.DeepEqual(o, other) && same(reflect.ValueOf(&o.value).Elem(), reflect.ValueOf(&other.value).Elem())
}

// same is reflect.DeepEqual, but for opaque values, which may differ in format, and zeros, which may not in sign.
func same(a, b reflect.Value) bool {
	switch kind := a.Kind(); {
	case !a.IsValid() || !b.IsValid() || a.Type() != b.Type():
		return a.IsValid() == b.IsValid() && !a.IsValid()
	case a.Type() == reflect.TypeFor[wire.Value]():
		x, _ := reflect.TypeAssert[wire.Value](a)
		y, _ := reflect.TypeAssert[wire.Value](b)
		return x.Equal(y)
	case kind == reflect.Float64:
		return math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	case kind == reflect.Pointer || kind == reflect.Interface:
		return same(a.Elem(), b.Elem())
	case kind == reflect.Struct && a.NumField() > 0 && a.Type().Field(0).IsExported():
		return !slices.ContainsFunc(slices.Collect(a.Type().Fields()), func(f reflect.StructField) bool {
			return f.IsExported() && !same(a.Field(f.Index[0]), b.Field(f.Index[0]))
		})
	case kind == reflect.Slice || kind == reflect.Map:
		return a.Len() == b.Len() && a.IsNil() == b.IsNil() && sameChildren(a, b)
	}
	return reflect.DeepEqual(a.Interface(), b.Interface())
}

func sameChildren(a, b reflect.Value) bool {
	for key, child := range a.Seq2() {
		if a.Kind() == reflect.Map && !same(child, b.MapIndex(key)) || a.Kind() == reflect.Slice && !same(child, b.Index(int(key.Int()))) {
			return false
		}
	}
	return true
}

// Compare decodes text with and without inlined code, as it is and as CBOR, and encodes the value in all those ways. It
// returns how they differ in verdict, error, value or bytes, or nil. What decodes must also encode, but for a limit.
func Compare[T any](c *wire.Codec[T], text []byte, options ...wire.Option) error {
	got, differences := jsonOf[T]().compareDecoding(c, text, options)
	if payload, exact := asCBOR(text); differences == nil && exact {
		twin, err := cborOf[T]().compareDecoding(c, payload, options)
		// Of several faults either may be found first, but no limit may hide another fault.
		if differences = err; (got.err == nil) != (twin.err == nil) ||
			!same(reflect.ValueOf(&got.value).Elem(), reflect.ValueOf(&twin.value).Elem()) || len(got.tolerated) != len(twin.tolerated) {
			return fmt.Errorf("decoding JSON gives %#v, %w, and CBOR %#v, %w", got, got.err, twin, twin.err)
		}
	}
	if differences != nil || got.err != nil {
		return differences
	}
	_, err := c.AppendJSON(nil, got.value, wire.MaxDepth(512), wire.WideNumbers(true), wire.Forward(), wire.Lenient())
	if err != nil && !errors.Is(err, wire.ErrLimit) && !slices.ContainsFunc(got.tolerated, leavesInvalid) {
		return fmt.Errorf("what was decoded does not encode: %w", err)
	}
	return CompareEncoding(c, got.value, options...)
}

// leavesInvalid reports whether a decoder has dropped, filled in or kept something that the schema's rules can depend on.
func leavesInvalid(t wire.Toleration) bool {
	return slices.Contains([]wire.TolerationKind{wire.DroppedValue, wire.NullValue, wire.BrokenRule, wire.MissingValue}, t.Kind)
}

// asCBOR converts text, and reports whether that is the same value to every Go type.
func asCBOR(text []byte) (payload []byte, exact bool) {
	v, err := wire.ParseJSON(text, wire.MaxDepth(512))
	back, _ := wire.ParseCBOR(v.AppendCBOR(nil), wire.MaxDepth(512))
	// An integer in the digits of a float is those digits to a Go integer, and the float to CBOR.
	return v.AppendCBOR(nil), err == nil && back.Equal(v) && !bytes.Contains(back.AppendJSON(nil), []byte("e+1"))
}

// CompareCBOR is Compare for a payload, which need not be valid.
func CompareCBOR[T any](c *wire.Codec[T], payload []byte, options ...wire.Option) error {
	got, err := cborOf[T]().compareDecoding(c, payload, options)
	if err != nil || got.err != nil {
		return err
	}
	return CompareEncoding(c, got.value, options...)
}

// compareEncoding returns what the engine writes, and how the shortcut differs from that.
func (f format[T]) compareEncoding(c *wire.Codec[T], v T, options []wire.Option) (written []byte, failure, differences error) {
	const before = "before "
	c = c.With(options...)
	want, wantErr := f.encode(c.With(impl.EngineOnly()), []byte(before), v)
	got, gotErr := f.encode(c, []byte(before), v)
	short, shortErr := f.encode(c, []byte(before), v, impl.ShortcutOnly())
	if !bytes.Equal(got, want) || !reflect.DeepEqual(gotErr, wantErr) || (shortErr == nil && (wantErr != nil || !bytes.Equal(short, want))) {
		differences = fmt.Errorf("encoding %s gives %q, %w; with inlined code %q, %w; with the engine %q, %w", f.name, got, gotErr, short, shortErr, want, wantErr)
	}
	return want[len(before):], wantErr, differences
}

// CompareEncoding encodes v, which need not be valid, in all ways, and returns how they differ, or nil.
func CompareEncoding[T any](c *wire.Codec[T], v T, options ...wire.Option) error {
	options = append(slices.Clip(options), wire.KeepFloats(false), wire.RoundNumbers(true))
	text, textErr, inJSON := jsonOf[T]().compareEncoding(c, v, options)
	payload, payloadErr, inCBOR := cborOf[T]().compareEncoding(c, v, options)
	converted, exact := asCBOR(text)
	if (textErr == nil) != (payloadErr == nil) && (exact || textErr != nil) || (payloadErr == nil && exact && !bytes.Equal(converted, payload)) {
		return fmt.Errorf("encoding gives %s, %w as JSON, and %x, %w as CBOR", text, textErr, payload, payloadErr)
	}
	return errors.Join(inJSON, inCBOR)
}

// Direct returns an error unless inlined code, where there is any, decodes text and encodes its value without giving up.
func Direct[T any](c *wire.Codec[T], text []byte) error {
	c = c.With(impl.ShortcutOnly())
	v, err := c.DecodeJSON(text)
	if err != nil {
		return fmt.Errorf("decoding: %w", err)
	}
	if _, err = c.AppendJSON(nil, v); err != nil {
		return fmt.Errorf("encoding: %w", err)
	}
	return nil
}
