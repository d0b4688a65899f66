package delta_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/wire"
)

func parse(t testing.TB, text string) wire.Value {
	t.Helper()
	v, err := wire.ParseJSON([]byte(text), wire.MaxDepth(delta.MaxDepth))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func path(segments ...any) delta.Path {
	var p delta.Path
	for _, s := range segments {
		if i, ok := s.(int); ok {
			p = append(p, delta.Index(int64(i)))
		} else {
			p = append(p, delta.Key(fmt.Sprint(s)))
		}
	}
	return p
}

func TestApply(t *testing.T) {
	const start = `{"s":"4😀\n5😀\nx","a":[1,2,3],"o":{"7":true}}`
	nine, items := parse(t, "9"), []wire.Value{parse(t, "8"), parse(t, "9")}
	for _, c := range []struct {
		op        delta.Op
		key, want string // want is empty for a misfit
	}{
		{delta.Op{Verb: delta.Set, Path: path("a", 1), Value: nine}, "a", `[1,9,3]`},
		{delta.Op{Verb: delta.Set, Path: path("a", 3), Value: nine}, "a", `[1,2,3,9]`},
		{delta.Op{Verb: delta.Set, Path: path("o", 7), Value: nine}, "o", `{"7":9}`},
		{delta.Op{Verb: delta.Set, Path: path("o", "1"), Value: nine}, "o", `{"7":true,"1":9}`},
		{delta.Op{Verb: delta.Delete, Path: path("a", 0)}, "a", `[2,3]`},
		{delta.Op{Verb: delta.Delete, Path: path("o", "7")}, "o", `{}`},
		{delta.Op{Verb: delta.Delete, Path: path("o", "absent")}, "o", `{"7":true}`},
		{delta.Op{Verb: delta.Append, Path: path("s"), Text: "é"}, "s", `"4😀\n5😀\nxé"`},
		{delta.Op{Verb: delta.Truncate, Path: path("s"), Count: 7}, "s", `"\nx"`},
		{delta.Op{Verb: delta.Truncate, Path: path("s"), Count: 1 << 50}, "s", `""`},
		{delta.Op{Verb: delta.Splice, Path: path("a"), Index: 1, Count: 1, Items: items}, "a", `[1,8,9,3]`},
		{delta.Op{Verb: delta.Splice, Path: path("a"), Index: 1 << 50, Count: 1 << 50, Items: items}, "a", `[1,2,3,8,9]`},
		{delta.Op{Verb: delta.Splice, Path: path("a"), Count: 9}, "a", `[]`},
		{delta.Op{Verb: delta.Move, Path: path("a"), Order: []int64{2, 0, 1}}, "a", `[3,1,2]`},
		{op: delta.Op{Verb: delta.Set, Path: path("a", 4)}},
		{op: delta.Op{Verb: delta.Set, Path: path("a", "0")}},
		{op: delta.Op{Verb: delta.Set, Path: path("a", -1)}},
		{op: delta.Op{Verb: delta.Set, Path: path("absent", "x")}},
		{op: delta.Op{Verb: delta.Set, Path: path("s", "x")}},
		{op: delta.Op{Verb: delta.Delete, Path: path("a", 3)}},
		{op: delta.Op{Verb: delta.Delete, Path: path("absent", "x")}},
		{op: delta.Op{Verb: delta.Delete}},
		{op: delta.Op{Verb: delta.Append, Path: path("a")}},
		{op: delta.Op{Verb: delta.Append, Path: path("absent")}},
		{op: delta.Op{Verb: delta.Append, Path: path("s"), Text: "\xff"}},
		{op: delta.Op{Verb: delta.Truncate, Path: path("s"), Count: 2}},
		{op: delta.Op{Verb: delta.Truncate, Path: path("s"), Count: -1}},
		{op: delta.Op{Verb: delta.Splice, Path: path("o")}},
		{op: delta.Op{Verb: delta.Splice, Path: path("a"), Count: -1}},
		{op: delta.Op{Verb: delta.Move, Path: path("a"), Order: []int64{0, 1}}},
		{op: delta.Op{Verb: delta.Move, Path: path("a"), Order: []int64{0, 1, 1}}},
	} {
		before := delta.TreeOf(parse(t, start))
		after, err := before.Apply(delta.Op{Verb: delta.Set, Path: path("first")}, c.op)
		got, _ := after.Get(c.key)
		switch {
		case c.want == "" && (!errors.Is(err, delta.ErrMisfit) || after.String() != start):
			t.Errorf("%+v: got %s, %v; want a misfit and no change", c.op, after, err)
		case c.want != "" && (err != nil || got.String() != c.want):
			t.Errorf("%+v: got %s, %v; want %s", c.op, got, err, c.want)
		case before.String() != start:
			t.Errorf("%+v changed the old tree to %s", c.op, before)
		}
	}
}

// Each step starts from a random earlier version, which no later step may disturb.
func TestVersionsAreIndependent(t *testing.T) {
	type version struct {
		tree    delta.Tree
		numbers []int
		text    string
		fields  map[string]int
	}
	random := rand.New(rand.NewPCG(1, 2))
	versions := []version{{tree: delta.TreeOf(parse(t, `{"n":[],"t":"","f":{}}`)), fields: map[string]int{}}}
	number := func(n int) wire.Value { return parse(t, fmt.Sprint(n)) }
	for step := range 1500 {
		v := versions[max(0, len(versions)-1-random.IntN(2))]
		start, count := random.IntN(len(v.numbers)+1), random.IntN(1+len(v.numbers)/(1+random.IntN(60)))
		splice := delta.Op{Verb: delta.Splice, Path: path("n"), Index: int64(start), Count: int64(count)}
		var added []int
		for i := range random.IntN(40) {
			added, splice.Items = append(added, step+i), append(splice.Items, number(step+i))
		}
		v.numbers = slices.Concat(v.numbers[:start], added, v.numbers[min(start+count, len(v.numbers)):])
		drop, key := random.IntN(1+len(v.text)/20), fmt.Sprint(random.IntN(300))
		v.text = v.text[drop:] + fmt.Sprint(step)
		field := delta.Op{Verb: delta.Set, Path: path("f", key), Value: number(step)}
		v.fields = maps.Clone(v.fields)
		if v.fields[key] = step; step%3 == 0 {
			field.Verb = delta.Delete
			delete(v.fields, key)
		}
		var err error
		v.tree, err = v.tree.Apply(splice, field,
			delta.Op{Verb: delta.Truncate, Path: path("t"), Count: int64(drop)},
			delta.Op{Verb: delta.Append, Path: path("t"), Text: fmt.Sprint(step)})
		if err != nil {
			t.Fatal(err)
		}
		versions = append(versions, v)
	}
	for i, v := range versions {
		want, err := wire.ValueOf(map[string]any{"n": v.numbers, "t": v.text, "f": v.fields})
		got := v.tree.Value()
		if err != nil || !got.Equal(want) {
			t.Fatalf("version %d is %s, want %s (%v)", i, got, want, err)
		}
		if n := len(got.AppendCBOR(nil)); v.tree.Size() < n || v.tree.Size() > 2*n+32 {
			t.Fatalf("version %d has %d bytes, but Size is %d", i, n, v.tree.Size())
		}
	}
}

func TestReading(t *testing.T) {
	for _, padding := range []string{"", strings.Repeat("x", 500)} {
		tree := delta.TreeOf(parse(t, `{"z":[1,"two","`+padding+`"],"a":{"b":null}}`))
		list, _ := tree.Get("z")
		second, _ := list.At(1)
		text, _ := second.Text()
		null, found := tree.Get("a", "b")
		var keys []string
		for key := range tree.Entries() {
			keys = append(keys, key)
		}
		got := fmt.Sprintln(tree.Kind(), keys, list.Len(), len(slices.Collect(list.Elements())), text, null, found)
		if want := "object [z a] 3 3 two null true\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		_, past := list.At(3)
		_, through := tree.Get("z", "")
		if _, isText := list.Text(); past || through || isText {
			t.Errorf("found what is not there: %v %v %v", past, through, isText)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := parse(t, strings.Repeat("[", delta.MaxDepth)+"1"+strings.Repeat("]", delta.MaxDepth))
	tree := delta.TreeOf(parse(t, `{"t":""}`))
	if _, err := tree.Apply(delta.Op{Verb: delta.Set, Path: path("x"), Value: deep}); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("nesting too deep gave %v", err)
	}
	if got, err := tree.Apply(delta.Op{Verb: delta.Set, Value: deep}); err != nil || !got.Value().Equal(deep) {
		t.Errorf("nesting at the limit gave %v", err)
	}
	piece := parse(t, `"`+strings.Repeat("x", 8<<20)+`"`)
	var ops []delta.Op
	for i := range delta.MaxSize / (8 << 20) {
		ops = append(ops, delta.Op{Verb: delta.Set, Path: path(i), Value: piece})
	}
	if _, err := tree.Apply(ops...); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("growing too large gave %v", err)
	}
}

func TestTokenAllocatesOnlyTheChange(t *testing.T) {
	const n = 100_000
	var keys strings.Builder
	for i := range n {
		fmt.Fprintf(&keys, `"k%d":"",`, i)
	}
	for name, c := range map[string]struct {
		state string
		path  delta.Path
	}{
		"text":   {`{"t":"` + strings.Repeat("x", 10*n) + `"}`, path("t")},
		"array":  {"[" + strings.Repeat(`"",`, n) + `""]`, path(n / 2)},
		"object": {"{" + keys.String() + `"t":""}`, path("k500")},
	} {
		token := delta.Op{Verb: delta.Append, Path: c.path, Text: "token "}
		tree, err := delta.TreeOf(parse(t, c.state)).Apply(token)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for i := 0; i < 1000 && err == nil; i++ {
			tree, err = tree.Apply(token)
		}
		runtime.ReadMemStats(&after)
		if each := (after.TotalAlloc - before.TotalAlloc) / 1000; err != nil || each > 4096 {
			t.Errorf("%s: a token allocates %d bytes (%v)", name, each, err)
		}
	}
}

func TestDeriveIsCompact(t *testing.T) {
	verbs := [...]string{"set", "delete", "append", "truncate", "splice"}
	for _, c := range []struct{ from, to, want string }{
		{`{"a":1,"b":2}`, `{"b":2,"a":1}`, ``},
		{`"a"`, `"ab"`, `set  "ab";`},
		{`{"t":"a"}`, `{"t":"a😀"}`, `append /t 😀;`},
		{`{"t":"1😀\n2😀\n3😀\n"}`, `{"t":"2😀\n3😀\n4"}`, `truncate /t 4;append /t 4;`},
		{`{"t":"abcdef"}`, `{"t":"ef"}`, `truncate /t 4;`},
		{`{"t":"abc"}`, `{"t":"cxyz"}`, `set /t "cxyz";`},
		{`{"a":1,"b":2}`, `{"b":2,"c":3}`, `set /c 3;delete /a;`},
		{`[1,2]`, `[1,2,3]`, `splice  2 0 [3];`},
		{`[1,2,3,4]`, `[1,4]`, `splice  1 2 [];`},
		{`[1,2,3,4]`, `[2,3,4,5]`, `splice  0 1 [];splice  3 0 [5];`},
		{`[2,3,4,5]`, `[1,2,3,4]`, `splice  0 0 [1];splice  4 1 [];`},
		{`[1,{"t":"a"}]`, `[1,{"t":"ab"},2]`, `append /1/t b;splice  2 0 [2];`},
		{`{"o":{"__proto__":1}}`, `{"o":{"__proto__":2}}`, `set /o {"__proto__":2};`},
		{`{"o":{"constructor":1}}`, `{"o":{}}`, `set /o {};`},
		{`{"prototype":1,"a":1}`, `{"prototype":1,"a":2}`, `set /a 2;`},
		{`[1,2,3,4,5,6,7,8,9,10]`, `[0,0,0,0,0,0,0,0,0,0]`, `set  [0,0,0,0,0,0,0,0,0,0];`},
	} {
		var got string
		for _, op := range delta.Derive(parse(t, c.from), parse(t, c.to)) {
			detail := [...]string{op.Value.String(), "", op.Text, fmt.Sprint(op.Count), fmt.Sprint(op.Index, op.Count, op.Items)}
			got += strings.TrimSpace(fmt.Sprint(verbs[op.Verb], " ", op.Path, " ", detail[op.Verb])) + ";"
		}
		if got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.from, c.to, got, c.want)
		}
	}
}
