package model

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/wire"
)

// A field is a field of Schema that holds a keyword, or a part of one.
type field interface {
	isSet(s *Schema) bool
	copy(to, from *Schema)
	// appendContent appends all that the field holds but its schemas.
	appendContent(dst []byte, s *Schema) []byte
	appendSchemas(dst []*Schema, s *Schema) []*Schema
	// replaceSchemas leaves alone whatever s shares with a copy of itself.
	replaceSchemas(s *Schema, replace func(*Schema) *Schema)
}

// A typedField is a field of type T. One without schemas has no schemas and replace.
type typedField[T any] struct {
	at      func(*Schema) *T
	set     func(T) bool
	content func([]byte, T) []byte
	schemas func([]*Schema, T) []*Schema
	replace func(T, func(*Schema) *Schema) T
}

func (f *typedField[T]) isSet(s *Schema) bool  { return f.set(*f.at(s)) }
func (f *typedField[T]) copy(to, from *Schema) { *f.at(to) = *f.at(from) }

func (f *typedField[T]) appendContent(dst []byte, s *Schema) []byte {
	if f.content == nil {
		return dst
	}
	return f.content(dst, *f.at(s))
}

func (f *typedField[T]) appendSchemas(dst []*Schema, s *Schema) []*Schema {
	if f.schemas == nil || !f.isSet(s) {
		return dst
	}
	return f.schemas(dst, *f.at(s))
}

func (f *typedField[T]) replaceSchemas(s *Schema, replace func(*Schema) *Schema) {
	if f.replace != nil && f.isSet(s) {
		*f.at(s) = f.replace(*f.at(s), replace)
	}
}

func pointerSet[T any](p *T) bool { return p != nil }
func listSet[T any](l []T) bool   { return l != nil }

func mapped[T any](list []T, change func(T) T) []T {
	changed := make([]T, len(list))
	for i, each := range list {
		changed[i] = change(each)
	}
	return changed
}

// appendEach makes the content of a list from that of its items.
func appendEach[T any](item func([]byte, T) []byte) func([]byte, []T) []byte {
	return func(dst []byte, list []T) []byte {
		for _, each := range list {
			dst = append(item(dst, each), ',')
		}
		return dst
	}
}

func appendNode(dst []byte, n *doc.Node) []byte { return n.AppendJSON(dst) }

func plain[T ~uint8 | ~int64](unset T, at func(*Schema) *T) field {
	return &typedField[T]{
		at: at, set: func(v T) bool { return v != unset },
		content: func(dst []byte, v T) []byte { return strconv.AppendInt(dst, int64(v), 10) },
	}
}

func text[T ~string](at func(*Schema) *T) field {
	return &typedField[T]{
		at: at, set: func(v T) bool { return v != "" },
		content: func(dst []byte, v T) []byte { return strconv.AppendQuote(dst, string(v)) },
	}
}

func flag(at func(*Schema) *bool) field {
	return &typedField[bool]{at: at, set: func(v bool) bool { return v }}
}

func least(at func(*Schema) *int64) field { return plain(0, at) }

func most(at func(*Schema) **int64) field {
	return &typedField[*int64]{at: at, set: pointerSet[int64], content: func(dst []byte, n *int64) []byte { return strconv.AppendInt(dst, *n, 10) }}
}

func one(at func(*Schema) **Schema) field {
	return &typedField[*Schema]{
		at: at, set: pointerSet[Schema],
		schemas: func(dst []*Schema, s *Schema) []*Schema { return append(dst, s) },
		replace: func(s *Schema, replace func(*Schema) *Schema) *Schema { return replace(s) },
	}
}

func several(at func(*Schema) *[]*Schema) field {
	return &typedField[[]*Schema]{
		at: at, set: listSet[*Schema], replace: mapped[*Schema],
		schemas: func(dst, list []*Schema) []*Schema { return append(dst, list...) },
	}
}

