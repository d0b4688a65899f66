package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
)

// summary has "rule definition#path witness" for each finding.
func summary(t *testing.T, before, after string) []string {
	t.Helper()
	var lines []string
	for _, f := range Wire(t.Context(), catalogtest.Parse(t, before), catalogtest.Parse(t, after), Options{}) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s#%s %s", f.Rule, f.Definition, f.Path, string(f.Witness))))
	}
	return lines
}

func tagged(tag, more string) string {
	return `{type: object, required: [t], additionalProperties: false, properties: {t: {const: ` + tag + `}, ` + more + `}}`
}

// Each case is a narrowing. The other way round it must be the matching widening, with the same witness.
func TestRules(t *testing.T) {
	const closed = `type: object, additionalProperties: false, `
	opposite := strings.NewReplacer("-narrowed", "-widened", "-tightened", "-loosened", "-removed", "-added", "required-added", "required-removed",
		"-declared", "-undeclared", "-closed", "-opened")
	for _, c := range [][3]string{
		{`{type: [string, "null"]}`, `{type: string}`, `type-narrowed # null`},
		{`{type: number}`, `{type: integer}`, `type-narrowed # 0.5`},
		{`{items: true}`, `{items: {type: object, required: [a, b]}}`, `type-narrowed #/0 ["a"]`},
		{`{enum: [a, b, c]}`, `{enum: [b, a]}`, `enum-value-removed # "c"`},
		{`{oneOf: [{const: a}, {const: b}, {const: c}]}`, `{oneOf: [{const: a}, {const: c}]}`, `enum-value-removed # "b"`},
		{`{type: string}`, `{enum: [a]}`, `enum-tightened # "other"`},
		{`{type: integer, maximum: 9}`, `{type: integer, exclusiveMaximum: 9}`, `exclusive-maximum-tightened # 9`},
		{`{type: string, pattern: "^[a-z_]+$"}`, `{type: string, pattern: "^[a-z]+$"}`, `pattern-tightened # "_"`},
		{`{type: array}`, `{type: array, uniqueItems: true}`, `unique-items-tightened # ["a","a"]`},
		{`{prefixItems: [{}, {type: string}]}`, `{prefixItems: [{}, {type: string, minLength: 1}]}`, `min-length-tightened #/1 ["a",""]`},
		{`{type: object}`, `{type: object, required: [a/b]}`, `required-added #/a~1b {}`},
		{`{` + closed + `properties: {a: {type: integer}}}`, `{` + closed + `}`, `property-removed #/a {"a":0}`},
		{`{type: object}`, `{type: object, properties: {a: {type: string}}}`, `property-declared #/a {"a":0}`},
		{`{type: object}`, `{` + closed + `}`, `object-closed #/a {"a":"a"}`},
		{`{patternProperties: {^x: {type: number}}}`, `{patternProperties: {^x: {type: integer}}}`, `type-narrowed #/x {"x":0.5}`},
		{`{type: object}`, `{type: object, dependentRequired: {a: [b]}}`, `required-added #/b {"a":"a"}`},
		{`{anyOf: [{type: integer}, {type: number, minimum: 0}]}`, `{oneOf: [{type: integer}, {type: number, minimum: 0}]}`, `one-of-tightened # 0`},
		{`{oneOf: [` + tagged("a", "") + `, ` + tagged("b", "") + `]}`, tagged("a", ""), `variant-removed # {"t":"b"}`},
		{
			`{oneOf: [` + tagged("a", "") + `, ` + tagged("b", "v: {maximum: 2}") + `]}`,
			`{anyOf: [` + tagged("b", "v: {maximum: 1}") + `, ` + tagged("a", "") + `]}`,
			`maximum-tightened #/v {"t":"b","v":2}`,
		},
		{
			`{if: {required: [k]}, then: {properties: {v: {maxLength: 2}}}}`, `{if: {required: [k]}, then: {properties: {v: {maxLength: 1}}}}`,
			`max-length-tightened #/v {"v":"aa","k":"a"}`,
		},
		{
			`{properties: {l: {$ref: "#"}, r: {$ref: "#"}, v: {maximum: 2}}}`, `{properties: {l: {$ref: "#"}, r: {$ref: "#"}, v: {maximum: 1}}}`,
			`maximum-tightened #/v {"v":2}`,
		},
		{`$defs: {A: {type: string}, B: {type: integer}}`, `$defs: {A: {type: string}}`, `message-removed B# 0`},
		{ // the union hides the change, but Part has a codec of its own
			`$defs: {Whole: {anyOf: [{$ref: "#/$defs/Part"}, {type: string}]}, Part: {enum: [a, b]}}`,
			`$defs: {Whole: {anyOf: [{$ref: "#/$defs/Part"}, {type: string}]}, Part: {enum: [a]}}`,
			`enum-value-removed Part# "b"`,
		},
		{
			`x-services: {s: {methods: {m: {args: [{name: n, schema: {type: number}}]}}}}`,
			`x-services: {s: {methods: {m: {args: [{name: n, schema: {type: integer}}]}}}}`,
			`type-narrowed s.m.call#/args/0 {"serviceId":"s","member":"m","args":[0.5]}`,
		},
	} {
		got := summary(t, c[0], c[1])
		if got = slices.Compact(got); !slices.Equal(got, []string{c[2]}) {
			t.Errorf("%s to %s: got %q, want %q", c[0], c[1], got, c[2])
		}
		if got, want := slices.Compact(summary(t, c[1], c[0])), opposite.Replace(c[2]); !slices.Equal(got, []string{want}) {
			t.Errorf("%s to %s: got %q, want %q", c[1], c[0], got, want)
		}
	}
}

