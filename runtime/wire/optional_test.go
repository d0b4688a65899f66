package wire_test

import (
	"encoding/json"
	"errors"
	"testing"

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
		`{"n":"null","v":[1]}`:                  {N: wire.NonNull("null"), V: wire.Some(value("[1]"))},
	} {
		for i, got := range []string{
			string(must(json.Marshal(want))), must(wire.ValueOf(want)).String(), must(wire.ParseCBOR(must(cbor.Marshal(want)))).String(),
		} {
			if got != text {
				t.Errorf("route %d: got %s, want %s", i, got, text)
			}
		}
		got := [3]states{{N: wire.NonNull("old")}, {N: wire.NonNull("old")}, {N: wire.NonNull("old")}}
		err := errors.Join(json.Unmarshal([]byte(text), &got[0]), value(text).Decode(&got[1]), cbor.Unmarshal(cborOf(text), &got[2]))
		if err != nil || got != [3]states{want, want, want} {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
}
