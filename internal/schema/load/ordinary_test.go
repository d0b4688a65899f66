package load_test

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/load"
)

const crd = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  spec: {versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}}}}}]}}`

func TestFilesThatAreNoSchema(t *testing.T) {
	const inCRD = "#/spec/versions/0/schema/openAPIV3Schema"
	for text, want := range map[string]string{
		`{name: a, version: 1.0.0, description: b}`:                        "package.json",
		`{name: a, version: 1.0.0, type: module, dependencies: {b: "^1"}}`: "package.json",
		`{metaData: {version: "3.17"}, requests: [], structures: []}`:      "Language Server Protocol",
		`{type: record, name: A, fields: [{name: a, type: string}]}`:       "an Avro schema",
		`{$schema: "https://example.com/config.json", port: 80}`:           `follows the schema "https://example.com/config.json"`,
		`{order: 1, items: [{sku: a}]}`:                                    `data, with keys such as "order"`,
		`{type: FeatureCollection, features: []}`:                          `data, with keys such as "features"`,
		`[{type: string}]`: "it is an array; select the schema in it with -select '#/0'",
		`hello`:            "it is a string",
		crd:                `"CustomResourceDefinition"; select the schema in it with -select '` + inCRD + `', or as FILE` + inCRD,

		`{$schema: "http://json-schema.org/draft-07/schema#", User: {type: object}, Team: {type: object}}`: "FILE#/pointer: #/User, #/Team",
	} {
		if _, err := (folder{"s.yaml": text}).load(load.Options{}); err == nil || !strings.HasPrefix(err.Error(), "s.yaml:1:1: this file is not a JSON Schema: ") ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", text, err, want)
		}
	}
	files := folder{"s.yaml": crd}
	if d := files.mustLoad(t, load.Options{Pointer: inCRD[1:]}); accepts(t, d.Root, `{"a":1}`) {
		t.Error("the pointer that the error names is not the schema")
	}
	for _, options := range []load.Options{{Pointer: "/spec"}, {Select: []string{"#/spec/versions"}}, {Select: []string{"Widget"}}} {
		if got := files.says(options); !strings.Contains(got, inCRD) {
			t.Errorf("%+v: got %s", options, got)
		}
	}
}

func TestSchemasThatAskLittleAreSchemas(t *testing.T) {
	for _, text := range []string{
		`{}`, `true`, `{title: anything, x-owner: me}`, `{minLenght: 1}`, `{name: a, version: 1, type: object}`,
		`{$schema: "http://json-schema.org/draft-07/schema#", version: 1}`, `{swagger: "2.0", info: {}, definitions: {A: {}}}`,
		`{version: 1, properties: {a: {maximum: 1}}}`, `{version: 1, unevaluatedProperties: false}`,
	} {
		if _, err := (folder{"s.yaml": text}).load(load.Options{}); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestSlipsAreWarnings(t *testing.T) {
	for text, want := range map[string]string{
		`{type: string, enum: [1.0, v2]}`:           `1:23: the value 1.0 of "enum" is never accepted: it is a number, which "type" does not allow; put it in quotes if it is meant as a string`,
		`{type: integer, enum: [1.0, 1.5]}`:         `1:29: the value 1.5 of "enum" is never accepted: it is a number, which "type" does not allow`,
		`description: null`:                         `1:14: "description" needs a string here, not null, and is ignored`,
		`title: 2024`:                               `1:8: "title" needs a string here, not a number, and is ignored`,
		`examples: {a: 1}`:                          `1:11: "examples" needs an array here, not an object, and is ignored`,
		`readOnly: yes`:                             `1:11: "readOnly" needs a boolean here, not a string, and is ignored`,
		`$defs: []`:                                 `1:8: "$defs" needs an object here, not an array, and is ignored`,
		`deprecated: no`:                            `1:13: "deprecated" needs a boolean here, and the string "no" is taken for false`,
		`deprecated: null`:                          `1:13: "deprecated" needs a boolean here, not null, and is ignored`,
		`$defs: {$comment: see below}`:              `1:19: "$comment" is a string and no schema, so it is skipped`,
		`{type: string, nullable: true, enum: [~]}`: ``,
	} {
		files := folder{"s.yaml": text}
		if got := strings.TrimPrefix(files.says(load.Options{}), "s.yaml:"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
		if d := files.mustLoad(t, load.Options{}); d.Root.Deprecated || d.Defs != nil {
			t.Errorf("%s: it is deprecated or defines something", text)
		}
	}
	if _, err := (folder{"s.yaml": `{$ref: "#/$defs/a", $defs: {a: text}}`}).load(load.Options{}); err == nil {
		t.Error("a stray entry that is used has passed")
	}
}

func TestAnnotationsAreKeptInOrder(t *testing.T) {
	d := folder{"s.yaml": `{$id: a, x-b: 1, readOnly: true, $comment: c, contentEncoding: base64, _enum: [a], type: string}`}.mustLoad(t, load.Options{})
	var keys []string
	for _, m := range d.Root.Annotations {
		keys = append(keys, m.Key)
	}
	if got, want := strings.Join(keys, " "), "x-b readOnly $comment contentEncoding _enum"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
