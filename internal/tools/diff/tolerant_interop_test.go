//go:build interop

package diff

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/internal/tools/solve"
)

// protocol returns a schema of the kinds that -tolerant is about.
func (d dice) protocol(depth int) any {
	record := func(tag any) object {
		properties := object{}
		for range 1 + d.IntN(2) {
			properties[d.key()] = d.protocol(depth - 1)
		}
		o := object{"type": "object", "properties": properties, "additionalProperties": d.IntN(4) == 0, "required": []any{d.key()}[:d.IntN(2)]}
		if tag != nil {
			properties["type"], o["required"] = tag, []any{"type"}[:min(1, d.IntN(5))]
		}
		return o
	}
	wrapper := func(key string) object {
		return object{"type": "object", "properties": object{key: d.protocol(0)}, "required": []any{key}, "additionalProperties": false}
	}
	open := func(key string, value any) object { return object{"type": "object", "properties": object{key: value}} }
	leveled := func(tag string, levels []any) object {
		return object{"type": "object", "properties": object{"a": object{"enum": levels}, "type": object{"const": tag}}, "required": []any{"a", "type"}}
	}
	union := func(variants ...any) object { return object{one(d, "anyOf", "oneOf"): variants} }
	choices := []func() any{
		func() any {
			return object{"enum": one(d, []any{"a", "b"}, []any{"a"}, []any{1, 2}, []any{"a", nil}, []any{"a", 1})}
		},
		func() any {
			return union(object{"const": "a"}, one(d, object{"const": "b"}, object{"type": "null"}, object{"type": "integer"}))
		},
		func() any { return d.schema(1, false) },
		func() any { return record(nil) },
		func() any {
			return object{"type": "object", "propertyNames": object{"enum": []any{"a", "b"}}, "additionalProperties": d.protocol(depth - 1)}
		},
		func() any { return object{"type": "array", "items": d.protocol(depth - 1)} },
		func() any {
			return union(record(object{"const": "p"}), record(one(d, object{"const": "q"}, object{"enum": []any{"q", "r"}}, object{"type": "string"})))
		},
		func() any { return union(record(object{"const": "p"}), d.protocol(depth-1)) },
		func() any { return union(record(object{"const": "p"})) },
		func() any { return union(record(nil), record(nil)) },
		func() any { return object{"anyOf": []any{open("a", d.protocol(0)), open(d.key(), d.protocol(0))}} },
		func() any {
			return union(leveled("p", []any{"a", "b"}), one(d, leveled("q", []any{"c", "d"}), leveled("q", []any{"a", "b"}), wrapper("b")))
		},
		func() any {
			return union(wrapper("a"), one(d, object{"const": "c"}, object{"enum": []any{"c", "d"}}, object{"type": "string"}))
		},
		func() any { return union(wrapper("a"), wrapper("b"), object{"const": "c"}) },
	}
	if depth <= 0 {
		choices = choices[:3]
	}
	return one(d, choices...)()
}

const tolerantDriver = `package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"driver/p"
)

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var err error
		switch name, text, _ := strings.Cut(lines.Text(), " "); name {
%s		}
		fmt.Println(err)
	}
}
`

// decodeTolerantly generates a schema's package, and returns the error for each line "Type JSON" of input.
func decodeTolerantly(t *testing.T, schema string, names, input []string) []string {
	const module = "github.com/protogen/protogen"
	result, err := gen.Generate(gen.Config{
		Schema: "s.json", Package: "p", Tolerant: true, Codecs: names, ReadFile: func(string) ([]byte, error) { return []byte(schema), nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	var cases strings.Builder
	for _, name := range names {
		fmt.Fprintf(&cases, "case %q:\n_, err = p.%[1]sCodec.DecodeJSON([]byte(text))\n", name)
	}
	mod := strings.Replace(string(testenv.Read(t, testenv.Root(t, "go.mod"))), "module "+module, "module driver", 1)
	files := map[string][]byte{
		"go.mod":  fmt.Appendf(nil, "%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n", mod, module, testenv.Root(t)),
		"go.sum":  testenv.Read(t, testenv.Root(t, "go.sum")),
		"main.go": fmt.Appendf(nil, tolerantDriver, &cases),
	}
	for name, source := range result.Files {
		files[filepath.Join("p", name)] = source
	}
	command := exec.CommandContext(t.Context(), "go", "run", "-gcflags=driver/...=-N -l", ".")
	command.Dir, command.Stdin, command.Stderr = t.TempDir(), strings.NewReader(strings.Join(input, "\n")), os.Stderr
	for name, content := range files {
		path := filepath.Join(command.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	out, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(out), "\n")
}

// What the view accepts is reported as harmless, so a generated decoder must accept it too.
func TestTolerantViewAgainstGeneratedCode(t *testing.T) {
	for round := range uint64(2) {
		d := dice{rand.New(rand.NewPCG(*seeds, round+1))}
		var names, input []string
		var accepted []bool
		defs := object{}
		for i := range 120 {
			name, schema := fmt.Sprint("T", i), d.protocol(2)
			if strings.Contains(encode(schema), "$ref") {
				continue
			}
			names, defs[name] = append(names, name), schema
			c := catalogtest.Parse(t, encode(object{"$ref": "#/$defs/T", "$defs": object{"T": schema}}))
			view := newTolerantView(c, Reader{}).of(c.Root)
			solver, other := solve.New(view), catalogtest.Parse(t, encode(object{"allOf": []any{d.protocol(2)}, "$defs": object{"A": true, "B": true}})).Root
			for range 40 {
				for _, v := range []*solve.Value{solver.Random(view, d.Rand).Value, solver.Random(other, d.Rand).Value} {
					if v == nil {
						continue
					}
					if message, err := solve.Parse([]byte(v.String())); err == nil && !check.Accepts(c.Root, message) {
						input, accepted = append(input, name+" "+v.String()), append(accepted, check.Accepts(view, message))
					}
				}
			}
		}
		var survived, cautious int
		failed := map[string]bool{}
		for i, verdict := range decodeTolerantly(t, encode(object{"$defs": defs}), names, input)[:len(input)] {
			switch name, _, _ := strings.Cut(input[i], " "); {
			case verdict == "<nil>" && accepted[i]:
				survived++
			case verdict == "<nil>":
				cautious++
			case accepted[i] && !failed[name]:
				failed[name] = true
				t.Errorf("the decoder refuses %s: %s\n%s", input[i], verdict, encode(defs[name]))
			}
		}
		if t.Logf("of the invalid messages that the decoder survives, the view accepts %d and refuses %d", survived, cautious); survived < 5*cautious+100 {
			t.Error("the view accepts too little")
		}
	}
}
