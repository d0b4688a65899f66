// Package bothways holds a codec's direct path for JSON to its path by way of CBOR.
package bothways

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

func converting[T any](c *wire.Codec[T]) *wire.Codec[T] {
	changed := *c
	changed.Impl.DecodeJSON, changed.Impl.AppendJSON = nil, nil
	return &changed
}

// Compare decodes text both ways, and encodes the value both ways. It returns how they differ in
// verdict, error, value or bytes, or nil. What decodes must also encode, but for a limit.
func Compare[T any](c *wire.Codec[T], text []byte, options ...wire.Option) error {
	var gotNotes, wantNotes []wire.Toleration
	got, gotErr := c.With(wire.OnTolerate(func(t wire.Toleration) { gotNotes = append(gotNotes, t) })).DecodeJSON(text, options...)
	want, wantErr := converting(c).With(wire.OnTolerate(func(t wire.Toleration) { wantNotes = append(wantNotes, t) })).DecodeJSON(text, options...)
	// Two values with zeros of opposite signs are deeply equal, but not in CBOR.
	gotCBOR, _ := c.AppendCBOR(nil, got, wire.Forward())
	wantCBOR, err := c.AppendCBOR(nil, want, wire.MaxDepth(512), wire.WideNumbers(true), wire.Forward())
	switch {
	case !reflect.DeepEqual(gotErr, wantErr):
		return fmt.Errorf("decoding gives the error %w directly, and %w by way of CBOR", gotErr, wantErr)
	case wantErr != nil:
		return nil //nolint:nilerr // both ways refuse alike
	case !reflect.DeepEqual(got, want) || (gotCBOR != nil && !bytes.Equal(gotCBOR, wantCBOR)):
		return fmt.Errorf("decoding gives %#v directly, and %#v by way of CBOR", got, want)
	case !reflect.DeepEqual(gotNotes, wantNotes):
		return fmt.Errorf("decoding tolerates %v directly, and %v by way of CBOR", gotNotes, wantNotes)
	case err != nil && !errors.Is(err, wire.ErrLimit):
		return fmt.Errorf("what was decoded does not encode: %w", err)
	}
	return CompareEncoding(c, got, options...)
}

// CompareEncoding encodes v, which need not be valid, both ways, and returns how they differ, or nil.
func CompareEncoding[T any](c *wire.Codec[T], v T, options ...wire.Option) error {
	got, gotErr := c.AppendJSON([]byte("before "), v, options...)
	want, wantErr := converting(c).AppendJSON([]byte("before "), v, options...)
	if !bytes.Equal(got, want) || !reflect.DeepEqual(gotErr, wantErr) {
		return fmt.Errorf("encoding gives %q, %w directly, and %q, %w by way of CBOR", got, gotErr, want, wantErr)
	}
	return nil
}

// Direct returns an error unless text is decoded, and its value encoded, without giving up.
func Direct[T any](c *wire.Codec[T], text []byte) error {
	counting, converted := *c, false
	counting.Impl.Decode = func(d *impl.Decoder, v *T) {
		converted = true
		c.Impl.Decode(d, v)
	}
	counting.Impl.Append = func(e *impl.Encoder, b []byte, v *T) []byte {
		converted = true
		return c.Impl.Append(e, b, v)
	}
	v, err := counting.DecodeJSON(text)
	if err != nil || converted {
		return errors.Join(errors.New("decoding gave up"), err)
	}
	if _, err = counting.AppendJSON(nil, v); err != nil || converted {
		return errors.Join(errors.New("encoding gave up"), err)
	}
	return nil
}
