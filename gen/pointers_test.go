package gen_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
)

// The runtime trusts generated code in two things that the compiler does not check: see core/borrow.go.
// typeCheck and runProgram hold every package that passes through them to these.

// mismatchedParts reports a call that gives the runtime the functions for one type with a pointer to another.
func mismatchedParts(info *types.Info) error {
	for expr := range info.Types {
		call, ok := expr.(*ast.CallExpr)
		if !ok || len(call.Args) < 2 {
			continue
		}
		first := info.TypeOf(call.Args[0])
		if first == nil || !strings.Contains(first.String(), "/core.Parts[") {
			continue
		}
		parts := types.Unalias(first.(*types.Pointer).Elem()).(*types.Named) //nolint:errcheck // as its name says
		for _, arg := range call.Args[1:] {
			if p, ok := info.TypeOf(arg).(*types.Pointer); ok && !types.Identical(p.Elem(), parts.TypeArgs().At(0)) {
				return fmt.Errorf("%s is given a %s", types.ExprString(call), p)
			}
		}
	}
	return nil
}

var (
	// escapeNotes matches what the compiler's flag -m adds to its errors.
	escapeNotes = regexp.MustCompile(`(?m)^.*(escape|leaking param|moved to heap|inlin|devirtualiz|self-assignment|zero-copy).*\n`)
	leakedParam = regexp.MustCompile(`(?m)^(.*codecs\d*\.gen\.go):(\d+):(\d+): leaking param: [ve]( to result .* level=0)?$`)
)

// keptPointers returns the generated functions that, by the compiler's notes, let their value or encoder escape.
func keptPointers(t *testing.T, dir, notes string) (heads []string) {
	t.Helper()
	sources := map[string][]string{}
	for _, m := range leakedParam.FindAllStringSubmatch(notes, -1) {
		// Under -trimpath a file goes by its import path.
		path := filepath.Join(dir, strings.TrimPrefix(strings.TrimPrefix(m[1], "driver/"), module))
		if sources[path] == nil {
			sources[path] = strings.Split(string(testenv.Read(t, path)), "\n")
		}
		line, _ := strconv.Atoi(m[2])
		column, _ := strconv.Atoi(m[3])
		if head := sources[path][line-1]; strings.HasPrefix(head[column:], " *") {
			heads = append(heads, head)
		}
	}
	return heads
}

func compilerNotes(t *testing.T, dir string, packages ...string) string {
	t.Helper()
	command := exec.Command("go", append([]string{"build", "-gcflags=-m"}, packages...)...)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, escapeNotes.ReplaceAll(out, nil))
	}
	return string(out)
}

// runProgram builds without inlining, and this with it.
func TestGoldenFunctionsKeepNoPointer(t *testing.T) {
	t.Parallel()
	root := testenv.Root(t)
	notes := compilerNotes(t, root, "./internal/test/generated/golden", "./internal/test/generated/forms", "./internal/test/generated/older", "./internal/test/generated/edges")
	if !strings.Contains(notes, "leaking param content: v") {
		t.Fatal("the compiler's notes have changed their form")
	}
	if heads := keptPointers(t, root, notes); heads != nil {
		t.Errorf("these keep a pointer that may be into a stack:\n%s", strings.Join(heads, "\n"))
	}
}

func TestAKeptPointerIsNoticed(t *testing.T) {
	t.Parallel()
	const keeps = "func keeps(v *[2]string) { kept = &v[1] }"
	dir := t.TempDir()
	for name, text := range map[string]string{
		"go.mod":        "module driver\n",
		"codecs.gen.go": "package p\nvar kept *string\n" + keeps + "\nfunc copies(v *string) { *kept = *v }\nfunc passes(v string) { *kept = v }\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := keptPointers(t, dir, compilerNotes(t, dir)); !slices.Equal(got, []string{keeps}) {
		t.Errorf("got %q", got)
	}
}

// The codec of such a definition takes a Nullable, and its methods and predicate the type itself.
const nullableDefinitions = `
$defs:
  Point: {type: [object, "null"], properties: {x: {type: integer}}, required: [x], additionalProperties: false}
  Word: {type: [string, "null"], minLength: 2}
`

func TestPartsOfAnotherTypeAreNoticed(t *testing.T) {
	result := generate(t, config(nullableDefinitions))
	result.Files["codecs.gen.go"] = []byte(strings.ReplaceAll(string(result.Files["codecs.gen.go"]), "&partsOfPoint,", "&PointCodec.Impl,"))
	if _, err := typeCheck(result); err == nil || !strings.Contains(err.Error(), "is given a *p.Point") {
		t.Errorf("got %v", err)
	}
}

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
