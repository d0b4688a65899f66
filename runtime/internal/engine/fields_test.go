package engine_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A keyList describes a struct of integers and constants.
type keyList struct{ Names, Required, Constants []string }

// decoderFor returns a function that reads such a struct from JSON and from CBOR, and returns the integers by key.
func decoderFor(t *testing.T, keys *keyList) func(text string) (map[string]int64, error) {
	t.Helper()
	var (
		fields []reflect.StructField
		lines  []string
	)
	for i, name := range keys.Names {
		line, field := strconv.Quote(name), reflect.StructField{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[int64](), Tag: reflect.StructTag(name)}
		if !slices.Contains(keys.Required, name) {
			line, field.Type = line+" optional", reflect.TypeFor[wire.Optional[int64]]()
		}
		if keys.Constants[i] != "" {
			lines = append(lines, line+" fixed "+keys.Constants[i])
		} else {
			fields, lines = append(fields, field), append(lines, line+" int")
		}
	}
	goType := reflect.StructOf(fields)
	table := &impl.Table{Type: reflect.Zero(reflect.PointerTo(goType)).Interface(), Text: "struct {" + strings.Join(lines, "\n") + "}"}
	return func(text string) (map[string]int64, error) {
		t.Helper()
		v, twin, got := reflect.New(goType), reflect.New(goType), map[string]int64{}
		err := impl.UnmarshalJSON(table, v.Interface(), []byte(text))
		if value, invalid := wire.ParseJSON([]byte(text)); invalid == nil {
			if twinErr := impl.UnmarshalCBOR(table, twin.Interface(), value.AppendCBOR(nil)); fmt.Sprint(twinErr) != fmt.Sprint(err) || !twin.Elem().Equal(v.Elem()) {
				t.Fatalf("%s gives %v, %v as JSON, and %v, %v as CBOR", text, v, err, twin, twinErr)
			}
		}
		for field, value := range v.Elem().Fields() {
			if optional, ok := reflect.TypeAssert[wire.Optional[int64]](value); !ok {
				got[string(field.Tag)] = value.Int()
			} else if optional.Present {
				got[string(field.Tag)] = optional.Value
			}
		}
		return got, err
	}
}

// The tables have keys of every length, keys that begin alike, constants, and more keys than a word has bits.
func TestFieldsInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		table := randomTable(random)
		decode := decoderFor(t, table)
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
			got, err := decode(text)
			if cause := causeFor(table, keys); !errors.Is(err, cause) || (err == nil && !maps.Equal(got, want)) {
				t.Fatalf("%s with %q required: got %v, %v; want %v", text, table.Required, got, err, cause)
			}
		}
	}
}

func randomTable(random *rand.Rand) *keyList {
	table := &keyList{}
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
func randomKeys(random *rand.Rand, table *keyList) []string {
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

func causeFor(table *keyList, keys []string) error {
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
	decode := decoderFor(t, &keyList{Names: []string{"t", "b", "n"}, Constants: []string{`"c"`, "true", "null"}})
	long := strings.Repeat("x", 1000)
	for text, want := range map[string]string{
		`{"t":"d"}`:            `/t: must be "c", not "d"`,
		`{"t":"` + long + `"}`: `/t: must be "c", not "` + long[:60] + `"...`,
		`{"t":1}`:              `/t: must be a string, not an integer`,
		`{"b":false}`:          `/b: must be true, not false`,
		`{"n":false}`:          `/n: must be null, not a boolean`,
	} {
		if _, err := decode(text); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
