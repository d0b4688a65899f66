package model

import "github.com/protogen/protogen/runtime/wire"

// ParseValue reads JSON as a value that is == to every other spelling of it, as far as CBOR can hold its numbers.
// So 1.0 is 1, and values can be the keys of a map.
func ParseValue(text []byte, options ...wire.Option) (wire.Value, error) {
	v, err := wire.ParseJSON(text, options...)
	if err != nil {
		return v, err
	}
	if converted, err := wire.ParseCBOR(v.AppendCBOR(nil), options...); err == nil && converted.Equal(v) {
		return converted, nil
	}
	return v, nil
}

// ExactIntegersKey is the key that, with the value true on a number, has an integer refused that
// a float64 would change. A "type" that names both "integer" and "number" implies it.
const ExactIntegersKey = "x-exact-integers"
