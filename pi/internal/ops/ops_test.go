package ops

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/internal/test/valuewalk"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/wire"
)

func parseBatch(text string) ([]chord.Op, error) {
	member, err := chord.StateMemberCodec.DecodeJSON([]byte(`{"name":"s","kind":"state","sequence":0,"ops":` + text + `}`))
	return member.Ops, err
}

func printBatch(t testing.TB, batch []chord.Op) string {
	t.Helper()
	texts := make([]string, len(batch))
	for i, op := range batch {
		text, err := chord.OpCodec.AppendJSON(nil, op)
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = string(text)
	}
	return "[" + strings.Join(texts, ",") + "]"
}

func follow(d *Decoder, tree delta.Tree, text string) (delta.Tree, error) {
	batch, err := parseBatch(text)
	if err != nil {
		return tree, err
	}
	ops, err := d.Decode(batch)
	if err != nil {
		return tree, err
	}
	return tree.Apply(ops...)
}

const start = `[["r",{"t":"ab","n":[1,2,3]}]]`

var decodeCases = []struct {
	batches []string
	want    string
	err     error
}{
	{batches: []string{`[["t",["t"],1.0],["a","c"],["t",1],["a","d"]]`}, want: `{"t":"cd","n":[1,2,3]}`},
	{batches: []string{`[["#",5,["t"]]]`, `[["d",5]]`}, want: `{"n":[1,2,3]}`},
	{batches: []string{`[["#",0,["t"]],["#",0,["n",0]],["d",0],["d"]]`}, want: `{"t":"ab","n":[3]}`},
	{batches: []string{`[["s",["t"],1],["#",0,["n"]],["s",["x"]]]`}, want: `{"t":["x"],"n":[1,2,3]}`},
	{batches: []string{`[["p",["n"],0,1,[]],["p",9,9,[4]],["m",[2,1,0]]]`}, want: `{"t":"ab","n":[4,3,2]}`},
	{batches: []string{`[["r",[1,2]],["m",[],[1,0]],["p",[],0,0,[{"__proto__":1}]]]`}, want: `[{"__proto__":1},2,1]`},
	{batches: []string{`[["a",0,"x"]]`}, err: ErrMalformed},
	{batches: []string{`[["a",["t"],"x"]]`, `[["a","x"]]`}, err: ErrMalformed},
	{batches: []string{`[["#",0,["t"]],["a","x"]]`}, err: ErrMalformed},
	{batches: []string{`[["#",0,["t"]]]`, start, `[["a",0,"x"]]`}, err: ErrMalformed},
	{batches: []string{`[["a",["t"],"x"],["r",{"t":""}],["a","x"]]`}, err: ErrMalformed},
	{batches: []string{`[["s",[],1]]`}, err: ErrMalformed},
	{batches: []string{`[["#",0,[]],["d",0]]`}, err: ErrMalformed},
	{batches: []string{`[["r",[]],["p",[],0,0,[]],["s",1]]`}, err: ErrMalformed},
	{batches: []string{`[["s",["__proto__"],1]]`}, err: wire.ErrSchema},
	{batches: []string{`[["#",0,["constructor","x"]]]`}, err: wire.ErrSchema},
	{batches: []string{`[["t",["t"],-1]]`}, err: wire.ErrSchema},
	{batches: []string{`[["x",["t"]]]`}, err: wire.ErrSchema},
	{batches: []string{`[["d",["t"],1]]`}, err: wire.ErrSchema},
}

func TestDecode(t *testing.T) {
	for _, c := range decodeCases {
		var d Decoder
		tree, err := follow(&d, delta.Tree{}, start)
		for i := 0; i < len(c.batches) && err == nil; i++ {
			tree, err = follow(&d, tree, c.batches[i])
		}
		if !errors.Is(err, c.err) || (err == nil && tree.String() != c.want) {
			t.Errorf("%s: got %s, %v; want %s, %v", c.batches, tree, err, c.want, c.err)
		}
	}
}

