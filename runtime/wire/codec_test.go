package wire_test

import (
	"bytes"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

func TestCodecRoundTrips(t *testing.T) {
	const text = `{"name":"a","kids":[{"name":"é","kids":[]}]}`
	want := tree{"a", []tree{{"é", []tree{}}}}
	for route, got := range map[string]tree{
		"CBOR":  must(treeCodec.DecodeCBOR(cborOf(text))),
		"JSON":  must(treeCodec.DecodeJSON([]byte(text))),
		"Value": must(treeCodec.DecodeValue(value(text))),
	} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("from %s: got %v", route, got)
		}
	}
	if got := must(treeCodec.AppendJSON([]byte("x"), want)); string(got) != "x"+text {
		t.Errorf("got %s", got)
	}
	if got := must(treeCodec.EncodeValue(want)); got != value(text) {
		t.Errorf("got %s", got)
	}
}

func TestSchemaErrorsNameThePlace(t *testing.T) {
	for _, c := range []struct {
		text, path string
		inCBOR     int
		message    string
	}{
		{` ^[]`, "", 0, "must be an object, not an array"},
		{`{"name": ^1.5, "kids": []}`, "/name", 6, "/name: must be a string, not a fraction"},
		{`{"name": "a", ^"x/y": 1}`, "/x~1y", 8, "/x~1y: unknown key"},
		{`{"kids": [{"name": "", "kids": []}, ^{"kids": []}]}`, "/kids/1", 20, `/kids/1: missing key "name"`},
	} {
		text, offset := unmark(c.text)
		got, err := treeCodec.DecodeJSON(text)
		if wantPlace(t, wantError(t, err, wire.ErrSchema), c.path, offset); err.Error() != c.message || got.Name != "" || got.Kids != nil {
			t.Errorf("%s: got %v, %q; want nothing and %q", c.text, got, err, c.message)
		}
		wantPlace(t, wantError(t, second(treeCodec.DecodeCBOR(cborOf(string(text)))), wire.ErrSchema), c.path, c.inCBOR)
	}
}

func TestEncodeErrorsNameThePlaceAndKeepTheBuffer(t *testing.T) {
	for _, size := range []int{1, 23, 24, 255, 256} {
		bad := tree{Kids: []tree{{}, {Name: strings.Repeat("\xff", size)}, {}}}
		for i, encode := range []func([]byte, tree, ...wire.Option) ([]byte, error){
			treeCodec.AppendCBOR, treeCodec.AppendFrame, treeCodec.AppendJSON,
		} {
			out, err := encode([]byte("kept"), bad)
			if wantPlace(t, wantError(t, err, wire.ErrMalformed), "/kids/1/name", []int{32, 32, 49}[i]); string(out) != "kept" {
				t.Errorf("the buffer became %q", out)
			}
		}
	}
}

func TestCyclicTypedValueIsAnEncodeError(t *testing.T) {
	kids := make([]tree, 8)
	for i := range kids {
		kids[i].Kids = kids
	}
	wantError(t, second(treeCodec.AppendCBOR(nil, kids[0])), wire.ErrLimit)
}

func TestWideValueDoesNotEnterANarrowMessage(t *testing.T) {
	for _, text := range []string{`[9007199254740992]`, `{"a":-1e300}`} {
		wantError(t, second(anyCodec.AppendCBOR(nil, value(text))), wire.ErrMalformed)
	}
}

func TestErrorTextIsShortAndPrintable(t *testing.T) {
	for _, part := range []string{"a", "😀", "\x1b[2J", "\n", "\u202e"} {
		key := must(wire.Marshal(strings.Repeat(part, 5000)))
		payload := bytes.Join([][]byte{{0xa2}, key, {0}, key, {0}}, nil)
		for _, err := range []error{wire.Check(payload), &wire.Error{Message: string(key)}, &wire.Error{Path: string(key), Message: string(key)}} {
			text := err.Error()
			if utf8.RuneCountInString(text) > 500 || strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsGraphic(r) }) {
				t.Errorf("%d characters: %q", utf8.RuneCountInString(text), text)
			}
		}
	}
}

