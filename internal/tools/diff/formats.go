package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// widerFormats holds, for a format, those that can hold all its values.
var widerFormats = map[string][]string{
	"int8": {"int16", "int32", "int64"}, "int16": {"int32", "int64"}, "int32": {"int64"},
	"uint8": {"uint16", "uint32", "uint64", "int16", "int32", "int64"}, "uint16": {"uint32", "uint64", "int32", "int64"}, "uint32": {"uint64", "int64"},
	"float": {"double"}, "uri": {"uri-reference", "iri", "url"}, "url": {"uri", "uri-reference"}, "email": {"idn-email"},
}

// A flatSchema is what some schemas, with all that is merged into them, say of a value's format and children.
type flatSchema struct {
	// formatted is the schema that names a format, or nil.
	formatted *model.Schema
	keys      []string
	children  map[string]*model.Schema
}

// flatten looks through references, allOf, and a union of one schema and null.
func flatten(s *model.Schema) flatSchema {
	flat := flatSchema{children: map[string]*model.Schema{}}
	add := func(key string, child *model.Schema) {
		if child != nil && flat.children[key] == nil {
			flat.keys, flat.children[key] = append(flat.keys, key), child
		}
	}
	for queue := []*model.Schema{s}; len(queue) > 0; queue = append(queue[1:], queue[0].Conjuncts()...) {
		part := queue[0]
		if part.Format != "" && !part.AssertFormat { // an asserted one is compared as a constraint
			flat.formatted = cmp.Or(flat.formatted, part)
		}
		for _, p := range part.Properties {
			add(model.Token(p.Key), p.Schema)
		}
		add("*", cmp.Or(part.Items, part.AdditionalProperties))
		alternatives := slices.DeleteFunc(part.Under(model.KeyAnyOf|model.KeyOneOf), func(each *model.Schema) bool { return each.Kinds == impl.Null })
		for _, each := range alternatives {
			if len(alternatives) == 1 {
				queue = append(queue, each)
			} else if name := each.Target().Name; name != "" {
				add("\x00"+name, each)
			}
		}
	}
	return flat
}

// compareFormats reports each place below path where the reader expects a format that the writer does not keep to. Clients of an API
// are built on formats, although a schema does not enforce them.
func (d *direction) compareFormats(m *message, path string, from, to *model.Schema) {
	pair := [2]*model.Schema{from, to}
	if d.formatsCompared.has(pair, m) {
		return
	}
	d.formatsCompared.add(pair, m)
	written, read := flatten(from), flatten(to)
	if read.formatted != nil {
		was, now := cmp.Or(written.formatted, &model.Schema{Format: "none"}).Format, read.formatted.Format
		if was != now && !slices.Contains(widerFormats[was], now) && (was != "none" || !slices.Contains([]string{"int64", "double", "password"}, now)) {
			d.add(rootSite(m), change{rule: "format-changed", text: d.changes("the format", was, now), below: path, from: cmp.Or(written.formatted, from), to: read.formatted},
				Finding{Breaks: d.breaks})
		}
	}
	for _, key := range written.keys {
		if other := read.children[key]; other != nil && strings.HasPrefix(key, "\x00") {
			d.compareFormats(m, path, written.children[key], other)
		} else if other != nil {
			d.compareFormats(m, path+"/"+key, written.children[key], other)
		}
	}
}
