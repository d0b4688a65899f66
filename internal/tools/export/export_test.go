package export_test

import (
	"bytes"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/internal/tools/diff"
	"github.com/protogen/protogen/internal/tools/export"
	"github.com/protogen/protogen/runtime/wire"
)

// checkCases returns the number of verdicts checked. With mayRefuse it skips the schemas that do not load.
func checkCases(t *testing.T, pattern string, mayRefuse bool) (verdicts int) {
	for _, each := range catalogtest.Cases(t, pattern) {
		source, err := catalogtest.Load(string(each.Schema))
		if err != nil && mayRefuse {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		text, err := export.JSONSchema(source)
		if err != nil || !export.IsExported(text) {
			t.Fatalf("%s: %v\n%s", each.Name, err, text)
		}
		exported := catalogtest.Parse(t, string(text))
		if again, _ := export.JSONSchema(exported); !bytes.Equal(again, text) {
			t.Errorf("%s: a second export differs:\n%s\n%s", each.Name, text, again)
		}
		if findings := diff.Wire(t.Context(), source, exported, diff.Options{Definitions: true}); findings != nil {
			t.Errorf("%s: %s", each.Name, diff.NewReport(findings))
		}
		var referee diff.Referee
		for _, test := range each.Tests {
			v, err := wire.ParseJSON(test.Data)
			if err != nil {
				continue // no message can carry it
			}
			independent, err := referee.Accepts(source.Root, v)
			if verdicts++; err != nil || independent != test.Valid || check.Accepts(exported.Root, v) != test.Valid {
				t.Errorf("%s: %s should be valid: %t; %v\n%s", each.Name, v, test.Valid, err, text)
			}
		}
		checkLinks(t, string(export.Markdown(source, "")))
	}
	return verdicts
}

func TestCasesKeepTheirVerdicts(t *testing.T) {
	t.Log(checkCases(t, testenv.Root(t, "testdata", "cases", "*", "*.json"), false), "verdicts")
}

func TestSuiteKeepsItsVerdicts(t *testing.T) {
	if n := checkCases(t, filepath.Join(testenv.Shared(t, "outside", "suite"), "*.json"), true); n < 1000 {
		t.Errorf("only %d verdicts were checked", n)
	}
}

var (
	link     = regexp.MustCompile(`\]\(#([^)]*)\)`)
	heading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	unlinked = regexp.MustCompile(`[^\pL\d_ -]`)
)

func checkLinks(t *testing.T, page string) {
	t.Helper()
	anchors := map[string]int{}
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		anchors[strings.ReplaceAll(strings.ToLower(unlinked.ReplaceAllString(m[1], "")), " ", "-")]++
	}
	for _, m := range link.FindAllStringSubmatch(page, -1) {
		if anchors[m[1]] != 1 {
			t.Errorf("%d headings have the anchor %q in\n%s", anchors[m[1]], m[1], page)
		}
	}
}

func wantAll(t *testing.T, got []byte, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(got), text) {
			t.Errorf("no %q in\n%s", text, got)
		}
	}
}

func TestOldSpellingsAreNormalised(t *testing.T) {
	text, err := export.JSONSchema(catalogtest.Parse(t, `
$schema: http://json-schema.org/draft-04/schema#
items: [{$ref: "#/definitions/a~1b"}, {$ref: "#/items/2"}, {type: string, nullable: true}]
additionalItems: false
dependencies: {a: [b], c: {minProperties: 2}}
definitions:
  a/b: {minimum: 1, exclusiveMinimum: true, definitions: {x: {$ref: "#"}}}
  c: {definitions: {x: {type: integer}}}
`))
	if err != nil {
		t.Fatal(err)
	}
	wantAll(t, []byte(strings.Join(strings.Fields(string(text)), "")),
		`"prefixItems":[{"$ref":"#/$defs/a~1b"},{"$ref":"#/$defs/2"},{"$ref":"#/$defs/2"}],"items":false`,
		`"dependentRequired":{"a":["b"]},"dependentSchemas":{"c":{"minProperties":2}}`,
		`"a/b":{"exclusiveMinimum":1}`, `"a/b.x":{"$ref":"#"}`, `"c.x":{"type":"integer"}`, `"2":{"type":["string","null"]}`)
}

