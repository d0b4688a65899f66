package wire_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/wire"
)

func TestAStringMakesTheSameValueAsItsKin(t *testing.T) {
	type kin string
	for _, text := range []string{"", "é", "\xff", strings.Repeat("a", 24), strings.Repeat("a", 38), strings.Repeat("a", 39)} {
		got, gotErr := wire.ValueOf(text, wire.MaxBytes(40))
		want, wantErr := wire.ValueOf(kin(text), wire.MaxBytes(40))
		if got != want || (gotErr == nil) != (wantErr == nil) {
			t.Errorf("%q gives %v, %v; want %v, %v", text, got, gotErr, want, wantErr)
		}
	}
}

func TestValueAccessors(t *testing.T) {
	for text, want := range map[string]string{
		`null`:              `null 0 "" false [] []`,
		`true`:              `boolean 0 "" false [] []`,
		`-3`:                `number 0 "" false [] []`,
		`0.5`:               `number 0 "" false [] []`,
		`"é"`:               `string 0 "é" true [] []`,
		`[1,[2],null]`:      `array 3 "" false [1 [2] null] []`,
		`{"b":{"":1},"":2}`: `object 2 "" false [] [b={"":1} =2]`,
	} {
		v := value(text)
		var entries []string
		for key, entry := range v.Entries() {
			if got, ok := v.Get(key); !ok || got != entry || entry != value(entry.String()) {
				t.Errorf("%s: Get(%q) = %s, %v; want %s", text, key, got, ok, entry)
			}
			entries = append(entries, key+"="+entry.String())
		}
		s, isText := v.Text()
		if got := fmt.Sprintf("%v %d %q %v %v %v", v.Kind(), v.Len(), s, isText, slices.Collect(v.Elements()), entries); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
		if _, ok := v.Get(""); ok != (v.Kind() == wire.KindObject) {
			t.Errorf(`%s: Get("") reports %v`, text, ok)
		}
	}
}

func TestZeroValueIsNull(t *testing.T) {
	var zero wire.Value
	if zero != value("null") || zero != must(anyCodec.DecodeCBOR(unhex("f6"))) || zero.String() != "null" || zero.Diagnostic() != "null" {
		t.Errorf("the zero Value is %s", zero)
	}
}

func TestValueEqual(t *testing.T) {
	groups := [][]string{
		{`0`, `-0`, `0.0`}, {`false`}, {`null`}, {`""`}, {`[]`}, {`{}`}, {`"0"`}, {`[1,2]`}, {`[2,1]`}, {`[[1],2]`}, {`[[1,2]]`},
		{`9007199254740992`, `9007199254740992.0`}, {`9007199254740993`},
		{`{"a":1,"b":{"c":[],"d":2}}`, `{"b":{"d":2.0,"c":[]},"a":1}`}, {`{"b":1,"a":{"c":[],"d":2}}`},
	}
	for i, group := range groups {
		for j, others := range groups {
			for _, a := range group {
				for _, b := range others {
					if got := value(a).Equal(value(b)); got != (i == j) {
						t.Errorf("%s equal to %s: %v", a, b, got)
					}
				}
			}
		}
	}
}

func TestValueInOtherCodecs(t *testing.T) {
	type holder struct{ A, B wire.Value }
	want := holder{A: value(`{"z":[1.5,9007199254740993],"a":"<"}`)}
	fromJSON, fromCBOR := holder{B: value("1")}, holder{B: value("1")}
	if err := json.Unmarshal(must(json.Marshal(want)), &fromJSON); err != nil || !fromJSON.A.Equal(want.A) || fromJSON.B != want.B {
		t.Errorf("through encoding/json: %v, %v", fromJSON, err)
	}
	if err := cbor.Unmarshal(must(cbor.Marshal(want)), &fromCBOR); err != nil || fromCBOR != want {
		t.Errorf("through fxamacker/cbor: %v, %v", fromCBOR, err)
	}
	wantError(t, json.Unmarshal([]byte(`{"A":{"k":1,"k":2}}`), &fromJSON), wire.ErrMalformed)
	wantError(t, cbor.Unmarshal(unhex("a1614181f7"), &fromCBOR), wire.ErrMalformed)
	if !fromJSON.A.Equal(want.A) || fromCBOR != want {
		t.Errorf("a failure changed the target: %v, %v", fromJSON, fromCBOR)
	}
}

func TestDiagnosticAtTheDeepest(t *testing.T) {
	if got := must(wire.ParseCBOR(nested(512, "80"), wire.MaxDepth(512))).Diagnostic(); len(got) != 2*513 {
		t.Errorf("got %q", got)
	}
}
