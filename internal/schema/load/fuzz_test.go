package load_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
)

var seeds = []string{
	loads, lights, pings, petMethods, crd,
	`{openapi: 3.0.0, components: {schemas: {P: {oneOf: [@A, @B], discriminator: {propertyName: k, mapping: {a: A}}, nullable: true},
			A: {allOf: [@P], required: [r], properties: {r: {readOnly: true}}}, B: {discriminator: k, properties: {k: {enum: [b, c]}}}, C: {allOf: [@B]}}}}`,
	`{$id: "urn:a", $dynamicAnchor: m, $ref: "https://json-schema.org/draft/2020-12/schema", unevaluatedProperties: false}`,
	`{$schema: s.yaml, $recursiveAnchor: true, items: {$recursiveRef: "#"}, $ref: "https://a.example/o.yaml#/a"}`,
	`{oneOf: [properties: {a: {$ref: "#"}}, {patternProperties: {b: {}}, contains: {}}], if: {prefixItems: [{}]}, unevaluatedProperties: false, unevaluatedItems: false}`,
}

// wantSound checks that a refusal has a place, and that a document lists every schema that it leads to.
func wantSound(t *testing.T, files folder, options load.Options) {
	t.Helper()
	files["o.yaml"], options.Refs = `{$id: "urn:o", a: {$ref: s.yaml}}`, map[string]string{"https://a.example/": "."}
	d, err := files.load(options)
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
}

func FuzzFile(f *testing.F) {
	for _, text := range seeds {
		f.Add(spelled(text), "")
		f.Add(spelled(text), "A")
	}
	f.Fuzz(func(t *testing.T, text, selected string) {
		wantSound(t, folder{"s.yaml": text}, load.Options{Select: strings.Fields(selected)})
	})
}

func pointersIn(node *doc.Node, pointer string) []string {
	pointers := []string{pointer}
	for _, m := range node.Members {
		pointers = append(pointers, pointersIn(m.Value, pointer+"/"+model.Token(m.Key))...)
	}
	for i, item := range node.Items {
		pointers = append(pointers, pointersIn(item, fmt.Sprint(pointer, "/", i))...)
	}
	return pointers
}

func TestAnyValueInAnyPlace(t *testing.T) {
	for _, text := range seeds {
		text = spelled(text)
		root, err := doc.Parse("s.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, pointer := range pointersIn(root, "") {
			parent := pointer[:max(0, strings.LastIndex(pointer, "/"))]
			for i, value := range []string{`null`, `""`, `{}`, `[true]`, `{$ref: "#/absent"}`, `{$ref: "#` + pointer + `"}`, `{$ref: "#` + parent + `"}`, `{$ref: o.yaml}`} {
				patch := fmt.Sprintf("[{op: replace, path: %q, value: %s}]", pointer, value)
				wantSound(t, folder{"s.yaml": text, "p.yaml": patch}, load.Options{Patches: []string{"p.yaml"}, Select: []string{"A"}[:(i+1)%2]})
			}
		}
	}
}
