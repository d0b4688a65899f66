package jsoncodec

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/wire"
)

// plainSource declares Plain, the struct that a person would write for a schema without references:
// a union is one struct with the fields of all its variants, and an optional struct is a pointer.
func plainSource(pkg, schemaPath string) ([]byte, error) {
	text, err := os.ReadFile(schemaPath)
	if err != nil {
		return nil, err
	}
	schema, err := wire.ParseJSON(text)
	if err != nil {
		return nil, err
	}
	return fmt.Appendf(nil, "package %s\n\ntype Plain %s\n", pkg, plainType([]wire.Value{schema})), nil
}

// under returns the values of keyword in those of schemas that have it.
func under(schemas []wire.Value, keyword string) (values []wire.Value) {
	for _, s := range schemas {
		if v, ok := s.Get(keyword); ok {
			values = append(values, v)
		}
	}
	return values
}

// alternatives replaces each union by its variants.
func alternatives(schemas []wire.Value) (flat []wire.Value) {
	for _, s := range schemas {
		unions := slices.Concat(under([]wire.Value{s}, "oneOf"), under([]wire.Value{s}, "anyOf"))
		if unions == nil {
			flat = append(flat, s)
		}
		for _, union := range unions {
			flat = append(flat, alternatives(slices.Collect(union.Elements()))...)
		}
	}
	return flat
}

// plainType returns one Go type for the values of any of schemas.
func plainType(schemas []wire.Value) string {
	schemas = alternatives(schemas)
	types := map[string]bool{}
	for _, names := range under(schemas, "type") {
		for _, name := range append(slices.Collect(names.Elements()), names) {
			if text, ok := name.Text(); ok {
				types[text] = true
			}
		}
	}
	for _, constant := range under(schemas, "const") {
		types[constant.Kind().String()] = true
	}
	pointer := ""
	if types["null"] {
		pointer = "*"
	}
	if delete(types, "null"); types["number"] {
		delete(types, "integer")
	}
	switch {
	case len(types) != 1:
		return "any"
	case types["array"]:
		return "[]" + plainType(under(schemas, "items"))
	case types["object"]:
		return plainObject(schemas)
	case types["integer"]:
		return pointer + "int64"
	case types["number"]:
		return pointer + "float64"
	case types["boolean"]:
		return pointer + "bool"
	}
	return pointer + "string"
}

func plainObject(schemas []wire.Value) string {
	if under(schemas, "properties") == nil {
		return "map[string]" + plainType(under(schemas, "additionalProperties"))
	}
	var keys []string
	for _, properties := range under(schemas, "properties") {
		for key := range properties.Entries() {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	required := map[string]int{}
	for _, names := range under(schemas, "required") {
		for name := range names.Elements() {
			key, _ := name.Text()
			required[key]++
		}
	}
	var fields strings.Builder
	for i, key := range keys {
		goType, tag := plainType(under(under(schemas, "properties"), key)), key
		if required[key] < len(schemas) {
			if tag += ",omitempty"; strings.HasPrefix(goType, "struct") {
				goType = "*" + goType
			}
		}
		fmt.Fprintf(&fields, "F%d %s `json:%q`\n", i, goType, tag)
	}
	return "struct {\n" + fields.String() + "}"
}
