package wire

import (
	"errors"
	"reflect"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// ValueOf makes a Value of a Go value as encoding/json would write it, or fails. It departs
// from that package in these ways:
//
//   - A nil slice or map is an empty one, except that a nil []byte is null.
//   - A cbor struct tag takes the place of a json tag, and a cbor.Marshaler comes before a json.Marshaler.
//     A struct tagged toarray is left to fxamacker/cbor.
//   - A marshaler with a pointer receiver is used even where the value is not addressable.
//   - Text that is not UTF-8 and a repeated key are errors.
func ValueOf(v any, options ...Option) (Value, error) {
	limits, err := limitsOf(wideDefaults, options)
	if err != nil {
		return Value{}, err
	}
	if text, ok := v.(string); ok { // the commonest argument needs no reflection
		if value, ok := tree.FromText(text, limits); ok {
			return Value(value), nil
		}
	}
	buffer := mem.TakeBuffer()
	defer buffer.Release()
	var e goEncoder
	e.Reset(0, limits)
	buffer.Bytes = e.value(buffer.Bytes, reflect.ValueOf(v))
	switch {
	case e.fault != nil:
		return Value{}, withCause(e.fault, e.cause)
	case !e.hasJSON:
		return parseCBOR(buffer.Bytes, limits)
	}
	withJSON := *limits
	if withJSON.ByteStrings = true; checkCBOR(buffer.Bytes, &withJSON) != nil {
		return Value{}, newError(checkCBOR(buffer.Bytes, &withJSON))
	}
	return parseJSON(tree.AppendJSON(nil, mem.Borrow(buffer.Bytes)), limits)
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
	var d goDecoder
	v.open(&d.Doc)
	if d.value(pointer.Elem(), 0); d.cause != nil {
		return withCause(&syntax.Fault{Cause: syntax.Schema, Offset: d.failedAt, Path: d.Path(d.failedAt), Message: d.cause.Error()}, d.cause)
	}
	return nil
}

// maxHops is the most pointers, interfaces and holders that may lead to one value. More are a cycle.
const maxHops = 1000

// withCause makes an error of f. Where cause is what a marshaler at f's place failed with, and is
// one of ours, its path goes on from there.
func withCause(f *syntax.Fault, cause error) *Error {
	err := newError(f)
	if inner, ok := errors.AsType[*Error](cause); ok {
		err.Path, err.Message, err.Err = err.Path+inner.Path, inner.Message, inner.Err
	}
	return err
}
