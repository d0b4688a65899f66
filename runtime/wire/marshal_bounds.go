package wire

import (
	"reflect"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// checkBounds refuses a Go value that is cyclic or far past the limits, before it is handed to a
// library that would follow it until memory ran out. It also reports whether v holds a map of several entries.
func checkBounds(v any, limits *syntax.Limits) (hasMap bool, _ *Error) {
	w := boundsWalk{limits: limits, bytesLeft: int64(limits.MaxBytes)}
	err := w.walk(reflect.ValueOf(v), 0)
	return w.hasMap, err
}

type boundsWalk struct {
	limits    *syntax.Limits
	bytesLeft int64
	hasMap    bool
}

// hopsPerLevel allows for the interfaces, pointers and holders between two levels of nesting.
const hopsPerLevel = 8

func (w *boundsWalk) walk(v reflect.Value, hops int) *Error {
	if hops > hopsPerLevel*int(w.limits.MaxDepth+1) {
		return errorf(ErrLimit, "value is cyclic, or nested deeper than the limit of %d", w.limits.MaxDepth)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		return w.walk(v.Elem(), hops+1)
	case reflect.String, reflect.Struct, reflect.Map, reflect.Slice, reflect.Array:
	default:
		return nil
	}
	switch by := goTypeOf(v.Type()).encode; {
	case by == byHolder:
		return w.walk(held(v), hops+1)
	case by != byKind && by != byCBORLibrary && !embedsHolder(v.Type()):
		return nil
	}
	if w.bytesLeft--; v.Kind() != reflect.Struct && v.Kind() != reflect.Map && isFlat(v.Type()) {
		w.bytesLeft -= int64(v.Len())
		v = reflect.Value{}
	}
	if w.bytesLeft < -1 {
		return errorf(ErrLimit, "value exceeds the limit of %d bytes", w.limits.MaxBytes)
	}
	return w.children(v, hops+1)
}

// embedsHolder reports whether t may owe its marshalers to a holder.
func embedsHolder(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	f, ok := t.FieldByName("Value")
	return ok && len(f.Index) > 1 && isHolder(t.FieldByIndex(f.Index[:len(f.Index)-1]).Type)
}

// isFlat reports whether the string, slice or array t holds only numbers, which take a byte or more each.
func isFlat(t reflect.Type) bool {
	return t.Kind() == reflect.String || (t.Elem().Kind() >= reflect.Bool && t.Elem().Kind() <= reflect.Float64)
}

func (w *boundsWalk) children(v reflect.Value, hops int) (err *Error) {
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && err == nil; i++ {
			if encoded(v.Type().Field(i)) {
				err = w.walk(v.Field(i), hops)
			}
		}
	case reflect.Map:
		w.hasMap = w.hasMap || v.Len() > 1
		for entries := v.MapRange(); err == nil && entries.Next(); {
			if err = w.walk(entries.Key(), hops); err == nil {
				err = w.walk(entries.Value(), hops)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && err == nil; i++ {
			err = w.walk(v.Index(i), hops)
		}
	}
	return err
}

func encoded(field reflect.StructField) bool {
	return (field.IsExported() || field.Anonymous) && tagOf(field) != "-"
}
