// Package valuewalk makes seeded sequences of JSON values for tests, each a few edits from the last.
package valuewalk

import (
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/wire"
)

var (
	keys   = []string{"a", "b", "c", "text", "", "0", "12", "a/b", "😀", "length", "toString", "__proto__", "constructor", "prototype"}
	pieces = []string{"a", "aa", "word ", "\n", "é", "你好", "😀", "𠮷", "👩‍💻", "🇯🇵", "\x00", "\uFEFF"}
)

type walker struct{ *rand.Rand }

// Walk yields steps values. They have emoji, and the keys that JavaScript reserves.
func Walk(t testing.TB, seed uint64, steps int) iter.Seq[wire.Value] {
	return func(yield func(wire.Value) bool) {
		w := walker{rand.New(rand.NewPCG(seed, 5))}
		var v any = map[string]any{"text": w.text(), "list": w.list(2), "nested": w.fresh(3)}
		if seed%4 == 0 {
			v = w.list(2)
		}
		for range steps {
			value, err := wire.ValueOf(v)
			if err != nil {
				t.Fatal(err)
			}
			if !yield(value) {
				return
			}
			for range 1 + w.IntN(3) {
				v = w.edit(v)
			}
		}
	}
}

func (w walker) text() string {
	var b strings.Builder
	for range w.IntN(12) {
		b.WriteString(pieces[w.IntN(len(pieces))])
	}
	return b.String()
}

func (w walker) list(depth int) []any {
	list := make([]any, w.IntN(1+w.IntN(8*depth+1)))
	for i := range list {
		list[i] = w.fresh(depth - 1)
	}
	return list
}

func (w walker) fresh(depth int) any {
	switch n := w.IntN(8); {
	case n < 2 && depth > 0:
		object := map[string]any{}
		for range w.IntN(6) {
			object[keys[w.IntN(len(keys))]] = w.fresh(depth - 1)
		}
		return object
	case n < 4 && depth > 0:
		return w.list(depth)
	case n < 6:
		return w.text()
	}
	return []any{nil, true, false, 0, -7, int64(1 << 40), 0.25}[w.IntN(7)]
}

func (w walker) edit(v any) any {
	if w.IntN(150) == 0 {
		return w.fresh(2)
	}
	switch v := v.(type) {
	case string:
		runes := []rune(v)
		return string(runes[w.IntN(2)*w.IntN(len(runes)/2+1):]) + w.text()
	case []any:
		return w.editList(v)
	case map[string]any:
		key, action := keys[w.IntN(len(keys))], w.IntN(8)
		switch {
		case action == 0:
			delete(v, key)
		case action == 1 || len(v) == 0:
			v[key] = w.fresh(2)
		default:
			key = slices.Sorted(maps.Keys(v))[w.IntN(len(v))]
			v[key] = w.edit(v[key])
		}
		return v
	}
	return w.fresh(1)
}

func (w walker) editList(list []any) []any {
	at := w.IntN(len(list) + 1)
	switch action := w.IntN(8); {
	case action == 0 || len(list) == 0:
		return slices.Insert(list, at, w.list(1)...)
	case action == 1:
		return slices.Delete(list, at, min(len(list), at+w.IntN(4)))
	case action == 2:
		return append(list[1:], w.fresh(1))
	case action == 3:
		return append([]any{w.fresh(1)}, list[:len(list)-1]...)
	}
	list[at%len(list)] = w.edit(list[at%len(list)])
	return list
}
