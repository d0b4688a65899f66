package wire_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

// both has a JSON and a text form, which differ.
type both int

func (b both) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "[%d]", b), nil }
func (b both) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "t%d", b), nil }

func (b *both) UnmarshalJSON(text []byte) error { return second(fmt.Sscanf(string(text), "[%d]", b)) }
func (b *both) UnmarshalText(text []byte) error { return second(fmt.Sscanf(string(text), "t%d", b)) }

type (
	inner struct {
		A, B int
		C    int `json:"D"`
	}
	Other struct{ B, D, E int }
	outer struct {
		inner
		*Other
		A     string
		Named inner `json:"named,omitzero"`
		Dash  int   `json:"-,"` //nolint:staticcheck // the key is a dash
	}
)

var leafTypes = []reflect.Type{
	reflect.TypeFor[bool](), reflect.TypeFor[int8](), reflect.TypeFor[int64](), reflect.TypeFor[uint8](), reflect.TypeFor[uint64](),
	reflect.TypeFor[float32](), reflect.TypeFor[float64](), reflect.TypeFor[string](), reflect.TypeFor[[]byte](),
	reflect.TypeFor[json.Number](), reflect.TypeFor[json.RawMessage](), reflect.TypeFor[time.Time](), reflect.TypeFor[netip.Addr](),
	reflect.TypeFor[both](), reflect.TypeFor[outer](), reflect.TypeFor[wire.Value](), reflect.TypeFor[wire.Optional[int]](),
	reflect.TypeFor[wire.Nullable[time.Time]](), reflect.TypeFor[wire.Maybe[float32]](), reflect.TypeFor[wire.Optional[*both]](),
}

// A chooser makes random Go types and values, and random JSON.
type chooser struct{ *rand.Rand }

func pick[T any](c chooser, from ...T) T { return from[c.IntN(len(from))] }

func (c chooser) goType(depth int) reflect.Type {
	if depth == 0 {
		return pick(c, leafTypes...)
	}
	switch elem := c.goType(depth - 1); c.IntN(8) {
	case 0:
		return elem
	case 1:
		return reflect.PointerTo(elem)
	case 2:
		return reflect.SliceOf(elem)
	case 3:
		return reflect.ArrayOf(2, elem)
	case 4:
		return reflect.MapOf(pick(c, reflect.TypeFor[string](), reflect.TypeFor[int8](), reflect.TypeFor[netip.Addr]()), elem)
	}
	var fields []reflect.StructField
	for _, name := range []string{"A", "B", "C"} {
		tag := pick(c, "", "", "a", "b", "-", "it's") + pick(c, "", "", ",omitempty", ",omitzero", ",string")
		fields = append(fields, reflect.StructField{Name: name, Type: c.goType(c.IntN(depth)), Tag: reflect.StructTag(`json:"` + tag + `"`)})
	}
	return reflect.StructOf(fields)
}

// fill leaves no slice or map nil, since those are written as empty ones by design.
func (c chooser) fill(v reflect.Value) {
	set := func(choices ...any) { v.Set(reflect.ValueOf(pick(c, choices...)).Convert(v.Type())) }
	switch v.Interface().(type) {
	case json.Number:
		set("", "12", "-0.25", "1e3", "x")
	case json.RawMessage:
		set([]byte(nil), `{"a": [1]}`, "null")
	case []byte:
		set([]byte(nil), "", "\xff\x00bytes")
	case time.Time:
		set(time.Time{}, time.Unix(1700000000, 5).UTC())
	case netip.Addr:
		set(netip.Addr{}, netip.IPv6Loopback())
	case wire.Value:
		set(wire.Value{}, value(`{"z":1,"a":[]}`))
	case outer:
		set(outer{}, outer{inner: inner{1, 2, 3}, Other: &Other{4, 5, 6}, A: "a", Named: inner{B: 1}})
	case string:
		set("", "é<\n", "12")
	case bool:
		set(true, false)
	case float32, float64:
		set(0.0, 0.1, 2.0, 1e-7, 3e30, c.NormFloat64())
	default:
		c.fillByKind(v)
	}
}