func TestResultsOwnTheirMemory(t *testing.T) {
	for _, size := range []int{1, 100, 1024, 1025, 4096, 70_000} {
		want := tree{strings.Repeat("a", size), nil}
		for i := range 40 {
			want.Kids = append(want.Kids, tree{strings.Repeat(strconv.Itoa(i), size/8), []tree{}})
		}
		payload, text := must(treeCodec.AppendCBOR(nil, want)), must(treeCodec.AppendJSON(nil, want))
		stream := framed(payload)
		trees := append(must(treeCodec.NewDecoder().Push(stream)), must(treeCodec.DecodeCBOR(payload)), must(treeCodec.DecodeJSON(text)))
		values := []wire.Value{must(anyCodec.DecodeCBOR(payload)), must(wire.ParseCBOR(payload)), must(wire.ParseJSON(text)), must(treeCodec.EncodeValue(want))}
		clear(payload)
		clear(text)
		clear(stream)
		must(treeCodec.DecodeJSON([]byte(`{"name":"` + strings.Repeat("z", size) + `","kids":[]}`))) // reuses what is pooled
		for _, v := range values {
			trees = append(trees, must(treeCodec.DecodeValue(v)))
		}
		for i, got := range trees {
			if !reflect.DeepEqual(got, want) {
				t.Errorf("size %d, route %d: the result changed with its input", size, i)
			}
		}
	}
}

func TestCodecIsSafeForConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			var names []string
			name := func(i int) string { return strconv.Itoa(1000*worker + i) }
			for i := range 300 {
				names = append(names, must(treeCodec.DecodeJSON(must(treeCodec.AppendJSON(nil, tree{Name: name(i)})))).Name)
				if _, err := treeCodec.DecodeCBOR(unhex("a1646b69647381a1")); err == nil {
					t.Error("a cut payload passed")
				}
			}
			for i, got := range names {
				if got != name(i) {
					t.Errorf("got %q, want %q", got, name(i))
				}
			}
		})
	}
	group.Wait()
}

func TestWithKeepsItsOptionsForEveryCall(t *testing.T) {
	shallow, deep := treeCodec.With(wire.MaxDepth(1)), tree{Kids: []tree{{}}}
	payload := must(treeCodec.AppendCBOR(nil, deep))
	for name, codec := range map[string]*wire.Codec[tree]{"a low limit": shallow, "one out of range": treeCodec.With(wire.MaxDepth(-1))} {
		t.Run(name, func(t *testing.T) {
			for _, err := range []error{
				second(codec.DecodeCBOR(payload)), second(codec.DecodeJSON(must(treeCodec.AppendJSON(nil, deep)))),
				second(codec.DecodeValue(must(wire.ParseCBOR(payload)))), second(codec.NewDecoder().Push(framed(payload))),
				second(codec.NewReader(bytes.NewReader(framed(payload))).Read()), codec.NewWriter(new(bytes.Buffer)).Write(deep),
				second(codec.AppendCBOR(nil, deep)), second(codec.AppendFrame(nil, deep)), second(codec.AppendJSON(nil, deep)),
				second(codec.EncodeValue(deep)), wire.Validate(codec, deep), wire.Validate(codec.With(wire.MaxItems(9)), deep),
			} {
				if own := wantError(t, err, wire.ErrLimit); !strings.Contains(own.Message, "deeper") && !strings.Contains(own.Message, "MaxDepth") {
					t.Errorf("got %v", err)
				}
			}
		})
	}
	if err := errors.Join(wire.Validate(shallow, deep, wire.MaxDepth(3)), wire.Validate(treeCodec, deep)); err != nil {
		t.Errorf("a call's own option, or the codec that With began from: %v", err)
	}
}

func TestKeepFloatsWritesWholeNumbersAsFloats(t *testing.T) {
	codec := &wire.Codec[float64]{Table: &impl.Table{Type: (*float64)(nil), Text: "float"}}
	floats := codec.With(wire.KeepFloats(true))
	if plain, kept := must(codec.AppendCBOR(nil, 2)), must(floats.AppendCBOR(nil, 2)); !bytes.Equal(plain, unhex("02")) || !bytes.Equal(kept, unhex("fb 4000000000000000")) {
		t.Errorf("got %x and %x", plain, kept)
	}
	if text, v := must(floats.AppendJSON(nil, 2)), must(floats.EncodeValue(2)); string(text) != "2" || v != value("2") {
		t.Errorf("got %s and %s", text, v.Diagnostic())
	}
}
