package solve_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/wire"
)

func accepts(t testing.TB, p *model.Schema, v *solve.Value) bool {
	t.Helper()
	w, err := wire.ParseJSON([]byte(v.String()), wire.MaxDepth(512))
	if err != nil {
		t.Fatalf("%s: %v", v, err)
	}
	return check.Accepts(p, w)
}

func TestFind(t *testing.T) {
	const none, undecided = "none", "undecided"
	for _, c := range [][2]string{
		{`{type: integer, exclusiveMinimum: 1, exclusiveMaximum: 2}`, none},
		{`{type: number, exclusiveMinimum: 1, exclusiveMaximum: 1.01}`, `1.005`},
		{`{type: integer, minimum: 1, allOf: [{multipleOf: 4}, {multipleOf: 6}], not: {multipleOf: 8, enum: [24]}}`, `12`},
		{`{type: number, multipleOf: 0.2, not: {multipleOf: 0.1}}`, none},
		{`{type: integer, minimum: 1, maximum: 3, not: {enum: [1, 2.0, 3]}}`, none},
		{`{type: integer, exclusiveMinimum: 18446744073709551614, maximum: 18446744073709551615}`, `18446744073709551615`},
		{`{type: number, exclusiveMinimum: 1.7976931348623157e308}`, undecided},
		{`{type: string, pattern: "^(ab)+$", minLength: 3, maxLength: 3}`, none},
		{`{type: string, pattern: "^(ab)+$", minLength: 3}`, `"abab"`},
		{`{type: string, pattern: "^[ab]$", not: {enum: [a, b]}}`, none},
		{`{type: string, pattern: "^\\s$", not: {pattern: "^[\\t-\\r ]$"}}`, "\"\u00a0\""},
		{`{type: string, pattern: "^[Kk]$", not: {enum: [k]}}`, `"K"`},
		{`{type: string, pattern: "^a\\b.$", not: {pattern: "\\W"}}`, none},
		{`{type: string, pattern: "^(?!a)(?=.*b)", not: {pattern: "^[^a]"}}`, none},
		{`{type: string, pattern: "^[a-z]{1,2048}$", minLength: 2049}`, none},
		{`{type: string, pattern: "^(x)y\\1$", not: {const: xyx}}`, undecided},
		{`{type: string, format: uuid}`, `"00000000-0000-4000-8000-000000000000"`},
		{`{type: string, minLength: 2000000000}`, undecided},
		{`{type: array, items: {type: boolean}, uniqueItems: true, minItems: 3}`, none},
		{`{type: array, prefixItems: [{enum: [1, 2]}, {const: 1}], uniqueItems: true, minItems: 2}`, `[2,1]`},
		{`{type: array, prefixItems: [{const: 1}, {const: 2}], maxItems: 3, not: {uniqueItems: true}}`, `[1,2,1]`},
		{`{type: array, maxItems: 1, allOf: [{contains: {minimum: 3, type: integer}}, {contains: {multipleOf: 5}}]}`, `[5]`},
		{`{type: array, items: {type: string}, contains: {type: string}, maxContains: 1, minItems: 2}`, none},
		{`{type: object, propertyNames: {enum: [a, b]}, minProperties: 3}`, none},
		{`{type: object, patternProperties: {"^x": {const: 1}}, additionalProperties: false, minProperties: 1}`, `{"x":1}`},
		{`{type: object, maxProperties: 1, allOf: [{not: {patternProperties: {"^p": false}}}, {not: {patternProperties: {"q$": {type: string}}}}]}`, `{"pq":0}`},
		{`{type: object, required: [a], dependentRequired: {a: [b]}, properties: {b: false}}`, none},
		{`{type: object, required: [next], properties: {next: {$ref: "#"}}}`, none},
		{`{type: object, required: [next], properties: {next: {anyOf: [{$ref: "#"}, {type: array, items: {$ref: "#"}}]}}}`, `{"next":[]}`},
		{`{oneOf: [{type: integer}, {type: integer}]}`, none},
		{`{const: {a: [1]}, not: {const: {a: [1.0]}}}`, none},
	} {
		schema := catalogtest.Parse(t, c[0])
		s := solve.New(schema.All...)
		got, a := none, s.Find(s.Of(schema.Root))
		if a.Value != nil {
			got = a.Value.String()
		} else if !a.Empty() {
			got = undecided
		}
		if got != c[1] || (a.Value != nil && !accepts(t, schema.Root, a.Value)) {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

// B is first found empty on the assumption that A is, which then proves wrong.
func TestAssumptionsAreWithdrawn(t *testing.T) {
	c := catalogtest.Parse(t, `
$defs:
  A: {anyOf: [{type: object, required: [b], properties: {b: {$ref: "#/$defs/B"}}}, {type: array, maxItems: 0}]}
  B: {type: object, required: [a], properties: {a: {$ref: "#/$defs/A"}}}
  C: {type: object, required: [a, b], properties: {a: {$ref: "#/$defs/A"}, b: {$ref: "#/$defs/B"}}}`)
	if v := solve.New(c.All...).Example(c.Defs[2]).Value; v == nil || v.String() != `{"a":[],"b":{"a":[]}}` {
		t.Errorf("got %v", v)
	}
}

func TestCopiesOfARecursiveTypeAreOneTerm(t *testing.T) {
	a := catalogtest.Parse(t, `{type: array, items: {$ref: "#"}}`)
	b := catalogtest.Parse(t, `{type: array, items: {type: array, items: {$ref: "#"}}}`)
	c := catalogtest.Parse(t, `{type: array, items: {type: array, maxItems: 1, items: {$ref: "#"}}}`)
	if s := solve.New(a.Root, b.Root, c.Root); s.Of(a.Root) != s.Of(b.Root) || s.Of(a.Root) == s.Of(c.Root) {
		t.Error("terms do not follow how the schemas unfold")
	}
}

func TestExampleOfExponentialSizeIsUndecided(t *testing.T) {
	var schema strings.Builder
	schema.WriteString("$ref: '#/$defs/D0'\n$defs:\n  D40: {}\n")
	for i := range 40 {
		fmt.Fprintf(&schema, "  D%d: {type: array, minItems: 2, items: {$ref: '#/$defs/D%d'}}\n", i, i+1)
	}
	c := catalogtest.Parse(t, schema.String())
	if a := solve.New(c.All...).Example(c.Root); a.Undecided == "" {
		t.Errorf("got %+v", a)
	}
}

func TestVariants(t *testing.T) {
	c := catalogtest.Parse(t, `
oneOf:
  - {type: object, required: [t], properties: {t: {const: a}, list: {items: {anyOf: [{type: integer}, {type: "null"}]}}}}
  - {type: object, required: [v, t], properties: {t: {const: b}, v: {type: boolean}}}
  - {type: string, minLength: 1, maxLength: 0}`)
	for nested, want := range map[bool][]string{
		false: {`{"t":"a"}`, `{"t":"b","v":true}`},
		true:  {`{"t":"a"}`, `{"t":"b","v":true}`, `{"t":"a","list":[0]}`, `{"t":"a","list":[null]}`},
	} {
		var got []string
		for _, v := range solve.New(c.All...).Variants(c.Root, nested) {
			got = append(got, v.Value.String())
		}
		if !slices.Equal(got, want) {
			t.Errorf("nested %t: got %s", nested, got)
		}
	}
}

// checkSchema holds the solver to the checker: on what it finds, inside and outside, and on given instances.
func checkSchema(t *testing.T, c *catalog.Catalog, instances ...wire.Value) {
	t.Helper()
	s := solve.New(c.All...)
	inside, outside := s.Find(s.Of(c.Root)), s.Find(s.Of(c.Root).Not())
	values := []*solve.Value{inside.Value}
	for _, v := range s.Variants(c.Root, true) {
		values = append(values, v.Value)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		values = append(values, s.Random(c.Root, random).Value)
	}
	for _, v := range values {
		if v != nil && !accepts(t, c.Root, v) {
			t.Errorf("the sample %s is invalid", v)
		}
	}
	if outside.Value != nil && accepts(t, c.Root, outside.Value) {
		t.Errorf("%s is found outside", outside.Value)
	}
	for _, v := range instances {
		if valid := check.Accepts(c.Root, v); (valid && inside.Value == nil) || (!valid && outside.Value == nil) {
			t.Errorf("nothing is found like %s", v)
		}
	}
}

func checkCases(t *testing.T, pattern string) {
	for _, each := range catalogtest.Cases(t, pattern) {
		c, err := catalogtest.Load(string(each.Schema))
		if err != nil {
			continue
		}
		var instances []wire.Value
		for _, test := range each.Tests {
			if v, err := wire.ParseJSON(test.Data); err == nil {
				instances = append(instances, v)
			}
		}
		t.Run(each.Name, func(t *testing.T) { checkSchema(t, c, instances...) })
	}
}

func TestCases(t *testing.T) { checkCases(t, testenv.Root(t, "testdata", "cases", "*", "*.json")) }

func TestSuite(t *testing.T) {
	checkCases(t, filepath.Join(testenv.Shared(t, "outside", "suite"), "*.json"))
}

// FuzzPattern holds what is proved of a pattern to the engines that match it.
func FuzzPattern(f *testing.F) {
	for _, pattern := range []string{`^(?!\.)(?=.*b)[a-z.]+$`, `\bK[Kk]\B`, `^(a|b)\1$`, `^\p{Lu}{2,1500}$`, `(?<!a)b|[^\s\S]`} {
		f.Add(pattern, "ab")
	}
	f.Fuzz(func(t *testing.T, pattern, text string) {
		source, err := wire.ValueOf(pattern)
		instance, textErr := wire.ValueOf(text)
		if err != nil || textErr != nil || len(pattern) > 30 || len(text) > 12 {
			return
		}
		c, err := catalogtest.Load(`{"type": "string", "pattern": ` + source.String() + `}`)
		if err != nil {
			return
		}
		exact := "^"
		for _, r := range text {
			exact += fmt.Sprintf(`\\u{%x}`, r)
		}
		one := catalogtest.Parse(t, `{"type": "string", "pattern": "`+exact+`$"}`)
		s := solve.New(c.Root, one.Root)
		if check.Accepts(c.Root, instance) && s.Find(s.Of(c.Root, one.Root)).Empty() {
			t.Errorf("%q is proved not to match", text)
		}
		if !check.Accepts(c.Root, instance) && s.Find(s.Of(c.Root).Not(), s.Of(one.Root)).Empty() {
			t.Errorf("%q is proved to match", text)
		}
	})
}

func TestEachKeywordRefusesSomething(t *testing.T) {
	catalogtest.EachConstraint(t, func(t *testing.T, c *catalog.Catalog) {
		s := solve.New(c.All...)
		inside, outside := s.Find(s.Of(c.Root)), s.Find(s.Of(c.Root).Not())
		if inside.Value == nil || outside.Value == nil || !accepts(t, c.Root, inside.Value) || accepts(t, c.Root, outside.Value) {
			t.Errorf("%v is inside and %v outside", inside, outside)
		}
	})
}
