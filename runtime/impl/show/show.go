// Package show is for generated code only. It prints a value for a person, whether or not the schema accepts it.
package show

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log/slog"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/wire"
)

// Redacted stands in for a secret.
const Redacted = engine.Redacted

// String returns v much as Go writes a literal, without its absent fields and with what its pointers point to.
//
//go:noinline
func String(v any) string {
	p := printer{open: map[reference]bool{}}
	// A part's own String, which may hide a secret, starts afresh and so could not end a cycle.
	if p.parts(reflect.ValueOf(v)); p.passedOver && !p.cyclic {
		p = printer{open: p.open, delegates: true}
		p.parts(reflect.ValueOf(v))
	}
	return p.String()
}

// Scalar returns the value of a bound type as it prints itself.
//
//go:noinline
func Scalar(v any) string {
	if value := reflect.ValueOf(v); hasString(value) {
		return ownString(value)
	}
	return fmt.Sprint(v)
}

// hasString reports whether v or a pointer to it has a String method.
func hasString(v reflect.Value) bool {
	return v.IsValid() && reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[fmt.Stringer]())
}

// ownString calls that method, on a copy of v.
func ownString(v reflect.Value) string {
	addressable := reflect.New(v.Type())
	addressable.Elem().Set(v)
	s, _ := reflect.TypeAssert[fmt.Stringer](addressable)
	return s.String()
}

// Log returns what a log shows for v: as text its String, and as JSON its wire form, if it has one.
//
//go:noinline
func Log(v any) slog.Value { return slog.AnyValue(logged{v}) }

// LogRedacted is Log for a type that holds a secret, which neither form shows. source points to a value of t's type.
//
//go:noinline
func LogRedacted(t *engine.Table, source any) slog.Value { return slog.AnyValue(redacted{t, source}) }

// MarshalJSON is impl.MarshalJSON for a type that holds a secret. The JSON handler of slog asks only the outermost value for its
// LogValue, and gives a slice, a map or a struct of the user's to encoding/json. The call stack is the only sign that a secret is then on its way to a log.
//
//go:noinline
func MarshalJSON(t *engine.Table, v any) ([]byte, error) {
	if !isLogging() {
		return impl.MarshalJSON(t, v)
	}
	e := engine.NewEncoder(t, nil)
	defer e.Release()
	e.Options.Redact = true
	e.Set(v)
	text, f := e.JSON(nil)
	return text, impl.ErrorOf(f)
}

func isLogging() bool {
	var callers [128]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "log/slog.appendJSONMarshal" {
			return true
		}
	}
	return false
}

type redacted struct {
	table  *engine.Table
	source any
}

func (r redacted) String() string { return fmt.Sprint(reflect.ValueOf(r.source).Elem().Interface()) }

func (r redacted) MarshalJSON() ([]byte, error) {
	e := engine.NewEncoder(r.table, nil)
	defer e.Release()
	e.Options.Redact = true
	e.From(r.source)
	if text, f := e.JSON(nil); f == nil {
		return text, nil
	}
	return json.Marshal(r.String())
}

type logged struct{ value any }

func (l logged) String() string { return String(l.value) }

func (l logged) MarshalJSON() ([]byte, error) {
	if text, err := json.Marshal(l.value); err == nil {
		return text, nil
	}
	return json.Marshal(l.String())
}

type printer struct {
	strings.Builder
	// open holds the pointers, maps and slices that are being printed.
	open map[reference]bool
	// delegates lets structs, slices and maps print themselves. passedOver is set where one could have.
	delegates, passedOver, cyclic bool
}

type reference struct {
	address uintptr
	typ     reflect.Type
}

var wirePackage = reflect.TypeFor[wire.Null]().PkgPath()

// isHolder reports whether v is an Optional, a Nullable or a Maybe: a value, and then whether it has one.
func isHolder(v reflect.Value) bool {
	return v.Kind() == reflect.Struct && v.Type().PkgPath() == wirePackage && v.NumField() > 1 && v.Type().Field(0).Name == "Value"
}

func isAbsent(v reflect.Value) bool {
	return isHolder(v) && v.Type().Field(1).Name == "Present" && !v.Field(1).Bool() && (v.NumField() == 2 || !v.Field(2).Bool())
}

// isOpaque reports whether v is better printed by fmt: it has parts that only its own package knows, or none.
func isOpaque(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Struct:
		for field := range v.Type().Fields() {
			if !field.IsExported() {
				return true
			}
		}
		return v.NumField() == 0
	case reflect.Slice:
		return v.Type().Elem().Kind() == reflect.Uint8
	}
	return v.Kind() != reflect.Map && v.Kind() != reflect.Pointer && v.Kind() != reflect.Interface
}

// isSecret reports whether v is of a slice or map type that is secret as a whole. Only those have a GoString.
func isSecret(v reflect.Value) bool {
	return (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Type().Implements(reflect.TypeFor[fmt.GoStringer]())
}

// holdsSecretKey reports whether extra is a map of owner that has the key of one of owner's secret fields.
func holdsSecretKey(owner, extra reflect.Value) bool {
	if extra.Kind() != reflect.Map || extra.Type().Key() != reflect.TypeFor[string]() {
		return false
	}
	for field := range owner.Type().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Tag.Get("secret") == "true" && extra.MapIndex(reflect.ValueOf(key)).IsValid() {
			return true
		}
	}
	return false
}

func (p *printer) value(v reflect.Value) {
	switch {
	case isHolder(v) && v.Field(1).Bool():
		p.value(v.Field(0))
	case isHolder(v) || v.Type() == reflect.TypeFor[wire.Null]():
		p.WriteString("null")
	case (p.delegates || isOpaque(v) || isSecret(v)) && hasString(v):
		p.WriteString(ownString(v))
	case v.Kind() == reflect.String:
		p.WriteString(strconv.Quote(v.String()))
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		fmt.Fprintf(p, "%q", v.Bytes())
	case isOpaque(v):
		fmt.Fprint(p, v)
	default:
		p.passedOver = p.passedOver || hasString(v)
		p.parts(v)
	}
}

func (p *printer) parts(v reflect.Value) {
	if kind := v.Kind(); (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice) && !v.IsNil() {
		at := reference{v.Pointer(), v.Type()}
		if p.open[at] {
			p.cyclic = true
			p.WriteString("<cyclic>")
			return
		}
		p.open[at] = true
		defer delete(p.open, at)
	}
	separator := ""
	entry := func(label string, child reflect.Value) {
		p.WriteString(separator + label)
		p.value(child)
		separator = ", "
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			p.WriteString("nil")
		} else {
			p.value(v.Elem())
		}
	case reflect.Slice:
		p.WriteByte('[')
		for _, element := range v.Seq2() {
			entry("", element)
		}
		p.WriteByte(']')
	case reflect.Map:
		p.WriteByte('{')
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for _, key := range keys {
			entry(strconv.Quote(fmt.Sprint(key))+": ", v.MapIndex(key))
		}
		p.WriteByte('}')
	case reflect.Struct:
		p.WriteString(v.Type().Name() + "{")
		for field, child := range v.Fields() {
			switch {
			case isAbsent(child) || (field.Tag.Get("json") == "-" && child.IsZero()):
			case field.Tag.Get("secret") == "true" || holdsSecretKey(v, child):
				p.WriteString(separator + field.Name + ": " + Redacted)
				separator = ", "
			default:
				entry(field.Name+": ", child)
			}
		}
		p.WriteByte('}')
	}
}
