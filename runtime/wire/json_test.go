package wire_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/runtime/wire"
)

// acceptedJSON holds what each text is once it has been CBOR.
var acceptedJSON = map[string]string{
	"\t\r\n[ 1 , { \"a\" : null } ]\r\n": `[1,{"a":null}]`,
	`8.0`:                                `8`,
	`1E2`:                                `100`,
	`-0`:                                 `-0`,
	`-0.0e1`:                             `-0`,
	`0.1`:                                `0.1`,
	`9007199254740993`:                   `9007199254740993`,
	`-9223372036854775808`:               `-9223372036854775808`,
	`18446744073709551615`:               `18446744073709551615`,
	`18446744073709552000`:               `1.8446744073709552e+19`,
	`-123456789012345678.9e1`:            `-1234567890123456789`,
	`0.00000012`:                         `1.2e-7`,
	`"\ud83d\ude00\u00e9\/"`:             `"😀é/"`,
	`"<&>\u2028"`:                        "\"<&>\u2028\"",
	`{"b":1,"a":2,"":3,"1":4}`:           `{"b":1,"a":2,"":3,"1":4}`,
}

// In refusedJSON, ^ marks the offset and is not part of the text.
var refusedJSON = []struct{ text, path string }{
	{`^`, ""},
	{`[1,^`, ""},
	{`{"a":[1,2^`, "/a"},
	{`1 ^2`, ""},
	{`{}^}`, ""},
	{`[1^,]`, ""},
	{`[0^1]`, ""},
	{`{^a:1}`, ""},
	{`{^1:1}`, ""},
	{`{^[]:1}`, ""},
	{`{"a":^NaN}`, "/a"},
	{`^// note` + "\n1", ""},
	{"^\ufeff1", ""},
	{"[\"a^\xff\"]", "/0"},
	{"[\"a^\n\"]", "/0"},
	{`["^\ud800"]`, "/0"},
	{`{"a": 1, ^"a": 2}`, "/a"},
	{`{"a": 1, ^"\u0061": 2}`, "/a"},
	{`[[], {}, {"x": [[1]], "y": ^1e999}]`, "/2/y"},
	{`{"a": [` + strings.Repeat("0,", 300) + `^100000000000000000001]}`, "/a/300"},
	{`{"a":1^,}`, ""},
	{`{"a"^}`, "/a"},
	{`{"a":[1.^e]}`, "/a/0"},
	{`[tru^]`, "/0"},
	{`{"a/b": {"~": [0, ^9007199254740992]}}`, "/a~1b/~0/1"},
}

func unmark(marked string) (text []byte, offset int) {
	before, after, _ := strings.Cut(marked, "^")
	return []byte(before + after), len(before)
}

func TestAcceptedJSON(t *testing.T) {
	for text, want := range acceptedJSON {
		got, err := wire.ParseJSON([]byte(text))
		if converted := value(text); err != nil || got.String() != strings.Join(strings.Fields(text), "") || converted.String() != want || !got.Equal(converted) {
			t.Errorf("%s: got %s, %v, and as CBOR %s; want %s", text, got, err, converted, want)
		}
	}
}

func TestNumbersThatCBORCannotHoldPassThroughJSON(t *testing.T) {
	codec := anyCodec.With(wire.WideNumbers(true))
	for _, number := range []string{"12345678901234567.89", "123456789012345678901234567890", "1e400", "-1e-400", "1.00000000000000000001"} {
		text := `{"a":[0,` + number + `]}`
		v := must(codec.DecodeJSON([]byte(text)))
		inner, _ := v.Get("a")
		for _, got := range []string{
			string(must(codec.AppendJSON(nil, v))), must(codec.EncodeValue(v)).String(), must(codec.DecodeValue(v)).String(),
			must(wire.ValueOf(map[string]wire.Value{"a": inner})).String(), must(wire.ValueOf(map[string][]json.Number{"a": {"0", json.Number(number)}})).String(),
		} {
			if got != text {
				t.Errorf("%s became %s", text, got)
			}
		}
		var digits struct{ A []json.Number }
		if err := v.Decode(&digits); err != nil || digits.A[1] != json.Number(number) {
			t.Errorf("%s is stored as %v, %v", number, digits, err)
		}
		for _, err := range []error{second(codec.AppendCBOR(nil, v)), second(v.MarshalCBOR())} {
			if own := wantError(t, err, wire.ErrMalformed); own.Path != "/a/1" {
				t.Errorf("%s as CBOR: %v", number, err)
			}
		}
		if rounded := must(wire.ParseCBOR(must(codec.AppendCBOR(nil, v, wire.RoundNumbers(true))))); rounded.Equal(v) || wire.Validate(codec, v) != nil {
			t.Errorf("%s equals %s, or is not valid", v, rounded)
		}
	}
}