func (c chooser) fillByKind(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		if c.IntN(3) > 0 {
			v.Set(reflect.New(t.Elem()))
			c.fill(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		if n := c.IntN(3); t.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(t, n, n))
		}
		for i := range v.Len() {
			c.fill(v.Index(i))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range c.IntN(4) {
			key, elem := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			c.fill(key)
			c.fill(elem)
			v.SetMapIndex(key, elem)
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			c.fill(field)
		}
	default:
		v.Set(reflect.ValueOf(pick[int64](c, 0, 1, -7, math.MaxInt64, math.MinInt64)).Convert(t))
	}
}

func (c chooser) json(depth int) string {
	switch n := c.IntN(4); {
	case depth > 0 && n == 0:
		return "[" + pick(c, "", c.json(depth-1), c.json(depth-1)+","+c.json(depth-1)) + "]"
	case depth > 0 && n < 3:
		return fmt.Sprintf(`{%q:%s,%q:%s}`, pick(c, "a", "A", "1", "::1"), c.json(depth-1), pick(c, "b", "B", "c", "e", "300"), c.json(depth-1))
	}
	return pick(c, `null`, `true`, `0`, `-1`, `300`, `0.1`, `1e+39`, `1700000000000`, `""`, `"12"`, `"true"`, `"\"a\""`, `"null"`, `"::1"`, `"AQI="`, `"2026-01-02T03:04:05Z"`)
}

func TestGoValuesCrossAsInEncodingJSON(t *testing.T) {
	c, agreed := chooser{rand.New(rand.NewPCG(1, 1))}, map[string]int{}
	decode := func(typ reflect.Type, v wire.Value) {
		got, want := reflect.New(typ).Interface(), reflect.New(typ).Interface()
		v = must(wire.ParseJSON(v.AppendJSON(nil))) // so that a Value in the target is held alike
		err, wantErr := v.Decode(got), json.Unmarshal(v.AppendJSON(nil), want)
		if (err == nil) != (wantErr == nil) || (err == nil && !reflect.DeepEqual(got, want)) {
			t.Fatalf("%s into %s:\n got %+v, %v\nwant %+v, %v", v, typ, got, err, want, wantErr)
		}
		agreed[fmt.Sprint("decoded ", err == nil)]++
	}
	for range 4000 {
		typ := c.goType(c.IntN(4))
		v := reflect.New(typ)
		c.fill(v.Elem())
		got, err := wire.ValueOf(v.Interface())
		text, wantErr := json.Marshal(v.Interface())
		if (err == nil) != (wantErr == nil) || (err == nil && got != value(string(text))) {
			t.Fatalf("%s:\n got %s, %v\nwant %s, %v", typ, got, err, text, wantErr)
		}
		agreed[fmt.Sprint("encoded ", err == nil)]++
		if err == nil {
			decode(typ, got)
		}
		decode(typ, value(c.json(2)))
	}
	for _, outcome := range []string{"encoded true", "encoded false", "decoded true", "decoded false"} {
		if agreed[outcome] < 20 {
			t.Errorf("too few of one outcome: %v", agreed)
		}
	}
}

type tuple struct {
	_    struct{} `cbor:",toarray"`
	X, Y int
}

