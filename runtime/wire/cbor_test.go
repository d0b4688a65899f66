package wire_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/protogen/protogen/runtime/wire"
)

// acceptedCBOR is legal under the pi profile. shortest is empty where that is the input.
var acceptedCBOR = []struct{ name, in, json, shortest string }{
	{"zero", "00", "0", ""},
	{"23", "17", "23", ""},
	{"24", "1818", "24", ""},
	{"256", "190100", "256", ""},
	{"65536", "1a00010000", "65536", ""},
	{"2^32", "1b0000000100000000", "4294967296", ""},
	{"largest", "1b001fffffffffffff", "9007199254740991", ""},
	{"least", "3b001ffffffffffffe", "-9007199254740991", ""},
	{"long integer", "1b0000000000000008", "8", "08"},
	{"long negative", "390017", "-24", "37"},
	{"long text", "7a0000000161", `"a"`, "6161"},
	{"long array", "990001f6", "[null]", "81f6"},
	{"long map and key", "b801 780161 f5", `{"a":true}`, "a16161f5"},
	{"fraction", "fb3ff8000000000000", "1.5", ""},
	{"whole float", "fb4020000000000000", "8", "08"},
	{"largest whole float", "fb433fffffffffffff", "9007199254740991", "1b001fffffffffffff"},
	{"negative zero", "fb8000000000000000", "-0", ""},
	{"subnormal", "fb0000000000000001", "5e-324", ""},
	{"simple values", "83f4f5f6", "[false,true,null]", ""},
	{"empty things", "836080a0", `["",[],{}]`, ""},
	{"leading BOM", "64efbbbf61", "\"\ufeffa\"", ""},
	{"control characters", "62000a", `"\u0000\n"`, ""},
	{"astral text", "64f09f9880", `"😀"`, ""},
	{"any key order", "a2616201616102", `{"b":1,"a":2}`, ""},
	{"__proto__", "a1695f5f70726f746f5f5f01", `{"__proto__":1}`, ""},
	{"same key in a child", "a26161a1616201616202", `{"a":{"b":1},"b":2}`, ""},
}

// refusedCBOR is malformed under the pi profile. wide is its JSON where the default profile takes it.
var refusedCBOR = []struct{ name, in, says, wide string }{
	{"nothing", "", "cut short", ""},
	{"2^53", "1b0020000000000000", "2^53", "9007199254740992"},
	{"-2^53", "3b001fffffffffffff", "2^53", "-9007199254740992"},
	{"2^64-1", "1bffffffffffffffff", "2^53", "18446744073709551615"},
	{"-2^63", "3b7fffffffffffffff", "2^53", "-9223372036854775808"},
	{"below -2^63", "3b8000000000000000", "2^53", ""},
	{"float 2^53", "fb4340000000000000", "2^53", "9.007199254740992e+15"},
	{"float -1e300", "fbfe37e43c8800759c", "2^53", "-1e+300"},
	{"float16", "f93e00", "float16", "1.5"},
	{"float32", "fa41000000", "float32", "8"},
	{"float16 infinity", "f97c00", "float16", ""},
	{"NaN", "fb7ff8000000000000", "finite", ""},
	{"infinity", "fb7ff0000000000000", "finite", ""},
	{"negative infinity", "fbfff0000000000000", "finite", ""},
	{"stray continuation byte", "6180", "UTF-8", ""},
	{"overlong UTF-8", "62c080", "UTF-8", ""},
	{"surrogate", "63eda080", "UTF-8", ""},
	{"past U+10FFFF", "64f4908080", "UTF-8", ""},
	{"bad key", "a161ff00", "UTF-8", ""},
	{"integer key", "a10102", "key is not text", ""},
	{"array key", "a18002", "key is not text", ""},
	{"duplicate key", "a2616101616102", "duplicate", ""},
	{"duplicate empty key", "a260016002", "duplicate", ""},
	{"duplicate with a long head", "a261610178016102", "duplicate", ""},
	{"tag", "c100", "tag 1", ""},
	{"bignum", "c24101", "tag 2", ""},
	{"self-described", "d9d9f700", "tag 55799", ""},
	{"indefinite array", "9fff", "array of indefinite length", ""},
	{"indefinite map", "bfff", "map of indefinite length", ""},
	{"indefinite text", "7fff", "text of indefinite length", ""},
	{"indefinite bytes", "5fff", "byte string of indefinite length", ""},
	{"break", "ff", "break", ""},
	{"undefined", "f7", "undefined", ""},
	{"simple 0", "e0", "simple", ""},
	{"false in two bytes", "f814", "simple", ""},
	{"simple 255", "f8ff", "simple value 255", ""},
	{"reserved head", "1c", "reserved", ""},
	{"trailing byte", "0000", "follow", ""},
	{"cut head", "1901", "cut short", ""},
	{"cut float", "fb00", "cut short", ""},
	{"cut text", "6261", "cut short", ""},
	{"cut array", "8201", "cut short", ""},
	{"key without value", "a16161", "cut short", ""},
	{"text of 2^64-1 bytes", "7bffffffffffffffff", "cut short", ""},
	{"text of 2^32 bytes", "7b0000000100000000", "cut short", ""},
}

