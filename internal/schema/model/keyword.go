package model

import (
	"math/bits"

	"github.com/protogen/protogen/runtime/impl"
)

// Keywords is a set of keywords.
type Keywords uint64

// The keywords. Those that hold schemas stand in the order in which a graph is walked.
const (
	KeyType Keywords = 1 << iota
	KeyEnum
	KeyMinimum
	KeyExclusiveMinimum
	KeyMaximum
	KeyExclusiveMaximum
	KeyMultipleOf
	KeyMinLength
	KeyMaxLength
	KeyPattern
	KeyAssertedFormat
	KeyMinItems
	KeyMaxItems
	KeyUniqueItems
	KeyRequired
	KeyMinProperties
	KeyMaxProperties

	KeyDependents
	KeyRef
	KeyNot
	KeyIf // with then and else
	KeyAllOf
	KeyAnyOf
	KeyOneOf

	KeyProperties
	KeyPrefixItems
	KeyItems
	KeyContains // with minContains and maxContains
	KeyAdditionalProperties
	KeyPropertyNames
	KeyPatternProperties

	KeyTitle
	KeyDescription
	KeyDeprecated
	KeyDefault
	KeyExamples
	KeyFormat
	KeyGoName
	KeyGoTypeName
	KeyEnumNames
	KeyDiscriminator
	KeyAnnotations

	// AllKeywords holds them all.
	AllKeywords Keywords = 1<<iota - 1
)

// Combinators holds the keywords that only join other schemas by "and" and "or".
const Combinators = KeyRef | KeyAllOf | KeyAnyOf | KeyOneOf

// Constraints holds the keywords that can refuse a value.
var Constraints = keywordsWhere(func(k *keyword) bool { return k.refuses != 0 })

// A keyword is all that is known of one, but for how a value is held to it.
type keyword struct {
	id   Keywords
	name string
	// refuses holds the kinds of value that it can refuse, and nothing for an annotation.
	refuses impl.Kind
	reach   reach
	fields  []field
}

// reach says what a keyword's schemas apply to.
type reach uint8

const (
	noSchemas    reach = iota
	sameValue          // the value itself
	eachChild          // elements or the values of keys, which is all that the keyword asks
	eachKey            // the keys, which is all that it asks
	countedChild       // elements, of which it counts the matches
)

