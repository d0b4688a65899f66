package check_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// verdict returns the checker's words for text, under the schema in the file with the given name and content.
func verdict(t *testing.T, name string, schema []byte, text string) string {
	t.Helper()
	d, err := load.File(name, load.Options{ReadFile: func(string) ([]byte, error) { return schema, nil }})
	if err != nil {
		t.Fatal(err)
	}
	v, err := wire.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(check.Value(d.Root, v))
}

func TestErrorsSayWhatAPersonNeeds(t *testing.T) {
	const (
		jobs = `oneOf: [{properties: {uses: {type: string}}, required: [uses], additionalProperties: false},
			{properties: {runs-on: {}, steps: {type: array}}, required: [runs-on], additionalProperties: false}]`
		tagged = `anyOf: [{properties: {t: {const: a}, x: {type: integer}, y: {}}}, {properties: {t: {enum: [b, c]}}, required: [n]}]`
		nested = `anyOf: [{required: [z]}, {allOf: [{properties: {p: {}}}], oneOf: [{required: [q]}, {required: [r]}]}]`
	)
	long := strings.Repeat("x", 100)
	for _, c := range []struct{ schema, text, want string }{
		{`pattern: '^\d+$'`, `"x"`, `does not match pattern /^\d+$/`},
		{`propertyNames: {pattern: ^a}`, `{"b":1}`, `/b: key does not match pattern /^a/`},
		{`enum: [a, 1]`, `"b\n"`, `must be one of "a", 1, not "b\n"`},
		{`enum: [a, 1]`, `2.5`, `must be one of "a", 1, not 2.5`},
		{`const: a`, `[]`, `must be "a", not an array`},
		{`enum: [a` + long + `, b` + long + `]`, `"` + long + `"`, `must be one of "a` + long + `" and 1 more, not "` + long[:60] + `"...`},
		{`anyOf: [const: a, type: integer]`, `"b"`, `must be "a", or an integer, not "b"`},
		{`anyOf: [const: a, {type: string, minLength: 3}]`, `"b"`, `must have at least 3 characters`},
		{jobs, `{"steps":[]}`, `missing key "runs-on"`},
		{jobs, `{"steps":[],"run-on":1}`, `/run-on: unknown key`},
		{jobs, `{"uses":1}`, `/uses: must be a string, not an integer`},
		{tagged, `{"x":"","y":1,"t":"b"}`, `missing key "n"`},
		{tagged, `{"x":"","t":"a"}`, `/x: must be an integer, not a string`},
		{tagged, `{"x":1,"t":"d"}`, `/t: must be one of "a", "b", "c", not "d"`},
		{nested, `{"p":1}`, `missing key "q"`},
	} {
		if got := verdict(t, "s.yaml", []byte(strings.ReplaceAll(c.schema, "\n\t\t\t", " ")), c.text); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestWorkflowIsToldWhatItsJobLacks(t *testing.T) {
	schema := testenv.Read(t, testenv.Shared(t, "outside", "schemastore", "github-workflow.json"))
	for text, want := range map[string]string{
		`{"on":"push","jobs":{"a":{"steps":[{"run":"ls"}]}}}`:                     `/jobs/a: missing key "runs-on"`,
		`{"on":"push","jobs":{"a":{"runs-on":"x","steps":[{"run":"ls","x":1}]}}}`: `/jobs/a/steps/0/x: unknown key`,
		`{"on":"push","jobs":{"a":{"secrets":"inherit"}}}`:                        `/jobs/a: missing key "uses"`,
	} {
		if got := verdict(t, "w.json", schema, text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestUniqueItemsComparesValues(t *testing.T) {
	for text, want := range map[string]string{
		`[1,"1",[1],{"1":1},1.5,true,false,null,[],{},"",0]`: `<nil>`,
		`[[1,2],[2,1],{"a":1,"b":2},{"a":2,"b":1}]`:          `<nil>`,
		`[0,-0.0]`: `/1: repeats element 0`,
		`[7,{"k":0,"a":[{"x":1,"y":2}],"b":1},{"k":0,"b":1.0,"a":[{"y":2,"x":1}]}]`: `/2: repeats element 1`,
	} {
		if got := verdict(t, "s.yaml", []byte("uniqueItems: true"), text); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestNestedUniqueItemsCopyNothing(t *testing.T) {
	rule := &impl.Rule{UniqueItems: true, Not: &impl.Rule{Enum: []string{`[]`, `{}`}}}
	rule.Items, rule.AdditionalProperties = rule, rule
	const levels, size = 30, 1 << 20
	nest, err := wire.ParseJSON([]byte(strings.Repeat(`[0,{"a":`, levels) + `"` + strings.Repeat("a", size) + `"` + strings.Repeat("}]", levels)))
	if err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err = checking(rule).DecodeValue(nest)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; err != nil || (allocated > 3*size && !testenv.Race) { // the value, and the buffer that its text is checked in
		t.Errorf("got %v after allocating %d bytes", err, allocated)
	}
}

// A budget of time would pass while a match waits for its turn.
func TestVerdictDoesNotDependOnLoad(t *testing.T) {
	const email = `^(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}$`
	codec := checking(&impl.Rule{Items: &impl.Rule{Pattern: extended(email)}})
	text := []byte("[" + strings.Repeat(`"ada.lovelace@example.com",`, 100) + "1]")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var busy sync.WaitGroup
	until := time.Now().Add(1500 * time.Millisecond)
	for range 500 {
		busy.Go(func() {
			for time.Now().Before(until) && !t.Failed() {
				if _, err := codec.DecodeJSON(text); err != nil {
					t.Error(err)
				}
			}
		})
	}
	busy.Wait()
}

func TestRunawayLookaheadGetsAVerdict(t *testing.T) {
	const source = `^(?=(a+)+b)`
	_, err := checking(&impl.Rule{Pattern: extended(source)}).DecodeJSON([]byte(`"` + strings.Repeat("a", 1000) + `"`))
	if !errors.Is(err, wire.ErrSchema) {
		t.Errorf("got %v", err)
	}
}