func TestAcceptedCBOR(t *testing.T) {
	for _, c := range acceptedCBOR {
		t.Run(c.name, func(t *testing.T) {
			in, shortest := unhex(c.in), unhex(c.shortest)
			if c.shortest == "" {
				shortest = in
			}
			got, err := anyCodec.DecodeCBOR(in)
			if err = errors.Join(err, wire.Check(in)); err != nil {
				t.Fatal(err)
			}
			if got.String() != c.json || got != value(c.json) || got != must(wire.ParseCBOR(in)) {
				t.Errorf("got %s, want %s", got, c.json)
			}
			if out := must(anyCodec.AppendCBOR(nil, got)); !bytes.Equal(out, shortest) {
				t.Errorf("encodes as %x, want %x", out, shortest)
			}
		})
	}
}

func TestRefusedCBOR(t *testing.T) {
	for _, c := range refusedCBOR {
		t.Run(c.name, func(t *testing.T) {
			in := unhex(c.in)
			for _, err := range []error{
				wire.Check(in), wire.Unmarshal(in, new(any)), second(anyCodec.DecodeCBOR(in)), second(treeCodec.DecodeCBOR(in)),
			} {
				if own := wantError(t, err, wire.ErrMalformed); !strings.Contains(own.Message, c.says) {
					t.Errorf("%q does not say %q", own.Message, c.says)
				}
			}
			wide, err := anyCodec.DecodeCBOR(in, wire.WideNumbers(true))
			if c.wide == "" {
				wantError(t, err, wire.ErrMalformed)
			} else if err != nil || wide.String() != c.wide {
				t.Errorf("with wide numbers: %s, %v; want %s", wide, err, c.wide)
			}
		})
	}
}

func TestByteStringsAreLegalOnlyInTheCBORLayer(t *testing.T) {
	payload := unhex("81 42 00ff")
	var got [][]byte
	if err := wire.Unmarshal(payload, &got); err != nil || !bytes.Equal(must(wire.Marshal(got)), payload) {
		t.Errorf("got %x, %v", got, err)
	}
	for _, err := range []error{second(anyCodec.DecodeCBOR(payload)), second(wire.ParseCBOR(payload))} {
		wantPlace(t, wantError(t, err, wire.ErrSchema), "/0", 1)
	}
}

