package wire_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

type settings struct {
	Zebra  int            `json:"zebra"`
	Apple  string         `cbor:"apple" json:"ignored"`
	Empty  string         `json:"empty,omitempty"`
	Hidden *settings      `json:"-"`
	More   map[string]int `json:"more,omitempty"`
}

func TestMarshal(t *testing.T) {
	looped := &settings{}
	looped.Hidden = looped
	shared := []int{1}
	for _, c := range []struct {
		in   any
		want string
	}{
		{nil, `null`},
		{(*int)(nil), `null`},
		{[]int(nil), `[]`},
		{map[string]int(nil), `{}`},
		{8.0, `8`},
		{math.Copysign(0, -1), `-0`},
		{float32(1.5), `1.5`},
		{[]float32{2}, `[2]`},
		{int64(1<<53 - 1), `9007199254740991`},
		{time.Date(2026, 1, 2, 3, 4, 5, 6e6, time.UTC), `"2026-01-02T03:04:05.006Z"`},
		{netip.MustParseAddr("::1"), `"::1"`},
		{json.RawMessage(`{"b": 1.0, "a": 2}`), `{"b":1,"a":2}`},
		{map[string]int{"b": 1, "c": 2, "a": 3}, `{"a":3,"b":1,"c":2}`},
		{settings{Zebra: 1, Apple: "x"}, `{"zebra":1,"apple":"x"}`},
		{looped, `{"zebra":0,"apple":""}`},
		{[][]int{shared, shared}, `[[1],[1]]`},
	} {
		if got, err := wire.Marshal(c.in); err != nil || !bytes.Equal(got, cborOf(c.want)) {
			t.Errorf("Marshal of %s: %x, %v", c.want, got, err)
		}
		if got, err := wire.ValueOf(c.in, wire.WideNumbers(false)); err != nil || got != value(c.want) {
			t.Errorf("ValueOf of %s: %s, %v", c.want, got, err)
		}
	}
}

func TestMarshalRefuses(t *testing.T) {
	for name, in := range map[string]any{
		"NaN":           math.NaN(),
		"infinity":      []float64{math.Inf(-1)},
		"2^53":          int64(1 << 53),
		"-2^53":         int64(-1 << 53),
		"whole float":   1e300,
		"bad text":      "\xff",
		"bad key":       map[string]int{"\xff": 1},
		"integer key":   map[int]int{1: 1},
		"channel":       make(chan int),
		"function":      map[string]any{"f": func() {}},
		"duplicate key": json.RawMessage(`{"a":1,"a":2}`),
	} {
		got, err := wire.Marshal(in)
		if _, ok := errors.AsType[*wire.Error](err); !ok || got != nil {
			t.Errorf("%s: got %x, %v", name, got, err)
		}
	}
}

func TestMarshalLimitCountsTheShortestForm(t *testing.T) {
	if _, err := wire.Marshal([]float64{1, 2}, wire.MaxBytes(3)); err != nil {
		t.Error(err)
	}
	wantError(t, second(wire.Marshal([]float64{1, 2}, wire.MaxBytes(2))), wire.ErrLimit)
}

type link struct {
	Next     *link
	Optional wire.Optional[*link] `json:",omitzero"`
	Nullable wire.Nullable[*link]
}

type embedding struct{ wire.Optional[*embedding] }

func cycles() map[string]any {
	embedded := &embedding{}
	embedded.Optional = wire.Some(embedded)
	pointer, optional, nullable := &link{}, &link{}, &link{}
	pointer.Next, optional.Optional, nullable.Nullable = pointer, wire.Some(optional), wire.NonNull(nullable)
	object, array, self := map[string]any{}, make([]any, 2), new(any)
	object["a"], object["b"], array[0], array[1], *self = object, object, array, array, self
	return map[string]any{"pointer": pointer, "Optional": optional, "Nullable": nullable, "map": object, "slice": array, "interface": self, "embedded": embedded}
}

func TestCyclicGoValueIsAnError(t *testing.T) {
	for name, v := range cycles() {
		t.Run(name, func(t *testing.T) {
			wantError(t, second(wire.Marshal(v)), wire.ErrLimit)
			wantError(t, second(wire.ValueOf(v, wire.MaxDepth(512))), wire.ErrLimit)
		})
	}
}

func TestCycleThroughOptionalIsAnErrorInEncodingJSON(t *testing.T) {
	for _, name := range []string{"Optional", "Nullable", "embedded"} {
		wantError(t, second(json.Marshal(cycles()[name])), wire.ErrLimit)
	}
}

func TestSharedPartsCannotBlowUp(t *testing.T) {
	var doubled any
	for range 60 {
		doubled = []any{doubled, doubled}
	}
	for name, v := range map[string]any{
		"containers": doubled,
		"text":       slices.Repeat([]string{strings.Repeat("a", 64*kib)}, 1000),
		"bytes":      slices.Repeat([][]byte{make([]byte, 64*kib)}, 1000),
	} {
		if size := allocated(func() {
			wantError(t, second(wire.Marshal(v, wire.MaxBytes(100_000))), wire.ErrLimit)
			wantError(t, second(wire.ValueOf(v, wire.MaxBytes(100_000))), wire.ErrLimit)
		}); size > 16*mib {
			t.Errorf("%s: refusing took %d MiB", name, size/mib)
		}
	}
}

func TestUnmarshal(t *testing.T) {
	for _, c := range []struct {
		payload []byte
		want    any
	}{
		{unhex("fb4020000000000000"), 8},
		{unhex("08"), 8.0},
		{cborOf(`{"zebra":1,"Zebra":2,"APPLE":"x","other":[]}`), settings{Zebra: 1}},
		{cborOf(`[1,-1,0.5,"a",null,{"k":true}]`), []any{int64(1), int64(-1), 0.5, "a", nil, map[string]any{"k": true}}},
		{cborOf(`"2026-01-02T03:04:05Z"`), time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)},
		{cborOf(`"::1"`), netip.MustParseAddr("::1")},
		{cborOf(`{"b":1,"a":[]}`), json.RawMessage(`{"b":1,"a":[]}`)},
		{zeros(200_000), make([]int, 200_000)},
	} {
		target := reflect.New(reflect.TypeOf(c.want))
		if err := wire.Unmarshal(c.payload, target.Interface()); err != nil || !reflect.DeepEqual(target.Elem().Interface(), c.want) {
			t.Errorf("into %T: got %v, %v", c.want, target.Elem(), err)
		}
	}
}

func TestDecodeRefusesWhatDoesNotFit(t *testing.T) {
	for text, target := range map[string]any{
		`1.5`: new(int), `300`: new(int8), `-1`: new(uint), `"1"`: new(int), `{"zebra":"x"}`: new(settings), `1`: nil, `2`: 2,
	} {
		wantError(t, value(text).Decode(target), wire.ErrSchema)
	}
}
