package wire

import (
	"encoding"
	"encoding/json"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A survey walks a Go value before fxamacker/cbor does, which would follow a cycle
// until the stack overflows.
type survey struct {
	limits    *core.Limits
	size      int64 // about how many bytes the values so far take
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
	case reflect.String:
		return s.take(v.Len())
	case reflect.Struct, reflect.Map, reflect.Slice, reflect.Array:
	default:
		return s.take(1)
	}
	if v.Kind() == reflect.Struct && v.CanInterface() {
		if h, ok := reflect.TypeAssert[holder](v); ok {
			return s.walk(h.held(), hops+1)
		}
	}
	for _, marshaler := range selfMarshalers {
		if reflect.PointerTo(v.Type()).Implements(marshaler) {
			return nil
		}
	}
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8 {
		return s.take(v.Len())
	}
	if err := s.take(1); err != nil {
		return err
	}
	return s.children(v, hops+1)
}

// take counts bytes towards the limit. Fields that are then omitted count too, so it
// allows twice the limit, and leaves the exact judgement to the check of the result.
func (s *survey) take(size int) *Error {
	if s.size += int64(max(size, 1)); s.size > 2*int64(s.limits.MaxBytes)+chunkSize {
		return errorf(ErrLimit, "value exceeds the limit of %d bytes", s.limits.MaxBytes)
	}
	return nil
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
	default:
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