func TestEquivalent(t *testing.T) {
	unions := func(bound string) string {
		var all []string
		for i := range 30 {
			all = append(all, fmt.Sprintf(`{anyOf: [{required: [a%d], properties: {a%[1]d: {type: integer, %s}}}, {required: [b%[1]d]}]}`, i, bound))
		}
		return `{allOf: [` + strings.Join(all, ", ") + `]}`
	}
	for _, c := range [][2]string{
		{`{type: boolean}`, `{enum: [false, true]}`},
		{`{type: integer, minimum: 1, maximum: 3}`, `{enum: [3, 2, 1.0]}`},
		{`{type: string, pattern: "^\\d+$"}`, `{type: string, minLength: 1, not: {pattern: "[^0-9]"}}`},
		{`{type: string, pattern: "^(get|set)$"}`, `{enum: [set, get]}`},
		{`{type: string, pattern: "(a)\\1", description: x}`, `{allOf: [{pattern: "(a)\\1"}, {type: string}], format: uri}`},
		{`{type: string, nullable: true}`, `{oneOf: [{type: "null"}, {type: string}]}`},
		{`{items: [{type: string}], additionalItems: false}`, `{items: {type: string}, maxItems: 1}`},
		{`{oneOf: [` + tagged("a", "") + `, ` + tagged("b", "") + `]}`, `{type: object, required: [t], maxProperties: 1, properties: {t: {enum: [a, b]}}}`},
		{`true`, `{anyOf: [{type: [string, number, boolean, "null"]}, {type: array, items: {$ref: "#"}}, {type: object, additionalProperties: {$ref: "#"}}]}`},
		{`{type: object, required: [a], properties: {a: {$ref: "#"}}}`, `false`},
		{`$defs: {A: {items: {$ref: "#/$defs/P"}}, P: {type: string}}`, `$defs: {B: {items: {type: string}}}`},
		{`$defs: {A: {type: string}, B: {type: integer}}`, `{type: [integer, string]}`},
		{unions("maximum: 5"), unions("exclusiveMaximum: 6")},
	} {
		if got := summary(t, c[0], c[1]); got != nil {
			t.Errorf("%s to %s: %q", c[0], c[1], got)
		}
	}
}

func TestUndecidedIsNeverSafe(t *testing.T) {
	got := summary(t, `{properties: {a: {pattern: "^(a+)b\\1$"}}}`, `{properties: {a: {pattern: "^(aa*)b\\1$"}}}`)
	if !slices.Equal(slices.Compact(got), []string{"undecided #/a"}) {
		t.Errorf("got %q", got)
	}
}

func TestPlaces(t *testing.T) {
	findings := Wire(t.Context(),
		catalogtest.Parse(t, "properties:\n  id: {$ref: '#/$defs/Id'}\n  parent: {$ref: '#/$defs/Id'}\n$defs:\n  Id: {type: string}\n"),
		catalogtest.Parse(t, "properties:\n  id: {$ref: '#/$defs/Key'}\n  parent: {$ref: '#/$defs/Key'}\n$defs:\n\n  Key: {type: string, minLength: 1}\n"), Options{})
	if len(findings) != 1 || findings[0].Old != (Place{"schema.yaml", 5, 7, "/$defs/Id"}) || findings[0].New != (Place{"schema.yaml", 6, 8, "/$defs/Key"}) {
		t.Errorf("a change to a shared definition should be one finding, there: %+v", findings)
	}
}

// Each variant makes the union nullable by a schema of its own, and none of those needs a walk of its own.
func TestRecursiveVariantsAreComparedOnce(t *testing.T) {
	const n = 200
	union := func(last string) *side {
		var variants []string
		for i := range n {
			variants = append(variants, tagged(fmt.Sprint("v", i), `next: {anyOf: [{$ref: "#"}, {type: "null"}]}`))
		}
		return newSide(catalogtest.Parse(t, `oneOf: [`+strings.Join(append(variants, tagged("z", last)), ", ")+`]`), "", Reader{})
	}
	d := comparison{Options{First: AnySide}, NewReaders, union("v: {maximum: 2}"), union("v: {maximum: 1}")}.newDirection(asWritten, asWritten)
	if found := d.run(t.Context()); len(found) != 1 || len(d.visited) > 10 {
		t.Errorf("%d findings, after a visit to %d sites", len(found), len(d.visited))
	}
}
