package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
)

func joined(n int, each func(i int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = each(i)
	}
	return strings.Join(parts, ", ")
}

func definitions(n int, each func(i int) string) string {
	return "$defs: {" + joined(n, func(i int) string { return fmt.Sprintf("D%d: %s", i, each(i)) }) + fmt.Sprintf(", D%d: {type: object, required: [end]}}", n)
}

// Each of these would take 2^30 steps or more if it were expanded in the plain way.
func TestSchemasThatMultiplyOutEnd(t *testing.T) {
	t.Parallel()
	next := func(i int) string { return fmt.Sprintf(`{$ref: "#/$defs/D%d"}`, i+1) }
	for name, test := range map[string]struct{ schema, refusal string }{
		"allOf of unions": {schema: "{type: object, allOf: [" + joined(30, func(i int) string {
			return fmt.Sprintf("{oneOf: [{properties: {a%d: {const: 1}}, required: [a%[1]d]}, {properties: {b%[1]d: {const: 1}}, required: [b%[1]d]}]}", i)
		}) + "]}"},
		"unevaluated keys under many unions": {schema: "{unevaluatedProperties: false, allOf: [" + joined(30, func(i int) string {
			return fmt.Sprintf("{if: {required: [a%d]}, then: {properties: {a%[1]d: true}}, else: {properties: {b%[1]d: true}}}", i)
		}) + "]}"},
		"unevaluated keys under many patterns": {schema: "{unevaluatedProperties: false, allOf: [" + joined(30, func(i int) string {
			return fmt.Sprintf("{if: {required: [a%d]}, then: {patternProperties: {a%[1]d: true}}}", i)
		}) + "]}", refusal: "limit of 1024 combinations"},
		"dynamic scopes": {schema: definitions(30, func(i int) string {
			binding := func(kind string) string {
				return fmt.Sprintf(`{$id: %s%d, $ref: d%d, $defs: {t: {$dynamicAnchor: t%[2]d, type: %[1]s}}}`, kind, i, i+1)
			}
			if i == 29 {
				return "{$id: d29, prefixItems: [" + joined(29, func(j int) string { return fmt.Sprintf(`{$dynamicRef: "string%d#t%[1]d"}`, j) }) + "]}"
			}
			return fmt.Sprintf("{$id: d%d, properties: {a: %s, b: %s}}", i, binding("string"), binding("integer"))
		}), refusal: "multiply out"},
		"allOf diamonds": {schema: definitions(40, func(i int) string { return fmt.Sprintf("{allOf: [%s, %[1]s]}", next(i)) })},
		"oneOf diamonds": {schema: definitions(40, func(i int) string {
			return fmt.Sprintf("{oneOf: [%s, {allOf: [%[1]s], minProperties: %d}]}", next(i), i)
		}), refusal: "multiply out"},
		"doubling structs": {schema: definitions(40, func(i int) string {
			return fmt.Sprintf("{type: object, required: [a, b], properties: {a: %s, b: %[1]s}}", next(i))
		})},
		"subsets through recursion": {schema: definitions(30, func(i int) string {
			if i == 0 {
				return `{type: object, properties: {a: {allOf: [$ref: "#/$defs/D0", $ref: "#/$defs/D1"]}, b: {$ref: "#/$defs/D0"}}}`
			}
			return fmt.Sprintf("{type: object, properties: {a: %s, b: %[1]s}}", next(i))
		}), refusal: "multiply out"},
		"a loop of references": {schema: `$defs: {A: {anyOf: [$ref: "#/$defs/B", type: string]}, B: {$ref: "#/$defs/A"}}`, refusal: "refers to itself"},
		"a long chain":         {schema: definitions(1000, next), refusal: "more than the limit of 256"},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := gen.Generate(config(test.schema))
			if err == nil && test.refusal == "" {
				_, err = typeCheck(result)
			}
			if (err == nil) != (test.refusal == "") || (err != nil && !strings.Contains(err.Error(), test.refusal)) {
				t.Fatalf("got %v, want %q", err, test.refusal)
			}
		})
	}
}

// BenchmarkGenerate shows how time grows with a schema's size.
func BenchmarkGenerate(b *testing.B) {
	run := func(name string, c gen.Config) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				generate(b, c)
			}
		})
	}
	run("pi-v1-server", onDisk(testenv.Shared(b, "pi", "reference-schemas", "pi-v1-server.schema.json")))
	acp := string(testenv.Read(b, testenv.Shared(b, "outside", "protocols", "acp.schema.json")))
	for _, copies := range []int{1, 10} {
		defs := object{}
		for i := range copies {
			suffix := fmt.Sprint("N", i)
			root, _ := decoded(strings.ReplaceAll(acp, "#/$defs/", "#/$defs/"+suffix)).(object)
			original, _ := root["$defs"].(object)
			for name, def := range original {
				defs[suffix+name] = def
			}
		}
		run(fmt.Sprintf("acp-times-%d", copies), configOf("acp.json", map[string]string{"acp.json": marshal(object{"$defs": defs})}))
	}
}
