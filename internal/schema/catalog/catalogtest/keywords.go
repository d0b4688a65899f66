package catalogtest

import (
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
)

// constraints holds a schema for each keyword that can refuse a value, in which it is the only one at the top.
var constraints = []string{
	`type: string`, `enum: [1, 2]`, `not: {type: string}`, `{if: {type: string}, then: {minLength: 2}, else: {type: number}}`,
	`{$ref: "#/$defs/A", $defs: {A: {type: string}}}`, `allOf: [{type: string}]`, `anyOf: [{type: string}]`, `oneOf: [{minLength: 1}, {maxLength: 2}]`,
	`minimum: 1`, `exclusiveMinimum: 1`, `maximum: 1`, `exclusiveMaximum: 1`, `multipleOf: 2`,
	`minLength: 1`, `maxLength: 1`, `pattern: a`, `format: uuid`,
	`prefixItems: [{type: string}]`, `items: {type: string}`, `{contains: {type: string}, minContains: 2, maxContains: 3}`,
	`minItems: 1`, `maxItems: 1`, `uniqueItems: true`,
	`properties: {a: {type: string}}`, `patternProperties: {a: {type: string}}`, `additionalProperties: {type: string}`,
	`propertyNames: {maxLength: 1}`, `required: [a]`, `dependentSchemas: {a: {minProperties: 2}}`, `minProperties: 1`, `maxProperties: 1`,
}

// EachConstraint runs a subtest with a document for each keyword that can refuse a value.
// It fails where the model has gained one that has no document here.
func EachConstraint(t *testing.T, test func(*testing.T, *catalog.Catalog)) {
	t.Helper()
	missing := model.Constraints
	for _, text := range constraints {
		c := Parse(t, text)
		c.Root.AssertFormat = c.Root.Format != ""
		has := c.Root.Has(model.Constraints)
		missing &^= has
		t.Run(has.Names()[0], func(t *testing.T) { test(t, c) })
	}
	if missing != 0 {
		t.Errorf("no schema has %v", missing.Names())
	}
}