// Each length has its own way of checking text, so a bad byte is tried in every place of each.
func TestUTF8AtEveryPlace(t *testing.T) {
	for size := 1; size <= 140; size++ {
		for at := range size {
			for _, part := range []string{"\x80", "\xc3", "é", "\xed\xa0\x80", "😀"} {
				text := strings.Repeat("a", at) + part + strings.Repeat("a", size-1-at)
				payload := slices.Concat(unhex("a2 646b696473 80 646e616d65"), []byte{0x78, byte(len(text))}, []byte(text))
				for i, err := range []error{
					wire.Check(payload), second(treeCodec.DecodeCBOR(payload)), second(treeCodec.AppendCBOR(nil, tree{Name: text})),
				} {
					if (err == nil) != utf8.ValidString(text) {
						t.Fatalf("route %d, %q: error %v", i, text, err)
					}
				}
			}
		}
	}
}

// mapOf has the keys 0 to n-1, and then the extra ones again.
func mapOf(n int, extra ...int) []byte {
	payload := longHead(0xba, n+len(extra))
	for i := range n + len(extra) {
		if i >= n {
			i = extra[i-n]
		}
		payload = append(fmt.Appendf(append(payload, 0x66), "%06d", i), 0)
	}
	return payload
}

func TestDuplicateKeysInMapsOfEverySize(t *testing.T) {
	for n := 1; n < 80; n++ {
		if err := wire.Check(mapOf(n)); err != nil {
			t.Fatalf("%d keys: %v", n, err)
		}
		for repeated := range n {
			err := wantError(t, wire.Check(mapOf(n, repeated)), wire.ErrMalformed)
			wantPlace(t, err, fmt.Sprintf("/%06d", repeated), 5+8*n)
		}
	}
}

func TestDepthLimit(t *testing.T) {
	for depth, options := range map[int][]wire.Option{64: nil, 0: {wire.MaxDepth(0)}, 512: {wire.MaxDepth(512)}} {
		for inner, fits := range map[string]bool{"00": true, "80": true, "a0": true, "8100": false, "8180": false, "a16000": false} {
			payload := nested(depth, inner)
			deep, parseErr := wire.ParseCBOR(payload, wire.MaxDepth(512))
			text := strings.Repeat("[", depth) + must(wire.ParseCBOR(unhex(inner))).String() + strings.Repeat("]", depth)
			errs := []error{
				wire.Check(payload, options...), wire.Unmarshal(payload, new(any), options...),
				second(anyCodec.DecodeCBOR(payload, options...)), second(anyCodec.DecodeJSON([]byte(text), options...)),
			}
			if parseErr == nil {
				errs = append(errs, second(anyCodec.AppendCBOR(nil, deep, options...)), second(wire.Marshal(deep, options...)))
			}
			for i, err := range errs {
				if fits && err != nil || !fits && !errors.Is(err, wire.ErrLimit) {
					t.Errorf("route %d, %s at depth %d: error %v", i, inner, depth, err)
				}
			}
		}
	}
}

func TestTypedLimits(t *testing.T) {
	v := tree{Name: "a", Kids: []tree{{Kids: []tree{}}, {Kids: []tree{}}, {Kids: []tree{}}}}
	payload := must(treeCodec.AppendCBOR(nil, v))
	for name, limit := range map[string]func(slack int) wire.Option{
		"depth": func(slack int) wire.Option { return wire.MaxDepth(3 + slack) },
		"items": func(slack int) wire.Option { return wire.MaxItems(int64(3 + slack)) },
		"bytes": func(slack int) wire.Option { return wire.MaxBytes(int64(len(payload) + slack)) },
	} {
		t.Run(name, func(t *testing.T) {
			routes := func(o wire.Option) []error {
				return []error{
					second(treeCodec.DecodeCBOR(payload, o)), second(treeCodec.AppendCBOR(nil, v, o)),
					second(treeCodec.DecodeJSON(must(treeCodec.AppendJSON(nil, v)), o)),
					second(anyCodec.AppendCBOR(nil, must(treeCodec.EncodeValue(v)), o)),
				}
			}
			if err := errors.Join(routes(limit(0))...); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			for _, err := range routes(limit(-1)) {
				wantError(t, err, wire.ErrLimit)
			}
		})
	}
}

