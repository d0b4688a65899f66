package check

import (
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A Field is a field of impl.Rule, and what a schema puts there.
type Field struct {
	Name string
	// Value is an int64, *int64, bool or []string, which a rule holds as it is; or one of Allowed,
	// Format, Dependents, model.Number, []wire.Value, *ecma.Pattern, *model.Schema, []*model.Schema,
	// []model.Property and []model.PatternProperty.
	Value any
}

type (
	// Allowed is the kinds that a rule does not refuse.
	Allowed impl.Kind
	// Format is the name of a format that is enforced.
	Format string
	// Dependents is the schemas that apply to an object that has their key.
	Dependents []model.Property
)

// Fields returns the fields of the rule for s that are not zero. The interpreter fills a
// rule from them, and the emitter writes them out.
func Fields(s *model.Schema) []Field {
	var fields []Field
	has := s.Has(model.Constraints)
	add := func(when bool, name string, value any) {
		if when {
			fields = append(fields, Field{name, value})
		}
	}
	addFor := func(set model.Keywords, name string, value any) { add(has&set != 0, name, value) }

	addFor(model.KeyType, "Except", Allowed(s.Kinds))
	addFor(model.KeyEnum, "Enum", s.Enum)
	addFor(model.KeyMinimum, "Minimum", s.Minimum)
	addFor(model.KeyExclusiveMinimum, "ExclusiveMinimum", s.ExclusiveMinimum)
	addFor(model.KeyMaximum, "Maximum", s.Maximum)
	addFor(model.KeyExclusiveMaximum, "ExclusiveMaximum", s.ExclusiveMaximum)
	addFor(model.KeyMultipleOf, "MultipleOf", s.MultipleOf)
	addFor(model.KeyMinLength, "MinLength", s.MinLength)
	addFor(model.KeyMaxLength, "MaxLength", s.MaxLength)
	addFor(model.KeyPattern, "Pattern", s.Pattern)
	addFor(model.KeyAssertedFormat, "Format", Format(s.Format))
	addFor(model.KeyPrefixItems, "PrefixItems", s.PrefixItems)
	addFor(model.KeyItems, "Items", s.Items)
	addFor(model.KeyMinItems, "MinItems", s.MinItems)
	addFor(model.KeyMaxItems, "MaxItems", s.MaxItems)
	addFor(model.KeyUniqueItems, "UniqueItems", s.UniqueItems)
	addFor(model.KeyContains, "Contains", s.Contains)
	add(s.MinContains > 0, "MinContains", s.MinContains)
	add(s.MaxContains != nil, "MaxContains", s.MaxContains)
	addFor(model.KeyProperties, "Properties", s.Properties)
	addFor(model.KeyPatternProperties, "PatternProperties", s.PatternProperties)
	addFor(model.KeyRequired, "Required", s.Required)
	addFor(model.KeyDependents, "Dependents", Dependents(s.Dependents))
	addFor(model.KeyAdditionalProperties, "AdditionalProperties", s.AdditionalProperties)
	addFor(model.KeyPropertyNames, "PropertyNames", s.PropertyNames)
	addFor(model.KeyMinProperties, "MinProperties", s.MinProperties)
	addFor(model.KeyMaxProperties, "MaxProperties", s.MaxProperties)
	addFor(model.KeyRef|model.KeyAllOf, "AllOf", s.Conjuncts())
	addFor(model.KeyAnyOf, "AnyOf", s.AnyOf)
	addFor(model.KeyOneOf, "OneOf", s.OneOf)
	addFor(model.KeyNot, "Not", s.Not)
	addFor(model.KeyIf, "If", s.If)
	add(s.Then != nil, "Then", s.Then)
	add(s.Else != nil, "Else", s.Else)
	return fields
}