// labelled is a list of schemas that each stand under a key or a pattern.
func labelled[T any](at func(*Schema) *[]T, label func(T) string, schema func(*T) **Schema) field {
	return &typedField[[]T]{
		at: at, set: listSet[T],
		content: appendEach(func(dst []byte, each T) []byte { return strconv.AppendQuote(dst, label(each)) }),
		schemas: func(dst []*Schema, list []T) []*Schema {
			for i := range list {
				dst = append(dst, *schema(&list[i]))
			}
			return dst
		},
		replace: func(list []T, replace func(*Schema) *Schema) []T {
			list = slices.Clone(list)
			for i := range list {
				*schema(&list[i]) = replace(*schema(&list[i]))
			}
			return list
		},
	}
}

func keyed(at func(*Schema) *[]Property) field {
	return labelled(at, func(p Property) string { return p.Key }, func(p *Property) **Schema { return &p.Schema })
}

// The fields whose type no other has.
var (
	formatField = text(func(s *Schema) *string { return &s.Format })

	patternPropertiesField = labelled(func(s *Schema) *[]PatternProperty { return &s.PatternProperties },
		func(p PatternProperty) string { return p.Pattern.Source }, func(p *PatternProperty) **Schema { return &p.Schema })

	enumField = &typedField[[]wire.Value]{
		at: func(s *Schema) *[]wire.Value { return &s.Enum }, set: listSet[wire.Value],
		content: appendEach(func(dst []byte, v wire.Value) []byte { return append(dst, v.String()...) }),
	}
	patternField = &typedField[*ecma.Pattern]{
		at: func(s *Schema) **ecma.Pattern { return &s.Pattern }, set: pointerSet[ecma.Pattern],
		content: func(dst []byte, p *ecma.Pattern) []byte { return strconv.AppendQuote(dst, p.Source) },
	}
	requiredField = &typedField[[]string]{
		at: func(s *Schema) *[]string { return &s.Required }, set: listSet[string],
		content: func(dst []byte, keys []string) []byte {
			return appendEach(strconv.AppendQuote)(dst, slices.Sorted(slices.Values(keys)))
		},
	}
	defaultField = &typedField[*doc.Node]{
		at: func(s *Schema) **doc.Node { return &s.Default }, set: pointerSet[doc.Node], content: appendNode,
	}
	examplesField = &typedField[*doc.Node]{
		at: func(s *Schema) **doc.Node { return &s.Examples }, set: pointerSet[doc.Node], content: appendNode,
	}
	enumNamesField = &typedField[map[wire.Value]string]{
		at:  func(s *Schema) *map[wire.Value]string { return &s.EnumNames },
		set: func(names map[wire.Value]string) bool { return len(names) > 0 },
		// fmt sorts the keys.
		content: func(dst []byte, names map[wire.Value]string) []byte { return fmt.Appendf(dst, "%q", names) },
	}
	annotationsField = &typedField[[]doc.Member]{
		at: func(s *Schema) *[]doc.Member { return &s.Annotations }, set: listSet[doc.Member],
		content: appendEach(func(dst []byte, m doc.Member) []byte { return m.Value.AppendJSON(strconv.AppendQuote(dst, m.Key)) }),
	}
	// A discriminator's schemas are those of the union beside it, so a walk need not meet them again.
	discriminatorField = &typedField[*Discriminator]{
		at: func(s *Schema) **Discriminator { return &s.Discriminator }, set: pointerSet[Discriminator],
		content: func(dst []byte, d *Discriminator) []byte {
			dst = strconv.AppendQuote(strconv.AppendBool(dst, d.Decides), d.Property)
			return appendEach(func(dst []byte, m Mapping) []byte { return strconv.AppendQuote(dst, m.Value) })(dst, d.Mapping)
		},
		replace: func(d *Discriminator, replace func(*Schema) *Schema) *Discriminator {
			return &Discriminator{d.Property, mapped(d.Mapping, func(m Mapping) Mapping { return Mapping{m.Value, replace(m.Schema)} }), d.Decides}
		},
	}
)