// keywords describes each keyword, in the order of their ids.
var keywords = [...]keyword{
	{KeyType, "type", impl.AnyKind, noSchemas, of(plain(impl.AnyKind, func(s *Schema) *impl.Kind { return &s.Kinds }))},
	{KeyEnum, "enum", impl.AnyKind, noSchemas, of(enumField, flag(func(s *Schema) *bool { return &s.Const }))},
	{KeyMinimum, "minimum", impl.Number, noSchemas, of(text(func(s *Schema) *Number { return &s.Minimum }))},
	{KeyExclusiveMinimum, "exclusiveMinimum", impl.Number, noSchemas, of(text(func(s *Schema) *Number { return &s.ExclusiveMinimum }))},
	{KeyMaximum, "maximum", impl.Number, noSchemas, of(text(func(s *Schema) *Number { return &s.Maximum }))},
	{KeyExclusiveMaximum, "exclusiveMaximum", impl.Number, noSchemas, of(text(func(s *Schema) *Number { return &s.ExclusiveMaximum }))},
	{KeyMultipleOf, "multipleOf", impl.Number, noSchemas, of(text(func(s *Schema) *Number { return &s.MultipleOf }))},
	{KeyMinLength, "minLength", impl.String, noSchemas, of(least(func(s *Schema) *int64 { return &s.MinLength }))},
	{KeyMaxLength, "maxLength", impl.String, noSchemas, of(most(func(s *Schema) **int64 { return &s.MaxLength }))},
	{KeyPattern, "pattern", impl.String, noSchemas, of(patternField)},
	{KeyAssertedFormat, "format", impl.String, noSchemas, of(flag(func(s *Schema) *bool { return &s.AssertFormat }), formatField)},
	{KeyMinItems, "minItems", impl.Array, noSchemas, of(least(func(s *Schema) *int64 { return &s.MinItems }))},
	{KeyMaxItems, "maxItems", impl.Array, noSchemas, of(most(func(s *Schema) **int64 { return &s.MaxItems }))},
	{KeyUniqueItems, "uniqueItems", impl.Array, noSchemas, of(flag(func(s *Schema) *bool { return &s.UniqueItems }))},
	{KeyRequired, "required", impl.Object, noSchemas, of(requiredField)},
	{KeyMinProperties, "minProperties", impl.Object, noSchemas, of(least(func(s *Schema) *int64 { return &s.MinProperties }))},
	{KeyMaxProperties, "maxProperties", impl.Object, noSchemas, of(most(func(s *Schema) **int64 { return &s.MaxProperties }))},

	{KeyDependents, "dependentSchemas", impl.Object, sameValue, of(keyed(func(s *Schema) *[]Property { return &s.Dependents }))},
	{KeyRef, "$ref", impl.AnyKind, sameValue, of(one(func(s *Schema) **Schema { return &s.Ref }))},
	{KeyNot, "not", impl.AnyKind, sameValue, of(one(func(s *Schema) **Schema { return &s.Not }))},
	{KeyIf, "if", impl.AnyKind, sameValue, of(
		one(func(s *Schema) **Schema { return &s.If }),
		one(func(s *Schema) **Schema { return &s.Then }),
		one(func(s *Schema) **Schema { return &s.Else }),
	)},
	{KeyAllOf, "allOf", impl.AnyKind, sameValue, of(several(func(s *Schema) *[]*Schema { return &s.AllOf }))},
	{KeyAnyOf, "anyOf", impl.AnyKind, sameValue, of(several(func(s *Schema) *[]*Schema { return &s.AnyOf }))},
	{KeyOneOf, "oneOf", impl.AnyKind, sameValue, of(several(func(s *Schema) *[]*Schema { return &s.OneOf }))},

	{KeyProperties, "properties", impl.Object, eachChild, of(keyed(func(s *Schema) *[]Property { return &s.Properties }))},
	{KeyPrefixItems, "prefixItems", impl.Array, eachChild, of(several(func(s *Schema) *[]*Schema { return &s.PrefixItems }))},
	{KeyItems, "items", impl.Array, eachChild, of(one(func(s *Schema) **Schema { return &s.Items }))},
	{KeyContains, "contains", impl.Array, countedChild, of(
		one(func(s *Schema) **Schema { return &s.Contains }),
		least(func(s *Schema) *int64 { return &s.MinContains }),
		most(func(s *Schema) **int64 { return &s.MaxContains }),
	)},
	{KeyAdditionalProperties, "additionalProperties", impl.Object, eachChild, of(one(func(s *Schema) **Schema { return &s.AdditionalProperties }))},
	{KeyPropertyNames, "propertyNames", impl.Object, eachKey, of(one(func(s *Schema) **Schema { return &s.PropertyNames }))},
	{KeyPatternProperties, "patternProperties", impl.Object, eachChild, of(patternPropertiesField)},

	{KeyTitle, "title", 0, noSchemas, of(text(func(s *Schema) *string { return &s.Title }))},
	{KeyDescription, "description", 0, noSchemas, of(text(func(s *Schema) *string { return &s.Description }))},
	{KeyDeprecated, "deprecated", 0, noSchemas, of(flag(func(s *Schema) *bool { return &s.Deprecated }))},
	{KeyDefault, "default", 0, noSchemas, of(defaultField)},
	{KeyExamples, "examples", 0, noSchemas, of(examplesField)},
	{KeyFormat, "format", 0, noSchemas, of(formatField)},
	{KeyGoName, "x-go-name", 0, noSchemas, of(text(func(s *Schema) *string { return &s.GoName }))},
	{KeyGoTypeName, "x-go-type-name", 0, noSchemas, of(text(func(s *Schema) *string { return &s.GoTypeName }))},
	{KeyEnumNames, "x-enum-varnames", 0, noSchemas, of(enumNamesField)},
	{KeyDiscriminator, "discriminator", 0, noSchemas, of(discriminatorField)},
	{KeyAnnotations, "other annotations", 0, noSchemas, of(annotationsField)},
}

// of lists a keyword's fields. The first says whether a schema has the keyword.
func of(fields ...field) []field { return fields }

func keywordsWhere(want func(*keyword) bool) Keywords {
	var set Keywords
	for k := range AllKeywords.all {
		if want(k) {
			set |= k.id
		}
	}
	return set
}

// KeywordsFor returns the keywords that speak only of some of kinds, as minLength does of strings.
func KeywordsFor(kinds impl.Kind) Keywords {
	return keywordsWhere(func(k *keyword) bool { return k.refuses != impl.AnyKind && k.refuses&kinds != 0 })
}

func (set Keywords) all(yield func(*keyword) bool) {
	for ; set != 0 && yield(&keywords[bits.TrailingZeros64(uint64(set))]); set &= set - 1 {
	}
}

// Kinds returns the kinds of value that some keyword of the set can refuse.
func (set Keywords) Kinds() impl.Kind {
	var kinds impl.Kind
	for k := range set.all {
		kinds |= k.refuses
	}
	return kinds
}

// Names returns the keywords as draft 2020-12 spells them.
func (set Keywords) Names() []string {
	var names []string
	for k := range set.all {
		names = append(names, k.name)
	}
	return names
}
