package gen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
}

const driverSource = `package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"` + module + `/runtime/wire"
%s)

func trip[T any](c *wire.Codec[T]) func(string) string {
	return func(text string) string {
		v, err := c.DecodeJSON([]byte(text))
		if err != nil {
			return "rejected " + err.Error()
		}
		out, err := c.AppendCBOR(nil, v)
		if err == nil {
			v, err = c.DecodeCBOR(out)
		}
		if err == nil {
			out, err = c.AppendJSON(nil, v)
		}
		if err != nil {
			return "failed " + err.Error()
		}
		return "accepted " + string(out)
	}
}

var trips = map[string]func(string) string{
%s}

func main() {
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<26)
	for lines.Scan() {
		codec, text, _ := strings.Cut(lines.Text(), " ")
		fmt.Println(trips[codec](text))
	}
}
`

// runTrials vets and compiles packages in a module of their own, and takes each instance from
// JSON through CBOR back to JSON.
func runTrials(t *testing.T, packages map[string]*gen.Result, trials []trial) {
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

	var imports, trips, input strings.Builder
	for pkg, result := range packages {
		fmt.Fprintf(&imports, "\t%s \"driver/%[1]s\"\n", pkg)
		for name, source := range result.Files {
			write(filepath.Join(pkg, name), source)
		}
	}
	listed := map[string]bool{}
	for _, each := range trials {
		if !listed[each.codec] {
			listed[each.codec] = true
			fmt.Fprintf(&trips, "\t%q: trip(%[1]s),\n", each.codec)
		}
		fmt.Fprintln(&input, each.codec, each.json)
	}
	write("main.go", fmt.Appendf(nil, driverSource, &imports, &trips))

	run := func(args ...string) string {
		command := exec.Command("go", args...)
		var stderr strings.Builder
		command.Dir, command.Stdin, command.Stderr = dir, strings.NewReader(input.String()), &stderr
		command.Env = append(os.Environ(), "GOWORK=off")
		out, err := command.Output()
		if err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, &stderr)
		}
		return string(out)
	}
	answers := strings.Split(run("run", "-gcflags=driver/...=-N -l", "."), "\n")
	run("vet", "./...")

	wrong := 0
	for i, each := range trials {
		verdict, rest, _ := strings.Cut(answers[i], " ")
		if (each.valid && verdict == "accepted" && sameJSON(each.json, rest)) || (!each.valid && verdict == "rejected") {
			continue
		}
		t.Errorf("%s\n%s, valid=%t: %s", each.about, each.json, each.valid, answers[i])
		if wrong++; wrong == 10 {
			t.FailNow()
		}
	}
}

func sameJSON(a, b string) bool {
	x, errX := wire.ParseJSON([]byte(a))
	y, errY := wire.ParseJSON([]byte(b))
	return errX == nil && errY == nil && x.Equal(y)
}
