// Package state measures what one streamed token costs a consumer, by the size of the state.
package state

import (
	"fmt"
	"iter"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

const (
	token = "word "
	// round is the tokens after which a state starts over, so that a small one stays small.
	round = 2000
)

// A shape makes a state of about size bytes, and says where tokens go.
type shape struct {
	name string
	make func(size int) (state any, path []any)
}

func entries(size int) []any {
	all := make([]any, size/200)
	for i := range all {
		all[i] = map[string]any{"id": fmt.Sprint("entry-", i), "text": strings.Repeat("x", 175)}
	}
	return all
}

var shapes = []shape{
	// As the Pi agent streams: beside the transcript.
	{"beside-array", func(size int) (any, []any) {
		return map[string]any{"transcript": entries(size), "streaming": map[string]any{"text": ""}}, []any{"streaming", "text"}
	}},
	{"inside-array", func(size int) (any, []any) {
		return map[string]any{"transcript": entries(size)}, []any{"transcript", size/200 - 1, "text"}
	}},
	{"one-text", func(size int) (any, []any) {
		return map[string]any{"text": strings.Repeat("x", size)}, []any{"text"}
	}},
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// bySize runs rounds on a 10 KB and a 10 MB state in turn, and reports each one's time for a token and their ratio.
// start returns the function that takes the next token.
func bySize(b *testing.B, build func(size int) wire.Value, start func(state wire.Value, size int) (next, stop func())) {
	sizes := [2]int{10_000, 10_000_000}
	states := [2]wire.Value{build(sizes[0]), build(sizes[1])}
	var spent [2]time.Duration
	for b.Loop() {
		for i := range states {
			next, stop := start(states[i], sizes[i])
			next()       // the first token moves a text to where it can grow
			runtime.GC() // and the snapshot's garbage is not the tokens' cost
			began := time.Now()
			for range round {
				next()
			}
			spent[i] += time.Since(began)
			stop()
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(spent[0])/float64(b.N*round), "ns/token-10KB")
	b.ReportMetric(float64(spent[1])/float64(b.N*round), "ns/token-10MB")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "10MB/10KB")
}

// compare is bySize for each shape.
func compare(b *testing.B, start func(b *testing.B, state wire.Value, path []any) (next, stop func())) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			paths := map[int][]any{}
			build := func(size int) wire.Value {
				var state any
				state, paths[size] = s.make(size)
				return must(wire.ValueOf(state))
			}
			bySize(b, build, func(state wire.Value, size int) (next, stop func()) { return start(b, state, paths[size]) })
		})
	}
}

// BenchmarkApply is the op alone.
func BenchmarkApply(b *testing.B) {
	compare(b, func(_ *testing.B, state wire.Value, path []any) (next, stop func()) {
		tree, op := delta.TreeOf(state), delta.Op{Verb: delta.Append, Text: token}
		for _, step := range path {
			segment := delta.Key(fmt.Sprint(step))
			if i, ok := step.(int); ok {
				segment = delta.Index(int64(i))
			}
			op.Path = append(op.Path, segment)
		}
		return func() { tree = must(tree.Apply(op)) }, func() {}
	})
}

// BenchmarkReplica is the whole way: a frame over an in-memory connection, decoding, the
// dictionary, the op, and the event that a reader gets.
func BenchmarkReplica(b *testing.B) {
	compare(b, func(b *testing.B, state wire.Value, path []any) (next, stop func()) {
		s := newStream(b, "s", "state", service.Address{}, state, []any{"#", 0, path}, []any{[]any{"a", 0, token}})
		pull, done := iter.Pull2(s.caller.Watch(b.Context(), "s", service.Singleton))
		expect := func(kind service.EventKind) {
			if event, err, _ := pull(); event.Kind != kind {
				b.Fatalf("got %v, %v, %v; want %v", event.Kind, event.Err, err, kind)
			}
		}
		expect(service.Opened)
		expect(service.Changed)
		expect(service.Synced)
		return func() { s.send(); expect(service.Changed) }, func() { done(); s.stop() }
	})
}
