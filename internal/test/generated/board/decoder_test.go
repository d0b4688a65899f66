package board

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/generated/board/tolerant"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/impl/outline"
	"github.com/protogen/protogen/runtime/wire"
)

type object = map[string]any

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// An editor makes random changes, most of which the schema accepts.
type editor struct{ *rand.Rand }

func (e editor) text() string {
	return strings.Repeat([]string{"a", "é", "😀"}[e.IntN(3)], []int{0, 2, 30, 90, 290, 590}[e.IntN(6)]) + fmt.Sprint(e.IntN(9))
}

func (e editor) note() any {
	switch e.IntN(8) {
	case 0:
		return e.text()
	case 1:
		return object{"kind": "list", "text": []any{e.text(), e.text()}}
	case 2:
		return object{"kind": e.text(), "text": e.text()}
	}
	return object{"kind": "short", "text": e.text()}
}

func (e editor) state() delta.Tree {
	notes, byName := make([]any, e.IntN(300)), object{}
	for i := range notes {
		notes[i] = e.note()
	}
	for i := range e.IntN(40) {
		byName[fmt.Sprint("n", i)] = e.note()
	}
	long := strings.Repeat("x", 300)
	return delta.TreeOf(must(wire.ValueOf(object{
		"notes": notes, "byName": byName, "few": []any{long, long, "c"}, "unique": []any{long, "b"},
		"bounded": long, "letters": long, "anything": object{"b": long, "a": []any{long}},
		"tree": object{"text": long, "next": object{"text": nil, "all": []any{object{"text": long}, object{}}}},
	})))
}

// op changes some part of t, which stands at path.
func (e editor) op(t delta.Tree, path delta.Path) delta.Op {
	value := func(v any) wire.Value { return must(wire.ValueOf(v)) }
	place := func() int { return []int{0, t.Len() - 1, e.IntN(t.Len())}[e.IntN(3)] }
	switch kind, deeper := t.Kind(), t.Len() > 0 && (len(path) == 0 || e.IntN(2) == 0); {
	case len(path) > 0 && e.IntN(20) == 0:
		return delta.Op{Verb: delta.Delete, Path: path}
	case len(path) > 1 && e.IntN(10) == 0:
		return delta.Op{Verb: delta.Set, Path: path, Value: value([]any{e.note(), "short", "list", nil}[e.IntN(4)])}
	case kind == wire.KindString && e.IntN(4) == 0:
		return delta.Op{Verb: delta.Truncate, Path: path, Count: int64(2 * e.IntN(200))}
	case kind == wire.KindString:
		return delta.Op{Verb: delta.Append, Path: path, Text: []string{"abc", e.text()}[e.IntN(2)]}
	case kind == wire.KindArray && deeper:
		i := place()
		item, _ := t.At(i)
		return e.op(item, append(path, delta.Index(int64(i))))
	case kind == wire.KindArray:
		op := delta.Op{Verb: delta.Splice, Path: path, Index: int64([]int{0, t.Len(), e.IntN(t.Len() + 1)}[e.IntN(3)]), Count: int64(e.IntN(2) * e.IntN(4))}
		for range e.IntN(4) {
			op.Items = append(op.Items, value([]any{e.note(), e.text()}[e.IntN(2)]))
		}
		return op
	case deeper:
		skip := place()
		for key, child := range t.Entries() {
			if skip--; skip < 0 {
				return e.op(child, append(path, delta.Key(key)))
			}
		}
	}
	return delta.Op{Verb: delta.Set, Path: append(path, delta.Key(fmt.Sprint("n", e.IntN(50)))), Value: value(e.note())}
}

// A Decoder must give the value or the error that decoding all would, and never change a value afterwards.
func TestDecoderAgreesWithDecode(t *testing.T) {
	agrees(t, StateCodec, &outlineOfState, func(s State) { _ = append(s.Notes, nil) })
	agrees(t, tolerant.StateCodec, tolerant.Outline, func(s tolerant.State) { _ = append(s.Notes, nil) })
}

// agrees tries random changes. use does to each value what a caller may.
func agrees[T any](t *testing.T, codec *wire.Codec[T], root *outline.Node, use func(T)) {
	refused := 0
	for seed := range uint64(8) {
		e, decoder := editor{rand.New(rand.NewPCG(seed, 0))}, delta.NewDecoder(codec, root)
		var got, want []T
		for tree, step := e.state(), 0; step < 100; step++ {
			next := tree
			for range e.IntN(4) {
				next, _ = next.Apply(e.op(next, nil)) // an op that does not fit changes nothing
			}
			whole, wantErr := delta.Decode(next, codec)
			grafted, err := decoder.Decode(next)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || !reflect.DeepEqual(grafted, whole) {
				t.Fatalf("seed %d, step %d: got %v, want %v, or another value", seed, step, err, wantErr)
			}
			if err != nil {
				refused++
				continue
			}
			use(grafted)
			tree, got, want = next, append(got, grafted), append(want, whole)
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: a value has changed since it was returned", seed)
		}
	}
	if refused < 80 || refused > 400 {
		t.Errorf("the schema refused %d of 800 changes, which tests too little of one side", refused)
	}
}

func TestDecoderAllocatesOnlyTheChange(t *testing.T) {
	long := strings.Repeat("x", 300)
	note := object{"kind": "short", "text": long}
	item := []wire.Value{must(wire.ValueOf(note))}
	for name, op := range map[string]delta.Op{
		"a token beside the list": {Verb: delta.Append, Path: delta.Path{delta.Key("tree"), delta.Key("text")}, Text: "word"},
		"a token in the list":     {Verb: delta.Append, Path: delta.Path{delta.Key("notes"), delta.Index(7), delta.Key("text")}, Text: "w"},
		"an item at the end":      {Verb: delta.Splice, Path: delta.Path{delta.Key("notes")}, Index: 1 << 30, Items: item},
		"an item in the middle":   {Verb: delta.Splice, Path: delta.Path{delta.Key("notes")}, Index: 20, Items: item},
		"an item off the front":   {Verb: delta.Splice, Path: delta.Path{delta.Key("notes")}, Count: 1},
	} {
		tree := delta.TreeOf(must(wire.ValueOf(object{
			"notes": slices.Repeat([]any{note}, 5000), "few": []any{long, long}, "tree": object{"text": long},
			"byName": object{"a": note}, "anything": slices.Repeat([]any{note}, 5000),
		})))
		decoder := delta.NewDecoder(StateCodec, &outlineOfState)
		allocations := testing.AllocsPerRun(20, func() {
			tree = must(tree.Apply(op))
			must(decoder.Decode(tree))
		})
		if allocations > 200 {
			t.Errorf("%s takes %v allocations", name, allocations)
		}
	}
}
