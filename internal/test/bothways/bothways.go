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

// convertedJSON is core.ConvertedJSON.
const convertedJSON = 1

// part returns a field of a codec's core.Parts, which is not exported, as it would then be a promise.
func part[T any](c *wire.Codec[T], name string) reflect.Value {
	field := reflect.ValueOf(c).Elem().FieldByName("parts").FieldByName(name)
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}

func converting[T any](c *wire.Codec[T]) *wire.Codec[T] {
	changed := *c
	part(&changed, "JSON").SetUint(convertedJSON)
	return &changed
}

// Compare decodes text both ways, and encodes the value both ways. It returns how they differ in
// verdict, error, value or bytes, or nil. What decodes must also encode, but for a limit.
func Compare[T any](c *wire.Codec[T], text []byte, options ...wire.Option) error {
	got, gotErr := c.DecodeJSON(text, options...)
	want, wantErr := converting(c).DecodeJSON(text, options...)
	// Two values with zeros of opposite signs are deeply equal, but not in CBOR.
	gotCBOR, _ := c.AppendCBOR(nil, got)
	wantCBOR, err := c.AppendCBOR(nil, want, wire.MaxDepth(512), wire.WideNumbers(true))
	switch {
	case !reflect.DeepEqual(gotErr, wantErr):
		return fmt.Errorf("decoding gives the error %v directly, and %v by way of CBOR", gotErr, wantErr)
	case wantErr != nil:
		return nil
	case !reflect.DeepEqual(got, want) || (gotCBOR != nil && !bytes.Equal(gotCBOR, wantCBOR)):
		return fmt.Errorf("decoding gives %#v directly, and %#v by way of CBOR", got, want)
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
		return fmt.Errorf("encoding gives %q, %v directly, and %q, %v by way of CBOR", got, gotErr, want, wantErr)
	}
	return nil
}

// Direct returns an error unless text is decoded, and its value encoded, without giving up.
func Direct[T any](c *wire.Codec[T], text []byte) error {
	counting, passes := *c, 0
	if part(&counting, "JSON").Uint() == convertedJSON {
		return errors.New("the codec has no direct path")
	}
	decode, _ := reflect.TypeAssert[func(*impl.Decoder) T](part(&counting, "Decode"))
	part(&counting, "Decode").Set(reflect.ValueOf(func(d *impl.Decoder) T {
		passes++
		return decode(d)
	}))
	encode, _ := reflect.TypeAssert[func(impl.Output, T) ([]byte, *impl.Fault)](part(&counting, "Encode"))
	part(&counting, "Encode").Set(reflect.ValueOf(func(out impl.Output, v T) ([]byte, *impl.Fault) {
		passes++
		return encode(out, v)
	}))
	v, err := counting.DecodeJSON(text)
	if err != nil || passes > 1 {
		return errors.Join(errors.New("decoding gave up"), err)
	}
	if _, err = counting.AppendJSON(nil, v); err != nil || passes > 2 {
		return errors.Join(errors.New("encoding gave up"), err)
	}
	return nil
}
