package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"strings"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// A holder is an [Optional], a [Nullable] or a [Maybe]. These are the places of their fields.
const (
	holderValue = iota
	holderHasValue
	holderNull // of a Maybe
)

// holderName returns "Optional", "Nullable" or "Maybe" where t is one, and else nothing.
func holderName(t reflect.Type) string {
	if t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[Null]().PkgPath() {
		if name, _, _ := strings.Cut(t.Name(), "["); name == "Optional" || name == "Nullable" || name == "Maybe" {
			return name
		}
	}
	return ""
}

func isHolder(t reflect.Type) bool { return holderName(t) != "" }

// held returns a holder's value, or the zero reflect.Value where it has none.
func held(holder reflect.Value) reflect.Value {
	if !holder.Field(holderHasValue).Bool() {
		return reflect.Value{}
	}
	return holder.Field(holderValue)
}

// hold makes a holder have a value, and returns that to be filled.
func hold(holder reflect.Value) reflect.Value {
	if holderName(holder.Type()) != "Optional" {
		holder.SetZero()
	}
	holder.Field(holderHasValue).SetBool(true)
	return holder.Field(holderValue)
}

// holdNull stores null in a holder. decode stores null in what its target points to.
func holdNull(holder reflect.Value, decode func(target any) error) error {
	holder.SetZero()
	switch holderName(holder.Type()) {
	case "Maybe":
		holder.Field(holderNull).SetBool(true)
	case "Optional":
		target := holder.Field(holderValue).Addr().Interface()
		if err := decode(target); err != nil {
			return err
		}
		if text, err := json.Marshal(target); isNilable(holder.Field(holderValue).Kind()) || (err == nil && string(text) == "null") {
			holder.Field(holderHasValue).SetBool(true)
		} else {
			holder.SetZero()
		}
	}
	return nil
}

// heldPointer returns a pointer to the value of what holder points to, or nil where it has none.
func heldPointer(holder any) any {
	if v := held(reflect.ValueOf(holder).Elem()); v.IsValid() {
		return v.Addr().Interface()
	}
	return nil
}

// marshalHolderJSON looks for a cycle itself, since encoding/json cannot see one that passes through a Marshaler.
func marshalHolderJSON(holder any) ([]byte, error) {
	v := heldPointer(holder)
	if _, err := checkBounds(v, &syntax.Loosest); err != nil {
		return nil, err
	}
	return json.Marshal(v)
}

func marshalHolderCBOR(holder any) ([]byte, error) {
	payload, err := marshal(heldPointer(holder), &wideDefaults.Limits)
	if err != nil {
		return nil, err
	}
	return payload, nil
}

func unmarshalHolderJSON(holder any, text []byte) error {
	return unmarshalHolder(holder, string(bytes.TrimSpace(text)) == "null", func(target any) error { return json.Unmarshal(text, target) })
}

func unmarshalHolderCBOR(holder any, payload []byte) error {
	return unmarshalHolder(holder, bytes.HasPrefix(payload, Value{}.AppendCBOR(nil)), func(target any) error { return unmarshal(payload, target) })
}

func unmarshalHolder(holder any, isNull bool, decode func(target any) error) error {
	v := reflect.ValueOf(holder).Elem()
	if isNull {
		return holdNull(v, decode)
	}
	return decode(hold(v).Addr().Interface())
}

// logHolder returns a holder's value for a log, so that the value's own LogValue can hide its secrets.
func logHolder(holder any) slog.Value {
	if v := held(reflect.ValueOf(holder).Elem()); v.IsValid() {
		return slog.AnyValue(loggedValue{holder, v})
	}
	return slog.AnyValue(loggedValue{holder: holder})
}

// A loggedValue prints as its holder does. As JSON it is its value, with the LogValue of each part that has one.
type loggedValue struct {
	holder any
	value  reflect.Value
}

func (l loggedValue) String() string { return fmt.Sprint(l.holder) }

