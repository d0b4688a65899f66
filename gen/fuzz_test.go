package gen_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
)

var positioned = regexp.MustCompile(`^schema\.yaml:\d+:\d+: .`)

// FuzzGenerate checks that whatever the loader accepts compiles, and that each refusal has a position.
func FuzzGenerate(f *testing.F) {
	for def := range strings.SplitSeq(regexp.MustCompile(`\n  (\w+:)`).ReplaceAllString(string(testenv.Read(f, "../internal/test/generated/golden/shapes.yaml")), "\x00$1"), "\x00") {
		f.Add("$defs:\n  " + def)
	}
	for seed := range uint64(40) {
		m, _ := randomDocument(seed, 2, hostile[seed%20:][:4], hostile[seed%25:][:4], seed%3 > 0)
		f.Add(marshal(object{"$defs": m.defs}))
	}
	f.Add(`{$id: "a", definitions: {b: {id: "#c", items: [{$ref: "a"}], additionalItems: {const: 1e300}}}, minimum: 18446744073709551615, type: integer}`)
	f.Fuzz(func(t *testing.T, schema string) {
		c := config(schema)
		c.AssertFormats = true
		c.Tolerant, c.TypedFormats = len(schema)%3 == 0, len(schema)%5 == 0
		result, err := gen.Generate(c)
		if err != nil {
			for line := range strings.Lines(err.Error()) {
				if !positioned.MatchString(line) {
					t.Fatalf("no position: %s", line)
				}
			}
			return
		}
		if _, err := typeCheck(result); err != nil && !strings.Contains(schema, "x-go-type") { // which may name any package
			t.Fatal(err)
		}
	})
}
