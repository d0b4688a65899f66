package catalog_test

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
)

func TestMessages(t *testing.T) {
	const defs = `$defs: {Part: {type: string}, Ping: {items: {$ref: "#/$defs/Pong"}}, Blank: {},
  Pong: {anyOf: [{$ref: "#/$defs/Part"}, {items: {$ref: "#/$defs/Ping"}}]}, Alone: {type: integer}}`
	for schema, want := range map[string]string{
		defs:                      "Ping Pong Alone",
		"type: object\n" + defs:   "Ping Pong Alone",
		"required: [a]\n" + defs:  "schema",
		"title: Empty\n$defs: {}": "Empty",
		"x-services: {s: {methods: {m: {}}, states: {v: {schema: {}}}}}": "s.m.call s.m.result s.v.state",
	} {
		c := catalogtest.Parse(t, schema)
		var names []string
		for _, p := range c.Messages {
			names = append(names, c.Name(p))
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s\ngot %q, want %q", schema, got, want)
		}
	}
}

func TestPrintableJSON(t *testing.T) {
	if got, want := catalog.PrintableJSON("[\n\"é\u202e\u009b\U000e0001\"]"), "[\n"+`"é\u202e\u009b\udb40\udc01"]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
