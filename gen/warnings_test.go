package gen_test

import (
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

func TestWarningsOfWhatCanHaveNoEffect(t *testing.T) {
	t.Parallel()
	const edit = "$defs:\n  Edit: {type: object, required: [text], properties: {text: {type: string}}}\n" +
		"  Noted: {allOf: [$ref: '#/$defs/Edit', required: [note]]}\n"
	for schema, want := range map[string]string{
		"{type: integer, minimum: 5, maximum: 1}":                 "schema.yaml:1:1: no value fits this schema: its minimum is greater than its maximum",
		"{type: string, minLength: 5, maxLength: 1}":              "schema.yaml:1:1: no value fits this schema: its minLength is greater than its maxLength",
		"{type: string, format: password, x-assert-format: true}": "",

		"{type: object, required: [namr], properties: {name: {}},\n additionalProperties: false}": `schema.yaml:1:1: no value fits this schema: ` +
			`the key "namr" is required, and additionalProperties on line 2 forbids it; did you mean "name"?`,
		"$defs:\n  A: {$ref: '#/$defs/B'}\n  B: {type: string, enum: [a], minLength: 2}":                           "schema.yaml:3:6: no value fits this schema: its types and listed values exclude each other",
		"anyOf:\n- {type: string}\n- {type: object, required: [a], properties: {a: false}}":                        `schema.yaml:3:3: no value fits this schema: the required key "a" can have no value`,
		"allOf:\n- {type: object, additionalProperties: false}\n- properties: {b: {type: string}}":                 `schema.yaml:3:19: the key "b" can never be present: additionalProperties on line 2 forbids it`,
		edit + "anyOf:\n- $ref: '#/$defs/Edit'\n- {allOf: [$ref: '#/$defs/Edit'], title: Again, minProperties: 1}": "schema.yaml:6:3: this variant is never decoded: the earlier one on line 5 takes all its values",
		edit + "oneOf:\n- $ref: '#/$defs/Edit'\n- $ref: '#/$defs/Noted'":                                           "schema.yaml:6:3: oneOf refuses every value of this variant: the one on line 5 takes them too",

		edit + "anyOf:\n- $ref: '#/$defs/Edit'\n- $ref: '#/$defs/Noted'":                                                    "",
		edit + "anyOf:\n- $ref: '#/$defs/Noted'\n- $ref: '#/$defs/Edit'":                                                    "",
		"{type: object, properties: {a: false, b: {not: {}}, c: {$ref: '#/properties/a'}}}":                                 "",
		"{type: object, properties: {a: {}}, oneOf: [{properties: {b: {}}, additionalProperties: false}, {required: [a]}]}": "",
	} {
		c := config(schema)
		if got := strings.Join(generate(t, c).Warnings, "\n"); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", schema, got, want)
		}
		c.Strict = true
		if _, err := gen.Generate(c); (err != nil) != (want != "") {
			t.Errorf("%s\nunder Strict: %v", schema, err)
		}
	}
}

func TestVariantsThatCannotBeToldApartAreWarnedOf(t *testing.T) {
	t.Parallel()
	const want = "schema.yaml:4:3: PetDog cannot always be told apart from PetCat, on line 3: a value that fits both is decoded as that; give each a tag or merge them, in the schema or with -patch"
	c := config("title: Pet\nanyOf:\n- {title: Cat, type: object, required: [name], properties: {name: {}}, additionalProperties: false}\n" +
		"- {title: Dog, type: object, required: [name], properties: {name: {type: string}, bark: {}}}")
	if got := strings.Join(generate(t, c).Warnings, "\n"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	c.Strict = true
	if _, err := gen.Generate(c); err == nil || err.Error() != want {
		t.Errorf("under Strict: %v", err)
	}
}

func TestWarningsOfAnEmptyEnumAndOfMistypedDefaults(t *testing.T) {
	t.Parallel()
	for property, want := range map[string]string{
		`{type: string, enum: []}`:                     `"enum" lists no value`,
		`{type: array, items: {enum: []}}`:             `"enum" lists no value`,
		`{type: boolean, default: "true"}`:             "refuses it: must be a boolean, not a string",
		`{type: string, minLength: 1, default: ""}`:    "refuses it: must not be empty",
		`{type: array, items: {}, default: "[]"}`:      "refuses it: must be an array, not a string",
		`{type: string, enum: [A, B], default: C}`:     `refuses it: must be one of "A", "B", not "C"`,
		`{type: integer, minimum: 1, default: 10}`:     "",
		`{type: string, title: Absent, default: null}`: "",
	} {
		got := strings.Join(generate(t, config("{type: object, properties: {a: "+property+"}}")).Warnings, "\n")
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %q, want %q", property, got, want)
		}
	}
}

func TestNoWarningIsAboutATypeThatIsNotReached(t *testing.T) {
	t.Parallel()
	const types = `$defs:
  Used: {type: object, properties: {a: {$ref: "#/$defs/Inner"}}}
  Inner: {type: string, minLenght: 1}
  Unused: {type: string, colour: red, enum: [a], minLength: 2}
`
	const table = `x-rpc: {sides: [a, b], methods: {m: {from: a, params: {$ref: "#/$defs/Used"}}}}`
	chosen := config(types)
	chosen.Codecs = []string{"Used"}
	for name, c := range map[string]gen.Config{"stubs": config(types + table), "codecs": chosen} {
		c.Verbose = true
		if got := generate(t, c).Warnings; len(got) != 1 || !strings.Contains(got[0], "minLenght") {
			t.Errorf("with %s: %q", name, got)
		}
	}
	all := config(types)
	all.Verbose = true
	if got := generate(t, all).Warnings; len(got) != 3 {
		t.Errorf("with every codec: %q", got)
	}
}
