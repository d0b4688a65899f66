// Package structkeys says which keys a Go struct has, by the rules of encoding/json.
package structkeys

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// A Field is one of a struct, or of a struct that it embeds, that has a key.
type Field struct {
	reflect.StructField
	Key string
	// Options are the parts of its tag after the key.
	Options []string
	// Owner is the struct that declares it.
	Owner reflect.Type
	// Via has the embedded fields that lead to it, outermost first. Fields of one embedded struct share the pointers.
	Via []*reflect.StructField

	named bool // its tag gives the key
}

// Has reports whether f's tag has an option.
func (f Field) Has(option string) bool { return slices.Contains(f.Options, option) }

// JSONTag returns f's json tag, without a key that encoding/json would pass over.
func JSONTag(f reflect.StructField) string {
	tag := f.Tag.Get("json")
	key, options, _ := strings.Cut(tag, ",")
	if strings.ContainsFunc(key, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", r)
	}) {
		return "," + options
	}
	return tag
}

// Of lists t's fields in the order that they are written. Of several with one key the least
// deep wins, then the one whose tag gives the key, and otherwise none.
func Of(t reflect.Type, tagOf func(reflect.StructField) string) []Field {
	all := appendFields(nil, []reflect.Type{t}, nil, tagOf)
	var fields []Field
	for i, f := range all {
		hidden := false
		for j := range all {
			hidden = hidden || j != i && all[j].hides(&f)
		}
		if !hidden {
			fields = append(fields, f)
		}
	}
	return fields
}

func (f *Field) hides(other *Field) bool {
	return f.Key == other.Key && (len(f.Via) < len(other.Via) || len(f.Via) == len(other.Via) && (f.named || !other.named))
}

// appendFields appends those of the last struct in path, each of which embeds the next.
func appendFields(fields []Field, path []reflect.Type, via []*reflect.StructField, tagOf func(reflect.StructField) string) []Field {
	owner := path[len(path)-1]
	for f := range owner.Fields() {
		tag, t := tagOf(f), f.Type
		parts := strings.Split(tag, ",")
		if t.Kind() == reflect.Pointer && t.Name() == "" {
			t = t.Elem()
		}
		switch embedsStruct := f.Anonymous && t.Kind() == reflect.Struct; {
		case tag == "-" || !f.IsExported() && !embedsStruct:
		case !embedsStruct || parts[0] != "":
			fields = append(fields, Field{f, cmp.Or(parts[0], f.Name), parts[1:], owner, via, parts[0] != ""})
		case !slices.Contains(path, t):
			fields = appendFields(fields, append(slices.Clip(path), t), append(slices.Clip(via), &f), tagOf)
		}
	}
	return fields
}