// opinion is fxamacker/cbor, set as near to the strict subset as it goes.
var opinion = must(cbor.DecOptions{
	DupMapKey: cbor.DupMapKeyEnforcedAPF, IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden,
	NaN: cbor.NaNDecodeForbidden, Inf: cbor.InfDecodeForbidden, MaxNestedLevels: 512, MaxArrayElements: 1 << 20, MaxMapPairs: 1 << 20,
	SimpleValues: must(cbor.NewSimpleValueRegistryFromDefaults(cbor.WithRejectedSimpleValue(23))),
}.DecMode())

// asJSON applies the rules that fxamacker/cbor lacks to what it decoded, and gives each number one form.
func asJSON(v any, depth int) (_ any, ok bool) {
	ok = depth <= wire.DefaultMaxDepth
	child := func(v any) any {
		v, fine := asJSON(v, depth+1)
		ok = ok && fine
		return v
	}
	switch v := v.(type) {
	case []byte, cbor.SimpleValue, big.Int:
		return nil, false
	case uint64:
		return new(big.Float).SetUint64(v).Text('f', 0), ok
	case int64:
		return new(big.Float).SetInt64(v).Text('f', 0), ok
	case float64:
		if v == math.Trunc(v) {
			return big.NewFloat(v).Text('f', 0), ok
		}
	case string:
		return []byte(v), ok
	case []any:
		elements := make([]any, len(v))
		for i, element := range v {
			elements[i] = child(element)
		}
		return elements, ok
	case map[any]any:
		entries := map[string]any{}
		for key, entry := range v {
			name, isText := key.(string)
			ok = ok && isText
			entries[name] = child(entry)
		}
		return entries, ok
	}
	return v, ok
}

func secondOpinion(payload []byte) (any, bool) {
	var v any
	if opinion.Unmarshal(payload, &v) != nil {
		return nil, false
	}
	return asJSON(v, 0)
}

// FuzzCBOR holds the reader to the verdict and value of fxamacker/cbor, and to its own round trips.
func FuzzCBOR(f *testing.F) {
	for _, c := range acceptedCBOR {
		f.Add(unhex(c.in))
	}
	for _, c := range refusedCBOR {
		f.Add(unhex(c.in))
	}
	f.Add(mapOf(40))
	f.Add(nested(64, "80"))
	f.Add(cborOf(`{"name":"a","kids":[{"kids":[],"name":"é"}]}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		got, err := wire.ParseCBOR(payload)
		want, legal := secondOpinion(payload)
		if legal && err != nil && strconv.IntSize == 32 {
			t.Skip("fxamacker/cbor takes a length of 2^32 for 0 on 32-bit targets")
		}
		if legal != (err == nil) {
			t.Fatalf("error %v, but fxamacker/cbor says legal=%v", err, legal)
		}
		narrow, narrowErr := anyCodec.DecodeCBOR(payload)
		typed, typedErr := treeCodec.DecodeCBOR(payload)
		if (narrowErr == nil && (narrow != got || err != nil)) || (typedErr == nil && !must(treeCodec.EncodeValue(typed)).Equal(narrow)) {
			t.Fatalf("readers disagree: %s, %s, %v", got, narrow, typed)
		}
		if err != nil {
			if own, ok := errors.AsType[*wire.Error](err); !ok || own.Offset < 0 || own.Offset > int64(len(payload)) {
				t.Fatalf("error %#v", err)
			}
			return
		}
		shortest := got.AppendCBOR(nil)
		if again, _ := secondOpinion(shortest); !reflect.DeepEqual(again, want) {
			t.Fatalf("the value changed to %s", hex.EncodeToString(shortest))
		}
		if again, err := wire.ParseJSON(got.AppendJSON(nil)); err != nil || !again.Equal(got) || !bytes.Equal(again.AppendCBOR(nil), shortest) {
			t.Fatalf("%s came back from JSON as %s, %v", got, again, err)
		}
	})
}
