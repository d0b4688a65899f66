package gen_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

// wantAPI checks entries of the form "Name type".
func wantAPI(t *testing.T, got map[string]string, want ...string) {
	t.Helper()
	for _, entry := range want {
		if name, typ, _ := strings.Cut(entry, " "); got[name] != typ {
			t.Errorf("%s is %q, want %q; the names are %v", name, got[name], typ, slices.Sorted(maps.Keys(got)))
		}
	}
}

func TestNames(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		schema string
		want   []string
	}{
		"initialisms": {
			`{title: api user, type: object, required: [user_id, homeUrl, ids, HTTP_PORT], additionalProperties: {type: string}}`,
			[]string{"APIUser.UserID string", "APIUser.HomeURL string", "APIUser.IDs string", "APIUser.HTTPPort string"},
		},
		"clashing keys": {
			`{type: object, required: [row_id, rowId, X, x, "", "-", 温度, 2fa, extra, marshalJSON], additionalProperties: {type: string}}`,
			[]string{
				"Schema.RowID string", "Schema.RowUnderscoreID string", "Schema.X string", "Schema.XUpper string", "Schema.Empty string",
				"Schema.Minus string", "Schema.X温度 string", "Schema.X2fa string", "Schema.Extra string",
				"Schema.ExtraProperties map[string]string", "Schema.MarshalJSONField string",
			},
		},
		"enum values": {
			`$defs: {Grade: {enum: [B, B+, B-, "**", "", NOT_FOUND]}, Gear: {enum: [-1, 2]}}`,
			[]string{"GradeB Grade", "GradeBPlus Grade", "GradeBMinus Grade", "GradeStarStar Grade", "GradeEmpty Grade", "GradeNotFound Grade", "GearMinus1 Gear"},
		},
		"a definition named like a codec": {
			`$defs: {Foo: {type: string}, FooCodec: {type: integer}}`,
			[]string{"FooCodec *wire.Codec[Foo]", "FooCodecType int64"},
		},
		"nested definitions": {
			`$defs: {Item: {type: string}, Cart: {type: boolean, $defs: {Item: {type: integer}}}, v2: {Thread: {type: number}}}`,
			[]string{"Item string", "CartItem int64", "Thread float64"},
		},
		"paths": {
			`$defs: {Order: {type: object, required: [entries], properties: {entries: {type: array, items: {type: object, properties: {state: {enum: [a, b]}}}}}}}`,
			[]string{"Order.Entries []OrderEntry", "OrderEntry.State wire.Optional[OrderEntryState]", "OrderEntryStateA OrderEntryState"},
		},
		"a tag inherited through allOf": {
			`$defs:
  Base: {type: object, required: [kind], properties: {kind: {type: string}, at: {type: object, required: [x]}}}
  Event: {oneOf: [{allOf: [$ref: "#/$defs/Base", properties: {kind: {const: up}}]}, {allOf: [$ref: "#/$defs/Base", properties: {kind: {const: down}}]}]}`,
			[]string{"Event union", "EventUp.At wire.Optional[BaseAt]", "EventDown.At wire.Optional[BaseAt]"},
		},
		"a narrowed definition": {
			`{type: object, required: [a], properties: {a: {$ref: "#/$defs/UserId", minLength: 1}}, $defs: {UserId: {type: string}}}`,
			[]string{"Schema.A UserID"},
		},
		"one branch": {
			`$defs: {Input: {oneOf: [$ref: "#/$defs/Text"]}, Text: {type: object, required: [a]}, Sort: {oneOf: [const: only]}}`,
			[]string{"Input union", "SortOnly Sort"},
		},
		"a wrapping key": {
			`$defs: {Msg: {oneOf: [{type: object, required: [Move], additionalProperties: false, properties: {Move: {type: object, required: [x]}}}, {type: string}]}}`,
			[]string{"MsgMove.Move MsgMoveValue"},
		},
		"variants that require nothing": {
			`$defs: {U: {anyOf: [{type: object, properties: {a: {type: string}}, additionalProperties: false}, {type: object, properties: {b: {type: string}}}]}}`,
			[]string{"UA.A wire.Optional[string]", "UB.B wire.Optional[string]"},
		},
		"patterns": {
			`{type: object, additionalProperties: false, patternProperties: {'^\/': {type: string}, '^x-': {type: integer}, '^y\d': {type: number}}}`,
			[]string{"Schema.MatchingSlash map[string]string", "Schema.MatchingX map[string]int64", "Schema.MatchingY map[string]float64"},
		},
		"a record of listed keys": {
			`{type: object, required: [a, b], propertyNames: {enum: [a, b]}, additionalProperties: {type: string}}`,
			[]string{"Schema.A string", "Schema.Extra "},
		},
		"no type": {
			`$defs: {Loose: {properties: {a: {type: string}}}}`,
			[]string{"Loose union", "LooseObject.A wire.Optional[string]", "LooseOther.Value wire.Value"},
		},
		"every spelling of nullable": {
			`{type: object, required: [a, b, c, d], properties: {a: {type: [string, "null"]}, b: {anyOf: [type: "null", type: string]},
			  c: {type: string, nullable: true}, d: {oneOf: [type: string, const: null]}}}`,
			[]string{"Schema.A wire.Nullable[string]", "Schema.B wire.Nullable[string]", "Schema.C wire.Nullable[string]", "Schema.D wire.Nullable[string]"},
		},
		"overrides in the schema": {
			`$defs:
  a: {x-go-name: Ticket, type: object, required: [k], properties: {k: {x-go-name: Kind, x-go-type-name: Sort, enum: [1, 2], x-enum-varnames: [Bug, Wish]}}}
  b: {oneOf: [{x-go-name: Count, type: integer}, {type: string}]}
  c: {oneOf: [{x-go-name: Yes, const: y}, {const: n}]}`,
			[]string{"Ticket.Kind Sort", "SortBug Sort", "Count int64", "BString string", "Yes C", "CN C"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantAPI(t, api(t, config(strings.ReplaceAll(test.schema, "\t", " "))), test.want...)
		})
	}
}

