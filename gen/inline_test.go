package gen_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

// chain is a schema of n structs, each of which may hold the next. The last leads back to the first.
func chain(n int, more string) string {
	var schema strings.Builder
	schema.WriteString("$defs:\n")
	for i := range n {
		fmt.Fprintf(&schema, "  %s%d: {type: object, properties: {%snext: {$ref: '#/$defs/%s%d'}}}\n", topicOf(i), i, map[bool]string{true: more}[i == n/2], topicOf((i+1)%n), (i+1)%n)
	}
	return schema.String()
}

func topicOf(i int) string { return []string{"Chat", "Linux", "Test"}[i%3] + "Item" }

func TestInlineChoosesTheTypesWithCodeOfTheirOwn(t *testing.T) {
	t.Parallel()
	const two = "$defs: {A: {type: object, properties: {b: {$ref: '#/$defs/B'}}}, B: {type: object, required: [x]}, C: {type: object, required: [y]}}"
	for _, c := range []struct {
		schema string
		inline []string
		want   int
	}{{two, nil, 3}, {two, []string{"none"}, 0}, {two, []string{"A"}, 2}, {chain(151, ""), nil, 0}, {chain(151, ""), []string{"all"}, 151}} {
		target := config(c.schema)
		target.Inline = c.inline
		if got := strings.Count(string(generate(t, target).Files["inline.gen.go"]), "func decodeJSONOf"); got != c.want {
			t.Errorf("-inline %v gives code to %d types, want %d", c.inline, got, c.want)
		}
	}
	target := config(two)
	target.Inline = []string{"D"}
	if _, err := gen.Generate(target); err == nil || !strings.Contains(err.Error(), `cannot inline "D"`) {
		t.Errorf("got %v", err)
	}
}

func TestAChangeToOneDefinitionChangesFewLines(t *testing.T) {
	t.Parallel()
	before, after := generate(t, config(chain(600, ""))), generate(t, config(chain(600, "size: {type: integer}, ")))
	names := slices.Sorted(maps.Keys(after.Files))
	if _, err := typeCheck(after); err != nil || !slices.Equal(names, slices.Sorted(maps.Keys(before.Files))) || !slices.Contains(names, "types.linux.gen.go") {
		t.Fatalf("the files are %v, and compiling gives %v", names, err)
	}
	added := 0
	for _, name := range names {
		old := map[string]int{}
		for line := range strings.Lines(string(before.Files[name])) {
			old[line]++
		}
		for line := range strings.Lines(string(after.Files[name])) {
			if old[line]--; old[line] < 0 {
				added++
			}
		}
	}
	if added < 2 || added > 4 {
		t.Errorf("%d lines are new", added)
	}
}
