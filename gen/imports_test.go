package gen_test

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

var sharing = map[string]string{
	"common.yaml": `$defs:
  User: {type: object, properties: {kind: {const: user}, name: {type: string, minLength: 1}, role: {enum: [admin]}}, required: [kind, name], additionalProperties: false}
  Id: {type: [string, integer]}
  Note: {type: [string, "null"], maxLength: 3}
  Version: {const: 1}
  Name: {type: string}
  Group: {oneOf: [{type: object, properties: {kind: {const: team}}, required: [kind]}, {type: object, properties: {kind: {const: org}}, required: [kind]}]}`,
	"longer.yaml": `[{op: replace, path: /$defs/Note/maxLength, value: 4}]`,
	"app.yaml": `$defs:
  Message:
    type: object
    properties:
      v: {$ref: "common.yaml#/$defs/Version"}
      from: {$ref: "common.yaml#/$defs/User"}
      ids: {type: array, items: {$ref: "common.yaml#/$defs/Id"}, uniqueItems: true}
      note: {$ref: "common.yaml#/$defs/Note"}
      to: {$ref: "#/$defs/Party"}
  Key: {anyOf: [{$ref: "common.yaml#/$defs/Name"}, {type: boolean}]}
  Notes: {type: array, contains: {$ref: "common.yaml#/$defs/Note"}}
  Party:
    oneOf: [{$ref: "common.yaml#/$defs/User"}, {$ref: "common.yaml#/$defs/Group"}, {type: object, properties: {kind: {const: bot}}, required: [kind]}]`,
}

func importing(change func(app, common *gen.Config)) (app, common gen.Config) {
	app, common = configOf("app.yaml", sharing), configOf("common.yaml", sharing)
	app.Package, common.Package = "app", "key"
	common.Rename, app.Imports = map[string]string{"User": "Person"}, map[string]*gen.Config{"driver/key": &common}
	change(&app, &common)
	return app, common
}

func TestImportedTypesAreShared(t *testing.T) {
	t.Parallel()
	app, common := importing(func(app, common *gen.Config) { app.Tolerant, common.Tolerant = true, true })
	got := runProgram(t, map[string]*gen.Result{"app": generate(t, app), "key": generate(t, common)}, `package main

import (
	"fmt"

	"driver/app"
	"driver/key"

	"`+module+`/runtime/wire"
)

func main() {
	ann := key.Person{Name: "ann"}
	m := app.Message{From: wire.Some(ann), IDs: wire.Some([]key.ID{key.IDInteger(1)}), Note: wire.Just[key.Note]("a"), To: wire.Some[app.Party](&app.PartyUser{Value: ann})}
	text, err := app.MessageCodec.AppendJSON(nil, m)
	fmt.Println(string(text), err)
	value, _ := app.MessageCodec.EncodeValue(m)
	fmt.Println(app.MessageCodec.DecodeValue(value))
	for _, text := range []string{
		"{\"note\":null,\"to\":{\"kind\":\"org\"}}", "{\"from\":{\"kind\":\"user\",\"name\":\"a\",\"role\":\"new\"}}", "{\"to\":{\"kind\":\"user\",\"name\":\"\"}}", "{\"note\":\"long\"}",
	} {
		fmt.Println(app.MessageCodec.DecodeJSON([]byte(text)))
	}
	fmt.Println(wire.Validate(app.MessageCodec, app.Message{From: wire.Some(key.Person{})}))
	fmt.Println(wire.Validate(app.MessageCodec, app.Message{From: wire.Some(ann)}, wire.MaxDepth(1)) != nil)
}
`, "")
	want := `{"from":{"kind":"user","name":"ann"},"ids":[1],"note":"a","to":{"kind":"user","name":"ann"}} <nil>
Message{From: Person{Name: "ann"}, IDs: [1], Note: "a", To: PartyUser{Value: Person{Name: "ann"}}} <nil>
Message{Note: null, To: PartyGroup{Value: GroupOrg{}}} <nil>
Message{From: Person{Name: "a", Role: "new"}} <nil>
Message{} /to/name: must not be empty
Message{} /note: must have at most 3 characters
/from/name: must not be empty
true
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestImportedScalarsCompareAndKeepTheirPatches(t *testing.T) {
	t.Parallel()
	app, common := importing(func(_, common *gen.Config) { common.Patches = []string{"longer.yaml"} })
	got := runProgram(t, map[string]*gen.Result{"app": generate(t, app), "key": generate(t, common)}, `package main

import (
	"fmt"

	"driver/app"
)

func main() {
	k, _ := app.KeyCodec.DecodeJSON([]byte("\"a\""))
	text, _ := app.KeyCodec.AppendJSON(nil, k)
	fmt.Println(k, k == app.KeyName{Value: "a"}, string(text))
	fmt.Println(app.NotesCodec.DecodeJSON([]byte("[\"long\"]")))
}
`, "")
	if want := "a true \"a\"\n[\"long\"] <nil>\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestImportsThatCannotWork(t *testing.T) {
	t.Parallel()
	for want, change := range map[string]func(app, common *gen.Config){
		"differ in -tolerant":                  func(app, _ *gen.Config) { app.Tolerant = true },
		"Go has no import cycles":              func(app, common *gen.Config) { common.Imports = map[string]*gen.Config{"driver/app": app} },
		"driver/key exports no codec for ID":   func(_, common *gen.Config) { common.Codecs = []string{"Person", "Note", "Group", "Name"} },
		`driver/key has no type for "Version"`: func(_, common *gen.Config) { common.Select = []string{"User"} },
	} {
		app, _ := importing(change)
		if _, err := gen.Generate(app); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestBindingsByNameAndPointer(t *testing.T) {
	t.Parallel()
	c := config(`$defs:
  addr: {type: string}
  Host: {type: object, properties: {a: {$ref: "#/$defs/addr"}, b: {type: string}, c: {type: string}, d: {type: integer}, e: {}}, required: [a, b, c, d]}`)
	c.Types = map[string]string{"Addr": "net/netip.Addr", "#/$defs/Host/properties/b": "time.Time", "#/$defs/Host/properties/d": "int", "#/$defs/Host/properties/e": "encoding/json.RawMessage"}
	names := api(t, c)
	for name, want := range map[string]string{"A": "netip.Addr", "B": "time.Time", "C": "string", "D": "int", "E": "wire.Maybe[json.RawMessage]"} {
		if got := names["Host."+name]; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	for types, want := range map[[2]string]string{
		{"Hots", "time.Time"}:           `cannot bind "Hots": no schema has that name or place; did you mean "Host"?`,
		{"Host", "time.Time; var x"}:    "it must be a Go type",
		{"Host", "example.com/a.lower"}: "the type must be exported",
	} {
		c.Types = map[string]string{types[0]: types[1]}
		if _, err := gen.Generate(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
