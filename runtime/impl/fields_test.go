package impl_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// tableCodec reads a struct of integers by table.
func tableCodec(table *impl.KeyTable) *wire.Codec[map[string]int64] {
	return impl.NewCodec(impl.ProfileDefault, func(d *impl.Decoder) map[string]int64 {
		var fields impl.Fields
		got := map[string]int64{}
		for d.Field(&fields, table) {
			got[table.Names[fields.Index]] = d.Int()
		}
		return got
	}, nil)
}

// The tables have keys of every length, keys that begin alike, constants, and more keys than a word has bits.
func TestFieldsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		table := randomTable(random)
		codec := tableCodec(table)
		for range 10 {
			keys := randomKeys(random, table)
			var entries []string
			want := map[string]int64{}
			for i, key := range keys {
				value := fmt.Sprint(i)
				if at := slices.Index(table.Names, key); at >= 0 && table.Constants[at] != "" {
					value = table.Constants[at]
				} else {
					want[key] = int64(i)
				}
				entries = append(entries, fmt.Sprintf("%q:%s", key, value))
			}
			text := "{" + strings.Join(entries, ",") + "}"
			got, err := codec.DecodeJSON([]byte(text))
			if cause := causeFor(table, keys); !errors.Is(err, cause) || (err == nil && !maps.Equal(got, want)) {
				t.Fatalf("%s with %q required: got %v, %v; want %v", text, table.Required, got, err, cause)
			}
		}
	}
}

func randomTable(random *rand.Rand) *impl.KeyTable {
	table := &impl.KeyTable{}
	for i := range []int{0, 1, 5, 30, 64, 65, 140}[random.IntN(7)] {
		name := strings.Repeat("k", random.IntN(30)) + fmt.Sprint(i)
		table.Names = append(table.Names, name)
		table.Constants = append(table.Constants, []string{"", "", "", "", "true", "null", `"c"`, `"a rather long constant"`}[random.IntN(8)])
		if random.IntN(2) == 0 {
			table.Required = append(table.Required, name)
		}
	}
	return table
}

// randomKeys leaves out some optional keys, and now and then shuffles, drops, repeats or adds one.
func randomKeys(random *rand.Rand, table *impl.KeyTable) []string {
	keys := slices.DeleteFunc(slices.Clone(table.Names), func(key string) bool { return random.IntN(2) == 0 && !slices.Contains(table.Required, key) })
	if len(keys) == 0 {
		return nil
	}
	switch i, j := random.IntN(len(keys)), random.IntN(len(keys)); random.IntN(8) {
	case 0:
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
	case 1:
		keys[i], keys[j] = keys[j], keys[i]
	case 2:
		keys = slices.Delete(keys, i, i+1)
	case 3:
		keys = slices.Insert(keys, i, keys[j])
	case 4:
		keys = slices.Insert(keys, i, keys[j]+"?")
	}
	return keys
}

func causeFor(table *impl.KeyTable, keys []string) error {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(key string) bool { return !slices.Contains(all, key) })
	}
	switch {
	case len(slices.Compact(slices.Sorted(slices.Values(keys)))) < len(keys):
		return wire.ErrMalformed
	case !within(keys, table.Names) || !within(table.Required, keys):
		return wire.ErrSchema
	}
	return nil
}

func TestAWrongConstantIsShown(t *testing.T) {
	codec := tableCodec(&impl.KeyTable{Names: []string{"t", "b", "n"}, Constants: []string{`"c"`, "true", "null"}})
	long := strings.Repeat("x", 1000)
	for text, want := range map[string]string{
		`{"t":"d"}`:            `/t: must be "c", not "d"`,
		`{"t":"` + long + `"}`: `/t: must be "c", not "` + long[:60] + `"...`,
		`{"t":1}`:              `/t: must be a string, not an integer`,
		`{"b":false}`:          `/b: must be true, not false`,
		`{"n":false}`:          `/n: must be null, not a boolean`,
	} {
		if _, err := codec.DecodeJSON([]byte(text)); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
