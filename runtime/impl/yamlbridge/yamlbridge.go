// Package yamlbridge is for generated code only. It lets a YAML library read and write a generated type by way
// of the type's methods for JSON. It uses the two method signatures that the usual libraries share, and imports none of them.
package yamlbridge

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

// Marshal checks v, and returns it as the plain Go values that a library writes.
//
//go:noinline
func Marshal(v json.Marshaler) (any, error) {
	text, err := v.MarshalJSON()
	if err != nil {
		return nil, err
	}
	value, err := wire.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	return plain(value)
}

func plain(v wire.Value) (out any, err error) {
	switch v.Kind() {
	case wire.KindObject:
		return mapping(v)
	case wire.KindArray:
		list := []any{}
		for element := range v.Elements() {
			if out, err = plain(element); err != nil {
				return nil, err
			}
			list = append(list, out)
		}
		return list, nil
	case wire.KindNumber:
		if n, err := strconv.ParseInt(v.String(), 10, 64); err == nil {
			return n, nil
		} else if n, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return n, nil
		}
		return strconv.ParseFloat(v.String(), 64)
	}
	err = v.Decode(&out)
	return out, err
}

// tagSafe matches the keys that a struct tag can name.
var tagSafe = regexp.MustCompile(`^[A-Za-z_][\w.-]{0,63}$`)

// mostFields is the most keys of an object whose order is kept. A type that is made at run time is never freed, so a large map gets none.
const mostFields = 64

// mapping returns an object as a struct, whose fields a library writes in order, or else as a map.
func mapping(v wire.Value) (any, error) {
	var fields []reflect.StructField
	values, ordered := map[string]any{}, true
	for key, entry := range v.Entries() {
		value, err := plain(entry)
		if err != nil {
			return nil, err
		}
		values[key], ordered = value, ordered && tagSafe.MatchString(key) && len(fields) < mostFields
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", len(fields)), Type: reflect.TypeFor[any](), Tag: reflect.StructTag(`yaml:"` + key + `"`)})
	}
	if !ordered || !mayMakeStruct(fields) {
		return values, nil
	}
	holder := reflect.New(reflect.StructOf(fields)).Elem()
	for i, field := range fields {
		if value := values[field.Tag.Get("yaml")]; value != nil {
			holder.Field(i).Set(reflect.ValueOf(value))
		}
	}
	return holder.Interface(), nil
}

// Unmarshal has read give the plain Go values of a node, and decodes those into target.
//
//go:noinline
func Unmarshal(target json.Unmarshaler, read func(any) error) error {
	var root node
	if err := root.UnmarshalYAML(read); err != nil {
		return err
	}
	value, err := wire.ValueOf(root.value)
	if err != nil {
		return err
	}
	return target.UnmarshalJSON(value.AppendJSON(nil))
}

// A node is a value of YAML as JSON would have it.
type node struct{ value any }

// UnmarshalYAML keeps the text of a timestamp, which JSON has no type for, and makes a string of every key.
func (n *node) UnmarshalYAML(read func(any) error) error {
	if err := read(&n.value); err != nil || isJSON(n.value) {
		return err
	}
	switch n.value.(type) {
	case time.Time:
		var text string
		err := read(&text)
		n.value = text
		return err
	case []any:
		var nodes []*node
		err := read(&nodes)
		list := make([]any, len(nodes))
		for i, element := range nodes {
			list[i] = element.plain()
		}
		n.value = list
		return err
	}
	var nodes map[string]*node
	err := read(&nodes)
	entries := map[string]any{}
	for key, entry := range nodes {
		entries[key] = entry.plain()
	}
	n.value = entries
	return err
}

func (n *node) plain() any {
	if n == nil {
		return nil
	}
	return n.value
}

// isJSON reports whether v has no timestamp and no key that is not a string.
func isJSON(v any) bool {
	switch v := v.(type) {
	case time.Time, map[any]any:
		return false
	case []any:
		return !slices.ContainsFunc(v, func(element any) bool { return !isJSON(element) })
	case map[string]any:
		for _, entry := range v {
			if !isJSON(entry) {
				return false
			}
		}
	}
	return true
}

// mostStructs bounds the types that are made at run time, since the keys of a map may be a peer's.
const mostStructs = 4096

var structs struct {
	sync.Mutex
	made map[string]bool
}

// mayMakeStruct reports whether there is a type with these fields already, or room for one more.
func mayMakeStruct(fields []reflect.StructField) bool {
	var key strings.Builder
	for _, field := range fields {
		key.WriteString(string(field.Tag))
	}
	structs.Lock()
	defer structs.Unlock()
	if structs.made == nil {
		structs.made = map[string]bool{}
	}
	if len(structs.made) < mostStructs {
		structs.made[key.String()] = true
	}
	return structs.made[key.String()]
}
