package load_test

import (
	"errors"
	"testing"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
)

// FuzzFile checks that each refusal has a place, and that a document lists every schema that it leads to.
func FuzzFile(f *testing.F) {
	for _, text := range []string{
		loads, lights, pings, petMethods, crd,
		`{openapi: 3.0.0, components: {schemas: {P: {oneOf: [@A, @B], discriminator: {propertyName: k, mapping: {a: A}}, nullable: true},
			A: {allOf: [@P], required: [r], properties: {r: {readOnly: true}}}, B: {discriminator: k, properties: {k: {enum: [b, c]}}}, C: {allOf: [@B]}}}}`,
		`{$id: "urn:a", $dynamicAnchor: m, $ref: "https://json-schema.org/draft/2020-12/schema", unevaluatedProperties: false}`,
		`{$schema: s.yaml, $recursiveAnchor: true, items: {$recursiveRef: "#"}, $ref: "https://a.example/o.yaml#/a"}`,
		`{oneOf: [properties: {a: {$ref: "#"}}, {patternProperties: {b: {}}, contains: {}}], if: {prefixItems: [{}]}, unevaluatedProperties: false, unevaluatedItems: false}`,
	} {
		f.Add(spelled(text), "")
		f.Add(spelled(text), "A")
	}
	f.Fuzz(func(t *testing.T, text, selected string) {
		options := load.Options{Refs: map[string]string{"https://a.example/": "."}}
		if selected != "" {
			options.Select = []string{selected}
		}
		d, err := folder{"s.yaml": text, "o.yaml": `{$id: "urn:o", a: {$ref: s.yaml}}`}.load(options)
		if err != nil {
			if problems, ok := errors.AsType[diag.Problems](err); !ok || problems[0].Pos.Line == 0 {
				t.Fatalf("no place: %v", err)
			}
			return
		}
		listed, used := map[*model.Schema]bool{nil: true}, d.Roots()
		for _, s := range d.All {
			listed[s], used = true, append(used, s.Subschemas()...)
		}
		for _, s := range used {
			if !listed[s] {
				t.Fatalf("the schema at %s is not in All", s.Pos)
			}
		}
	})
}