func TestEqualValuesAreEqualInAnySpellingAndFormat(t *testing.T) {
	parse := func(text string) wire.Value { return must(wire.ParseJSON([]byte(text))) }
	spellings := []string{`{"a":[1,"é",100],"b":null}`, ` { "b" : null , "\u0061" : [ 1.0 , "\u00e9" , 1e2 ] } `}
	for _, a := range spellings {
		for _, b := range spellings {
			if !parse(a).Equal(parse(b)) || !parse(a).Equal(value(b)) || !value(a).Equal(parse(b)) {
				t.Errorf("%s and %s differ", a, b)
			}
		}
	}
	if a, b := parse("1e30"), parse("1"+strings.Repeat("0", 30)); !a.Equal(b) || a.Equal(parse("1"+strings.Repeat("0", 29)+"1")) {
		t.Error("long integers are not compared by their digits")
	}
	for _, scalar := range []string{`null`, `true`, `7`, `-7`, `0.5`, `"a\nb"`, `"` + strings.Repeat("é", 99) + `"`, `{}`, `[]`} {
		if read := must(anyCodec.DecodeJSON([]byte(scalar))); read != value(scalar) || read != parse(scalar) {
			t.Errorf("%s is not == in both formats", scalar)
		}
	}
}

func TestRefusedJSON(t *testing.T) {
	for _, c := range refusedJSON {
		t.Run(c.text, func(t *testing.T) {
			text, offset := unmark(c.text)
			wantPlace(t, wantError(t, second(anyCodec.DecodeJSON(text)), wire.ErrMalformed), c.path, offset)
		})
	}
}

func TestJSONContainersOfEveryHeadSize(t *testing.T) {
	for _, n := range []int{23, 24, 255, 256, 65535, 65536} {
		text := `[[` + strings.Repeat(`"a",`, n-1) + `"b"],1]`
		if got := value(text); got.String() != text {
			t.Errorf("an array of %d changed", n)
		}
	}
}

func TestEndlessJSONNestingIsRefused(t *testing.T) {
	for _, opener := range []string{"[", `{"a":`} {
		wantError(t, second(wire.ParseJSON(bytes.Repeat([]byte(opener), mib))), wire.ErrLimit)
	}
}

// syntaxError returns what jsontext finds wrong with the first value of text.
func syntaxError(text []byte) (*jsontext.SyntacticError, bool) {
	_, err := jsontext.NewDecoder(bytes.NewReader(text), jsontext.AllowDuplicateNames(true)).ReadValue()
	return errors.AsType[*jsontext.SyntacticError](err)
}

// FuzzJSON holds the conversion to the verdict of jsontext, and to the value of encoding/json.
func FuzzJSON(f *testing.F) {
	for text := range acceptedJSON {
		f.Add([]byte(text))
	}
	for _, c := range refusedJSON {
		text, _ := unmark(c.text)
		f.Add(text)
	}
	f.Add([]byte(`{"name":"a","kids":[{"kids":[],"name":"é"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var want, again any
		legal := jsontext.Value(text).IsValid()
		got, err := wire.ParseJSON(text, wire.RoundNumbers(true))
		if legal != (err == nil) && !errors.Is(err, wire.ErrLimit) {
			t.Fatalf("error %v, but legal=%v", err, legal)
		}
		if theirs, ok := syntaxError(text); ok && !errors.Is(err, wire.ErrLimit) {
			// Of a comma at the end, jsontext blames what follows it.
			if own := wantError(t, err, wire.ErrMalformed); own.Offset != theirs.ByteOffset && !strings.Contains(own.Message, "nothing after it") &&
				!strings.Contains(own.Message, "duplicate") {
				t.Fatalf("error %v at %d, but jsontext has %v", err, own.Offset, theirs)
			}
		}
		typed, typedErr := treeCodec.DecodeJSON(text)
		if typedErr == nil && !must(treeCodec.EncodeValue(typed)).Equal(got) {
			t.Fatalf("readers disagree: %v and %s", typed, got)
		}
		for _, err := range []error{err, typedErr} {
			if own, ok := errors.AsType[*wire.Error](err); err != nil && (!ok || own.Offset < 0 || own.Offset > int64(len(text))) {
				t.Fatalf("error %#v", err)
			}
		}
		if err != nil || json.Unmarshal(text, &want) != nil { // that refuses a number past the range of float64
			return
		}
		if err := json.Unmarshal(got.AppendJSON(nil), &again); err != nil || !reflect.DeepEqual(again, want) {
			t.Fatalf("became %s: %v", got, err)
		}
		if again, err := wire.ParseCBOR(got.AppendCBOR(nil)); err != nil || !bytes.Equal(again.AppendCBOR(nil), got.AppendCBOR(nil)) {
			t.Fatalf("%s came back from CBOR as %s, %v", got, again, err)
		}
	})
}
