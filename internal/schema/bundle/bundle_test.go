package bundle_test

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/model"
)

const dialect = `{"$schema":"https://json-schema.org/draft/2020-12/schema"`

// content spells out a schema that is not recursive.
func content(p *model.Schema, set model.Keywords) string {
	return p.Content(set, func(_ model.Keywords, part *model.Schema) string { return content(part, set) })
}

func TestEachConstraintIsWritten(t *testing.T) {
	catalogtest.EachConstraint(t, func(t *testing.T, c *catalog.Catalog) {
		text := bundle.Document(c, "")
		again := catalogtest.Parse(t, string(text)).Root
		again.AssertFormat = again.Format != ""
		if content(again, model.Constraints) != content(c.Root, model.Constraints) {
			t.Errorf("another schema is written: %s", text)
		}
	})
}

func TestEachAnnotationIsWritten(t *testing.T) {
	const set = model.AllKeywords &^ model.KeyDiscriminator // which is written as it came, among the others
	root := catalogtest.Parse(t, `{title: a, description: b, deprecated: true, default: 1, examples: [1], format: c, enum: [1], x-enum-varnames: [One],
		x-go-name: A, x-go-type-name: B, readOnly: true, writeOnly: false, contentEncoding: base64, contentMediaType: text/plain, x-theirs: {a: [1.50]}}`).Root
	if wanted := set &^ model.Constraints; root.Has(wanted) != wanted {
		t.Errorf("the schema lacks %v", (wanted &^ root.Has(wanted)).Names())
	}
	text := bundle.Schema(root, model.AllKeywords)
	if content(catalogtest.Parse(t, string(text)).Root, set) != content(root, set) {
		t.Errorf("another schema is written: %s", text)
	}
	if got, want := string(bundle.Schema(root, model.Constraints)), dialect+`,"enum":[1]}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReferencesInAnnotationsFollowTheirSchemas(t *testing.T) {
	text := string(bundle.Document(catalogtest.Parse(t, `
oneOf: [{$ref: "#/definitions/Cat"}]
discriminator: {propertyName: kind, mapping: {cat: "#/definitions/Cat"}}
contentSchema: {items: {$ref: "#/definitions/Cat"}}
x-note: "#/definitions/Cat"
definitions: {Cat: {type: object}}`), ""))
	for _, want := range []string{`"mapping":{"cat":"#/$defs/Cat"}`, `"contentSchema":{"items":{"$ref":"#/$defs/Cat"}}`, `"x-note":"#/definitions/Cat"`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in %s", want, text)
		}
	}
}

func TestSchemaHoldsOnlyWhatItNeeds(t *testing.T) {
	c := catalogtest.Parse(t, `$defs:
  Alias: {$ref: "#/$defs/Tree"}
  Tree: {type: object, properties: {kids: {items: {$ref: "#/$defs/Tree"}}, leaf: {$ref: "#/$defs/Leaf"}}}
  Leaf: {type: string}
  Either: {anyOf: [{type: object, required: [a]}, {type: object, required: [b]}]}
  Anything: true
  Nothing: false`)
	const tree = `,"type":"object","properties":{"kids":{"items":{"$ref":"#"}},"leaf":{"$ref":"#/$defs/Leaf"}},"$defs":{"Leaf":{"type":"string"}}}`
	for i, want := range []string{
		tree, tree, `,"type":"string"}`, `,"type":"object","anyOf":[{"type":"object","required":["a"]},{"type":"object","required":["b"]}]}`, `}`, `,"not":true}`,
	} {
		if got := string(bundle.Schema(c.Defs[i], model.AllKeywords)); got != dialect+want {
			t.Errorf("%s is %s, want %s", c.Defs[i].Name, got, dialect+want)
		}
	}
}

func TestMethodTable(t *testing.T) {
	const table = `"x-rpc":{"envelope":"bare","sides":["a","b"],"cancel":{"method":"stop","id":"/id","answer":false},"methods":{` +
		`"add":{"from":"a","description":"Adds.","deprecated":true,"x-go-name":"Sum","params":{"$ref":"#/$defs/P"},"positional":["x"],"byName":true,"result":{"type":"integer"}},` +
		`"ping":{"from":"both","result":null},"log":{"from":"b","params":{"$ref":"#/$defs/P"}}}}`
	const defs = `"$defs":{"P":{"type":"object","properties":{"x":{"type":"integer"}}}}}`
	c := catalogtest.Parse(t, strings.ReplaceAll("{"+table+","+defs, "$defs", "definitions"))
	if got, want := string(bundle.Document(c, "ours")), dialect+`,"$comment":"ours",`+table+","+defs; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
