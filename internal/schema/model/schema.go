// Package model is the graph of a document's schemas, with the meaning of draft 2020-12.
//
// The graph holds plain keywords alone. $dynamicRef, unevaluatedProperties, unevaluatedItems
// and a discriminator that decides have been put in their terms by the time that a document is loaded.
package model

import (
	"math/big"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A Schema is one schema object or boolean. References are resolved, so the graph may have
// cycles, but each cycle passes through a property or an element. A field that holds a
// keyword has its description in keyword.go.
type Schema struct {
	Pos diag.Pos
	// File is the file that holds the schema, and Pointer its JSON Pointer there.
	// Pos is in another file where a patch has put it in.
	File, Pointer string
	// Name is the key of a definition, a plain $id or $anchor, or the stem of a file
	// that is referred to. Scope holds the names that enclose it. Neither need be unique.
	Name  string
	Scope []string

	Title, Description string
	Deprecated         bool
	Default            *doc.Node
	Examples           *doc.Node // an array
	// GoName is x-go-name, which on a property names the field. GoTypeName is x-go-type-name.
	GoName, GoTypeName string
	// EnumNames is x-enum-varnames, by the value that each names.
	EnumNames map[wire.Value]string
	// Discriminator is set on a union that names its tag. It constrains nothing.
	Discriminator *Discriminator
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

// FillDefaultKey is the key that, with the value true on a string property, gives it a plain Go field. The
// property's default is then read where the key is absent, and written where the field is empty.
const FillDefaultKey = "x-go-fill-default"

// AssertFormatKey is the key that has one schema's format enforced, with the value true.
const AssertFormatKey = "x-assert-format"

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

// A Discriminator says which property tells the alternatives of a oneOf or anyOf apart.
type Discriminator struct {
	Property string
	// Mapping holds the values that are known to name an alternative.
	Mapping []Mapping
	// Decides is set in API documents. There each alternative has been narrowed to the values
	// that name it, so the verdict and the variant follow from the other keywords.
	Decides bool
}

// A Mapping is a value of a discriminator, and the member of the oneOf or anyOf that it names.
type Mapping struct {
	Value  string
	Schema *Schema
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
