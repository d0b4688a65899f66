package gen_test

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
)

const someCodecs = `
$defs:
  user_name: {type: string, minLength: 1}
  Maybe: {type: [object, "null"], properties: {n: {type: integer}}}
  Job: {type: object, properties: {by: {$ref: "#/$defs/user_name"}}}
  Report: {type: object, properties: {ok: {type: boolean}}}
  Either: {oneOf: [{$ref: "#/$defs/Job"}, {type: integer}]}
x-services:
  jobs:
    methods:
      run: {args: [{name: job, schema: {$ref: "#/$defs/Job"}}], result: {$ref: "#/$defs/Report"}}
`

func TestCodecsExportsOnlyThoseChosen(t *testing.T) {
	c := config(someCodecs)
	c.Codecs = []string{"Report", "user_name"}
	p, err := typeCheck(generate(t, c))
	if err != nil {
		t.Fatal(err)
	}
	got := slices.DeleteFunc(p.Scope().Names(), func(name string) bool { return !strings.HasSuffix(name, "Codec") })
	if want := []string{"ReportCodec", "UserNameCodec"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, name := range []string{"Job", "Maybe", "Report"} {
		methods := types.NewMethodSet(types.NewPointer(p.Scope().Lookup(name).Type()))
		for _, method := range []string{"MarshalJSON", "UnmarshalJSON", "MarshalCBOR", "UnmarshalCBOR"} {
			if methods.Lookup(p, method) == nil {
				t.Errorf("%s has no %s", name, method)
			}
		}
	}
}

func TestCodecsRefusesAnUnknownName(t *testing.T) {
	c := config(someCodecs)
	c.Codecs = []string{"Reprot"}
	if _, err := gen.Generate(c); err == nil || !strings.Contains(err.Error(), `"Reprot": no generated type has that name; did you mean "Report"?`) {
		t.Errorf("got %v", err)
	}
}

func TestALargePackageGetsANoteAndNoWarning(t *testing.T) {
	var schema strings.Builder
	schema.WriteString("$defs:\n")
	for i := range 1000 {
		fmt.Fprintf(&schema, "  T%d: {type: string, maxLength: %[1]d}\n", i+1)
	}
	c := config(schema.String())
	c.Strict = true
	if result := generate(t, c); len(result.Notes) != 1 || !strings.Contains(result.Notes[0], "-codecs") || result.Warnings != nil {
		t.Errorf("got notes %q and warnings %q", result.Notes, result.Warnings)
	}
	if c.Codecs = []string{"T1"}; generate(t, c).Notes != nil || generate(t, config(someCodecs)).Notes != nil {
		t.Error("there is a note where nothing is to be gained")
	}
}

func TestAProgramLinksOnlyTheCodecsThatItUses(t *testing.T) {
	if runtime.GOARCH == "wasm" {
		t.Skip("wasm runs no commands")
	}
	dir := t.TempDir()
	main, program := filepath.Join(dir, "main.go"), filepath.Join(dir, "program")
	source := `package main; import "` + module + `/generated/piv8"; func main() { _, err := piv8.CancelCodec.DecodeJSON(nil); println(err) }`
	if err := os.WriteFile(main, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command("go", "build", "-o", program, main).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	binary, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	for function, want := range map[string]bool{"decodeJSONOfCancel": true, "decodeJSONOfRequest": false, "appendCBOROfServerMessage": false, "init": false} {
		if linked := strings.Contains(string(binary), "piv8."+function); linked != want {
			t.Errorf("%s: linked is %v", function, linked)
		}
	}
}

// Each package has a different part of its types with inlined code.
func TestAnyOneCodecCompiles(t *testing.T) {
	for _, c := range []gen.Config{
		{Schema: "../internal/test/generated/golden/shapes.yaml"},
		{Schema: "../internal/test/generated/forms/forms.yaml", TypedFormats: true},
		{Schema: "../internal/test/generated/older/older.yaml", Tolerant: true},
	} {
		c.Package, c.ReadFile = "p", os.ReadFile
		whole, err := typeCheck(generate(t, c))
		if err != nil {
			t.Fatal(err)
		}
		codecs := slices.DeleteFunc(whole.Scope().Names(), func(name string) bool { return !strings.HasSuffix(name, "Codec") })
		for some := range slices.Chunk(codecs, 1+len(codecs)/5) {
			c.Codecs = []string{strings.TrimSuffix(some[0], "Codec")}
			if _, err := typeCheck(generate(t, c)); err != nil {
				t.Errorf("%s with %s: %v", c.Schema, some[0], err)
			}
		}
	}
}

// The codec of such a definition takes a Nullable, and its methods and predicate the type itself.
const nullableDefinitions = `
$defs:
  Point: {type: [object, "null"], properties: {x: {type: integer}}, required: [x], additionalProperties: false}
  Word: {type: [string, "null"], minLength: 2}
`

func TestMarshalersOfANullableDefinition(t *testing.T) {
	t.Parallel()
	got := runProgram(t, map[string]*gen.Result{"p": generate(t, config(nullableDefinitions))}, `package main

import (
	"encoding/json"
	"fmt"

	"driver/p"
)

func main() {
	point := p.Point{X: 1}
	fmt.Println(point.UnmarshalJSON([]byte("{\"x\":2,\"y\":3}")), point)
	fmt.Println(json.Unmarshal([]byte("{\"x\":4}"), &point), point)
	text, err := json.Marshal(point)
	fmt.Println(string(text), err, p.IsWord("ab"), p.IsWord("a"))
}
`, "")
	if want := "/y: unknown key Point{X: 1}\n<nil> Point{X: 4}\n{\"x\":4} <nil> true false\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