func TestValueOfByDesign(t *testing.T) {
	for want, in := range map[string]any{
		`[[],{},null]`:            []any{[]int(nil), map[int]int(nil), []byte(nil)},
		`{"zebra":1,"apple":"x"}`: settings{Zebra: 1, Apple: "x"},
		`[1,2]`:                   tuple{X: 1, Y: 2},
		`[7]`:                     []any{*big.NewInt(7)},
		`{"k":0.1}`:               map[any]float32{"k": 0.1},
	} {
		if got, err := wire.ValueOf(in); err != nil || got.String() != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

func TestDecodeByDesign(t *testing.T) {
	for text, want := range map[string]any{
		`1e18`:                              int64(1e18),
		`[1,0.5,18446744073709551615]`:      []any{int64(1), 0.5, *new(big.Int).SetUint64(math.MaxUint64)},
		`{"Zebra":2,"zebra":1,"ZEBRA":"x"}`: settings{Zebra: 1},
		`{"ZEBRA":1,"apple":"x","APPLE":1}`: settings{Zebra: 1, Apple: "x"},
		`[1,2]`:                             tuple{X: 1, Y: 2},
		`{"a":null}`:                        struct{ A wire.Optional[int] }{},
	} {
		got := reflect.New(reflect.TypeOf(want))
		if err := value(text).Decode(got.Interface()); err != nil || !reflect.DeepEqual(got.Elem().Interface(), want) {
			t.Errorf("%s: got %v, %v", text, got.Elem(), err)
		}
	}
}

func TestDecodeFillsWhatAnInterfacePointsTo(t *testing.T) {
	var n int
	var target, self any = &n, nil
	self = &self
	if err := errors.Join(value("3").Decode(&target), value("4").Decode(&self)); err != nil || n != 3 || self != int64(4) {
		t.Errorf("got %v, %v, %v", n, self, err)
	}
}

type endless *endless

func TestGoValueErrorsHaveAPath(t *testing.T) {
	type hidden struct{ *inner }
	for want, err := range map[string]error{
		`/a: has 3 elements, which do not fit in a Go [2]int`:           value(`{"a":[1,2,3]}`).Decode(new(struct{ A [2]int })),
		`/1: does not fit in a Go int8`:                                 value(`[1,300]`).Decode(new([]int8)),
		`/x: key does not fit in a Go int`:                              value(`{"x":1}`).Decode(new(map[int]int)),
		`/0: Time.UnmarshalJSON: input is not a JSON string`:            value(`[1700000000000]`).Decode(new([]time.Time)),
		`/A: cannot set the embedded *wire_test.inner, which is not ex`: value(`{"A":1}`).Decode(new(hidden)),
		`/0: cannot be stored in a Go error`:                            value(`[1]`).Decode(new([]error)),
		`the Go value is cyclic`:                                        value(`1`).Decode(new(endless)),
		`/f/0: a Go func() has no JSON form`:                            second(wire.ValueOf(map[string]any{"f": []any{func() {}}})),
		`/0: a Go bool cannot be a key`:                                 second(wire.ValueOf([]any{map[bool]int{true: 1}})),
		`/1/a: duplicate`:                                               second(wire.ValueOf([]any{1, json.RawMessage(`{"a":1,"a":2}`)})),
		`/0: text is not valid UTF-8`:                                   second(wire.ValueOf([]string{"\xff"})),
	} {
		if _, ok := errors.AsType[*wire.Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkGoValue(b *testing.B) {
	in := []settings{{Zebra: 1, Apple: "x"}, {Empty: "text", More: map[string]int{"a": 1, "b": 2}}}
	v := must(wire.ValueOf(in))
	b.Run("ValueOf", func(b *testing.B) {
		for b.Loop() {
			must(wire.ValueOf(in))
		}
	})
	b.Run("Decode", func(b *testing.B) {
		for b.Loop() {
			must(0, v.Decode(new([]settings)))
		}
	})
}

func TestAWholeFloatReachesAnUnmarshalerInDigits(t *testing.T) {
	for text, want := range map[string]string{"1e18": "1000000000000000000", "-100000000000000000000": "-100000000000000000000"} {
		var (
			n      big.Int
			number json.Number
		)
		v, err := wire.ParseJSON([]byte(text))
		if err = errors.Join(err, v.Decode(&n), v.Decode(&number)); err != nil || n.String() != want || number.String() != want {
			t.Errorf("%s gives %v and %s, %v", text, &n, number, err)
		}
	}
}
