package gen_test

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

// A trial is an instance, the codec to give it to, and the verdict that it should get.
type trial struct {
	codec, json string
	valid       bool
	about       string
	tolerant    bool
	// unjudged is set where the Go types may refuse or change a valid instance. What they take must still be written.
	unjudged bool
}

// driverSource uses reflection, which compiles faster than a generic function for each type.
const driverSource = `package main

import (
	"bufio"
	"fmt"
	"os"
	"reflect"
	"strings"

	"` + module + `/runtime/wire"
%s)

var codecs = map[string]any{
%s}

// call calls a codec's method, and returns its two results.
func call(codec, method string, args ...reflect.Value) (reflect.Value, error) {
	out := reflect.ValueOf(codecs[codec]).MethodByName(method).Call(args)
	err, _ := out[1].Interface().(error)
	return out[0], err
}

var nothing = reflect.ValueOf([]byte(nil))

// describe tells values apart by their Go types and their CBOR, whatever format their opaque parts are held in.
func describe(codec string, v reflect.Value) string {
	payload, _ := call(codec, "AppendCBOR", nothing, v, reflect.ValueOf(wire.Forward()))
	return fmt.Sprintf("%%T %%x", v.Interface(), payload.Bytes())
}

// trip takes text through both decoders and both encoders.
func trip(codec, text string) string {
	v, rejected := call(codec, "DecodeJSON", reflect.ValueOf([]byte(text)))
	if value, err := wire.ParseJSON([]byte(text)); err == nil {
		twin, err := call(codec, "DecodeCBOR", reflect.ValueOf(value.AppendCBOR(nil)))
		exact, _ := wire.ParseCBOR(value.AppendCBOR(nil))
		if exact.Equal(value) && ((err == nil) != (rejected == nil) || describe(codec, v) != describe(codec, twin)) {
			return fmt.Sprintf("failed as JSON it is %%#v, %%v; as CBOR %%#v, %%v", v, rejected, twin, err)
		}
	}
	if rejected != nil {
		return "rejected " + rejected.Error()
	}
	payload, err := call(codec, "AppendCBOR", nothing, v)
	if err != nil {
		if out, again := call(codec, "AppendJSON", nothing, v); again == nil && strings.Contains(err.Error(), "CBOR cannot hold") {
			return "accepted " + string(out.Bytes())
		} else if again == nil {
			return "failed only JSON encodes it: " + err.Error()
		}
		out, again := call(codec, "AppendJSON", nothing, v, reflect.ValueOf(wire.Forward()))
		if again != nil {
			return "failed " + again.Error()
		}
		return "forwarded " + string(out.Bytes())
	}
	back, err := call(codec, "DecodeCBOR", payload)
	if err != nil {
		return "failed " + err.Error()
	}
	out, err := call(codec, "AppendJSON", nothing, back)
	if value, _ := wire.ParseCBOR(payload.Bytes(), wire.MaxDepth(512)); err != nil || value.String() != string(out.Bytes()) {
		return fmt.Sprintf("failed as JSON it is written %%s, %%v; as CBOR %%s", out, err, value)
	}
	return "accepted " + string(out.Bytes())
}

// keeps sends as a union each text that is a value of its variant, with no keys but the variant's own.
func keeps(union, variant string, texts []string) string {
	sent := 0
	for _, text := range texts {
		v, err := call(variant, "DecodeJSON", reflect.ValueOf([]byte(text)))
		if err != nil || hasOtherKeys(v) {
			continue
		}
		held := reflect.New(reflect.ValueOf(codecs[union]).MethodByName("DecodeJSON").Type().Out(0)).Elem()
		if v.Type().AssignableTo(held.Type()) {
			held.Set(v)
		} else {
			held.Set(reflect.New(v.Type()))
			held.Elem().Elem().Set(v)
		}
		out, err := call(union, "AppendJSON", nothing, held)
		if err != nil {
			continue // oneOf refuses what fits twice
		}
		if back, err := call(union, "DecodeJSON", out); err != nil || back.Elem().Type() != held.Elem().Type() {
			return fmt.Sprintf("changed %%s is written as %%s, and read as %%T, %%v", text, out, back.Interface(), err)
		}
		sent++
	}
	return fmt.Sprint("kept ", sent)
}

func hasOtherKeys(v reflect.Value) bool {
	for i := 0; v.Kind() == reflect.Struct && i < v.NumField(); i++ {
		if v.Type().Field(i).Tag.Get("json") == "-" && v.Field(i).Len() > 0 {
			return true
		}
	}
	return false
}

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<26)
	texts := map[string][]string{}
	for lines.Scan() {
		codec, text, _ := strings.Cut(lines.Text(), " ")
		pkg, _, _ := strings.Cut(codec, ".")
		if codecs[text] != nil {
			fmt.Println(keeps(codec, text, texts[pkg]))
		} else {
			texts[pkg] = append(texts[pkg], text)
			fmt.Println(trip(codec, text))
		}
	}
}
`

// A membership is the codecs of a union and of one of its variants.
type membership struct{ union, variant string }

