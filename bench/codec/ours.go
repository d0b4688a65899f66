package codec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/protogen/protogen/runtime/wire"
)

func asCBOR(v wire.Value) ([]byte, error) { return v.AppendCBOR(nil), nil }

func protogen[T any](codec *wire.Codec[T]) format[T] {
	return format[T]{
		name:   Protogen,
		decode: func(payload []byte) (T, error) { return codec.DecodeCBOR(payload) },
		encode: func(dst []byte, v T) ([]byte, error) { return codec.AppendCBOR(dst, v) },
		read: func(r io.Reader, use func(T)) error {
			for v, err := range codec.NewReader(r).All() {
				if err != nil {
					return err
				}
				use(v)
			}
			return nil
		},
		payload: asCBOR,
		value:   func(v T) (wire.Value, error) { return codec.EncodeValue(v) },
	}
}

// reversed is protogen on messages whose every map is backwards, which puts most tags last.
func reversed[T any](codec *wire.Codec[T]) format[T] {
	f := protogen(codec)
	f.name, f.encode = Reversed, nil
	f.payload = func(v wire.Value) ([]byte, error) {
		v, err := wire.ParseJSON(Backwards(v))
		return v.AppendCBOR(nil), err
	}
	return f
}

// Backwards returns v as JSON with the keys of every object in reverse.
func Backwards(v wire.Value) []byte {
	var parts [][]byte
	switch v.Kind() {
	case wire.KindArray:
		for element := range v.Elements() {
			parts = append(parts, Backwards(element))
		}
		return fmt.Appendf(nil, "[%s]", bytes.Join(parts, []byte(",")))
	case wire.KindObject:
		for key, entry := range v.Entries() {
			quoted, _ := json.Marshal(key) // it cannot fail on a string
			parts = append(parts, fmt.Appendf(nil, "%s:%s", quoted, Backwards(entry)))
		}
		slices.Reverse(parts)
		return fmt.Appendf(nil, "{%s}", bytes.Join(parts, []byte(",")))
	}
	return v.AppendJSON(nil)
}

func protogenJSON[T any](codec *wire.Codec[T]) format[T] {
	return format[T]{
		name:    ProtogenJSON,
		decode:  func(text []byte) (T, error) { return codec.DecodeJSON(text) },
		payload: wire.Value.MarshalJSON,
		value:   protogen(codec).value,
	}
}
