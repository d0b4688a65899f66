// Package model is the graph of a document's schemas, with the meaning of draft 2020-12.
package model

import (
	"iter"
	"math/big"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A Document is a loaded file with everything it refers to.
type Document struct {
	File string
	// Root is the file's own schema, or the one that Options.Pointer names. It is nil
	// where Options.Select is used without "#".
	Root *Schema
	// Defs holds the file's definitions, nested ones too, in the order written; or the selected ones.
	Defs []*Schema
	// All holds every schema loaded, in the order met.
	All []*Schema
	// Services holds x-services.
	Services []*Service
	Warnings diag.Warnings
}

// A Schema is one schema object or boolean. References are resolved, so the graph may have
// cycles, but each cycle passes through a property or an element.
type Schema struct {
	Pos diag.Pos
	// Pointer is the JSON Pointer of the schema in its file.
	Pointer string
	// Name is the key of a definition, a plain $id or $anchor, or the stem of a file
	// that is referred to. Scope holds the names that enclose it. Neither need be unique.
	Name  string
	Scope []string

	Title, Description string
	Deprecated         bool
	Default            *doc.Node
	Examples           []*doc.Node
	// GoName is x-go-name, which on a property names the field. GoTypeName is x-go-type-name.
	GoName, GoTypeName string
	// EnumNames is x-enum-varnames, by the value that each names.
	EnumNames map[wire.Value]string
	// Annotations holds the keywords that constrain nothing and have no field here, such as
	// readOnly, contentEncoding and other tools' x- keys, in the order written.
	Annotations []doc.Member

	Ref *Schema
	// Kinds is what "type" allows: everything without it, and nothing for the schema false.
	Kinds impl.Kind
	// Enum holds "enum" and "const" together. It is nil without them, and may be empty.
	Enum []wire.Value
	// Const is set where Enum comes from "const".
	Const bool

	Minimum, ExclusiveMinimum, Maximum, ExclusiveMaximum, MultipleOf Number

	MinLength int64
	MaxLength *int64
	Pattern   *ecma.Pattern
	Format    string
	// AssertFormat is set where Format is to be enforced.
	AssertFormat bool

	PrefixItems []*Schema
	Items       *Schema
	MinItems    int64
	MaxItems    *int64
	UniqueItems bool
	// MinContains is 1 where Contains comes without it.
	Contains    *Schema
	MinContains int64
	MaxContains *int64

	Properties           []Property
	PatternProperties    []PatternProperty
	AdditionalProperties *Schema
	PropertyNames        *Schema
	Required             []string
	MinProperties        int64
	MaxProperties        *int64
	// Dependents holds dependentSchemas, and dependentRequired as schemas with only Required.
	Dependents []Property

	AllOf, AnyOf, OneOf []*Schema
	// Then and Else are nil without If, and If is nil without either.
	Not, If, Then, Else *Schema

	// Compiled is what package check has made of the schema. A changed copy must clear it.
	Compiled Compiled
}

// Compiled is a schema in the forms that check values.
type Compiled struct {
	Rule  *impl.Rule
	Codec *wire.Codec[wire.Value]
}

// Annotation returns the value of a keyword in Annotations, or nil.
func (s *Schema) Annotation(key string) *doc.Node {
	for _, m := range s.Annotations {
		if m.Key == key {
			return m.Value
		}
	}
	return nil
}

// A Property is a key and its schema.
type Property struct {
	Key    string
	Schema *Schema
}

// A PatternProperty is a pattern for keys and the schema of their values.
type PatternProperty struct {
	Pattern *ecma.Pattern
	Schema  *Schema
}

// A Number is the JSON of a finite number, or empty for none.
type Number string

// Rat returns n's exact value.
func (n Number) Rat() *big.Rat {
	r, _ := new(big.Rat).SetString(string(n))
	return r
}

// Own returns a copy of s without $ref, allOf, anyOf and oneOf.
func (s *Schema) Own() *Schema {
	own := *s
	own.Ref, own.AllOf, own.AnyOf, own.OneOf, own.Compiled = nil, nil, nil, nil, Compiled{}
	return &own
}

// HasOwnConstraint reports whether s has a constraining keyword besides $ref, allOf, anyOf and oneOf.
func (s *Schema) HasOwnConstraint() bool {
	return s.Kinds != impl.AnyKind || s.Enum != nil || s.ConstrainedKinds() != 0 || s.Not != nil || s.If != nil
}

// Constrains reports whether s has any constraining keyword. A document of definitions alone has none.
func (s *Schema) Constrains() bool {
	return s.HasOwnConstraint() || s.Ref != nil || s.AllOf != nil || s.AnyOf != nil || s.OneOf != nil
}

// ConstrainedKinds returns the kinds for which s has a keyword of that kind's own, such as minLength.
func (s *Schema) ConstrainedKinds() impl.Kind {
	var kinds impl.Kind
	if s.Minimum+s.ExclusiveMinimum+s.Maximum+s.ExclusiveMaximum+s.MultipleOf != "" {
		kinds |= impl.Number
	}
	if s.MinLength > 0 || s.MaxLength != nil || s.Pattern != nil || s.AssertFormat {
		kinds |= impl.String
	}
	if s.PrefixItems != nil || s.Items != nil || s.MinItems > 0 || s.MaxItems != nil || s.UniqueItems || s.Contains != nil {
		kinds |= impl.Array
	}
	if s.Properties != nil || s.PatternProperties != nil || s.AdditionalProperties != nil || s.PropertyNames != nil ||
		s.Required != nil || s.MinProperties > 0 || s.MaxProperties != nil || s.Dependents != nil {
		kinds |= impl.Object
	}
	return kinds
}

// Closed reports whether s has "additionalProperties": false.
func (s *Schema) Closed() bool {
	return s.AdditionalProperties != nil && s.AdditionalProperties.Kinds == 0
}

// Conjuncts returns the target of $ref and the members of allOf.
func (s *Schema) Conjuncts() []*Schema {
	if s.Ref != nil {
		return append([]*Schema{s.Ref}, s.AllOf...)
	}
	return s.AllOf
}

// InPlace yields the schemas that apply to the same value as s.
func (s *Schema) InPlace() iter.Seq[*Schema] {
	return each(s.Dependents, []*Schema{s.Ref, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf)
}

// Inner yields the schemas that apply to the keys and children of s's value.
func (s *Schema) Inner() iter.Seq[*Schema] {
	rest := []*Schema{s.Items, s.Contains, s.AdditionalProperties, s.PropertyNames}
	for _, p := range s.PatternProperties {
		rest = append(rest, p.Schema)
	}
	return each(s.Properties, s.PrefixItems, rest)
}

// Subschemas returns those of InPlace and then those of Inner.
func (s *Schema) Subschemas() []*Schema {
	return slices.AppendSeq(slices.Collect(s.InPlace()), s.Inner())
}

func each(properties []Property, lists ...[]*Schema) iter.Seq[*Schema] {
	return func(yield func(*Schema) bool) {
		for _, p := range properties {
			if !yield(p.Schema) {
				return
			}
		}
		for _, list := range lists {
			for _, s := range list {
				if s != nil && !yield(s) {
					return
				}
			}
		}
	}
}
