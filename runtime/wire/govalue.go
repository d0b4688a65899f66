package wire

import (
	"errors"
	"reflect"

	"github.com/protogen/protogen/runtime/internal/core"
)

// ValueOf makes a Value of a Go value as encoding/json would write it, or fails. It departs
// from that package in these ways:
//
//   - A nil slice or map is an empty one, except that a nil []byte is null.
//   - A cbor struct tag takes the place of a json tag, and a cbor.Marshaler comes before a json.Marshaler.
//     A struct tagged toarray is left to fxamacker/cbor.
//   - A marshaler with a pointer receiver is used even where the value is not addressable.
//   - Text that is not UTF-8, a repeated key and an integer that a Value cannot keep are errors.
func ValueOf(v any, options ...Option) (Value, error) {
	limits, err := withOptions(&wideLimits, options)
	if err != nil {
		return Value{}, err
	}
	if text, ok := v.(string); ok { // the commonest argument needs no reflection
		if value, ok := core.TextValue(text, limits); ok {
			return Value(value), nil
		}
	}
	s := core.TakeScratch()
	defer s.Release()
	e := goEncoder{limits: limits}
	s.Bytes = e.value(e.Start(core.To(s.Bytes[:0], limits)), reflect.ValueOf(v))
	if f := e.Fault(s.Bytes); f != nil {
		return Value{}, withCause(f, e.cause)
	}
	value, f := core.NewValue(core.Borrow(s.Bytes), *limits)
	return Value(value), errorOf(f)
}

// Decode stores v in what target points to as encoding/json would, or fails. It reads cbor tags
// and unmarshalers as [ValueOf] does, and departs from that package in these further ways:
//
//   - An empty interface gets integers as int64, or as big.Int above the range of that.
//   - A whole number fits an integer however it was written, as 1e18 does.
//   - A key in another letter case is ignored beside the exact key, and for a field with a cbor tag.
//   - An array that is too long for a Go array is an error.
func (v Value) Decode(target any) error {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return errorf(ErrSchema, "the target of Decode must be a pointer that is not nil, not %T", target)
	}
	d := goDecoder{Decoder: core.Start(v.raw(), &loosestLimits), raw: v.raw()}
	d.value(pointer.Elem())
	if f := core.Finish(d.Decoder); f != nil {
		return withCause(f, d.cause)
	}
	return nil
}

var loosestLimits = core.Loosest()

// maxHops is the most pointers, interfaces and holders that may lead to one value. More are a cycle.
const maxHops = 1000

// withCause makes an error of f. Where cause is what a marshaler at f's place failed with, and is
// one of ours, its path goes on from there.
func withCause(f *core.Fault, cause error) *Error {
	err := newError(f)
	if inner, ok := errors.AsType[*Error](cause); ok {
		err.Path, err.Message, err.Err = err.Path+inner.Path, inner.Message, inner.Err
	}
	return err
}
