// Package careful is what a careful team would write by hand for the workloads:
// fxamacker/cbor with strict options, unions that peek at their tag and then decode,
// go-playground/validator for the rules, and opaque values checked as they are decoded.
package careful

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/fxamacker/cbor/v2"
	"github.com/go-playground/validator/v10"
)

var (
	validate = validator.New(validator.WithRequiredStructEnabled())
	strict   = decMode(cbor.ExtraDecErrorUnknownField)
	peeking  = decMode(cbor.ExtraDecErrorNone)
	encoding = must(cbor.EncOptions{
		NaNConvert:    cbor.NaNConvertReject,
		InfConvert:    cbor.InfConvertReject,
		IndefLength:   cbor.IndefLengthForbidden,
		NilContainers: cbor.NilContainerAsEmpty,
	}.UserBufferEncMode())
)

func decMode(extra cbor.ExtraDecErrorCond) cbor.DecMode {
	options := cbor.DecOptions{
		MaxNestedLevels:   65,
		MaxArrayElements:  1_000_000,
		MaxMapPairs:       1_000_000,
		IndefLength:       cbor.IndefLengthForbidden,
		TagsMd:            cbor.TagsForbidden,
		NaN:               cbor.NaNDecodeForbidden,
		Inf:               cbor.InfDecodeForbidden,
		FieldNameMatching: cbor.FieldNameMatchingCaseSensitive,
		DefaultMapType:    reflect.TypeFor[map[string]any](),
		ExtraReturnErrors: extra,
	}
	if extra != cbor.ExtraDecErrorNone { // a peek leaves duplicates to the decode after it
		options.DupMapKey = cbor.DupMapKeyEnforcedAPF
	}
	return must(options.DecMode())
}

func must[T any](mode T, err error) T {
	if err != nil {
		panic(err)
	}
	return mode
}

// A Decode function returns a pointer to the struct of a message that it has checked.
type Decode func(payload []byte) (any, error)

func checked(variants union) Decode {
	return func(payload []byte) (any, error) {
		message, err := variants.decode(payload)
		if err != nil {
			return nil, err
		}
		return message, validate.Struct(message)
	}
}

// Encode checks a message that a Decode function returned, and appends it to buffer.
func Encode(buffer *bytes.Buffer, message any) error {
	if err := validate.Struct(message); err != nil {
		return err
	}
	return encoding.MarshalToBuffer(message, buffer)
}

// tags is what a peek reads.
type tags struct {
	Type string `cbor:"type"`
	Role string `cbor:"role"`
}

// A union makes the struct for each tag.
type union map[tags]func() any

func variant[T any]() any { return new(T) }

func (u union) decode(payload []byte) (any, error) {
	var found tags
	if err := peeking.Unmarshal(payload, &found); err != nil {
		return nil, err
	}
	create := u[found]
	if create == nil {
		return nil, fmt.Errorf("no variant for %+v", found)
	}
	v := create()
	return v, strict.Unmarshal(payload, v)
}

// A oneOf is a field that holds a variant of the union that U gives.
type oneOf[U interface{ variants() union }] struct {
	Variant any `validate:"required"`
}

func (o *oneOf[U]) UnmarshalCBOR(payload []byte) (err error) {
	var u U
	o.Variant, err = u.variants().decode(payload)
	return err
}

func (o oneOf[U]) MarshalCBOR() ([]byte, error) { return encoding.Marshal(o.Variant) }

// opaque is cbor.RawMessage with the checks that only decoding makes: UTF-8, text keys and duplicates.
type opaque []byte

func (o *opaque) UnmarshalCBOR(payload []byte) error {
	*o = bytes.Clone(payload)
	var tree any
	return strict.Unmarshal(payload, &tree)
}

func (o opaque) MarshalCBOR() ([]byte, error) { return o, nil }