func TestRename(t *testing.T) {
	t.Parallel()
	c := config(`$defs: {Foo: {type: object, required: [a, b], properties: {a: {enum: [x, y]}, b: {type: string}}}, Bar: {type: string}}`)
	c.Rename = map[string]string{"Foo": "Baz", "Foo.A": "Axis", "BazA": "Letter", "LetterX": "Across", "#/$defs/Bar": "Text", "#/$defs/Foo/properties/b": "Body"}
	wantAPI(t, api(t, c), "Baz.Axis Letter", "Across Letter", "LetterY Letter", "Text string", "Baz.Body string", "BazCodec *wire.Codec[Baz]", "Foo ")

	c.Rename = map[string]string{"Foo": "Bar", "Bar": "Foo"}
	wantAPI(t, api(t, c), "Foo string", "Bar struct")

	for want, rename := range map[string]map[string]string{
		`cannot rename "Fooo": nothing generated has that name or place; did you mean "Foo"?`: {"Fooo": "X"},
		"the name Bar, or one derived from it, is already taken":                              {"Foo": "Bar"},
		`cannot rename "FooCodec": it is fixed, or follows from the name of a type`:           {"FooCodec": "X"},
		`"lower" is not an exported Go identifier`:                                            {"Foo": "lower"},
	} {
		c.Rename = rename
		if _, err := gen.Generate(c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFilesOfOneName(t *testing.T) {
	t.Parallel()
	for _, refs := range []string{"$ref: a/address.yaml, $ref: b/address.yaml", "$ref: b/address.yaml, $ref: a/address.yaml"} {
		wantAPI(t, api(t, configOf("m.yaml", map[string]string{
			"m.yaml": "anyOf: [" + refs + "]", "a/address.yaml": "type: string", "b/address.yaml": "type: integer",
		})), "AAddress string", "BAddress int64")
	}
}

func TestSelect(t *testing.T) {
	t.Parallel()
	c := config(`$defs: {A: {type: array, items: {$ref: "#/$defs/B"}}, B: {type: string}, C: {unevaluatedItems: false}}`)
	c.Select = []string{"A"}
	wantAPI(t, api(t, c), "A []B", "B string", "C ")
}

func variant(tag, properties string) string {
	return fmt.Sprintf(`{type: object, required: [type], properties: {type: {const: %s}, %s}, additionalProperties: false}`, tag, properties)
}

func TestAddingAVariantRenamesNothing(t *testing.T) {
	t.Parallel()
	const target = `target: {anyOf: [{type: object, required: [host], properties: {host: {type: string}, mode: {enum: [r, w]}}}, {type: string}]}`
	variants := []string{
		variant("request", target),
		variant("ping", `options: {type: object, properties: {limits: {type: object, required: [a]}}}`),
		variant("cancel", target),
		variant("abort", target),
		variant("pong", `options: {type: object, properties: {limits: {type: object, required: [b]}}}`),
		`{type: string}`,
		`{type: object, required: [other]}`,
		`{type: array, items: {type: integer}}`,
	}
	for _, format := range []string{"{title: Message, anyOf: [%s]}", "$defs: {Message: {anyOf: [%s]}}"} {
		var before map[string]string
		for n := 2; n <= len(variants); n++ {
			list := slices.Clone(variants[:n])
			slices.Reverse(list)
			after := api(t, config(fmt.Sprintf(format, strings.Join(list, ", "))))
			for name := range before {
				if after[name] == "" {
					t.Errorf("%s: variant %d removes %s", format, n, name)
				}
			}
			before = after
		}
	}
}

func TestAVariantUnlikeTheOthersRenamesNothing(t *testing.T) {
	t.Parallel()
	object := func(required, constants string) string {
		return fmt.Sprintf("{type: object, required: [%s], properties: {%s}}", required, constants)
	}
	const rpc = `jsonrpc: {const: "2.0"}`
	for _, test := range []struct{ variants, want []string }{
		{[]string{object("jsonrpc, id, result", rpc), object("jsonrpc, id, error", rpc)}, []string{"UResult struct", "UError struct"}},
		{[]string{object("uri, text", ""), object("uri, blob", "")}, []string{"UTextURI struct", "UBlobURI struct"}},
		{
			[]string{object("type, name", "type: {const: event}, name: {const: up}"), object("type, name", "type: {const: event}, name: {const: down}")},
			[]string{"UEventUp struct", "UEventDown struct"},
		},
		{[]string{"{type: array, items: {type: string}}", "{type: boolean}"}, []string{"UStringArray []string"}},
	} {
		for _, added := range []string{"false", object("type", "type: {const: log}"), object("other", ""), "{type: array, items: {type: integer}}"} {
			wantAPI(t, api(t, config("$defs: {U: {anyOf: ["+strings.Join(test.variants, ", ")+", "+added+"]}}")), test.want...)
		}
	}
}

func TestReorderingRenamesNothing(t *testing.T) {
	t.Parallel()
	shared := `{type: object, properties: {n: {enum: [1, 2]}}}`
	build := func(order func([]string) string) gen.Config {
		return config("$defs: {" + order([]string{
			"foo_bar: {type: string}", "fooBar: {type: integer}", "FooBar: {type: boolean}",
			"U: {oneOf: [" + order([]string{variant("a", "x: "+shared), variant("b", "y: "+shared), variant("A", "z: {}"), "{type: number}"}) + "]}",
			"S: {type: object, properties: {" + order([]string{"a_b: {type: string}", "aB: {type: integer}", "a-b: {type: boolean}", "x: " + shared}) + "}}",
			"E: {enum: [" + order([]string{"a_b", "aB", "a-b", "AB"}) + "]}", "UA: {type: array}",
		}) + "}")
	}
	forward := build(func(parts []string) string { return strings.Join(parts, ", ") })
	backward := build(func(parts []string) string { slices.Reverse(parts); return strings.Join(parts, ", ") })
	if a, b := api(t, forward), api(t, backward); !maps.Equal(a, b) {
		t.Errorf("the names depend on the order:\n%v\n%v", a, b)
	}
	if a, b := generate(t, forward), generate(t, forward); !maps.EqualFunc(a.Files, b.Files, bytes.Equal) {
		t.Error("a second run gives other bytes")
	}
}
