package wire_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/wire"
)

func TestOptionalAndNullableAccessors(t *testing.T) {
	var (
		absent wire.Optional[int]
		null   wire.Nullable[int]
	)
	_, present := absent.Get()
	_, valid := null.Get()
	if present || valid || !absent.IsZero() || absent.Or(7) != 7 || null.Or(7) != 7 {
		t.Error("a zero Optional or Nullable holds a value")
	}
	_, present = wire.Some(0).Get()
	_, valid = wire.NonNull(0).Get()
	if !present || !valid || wire.Some(0).IsZero() || wire.Some(0).Or(7) != 0 || wire.NonNull(0).Or(7) != 0 {
		t.Error("a held zero counts as no value")
	}
}

func TestAbsentNullAndPresentSurviveEveryCodec(t *testing.T) {
	type states struct {
		O wire.Optional[int]                `json:"o,omitzero"`
		N wire.Nullable[string]             `json:"n"`
		B wire.Optional[wire.Nullable[int]] `json:"b,omitzero"`
		V wire.Optional[wire.Value]         `json:"v,omitzero"`
		Z wire.Optional[wire.Null]          `json:"z,omitzero"`
	}
	for text, want := range map[string]states{
		`{"n":null}`:                            {},
		`{"o":0,"n":"","b":0}`:                  {O: wire.Some(0), N: wire.NonNull(""), B: wire.Some(wire.NonNull(0))},
		`{"n":null,"b":null,"v":null,"z":null}`: {B: wire.Some(wire.Nullable[int]{}), V: wire.Some(wire.Value{}), Z: wire.Some(wire.Null{})},
		`{"n":"null","v":1}`:                    {N: wire.NonNull("null"), V: wire.Some(value("1"))},
	} {
		for i, got := range []string{
			string(must(json.Marshal(want))), must(wire.ValueOf(want)).String(), must(wire.ParseCBOR(must(cbor.Marshal(want)))).String(),
		} {
			if got != text {
				t.Errorf("route %d: got %s, want %s", i, got, text)
			}
		}
		if got := decodeEachWay(t, text, states{N: wire.NonNull("old")}); got != [3]states{want, want, want} {
			t.Errorf("%s: got %+v", text, got)
		}
	}
}

// decodeEachWay stores text in a T through encoding/json, Decode and fxamacker/cbor.
func decodeEachWay[T any](t *testing.T, text string, old T) (got [3]T) {
	t.Helper()
	got = [3]T{old, old, old}
	if err := errors.Join(json.Unmarshal([]byte(text), &got[0]), value(text).Decode(&got[1]), cbor.Unmarshal(cborOf(text), &got[2])); err != nil {
		t.Errorf("%s: %v", text, err)
	}
	return got
}

func TestNullIsAbsentWhereAnOptionalCannotHoldIt(t *testing.T) {
	type fields struct {
		N wire.Optional[int]
		T wire.Optional[time.Time]
		P wire.Optional[*int]
	}
	want := fields{P: wire.Some[*int](nil)}
	if got := decodeEachWay(t, `{"N":null,"T":null,"P":null}`, fields{N: wire.Some(1)}); got != [3]fields{want, want, want} {
		t.Errorf("got %+v", got)
	}
}

func TestMaybe(t *testing.T) {
	type field struct {
		M wire.Maybe[int] `json:"m,omitzero"`
	}
	for _, c := range []struct {
		text            string
		m               wire.Maybe[int]
		absent, null    bool
		valueOrFallback int
	}{
		{`{}`, wire.Maybe[int]{}, true, false, 7},
		{`{"m":null}`, wire.NullOf[int](), false, true, 7},
		{`{"m":0}`, wire.Just(0), false, false, 0},
	} {
		want, old := field{c.m}, field{}
		if _, ok := c.m.Get(); ok == (c.absent || c.null) || c.m.IsZero() != c.absent || c.m.IsNull() != c.null || c.m.Or(7) != c.valueOrFallback {
			t.Errorf("the accessors of %#v are wrong", c.m)
		}
		written := [3]string{string(must(json.Marshal(want))), must(wire.ValueOf(want)).String(), must(wire.ParseCBOR(must(cbor.Marshal(want)))).String()}
		if written != [3]string{c.text, c.text, c.text} {
			t.Errorf("got %v, want %s", written, c.text)
		}
		if !c.absent {
			old.M = wire.Maybe[int]{Value: 9, Present: true, Null: true}
		}
		if got := decodeEachWay(t, c.text, old); got != [3]field{want, want, want} {
			t.Errorf("%s: got %#v", c.text, got)
		}
	}
}

func TestHoldersPrintReadably(t *testing.T) {
	type point struct{ X wire.Optional[int] }
	for got, want := range map[string]string{
		fmt.Sprint(wire.Some(1), wire.Optional[int]{}, wire.NonNull("a"), wire.Nullable[int]{}): `1 <absent> a null`,
		fmt.Sprint(wire.Just(1), wire.Maybe[int]{}, wire.NullOf[int](), wire.Null{}):            `1 <absent> null null`,
		fmt.Sprint(wire.Some(wire.Nullable[int]{}), wire.Some(value(`{"a":[1]}`))):              `null {"a":[1]}`,
		fmt.Sprint(wire.Some[any](new("id")), wire.Some[*int](nil), wire.Some[error](nil)):      `id <nil> <nil>`,
		fmt.Sprint(wire.Some(big.NewInt(5)), wire.Some(*big.NewInt(6)), wire.Some(math.NaN())):  `5 6 NaN`,
		fmt.Sprintf("%+v %q %03d", wire.Some(&point{}), wire.Just("a"), wire.Some(7)):           `{X:<absent>} "a" 007`,
		fmt.Sprintf("%#v", wire.Some("a")):                                                      `wire.Optional[string]{Value:"a", Present:true}`,
		fmt.Sprint(cycles()["Optional"]):                                                        `&{<nil> <cyclic> null}`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	var out strings.Builder
	for _, handler := range []slog.Handler{slog.NewTextHandler(&out, nil), slog.NewJSONHandler(&out, nil)} {
		slog.New(handler).Info("", "a", wire.Some(1), "b", wire.NullOf[int](), "c", value(`[1]`), "d", wire.NonNull("x"))
	}
	if !strings.Contains(out.String(), `a=1 b=null c=[1] d=x`) || !strings.Contains(out.String(), `"a":1,"b":null,"c":[1],"d":"x"`) {
		t.Errorf("slog wrote %s", &out)
	}
}