func (l loggedValue) MarshalJSON() ([]byte, error) {
	if _, err := checkBounds(l.holder, &syntax.Loosest); err != nil {
		return nil, err
	}
	return json.Marshal(forLog(l.value))
}

func forLog(v reflect.Value) any {
	switch {
	case !v.IsValid() || (isNilable(v.Kind()) && v.IsNil()):
		return nil
	case isHolder(v.Type()):
		return forLog(held(v))
	case v.Type().Implements(reflect.TypeFor[slog.LogValuer]()):
		return slog.AnyValue(v.Interface()).Resolve().Any()
	case v.Kind() == reflect.Interface:
		return forLog(v.Elem())
	case v.Kind() == reflect.Slice && v.Type().Name() == "" && v.Type().Elem().Kind() != reflect.Uint8:
		list := make([]any, v.Len())
		for i := range list {
			list[i] = forLog(v.Index(i))
		}
		return list
	case v.Kind() == reflect.Map && v.Type().Name() == "" && v.Type().Key().Kind() == reflect.String:
		entries := map[string]any{}
		for key, value := range v.Seq2() {
			entries[key.String()] = forLog(value)
		}
		return entries
	case v.CanAddr():
		return v.Addr().Interface()
	}
	return v.Interface()
}

// formatHolder prints a holder's value under the same verb and flags, or says that it has none.
func formatHolder(holder any, f fmt.State, verb rune) {
	v := reflect.ValueOf(holder).Elem()
	switch value := shown(held(v)); {
	case printsForever(value, 0):
		fmt.Fprint(f, "<cyclic>")
	case verb == 'v' && f.Flag('#'):
		fields := make([]string, v.NumField())
		for i := range fields {
			fields[i] = fmt.Sprintf("%s:%#v", v.Type().Field(i).Name, v.Field(i))
		}
		fmt.Fprintf(f, "%s{%s}", v.Type(), strings.Join(fields, ", "))
	case value.IsValid():
		fmt.Fprintf(f, fmt.FormatString(f, verb), value.Interface())
	case holderName(v.Type()) == "Nullable" || (v.NumField() > holderNull && v.Field(holderNull).Bool()):
		fmt.Fprint(f, "null")
	default:
		fmt.Fprint(f, "<absent>")
	}
}

// shown returns what a pointer in v points to, where fmt would print an address or an "&",
// and a pointer to v where only that prints itself, as for a big.Int.
func shown(v reflect.Value) reflect.Value {
	if v.CanAddr() && !printsItself(v) && printsItself(v.Addr()) && !isHolder(v.Type()) {
		return v.Addr()
	}
	if v.Kind() == reflect.Interface && !v.IsNil() {
		v = v.Elem()
	}
	if v.Kind() == reflect.Pointer && !v.IsNil() && !printsItself(v) {
		return v.Elem()
	}
	return v
}

func printsItself(v reflect.Value) bool {
	t := v.Type()
	return !isHolder(t) && (t.Implements(reflect.TypeFor[fmt.Formatter]()) ||
		t.Implements(reflect.TypeFor[fmt.Stringer]()) || t.Implements(reflect.TypeFor[error]()))
}

// printsForever reports whether v has a cycle that printing would follow. fmt stops at the
// pointers inside a value, but holders print what theirs point to.
func printsForever(v reflect.Value, depth int) bool {
	switch {
	case depth > 4*syntax.DepthCeiling:
		return true
	case !v.IsValid() || !v.CanInterface():
	case isHolder(v.Type()):
		return printsForever(shown(held(v)), depth+1)
	case v.Kind() == reflect.Interface:
		return printsForever(v.Elem(), depth)
	case v.Kind() == reflect.Pointer:
		return isHolder(v.Type().Elem()) && printsForever(v.Elem(), depth+1)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if printsForever(field, depth+1) {
				return true
			}
		}
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array || v.Kind() == reflect.Map:
		for _, child := range v.Seq2() {
			if printsForever(child, depth+1) {
				return true
			}
		}
	}
	return false
}
