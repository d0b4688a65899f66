package check_test

import (
	"reflect"
	"testing"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

const everyConstraint = `{
  type: [string, array], enum: [a], minimum: 1, exclusiveMinimum: 1, maximum: 1, exclusiveMaximum: 1, multipleOf: 1,
  minLength: 1, maxLength: 1, pattern: a, format: date, writeOnly: true, minItems: 1, maxItems: 1, uniqueItems: true,
  required: [a], minProperties: 1, maxProperties: 1, dependentSchemas: {a: {}}, $ref: "#/not", not: {},
  if: {}, then: {}, else: {}, allOf: [{}], anyOf: [{}], oneOf: [{}], properties: {a: {}}, prefixItems: [{}], items: {},
  contains: {}, maxContains: 1, additionalProperties: {}, propertyNames: {}, patternProperties: {a: {}}}`

func TestEachConstraintReachesTheRule(t *testing.T) {
	d, err := load.File("s.yaml", load.Options{AssertFormats: true, ReadFile: func(string) ([]byte, error) { return []byte(everyConstraint), nil }})
	if err != nil {
		t.Fatal(err)
	}
	if missing := model.Constraints &^ d.Root.Has(model.Constraints); missing != 0 {
		t.Fatalf("the loader or this test's schema lacks %v", missing.Names())
	}
	for k := model.Keywords(1); k <= model.AllKeywords; k <<= 1 {
		if k&model.Constraints != 0 && check.Fields(d.Root.Only(k)) == nil {
			t.Errorf("%v sets no field of a rule", k.Names())
		}
	}
	check.Codec(d.Root, impl.Profile(0))
	for field, value := range reflect.ValueOf(d.Root.Compiled.Rule).Elem().Fields() {
		if field.IsExported() && value.IsZero() {
			t.Errorf("no keyword sets Rule.%s", field.Name)
		}
	}
}
