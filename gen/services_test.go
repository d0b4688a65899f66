package gen_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

func generateServices(schema string, rename map[string]string) (*gen.Result, error) {
	return gen.Generate(gen.Config{
		Schema: "s.yaml", Package: "service", Rename: rename, Strict: true,
		ReadFile: func(string) ([]byte, error) { return []byte(schema), nil },
	})
}

// awkwardServices are entries of x-services, each on one line.
var awkwardServices = []string{
	`room: {mode: keyed, states: {state: {schema: {$ref: "#/$defs/Room"}}, State: {schema: {type: object, properties: {a: {}}}}}}`,
	`a-b: {methods: {get-x: {}, getX: {result: {enum: [a, b]}}, marshalJSON: {}}}`,
	`a.b: {methods: {"1": {result: {$ref: "#/$defs/Version"}}, 名: {result: false}}}`,
	`taken: {deprecated: true, methods: {m: {deprecated: true, result: {$ref: "#/$defs/Tree"}}}}`,
	`"x\"\n*/ //go:build no": {description: "a\ngo:generate rm\n*/\u202e", methods: {"\n}\u0000": {description: "\n\nfunc x() {"}}}`,
	`args: {methods: {m: {result: {type: [string, "null"]}, args: [` +
		`{name: ctx, schema: {}}, {name: type, schema: {type: [string, integer]}}, {name: nil, schema: {const: 1}}, {name: string, schema: {type: "null"}}, ` +
		`{name: codecArgsMResult, schema: {}}, {name: "9", schema: {}}, {name: "-", schema: {}}, {name: wire, schema: {}}, {name: err, schema: {}}, ` +
		`{name: a_b, schema: {type: array, items: {type: object, properties: {x: {}}}}}, {name: aB, description: "x\ny", schema: {$ref: "#/$defs/Room", minProperties: 1}}]}}}`,
}

func withServices(entries []string) string {
	return `$defs:
  Room: {type: object, properties: {name: {type: string}}}
  TakenClient: {type: string}
  Version: {const: 8}
  Tree: {anyOf: [{type: "null"}, {type: object, properties: {next: {$ref: "#/$defs/Tree"}}, required: [next]}]}
x-services:
  ` + strings.Join(entries, "\n  ")
}

func TestAwkwardServicesCompile(t *testing.T) {
	result, err := generateServices(withServices(awkwardServices), nil)
	if err != nil {
		t.Fatal(err)
	}
	// Named as files, they are built within this module wherever they lie.
	args, dir := []string{"vet"}, t.TempDir()
	for name, content := range result.Files {
		if args = append(args, filepath.Join(dir, name)); os.WriteFile(filepath.Join(dir, name), content, 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	stubs := string(result.Files["services.gen.go"])
	if out, err := exec.CommandContext(t.Context(), "go", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\n%s", err, out, stubs)
	}
	for _, want := range []string{"type RoomClient struct", "service.Remote[Room]", "type TakenServiceClient struct", "typeArg ", "BGetXResult, error)"} {
		if !strings.Contains(stubs, want) {
			t.Errorf("the stubs lack %q", want)
		}
	}
	for _, unwanted := range []string{"\n//go:", "\n// go:", "\nfunc x", "\u202e"} {
		if strings.Contains(stubs, unwanted) {
			t.Errorf("the stubs hold %q", unwanted)
		}
	}

	reversed := slices.Clone(awkwardServices)
	slices.Reverse(reversed)
	if again, err := generateServices(withServices(reversed), nil); err != nil || !maps.EqualFunc(again.Files, result.Files, slices.Equal) {
		t.Errorf("the order of the services changes the output (%v)", err)
	}
}

func TestServiceNamesCanBeChosen(t *testing.T) {
	result, err := generateServices(withServices([]string{`a: {x-go-name: First, methods: {m: {x-go-name: Run}}}`, `b: {methods: {m: {}}}`}),
		map[string]string{"BClient": "SecondClient", "SecondClient.M": "Walk"})
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"(c *FirstClient) Run(", "(c *SecondClient) Walk(", "func RegisterSecond("} {
		if !strings.Contains(string(result.Files["services.gen.go"]), want) {
			t.Errorf("the stubs lack %q", want)
		}
	}
	for _, entry := range []string{`a: {x-go-name: Taken, methods: {m: {}}}`, `a: {methods: {m: {x-go-name: X}, n: {x-go-name: X}}}`} {
		if _, err := generateServices(withServices([]string{entry}), nil); err == nil || !strings.Contains(err.Error(), "s.yaml:7:") {
			t.Errorf("%s: got %v, want a clash on line 7", entry, err)
		}
	}
}
