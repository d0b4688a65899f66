package load_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

var otherFiles = map[string]string{
	"common/id.json":   `{"$defs": {"Id": {"$ref": "../text file.yaml", "minLength": 2}}}`,
	"text file.yaml":   `type: string`,
	"broken.json":      "{\n  \"type\": }",
	"common/back.yaml": `{type: array, items: {$ref: ../s.yaml}}`,
}

func loadText(schema string, options load.Options) (*model.Document, error) {
	options.ReadFile = func(path string) ([]byte, error) {
		if path == "s.yaml" {
			return []byte(schema), nil
		}
		if text, ok := otherFiles[filepath.ToSlash(path)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	return load.File("s.yaml", options)
}

func TestDialectsAndReferences(t *testing.T) {
	const draft4, draft7 = `$schema: "http://json-schema.org/draft-04/schema#", `, `$schema: "http://json-schema.org/draft-07/schema#", `
	for _, test := range []struct{ schema, valid, invalid string }{
		{`{` + draft4 + `minimum: 1, exclusiveMinimum: true}`, `2`, `1`},
		{`{` + draft4 + `allOf: [$ref: "#a"], definitions: {x: {id: "#a", type: string}}}`, `""`, `1`},
		{`{` + draft7 + `$ref: "#/definitions/a", maxLength: 0, definitions: {a: {type: string}}}`, `"hidden"`, `1`},
		{`{$ref: "#/$defs/a", maxLength: 0, $defs: {a: {type: string}}}`, `""`, `"a"`},
		{`{items: [type: string], additionalItems: false}`, `["a"]`, `["a",1]`},
		{`{dependencies: {a: [b], b: {required: [c]}}}`, `{"b":1,"c":1}`, `{"a":1,"b":1}`},
		{`{type: string, nullable: true}`, `null`, `1`},
		{`{enum: [1, 2], const: 2.0}`, `2`, `1`},
		{`{multipleOf: 0.1}`, `0.3`, `0.35`},
		{`{maximum: 9007199254740992}`, `9007199254740992`, `9007199254740993`},
		{`{prefixItems: [{$id: T, type: string}, {$id: T, type: string}], items: {$ref: T}}`, `["","",""]`, `["","",1]`},
		{`{$ref: "#/components/schemas/a~1b%25", components: {schemas: {a/b%: {type: string}}}}`, `""`, `1`},
		{`{$ref: "common/id.json#/$defs/Id"}`, `"ab"`, `12`},
		{`{$id: "https://example.com/v1/s.json", $ref: "https://example.com/v1/common/id.json#/$defs/Id"}`, `"ab"`, `"a"`},
		{`{anyOf: [type: integer, $ref: common/back.yaml]}`, `[[1]]`, `[[""]]`},
	} {
		d, err := loadText(test.schema, load.Options{})
		if err != nil {
			t.Errorf("%s: %v", test.schema, err)
			continue
		}
		for text, want := range map[string]bool{test.valid: true, test.invalid: false} {
			if v, err := wire.ParseJSON([]byte(text)); err != nil || check.Accepts(d.Root, v) != want {
				t.Errorf("%s: the verdict on %s is not %t (%v)", test.schema, text, want, err)
			}
		}
	}
}

func TestProblemsHavePositions(t *testing.T) {
	for schema, want := range map[string]string{
		"type: strng\nminLength: -1":                  "s.yaml:1:7: unknown type \"strng\"; did you mean \"string\"?\ns.yaml:2:12: \"minLength\" must be a whole number",
		"minLenght: 1":                                `s.yaml:1:1: unknown keyword "minLenght"; did you mean "minLength"?`,
		"type: [string, null]":                        `s.yaml:1:16: the type "null" needs its quotes`,
		"properties: {a: 1}":                          `s.yaml:1:17: a schema must be an object or a boolean, not a number`,
		"required: true":                              `s.yaml:1:11: "required" needs an array here, not a boolean`,
		"pattern: (":                                  `s.yaml:1:10: cannot use pattern "(": missing ")"`,
		"$dynamicRef: '#a'":                           `s.yaml:1:14: cannot resolve $dynamicRef "#a": there is no anchor "a"`,
		"$ref: https://example.com/a.json":            `s.yaml:1:7: cannot resolve $ref "https://example.com/a.json": remote references are not fetched`,
		"$ref: '#/$defs/Nod'\n$defs: {Node: {}}":      `s.yaml:1:7: cannot resolve $ref "#/$defs/Nod": #/$defs has no "Nod"; did you mean "Node"?`,
		"$ref: absent.json":                           `s.yaml:1:7: cannot resolve $ref "absent.json": cannot read absent.json`,
		"$ref: broken.json":                           `broken.json:2:11: invalid JSON`,
		"allOf: [$id: T, {$id: T, not: {}}, $ref: T]": `different schemas have that $id, at s.yaml:1:9 and s.yaml:1:17`,
		"not: {$ref: '#'}":                            `s.yaml:1:1: schema refers to itself`,
		"x-go-name: lower":                            `s.yaml:1:12: x-go-name "lower" is not an exported Go identifier`,
		"$schema: http://json-schema.org/draft-03/x#": `s.yaml:1:10: unsupported $schema`,
		"format: colour":                              `s.yaml:1:9: format "colour" has no check`,
		"\"\\e[31m\": 1\ntype: string":                `s.yaml:1:1: unknown keyword "\x1b[31m"`,
	} {
		d, err := loadText(schema, load.Options{AssertFormats: true})
		if err == nil {
			err = d.Warnings.Err()
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant %s", schema, err, want)
		}
	}
}

func TestUnknownKeywordsWarnAndExtensionsDoNot(t *testing.T) {
	d, err := loadText(`{colour: 1, x-colour: 1, format: colour, type: string}`, load.Options{})
	if err != nil || d.Warnings.Err().Error() != `s.yaml:1:2: unknown keyword "colour"` {
		t.Fatalf("got %v, %v", d, err)
	}
}

func TestAFailedUnionListsWhatEachAlternativeWanted(t *testing.T) {
	for _, test := range []struct{ schema, text, want string }{
		{`oneOf: [{properties: {t: {const: a}}}, {anyOf: [{properties: {t: {const: b}}}, {properties: {t: {const: c}}}]}]`, `{"t":"x"}`, `/t: must be one of "a", "b", "c", not "x"`},
		{`anyOf: [type: string, type: "null"]`, `1`, `must be a string or null, not an integer`},
		{`anyOf: [{properties: {t: {const: a}}}, {properties: {t: {const: b}}, required: [n]}]`, `{"t":"b"}`, `missing key "n"`},
	} {
		d, err := loadText(test.schema, load.Options{})
		if err != nil {
			t.Fatal(err)
		}
		v, _ := wire.ParseJSON([]byte(test.text))
		if err := check.Value(d.Root, v); err == nil || err.Error() != test.want {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}