func TestEncodeUsesTheDictionary(t *testing.T) {
	var e Encoder
	add := delta.Op{Verb: delta.Append, Path: delta.Path{delta.Key("t")}, Text: "x"}
	for _, step := range []struct {
		ops  []delta.Op
		want string
	}{
		{[]delta.Op{add, add}, `[["a",["t"],"x"],["a","x"]]`},
		{[]delta.Op{add}, `[["#",0,["t"]],["a",0,"x"]]`},
		{[]delta.Op{add}, `[["a",0,"x"]]`},
		{[]delta.Op{{Verb: delta.Set}, {Verb: delta.Splice}, add}, `[["r",null],["p",[],0,0,[]],["a",["t"],"x"]]`},
	} {
		if got := printBatch(t, e.Encode(step.ops)); got != step.want {
			t.Errorf("got %s, want %s", got, step.want)
		}
	}
}

func TestDictionariesAreBounded(t *testing.T) {
	var (
		e Encoder
		d Decoder
	)
	for i := range 5 * maxPaths {
		for _, n := range []int{i, i, i / 2} {
			op := delta.Op{Verb: delta.Delete, Path: delta.Path{delta.Index(int64(n))}}
			if got, err := d.Decode(e.Encode([]delta.Op{op})); err != nil || got[0].Path[0] != op.Path[0] {
				t.Fatalf("path %d became %v, %v", n, got, err)
			}
		}
	}
	if len(e.ids) > maxPaths || len(d.paths) > maxPaths {
		t.Errorf("the encoder holds %d paths and its peer %d", len(e.ids), len(d.paths))
	}

	long := chord.Path{chord.Key(strings.Repeat("k", 1<<20))}
	define := func(step int64) (err error) {
		for id := int64(0); id < 20 && err == nil; id++ {
			_, err = d.Decode([]chord.Op{&chord.Define{ID: id * step, Path: long}})
		}
		return err
	}
	if err := define(0); err != nil {
		t.Errorf("redefining one id gave %v", err)
	}
	if err := define(1); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("defining 20 MiB gave %v", err)
	}
}

func TestDeriveEncodeDecodeApply(t *testing.T) {
	forms := map[string]int{}
	for seed := range uint64(60) {
		var (
			e    Encoder
			d    Decoder
			last wire.Value
			tree delta.Tree
		)
		for value := range valuewalk.Walk(t, seed, 150) {
			batch := e.Encode(delta.Derive(last, value))
			for _, op := range batch {
				forms[fmt.Sprintf("%T", op)]++
			}
			text := printBatch(t, batch)
			next, err := follow(&d, tree, text)
			if err != nil || !next.Value().Equal(value) || !tree.Value().Equal(last) {
				t.Fatalf("seed %d: %s\nafter %s\nis %s (%v)\nwant %s", seed, tree, text, next, err, value)
			}
			last, tree = value, next
		}
	}
	for form := range strings.FieldsSeq("Replace Define Set Delete Append ShortAppend Truncate Splice ShortSplice") {
		if forms["*chord."+form] < 10 {
			t.Errorf("the walks made only %d of %s", forms["*chord."+form], form)
		}
	}
}

// FuzzDecode also derives ops back from whatever value the input builds.
func FuzzDecode(f *testing.F) {
	for _, c := range decodeCases {
		f.Add(c.batches[0], c.batches[len(c.batches)-1])
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		var d Decoder
		tree, _ := follow(&d, delta.Tree{}, start)
		for _, batch := range []string{first, second} {
			before := tree.Value()
			next, err := follow(&d, tree, batch)
			if tree.Value() != before || (err != nil && next.Value() != before) {
				t.Fatalf("%s changed %s to %s", batch, before, tree)
			}
			again, err := tree.Apply(delta.Derive(before, next.Value())...)
			if err != nil || !again.Value().Equal(next.Value()) {
				t.Fatalf("deriving %s from %s gave %s, %v", next, before, again, err)
			}
			tree = next
		}
	})
}

func TestLongBatchOfTinyOps(t *testing.T) {
	const n = 50_000
	tree, err := follow(new(Decoder), delta.Tree{}, `[["r",[]],["m",[],[]]`+strings.Repeat(`,["m",[]]`, n)+strings.Repeat(`,["p",0,0,[1]]`, n)+`]`)
	if err != nil || tree.Len() != n {
		t.Errorf("got %d elements, %v", tree.Len(), err)
	}
}
