package jsoncodec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/bench/codec"
	"github.com/protogen/protogen/runtime/wire"
)

func TestEveryContestantCarriesTheMessage(t *testing.T) {
	for _, w := range Workloads {
		if _, err := w.Texts(); err != nil {
			t.Errorf("%s: %v", w.Name, err)
		}
	}
}

func TestARivalThatDropsAKeyIsFoundOut(t *testing.T) {
	type partial struct {
		Type string `json:"type"`
	}
	w := Workloads[0]
	w.Contestants = newWorkload[partial, wire.Value]("", "", nil).Contestants[1:]
	if _, err := w.Texts(); err == nil || !strings.Contains(err.Error(), "came back changed") {
		t.Errorf("got %v", err)
	}
}

func TestPlainStructsMergeVariants(t *testing.T) {
	path := filepath.Join(t.TempDir(), "schema.json")
	schema := `{"oneOf": [
		{"type": "object", "properties": {"t": {"const": "a"}, "n": {"type": "integer"}}, "required": ["t", "n"]},
		{"type": "object", "properties": {"t": {"const": "b"}, "n": {"type": ["number", "null"]},
			"m": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "boolean"}}}}, "required": ["t"]}]}`
	if err := os.WriteFile(path, []byte(schema), 0o644); err != nil {
		t.Fatal(err)
	}
	want := "package p\n\ntype Plain struct {\nF0 string `json:\"t\"`\nF1 *float64 `json:\"n,omitempty\"`\nF2 map[string][]bool `json:\"m,omitempty\"`\n}\n"
	if got, err := plainSource("p", path); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func Benchmark(b *testing.B) {
	for _, w := range Workloads {
		b.Run(w.Name, func(b *testing.B) {
			texts, err := w.Texts()
			if err != nil {
				b.Fatal(err)
			}
			for _, c := range w.Contestants {
				benchmark(b, "decode", c.Name, c.Decode(texts.Compact))
				benchmark(b, "indented", c.Name, c.Decode(texts.Indented))
				benchmark(b, "reversed", c.Name, c.Decode(texts.Reversed))
				benchmark(b, "encode", c.Name, c.Encode(texts.Compact))
			}
		})
	}
}

func benchmark(b *testing.B, job string, name codec.Name, run codec.Run) {
	b.Run(job+"/"+string(name), func(b *testing.B) {
		b.ReportAllocs()
		if _, err := run(b.N); err != nil {
			b.Fatal(err)
		}
	})
}