const hostile = `{
	"title": "a <b> | c", "description": "*/ alert(1) /*\n# heading\n<script>\u001b[2J", "type": "object",
	"properties": {"a|b": {"description": "x | y\nz", "enum": ["` + "`" + `"]}, "n": {"properties": {"deep": {"type": "integer"}}}}
}`

func TestUsersTextStaysText(t *testing.T) {
	c := catalogtest.Parse(t, hostile)
	wantAll(t, export.TypeScript(c, ""), `*\/ alert(1) /*`, `<script>\x1b[2J`, `export type ABC = {`, `"a|b"?: "`+"`"+`";`)
	page := export.Markdown(c, "")
	wantAll(t, page, `# a \<b> | c`, `\# heading`, `&lt;script>\x1b[2J`, "| `a\\|b` | `` \"`\" `` | no | x \\| y z |", "| `deep` | integer | no |")
	checkLinks(t, string(page))
	if !export.IsExported(page) || export.IsExported([]byte("# Notes\n"+string(page))) {
		t.Error("only a file that starts with the notice is ours")
	}
}

func TestTypeScript(t *testing.T) {
	for schema, want := range map[string]string{
		`{type: [string, "null"]}`:                                                            `string | null`,
		`{type: string, enum: [a, 1, b]}`:                                                     `"a" | "b"`,
		`{type: array, items: {type: [integer, string]}}`:                                     `(string | number)[]`,
		`{type: array, prefixItems: [{type: string}, {const: 1}], minItems: 1, items: false}`: `[string, 1?]`,
		`{type: object, additionalProperties: {$ref: "#"}}`:                                   `{ [key: string]: Root }`,
		`{type: object, additionalProperties: false}`:                                         `{ [key: string]: never }`,
		`{minLength: 1}`: `unknown`,
		`false`:          `never`,
	} {
		wantAll(t, export.TypeScript(catalogtest.Parse(t, schema), "Root"), "export type Root = "+want+";\n")
	}
}

func TestTypeScriptOfConditions(t *testing.T) {
	for schema, want := range map[string]string{
		`{if: {type: string}, then: {enum: [a]}, else: {type: "null"}}`:    `string & "a"`,
		`{type: object, dependentRequired: {a: [b]}}`:                      `{ a?: undefined }`,
		`{type: object, properties: {id: {type: string, readOnly: true}}}`: "/** @readOnly true */\n  readonly id?: string;",
		`{type: object, required: [k], properties: {k: {enum: [a, b, c]}}, if: {properties: {k: {const: a}}}, then: {required: [x]}}`: `({ k: "a" } & {
  x: unknown;
  [key: string]: unknown;
} | { k: "b" | "c" })`,
	} {
		wantAll(t, export.TypeScript(catalogtest.Parse(t, schema), "Root"), want)
	}
}

func TestMarkdownWordsEachConstraint(t *testing.T) {
	catalogtest.EachConstraint(t, func(t *testing.T, c *catalog.Catalog) {
		if page := string(export.Markdown(c, "")); strings.HasSuffix(page, "# schema\n\nType: any value.\n") {
			t.Errorf("the keyword is not in\n%s", page)
		}
	})
	wantAll(t, export.Markdown(catalogtest.Parse(t, `true`), ""), "# schema\n\nType: any value.")
}

func TestMarkdownListsMethods(t *testing.T) {
	page := export.Markdown(catalogtest.Parse(t, `
x-rpc:
  sides: [editor, worker]
  cancel: {method: stop, id: /id}
  methods:
    build: {from: editor, description: Builds., params: {$ref: "#/$defs/Job"}, result: {properties: {ok: {type: boolean}}}}
    ping: {from: both, result: null}
    log: {from: worker, params: {$ref: "#/$defs/Job"}, positional: [name]}
$defs: {Job: {type: object, properties: {name: {type: string}}}}`), "")
	wantAll(t, page, "## Methods", "`stop` cancels", "| `build` | editor | [Job](#job) | [build result](#build-result) | Builds. |",
		"| `ping` | both | none | empty |", "| `log` | worker | [Job](#job), as `[name]` | none: a notification |")
	checkLinks(t, string(page))
}
