package wire

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A survey walks a Go value before fxamacker/cbor does, which would follow a cycle
// until the stack overflows.
type survey struct {
	limits    *core.Limits
	left      int64 // how many more bytes may be written
	unordered bool  // a map has several entries
}

// hopsPerLevel allows for the interfaces, pointers and wrappers between two levels of nesting.
const hopsPerLevel = 8

// holder is Optional and Nullable, which marshal themselves but may hold anything.
type holder interface{ held() reflect.Value }

var selfMarshalers = []reflect.Type{
	reflect.TypeFor[cbor.Marshaler](), reflect.TypeFor[json.Marshaler](), reflect.TypeFor[encoding.TextMarshaler](),
}

func (s *survey) walk(v reflect.Value, hops int) *Error {
	if hops > hopsPerLevel*int(s.limits.MaxDepth+1) {
		return errorf(ErrLimit, "value is cyclic, or nested deeper than the limit of %d", s.limits.MaxDepth)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return s.walk(v.Elem(), hops+1)
	case reflect.String, reflect.Struct, reflect.Map, reflect.Slice, reflect.Array:
	default:
		return nil
	}
	if v.Kind() == reflect.Struct && v.CanInterface() {
		if h, ok := reflect.TypeAssert[holder](v); ok {
			return s.walk(h.held(), hops+1)
		}
	}
	if marshalsItself(v.Type()) {
		return nil
	}
	if s.left--; v.Kind() != reflect.Struct && v.Kind() != reflect.Map && isFlat(v.Type()) {
		s.left -= int64(v.Len())
		v = reflect.Value{}
	}
	if s.left < -1 {
		return errorf(ErrLimit, "value exceeds the limit of %d bytes", s.limits.MaxBytes)
	}
	return s.children(v, hops+1)
}

func marshalsItself(t reflect.Type) bool {
	return t != reflect.TypeFor[string]() && slices.ContainsFunc(selfMarshalers, reflect.PointerTo(t).Implements)
}

// isFlat reports whether the string, slice or array t holds only numbers, which take a byte or more each.
func isFlat(t reflect.Type) bool {
	return t.Kind() == reflect.String || (t.Elem().Kind() >= reflect.Bool && t.Elem().Kind() <= reflect.Float64)
}

func (s *survey) children(v reflect.Value, hops int) (err *Error) {
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			if encoded(v.Type().Field(i)) {
				err = s.walk(v.Field(i), hops)
			}
		}
	case reflect.Map:
		s.unordered = s.unordered || v.Len() > 1
		for entries := v.MapRange(); err == nil && entries.Next(); {
			if err = s.walk(entries.Key(), hops); err == nil {
				err = s.walk(entries.Value(), hops)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = s.walk(v.Index(i), hops)
		}
	}
	return err
}

func encoded(field reflect.StructField) bool {
	tag := field.Tag.Get("cbor")
	if tag == "" {
		tag = field.Tag.Get("json")
	}
	return (field.IsExported() || field.Anonymous) && tag != "-"
}
