package codec

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/bench/codec/careful"
	"github.com/protogen/protogen/runtime/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// withoutZeros drops the entries that plain structs and protobuf do not tell from absent ones.
func withoutZeros(tree any) any {
	switch tree := tree.(type) {
	case []any:
		for _, element := range tree {
			withoutZeros(element)
		}
	case map[string]any:
		maps.DeleteFunc(tree, func(_ string, entry any) bool {
			withoutZeros(entry)
			return slices.ContainsFunc([]any{nil, false, int64(0), "", []any{}}, func(zero any) bool { return reflect.DeepEqual(entry, zero) })
		})
	}
	return tree
}

func sameData(name Name, a, b wire.Value) bool {
	if name != Msgp && name != VTProtobuf && name != EncodingJSON {
		return a.Equal(b)
	}
	var x, y any
	return a.Decode(&x) == nil && b.Decode(&y) == nil && reflect.DeepEqual(withoutZeros(x), withoutZeros(y))
}

func TestEveryContestantCarriesTheSameData(t *testing.T) {
	for _, w := range Workloads {
		want := must(w.messages())
		for _, c := range must(w.Contestants()) {
			t.Run(w.Name+"/"+string(c.Name), func(t *testing.T) {
				got, err := c.carried()
				if err != nil || len(got) != len(want) {
					t.Fatalf("%d of %d messages: %v", len(got), len(want), err)
				}
				for i := range want {
					if !sameData(c.Name, got[i], want[i]) {
						t.Fatalf("message %d:\n got %.300s\nwant %.300s", i, got[i], want[i])
					}
				}
				runOnce(t, c)
			})
		}
	}
}

func runOnce(t *testing.T, c Contestant) {
	t.Helper()
	for _, run := range []Run{c.Decode, c.Encode} {
		if run == nil {
			continue
		}
		if _, err := run(1); err != nil {
			t.Error(err)
		}
	}
}

// The script stops unless the reference writes back the very bytes that it read.
func TestReferenceCarriesTheSameData(t *testing.T) {
	for _, w := range Workloads {
		if w.NoReference {
			continue
		}
		c, stop, err := w.Reference()
		if errors.Is(err, ErrNoReference) {
			t.Skip(err)
		} else if err != nil {
			t.Fatal(err)
		}
		runOnce(t, c)
		if err := stop(); err != nil {
			t.Errorf("%s: %v", w.Name, err)
		}
	}
}

func TestBackwards(t *testing.T) {
	got := Backwards(must(wire.ParseJSON([]byte(`{"a":[1,{"b":2,"c":3}],"d":{}}`))))
	if want := `{"d":{},"a":[1,{"c":3,"b":2}]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCarefulRivalChecks(t *testing.T) {
	for _, c := range []struct {
		workload string
		decode   careful.Decode
		old, new string
	}{
		{"v8 request", careful.DecodeClient, "-43f4-", "-53f4-"},
		{"v8 request", careful.DecodeClient, "sessionId", "sessionID"},
		{"v8 request", careful.DecodeClient, "prompt", "promp\xff"},
		{"v8 delta", careful.DecodeServer, "service_update", "service_updatf"},
		{"v8 delta", careful.DecodeServer, "\x66member", "\x64type"},
		{"v1 delta", careful.DecodeEvent, "\x64text", "\x64next"},
		{"v1 snapshot", careful.DecodeEvent, "\x64edit", "\x60"},
	} {
		w := Workloads[slices.IndexFunc(Workloads, func(w Workload) bool { return w.Name == c.workload })]
		payload := string(must(w.messages())[0].AppendCBOR(nil))
		if _, err := c.decode([]byte(strings.Replace(payload, c.old, c.new, 1))); err == nil {
			t.Errorf("%s passes with %q for %q", c.workload, c.new, c.old)
		}
	}
}

func BenchmarkDecode(b *testing.B) { benchmark(b, func(c Contestant) Run { return c.Decode }) }

func BenchmarkEncode(b *testing.B) { benchmark(b, func(c Contestant) Run { return c.Encode }) }

func benchmark(b *testing.B, pick func(Contestant) Run) {
	label := strings.NewReplacer(" ", "-", "/", "-").Replace
	for _, w := range Workloads {
		b.Run(label(w.Name), func(b *testing.B) {
			for _, c := range must(w.Contestants()) {
				if pick(c) == nil {
					continue
				}
				b.Run(label(string(c.Name)), func(b *testing.B) {
					b.ReportAllocs()
					if _, err := pick(c)(b.N); err != nil {
						b.Fatal(err)
					}
				})
			}
		})
	}
}