// memberships returns those of a package, but for the variants that the generator has warned of.
func memberships(t *testing.T, pkg string, result *gen.Result) []membership {
	t.Helper()
	checked, err := typeCheck(result)
	if err != nil {
		t.Fatal(err)
	}
	var plain []*types.TypeName // those whose codec is for the type itself, without null
	for _, name := range checked.Scope().Names() {
		typ, ok := checked.Scope().Lookup(name).(*types.TypeName)
		if codec := checked.Scope().Lookup(name + "Codec"); ok && !typ.IsAlias() && codec != nil && !strings.Contains(codec.Type().String(), "Nullable") {
			plain = append(plain, typ)
		}
	}
	var list []membership
	for _, variant := range plain {
		if types.IsInterface(variant.Type()) || slices.ContainsFunc(result.Warnings, func(w string) bool {
			return strings.Contains(w, " "+variant.Name()+" cannot always be told apart") || strings.Contains(w, "is never decoded")
		}) {
			continue
		}
		for _, union := range plain {
			if set, ok := union.Type().Underlying().(*types.Interface); ok && types.Implements(types.NewPointer(variant.Type()), set) {
				list = append(list, membership{pkg + "." + union.Name() + "Codec", pkg + "." + variant.Name() + "Codec"})
			}
		}
	}
	return list
}

// runTrials takes each instance through its codec, and sends it as each variant of the unions in sent that it fits.
func runTrials(t *testing.T, packages map[string]*gen.Result, trials []trial, sent ...membership) {
	t.Helper()
	var imports, codecs, input strings.Builder
	for pkg := range packages {
		fmt.Fprintf(&imports, "\t%s \"driver/%[1]s\"\n", pkg)
	}
	listed := map[string]bool{}
	for _, each := range trials {
		listed[each.codec] = true
		fmt.Fprintln(&input, each.codec, each.json)
	}
	for _, each := range sent {
		listed[each.union], listed[each.variant] = true, true
		fmt.Fprintln(&input, each.union, each.variant)
	}
	for codec := range listed {
		fmt.Fprintf(&codecs, "\t%q: %[1]s,\n", codec)
	}
	answers := strings.Split(runProgram(t, packages, fmt.Sprintf(driverSource, &imports, &codecs), input.String()), "\n")

	wrong := 0
	fail := func(format string, args ...any) {
		t.Errorf(format, args...)
		if wrong++; wrong == 10 {
			t.FailNow()
		}
	}
	for i, each := range trials {
		if !each.allows(strings.Cut(answers[i], " ")) {
			fail("%s\n%s, valid=%t: %s", each.about, each.json, each.valid, answers[i])
		}
	}
	kept := 0
	for i, each := range sent {
		if answer := answers[len(trials)+i]; !strings.HasPrefix(answer, "kept") {
			fail("%s as %s: %s", each.variant, each.union, answer)
		} else if answer != "kept 0" {
			kept++
		}
	}
	if kept < len(sent)/2 {
		t.Errorf("only %d of %d variants were sent, which tests too little", kept, len(sent))
	}
}

// allows judges the driver's answer. A tolerant package may take what is not valid, and then writes
// it back only when asked to.
func (each trial) allows(verdict, rest string, _ bool) bool {
	if each.unjudged {
		return verdict == "accepted" || verdict == "rejected"
	}
	if each.valid {
		return verdict == "accepted" && sameJSON(each.json, rest)
	}
	kept := sameJSON(each.json, rest)
	if each.tolerant && !kept { // it may have read null as an absent property
		return verdict == "rejected" || (strings.Contains(each.json, ":null") && (verdict == "failed" || sameJSON(withoutNulls(each.json), withoutNulls(rest))))
	}
	return verdict == "rejected" || (each.tolerant && verdict == "forwarded")
}

var nullProperty = regexp.MustCompile(`"[^"]*":null,?`)

func withoutNulls(text string) string {
	return strings.ReplaceAll(nullProperty.ReplaceAllString(text, ""), ",}", "}")
}

// runProgram vets and compiles packages and a main package in a module of their own, and returns what that prints.
func runProgram(t *testing.T, packages map[string]*gen.Result, main, input string) string {
	t.Helper()
	dir := t.TempDir()
	write := func(name string, content []byte) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	mod := strings.Replace(string(testenv.Read(t, testenv.Root(t, "go.mod"))), "module "+module, "module driver", 1)
	write("go.mod", fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", mod, module, testenv.Root(t)))
	write("go.sum", testenv.Read(t, testenv.Root(t, "go.sum")))

	for pkg, result := range packages {
		for name, source := range result.Files {
			write(filepath.Join(pkg, name), source)
		}
	}
	write("main.go", []byte(main))

	run := func(args ...string) string {
		command := exec.Command("go", args...)
		var stderr strings.Builder
		command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input), &stderr
		command.Env = append(os.Environ(), "GOWORK=off")
		out, err := command.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
		}
		return string(out)
	}
	out := run("run", "-gcflags=driver/...=-N -l", ".")
	run("vet", "./...")
	return out
}

func sameJSON(a, b string) bool {
	x, errX := wire.ParseJSON([]byte(a))
	y, errY := wire.ParseJSON([]byte(b))
	return errX == nil && errY == nil && x.Equal(y)
}
