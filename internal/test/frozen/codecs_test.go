package frozen_test

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/protogen/protogen/internal/test/frozen/v1/golden"
	"github.com/protogen/protogen/internal/test/frozen/v1/rest"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

func value(t *testing.T, text string) wire.Value {
	t.Helper()
	v, err := wire.ParseJSON([]byte(text))
	must(t, err)
	return v
}

// means checks that text and want are each other's form, in JSON and in CBOR.
func means[T any](t *testing.T, c *wire.Codec[T], text string, want T) {
	t.Helper()
	if got, err := c.DecodeJSON([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s decodes to %#v, %v; want %#v", text, got, err, want)
	}
	if got, err := c.AppendJSON(nil, want); err != nil || string(got) != text {
		t.Errorf("%#v encodes to %s, %v; want %s", want, got, err, text)
	}
	payload, err := value(t, text).MarshalCBOR()
	must(t, err)
	if got, err := c.DecodeCBOR(payload); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s as CBOR decodes to %#v, %v; want %#v", text, got, err, want)
	}
	if got, err := c.AppendCBOR(nil, want); err != nil || string(got) != string(payload) {
		t.Errorf("%#v encodes to %x, %v; want %x", want, got, err, payload)
	}
}

func TestValuesKeepTheirForms(t *testing.T) {
	t.Parallel()
	means(t, golden.StatesCodec, `{"plain":"","nullable":null}`, golden.States{})
	means(t, golden.StatesCodec, `{"plain":"a","optional":"","nullable":"","both":null,"count":18446744073709551615,"anything":null}`, golden.States{
		Plain: "a", Optional: wire.Some(""), Nullable: wire.NonNull(""), Both: wire.Some(wire.Nullable[int64]{}),
		Count: wire.Some[uint64](math.MaxUint64), Anything: wire.Some(wire.Value{}),
	})
	means(t, golden.ColourCodec, `"B+"`, golden.ColourBPlus)
	means[golden.Retries](t, golden.RetriesCodec, `3`, new(golden.RetriesInteger(3)))
	means[golden.Shape](t, golden.ShapeCodec, `{"kind":"circle","radius":1.5}`, &golden.ShapeCircle{Radius: 1.5})
	means[golden.Shape](t, golden.ShapeCodec, `{"kind":"star","a":[2]}`,
		&golden.ShapeOther{Kind: "star", Extra: map[string]wire.Value{"a": value(t, "[2]")}})
	means[golden.Command](t, golden.CommandCodec, `{"Move":[1,2,3,"m"]}`,
		&golden.CommandMove{Move: golden.Point{X: 1, Y: 2, Z: wire.Some(3.0), Rest: []string{"m"}}})
	means[golden.Either](t, golden.EitherCodec, `{"right":1}`, &golden.EitherRight{Right: 1})
	means[golden.Part](t, golden.PartCodec, `{"url":"u"}`, &golden.PartImage{URL: "u"})
	means[golden.Overlap](t, golden.OverlapCodec, `{"next":{"last":"a"},"last":1}`,
		&golden.OverlapNumber{Next: wire.Some[golden.Overlap](&golden.OverlapText{Last: wire.Some("a")}), Last: wire.Some(1.0)})
	means(t, golden.HeadersCodec, `{"host":"h","x-a":"b","n":1}`,
		golden.Headers{Host: wire.Some("h"), Matching: map[string]string{"x-a": "b"}, Extra: map[string]int64{"n": 1}})
	means(t, golden.TreeCodec, `{"left":{"children":[]}}`, golden.Tree{Left: wire.Some(&golden.Tree{Children: wire.Some([]golden.Tree{})})})
	means(t, golden.PaymentCodec, `{"card":"1","cvc":"123"}`, golden.Payment{Card: wire.Some("1"), Cvc: wire.Some("123")})
	means(t, golden.SlowsCodec, `["aab"]`, golden.Slows{"aab"})

	means[rest.Flag](t, rest.FlagCodec, `{"tag":true}`, &rest.FlagUp{})
	means[rest.Flag](t, rest.FlagCodec, `{"tag":false}`, &rest.FlagDown{})
	means[rest.Flag](t, rest.FlagCodec, `{"tag":null}`, &rest.FlagUnset{})
	means[rest.Flag](t, rest.FlagCodec, `{"tag":7}`, &rest.FlagSeven{})
	means[rest.Mode](t, rest.ModeCodec, `true`, &rest.ModeTrue{})
	means[rest.Mode](t, rest.ModeCodec, `[false]`, &rest.ModeList{false})
	means[rest.Source](t, rest.SourceCodec, `{"url":"u","note":"n"}`, &rest.SourceLink{URL: "u", Note: wire.Some("n")})
	means(t, rest.NameCodec, `"éééé"`, "éééé")
	means(t, rest.DayCodec, `"2024-02-29"`, "2024-02-29")
	means(t, rest.CheckedCodec, `{"list":["a",true,1],"logic":4,"text":"1.2.3.4","x-a":null}`,
		rest.Checked{"list": value(t, `["a",true,1]`), "logic": value(t, "4"), "text": value(t, `"1.2.3.4"`), "x-a": {}})
	means(t, rest.CheckedCodec, `{"closed":9,"open":0.5,"part":1.5,"whole":2}`,
		rest.Checked{"closed": value(t, "9"), "open": value(t, "0.5"), "part": value(t, "1.5"), "whole": value(t, "2")})
}

func refusedAt(t *testing.T, what any, err error, path string) {
	t.Helper()
	if e, ok := errors.AsType[*wire.Error](err); !ok || !errors.Is(err, wire.ErrSchema) || e.Path != path {
		t.Errorf("%v gives %v; want a schema error at %q", what, err, path)
	}
}

// refuses checks that neither decoder takes any of texts.
func refuses[T any](t *testing.T, c *wire.Codec[T], path string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		_, err := c.DecodeJSON([]byte(text))
		refusedAt(t, text, err, path)
		_, err = c.DecodeValue(value(t, text))
		refusedAt(t, text, err, path)
	}
}

func TestDecodersStillRefuse(t *testing.T) {
	t.Parallel()
	refuses(t, golden.StatesCodec, "/plain", `{"plain":1}`)
	refuses(t, golden.StatesCodec, "", `{"plain":""}`, `[]`)
	refuses(t, golden.StatesCodec, "/a~1b", `{"a/b":1}`)
	refuses(t, golden.StatesCodec, "/count", `{"count":-1}`)
	refuses(t, golden.NestCodec, "/next/tag", `{"next":{"tag":"x"},"tag":"more"}`)
	refuses(t, golden.CommandCodec, "", `{"Jump":1}`)
	refuses(t, golden.EitherCodec, "", `{"left":1,"right":1}`)
	refuses(t, golden.PaymentCodec, "/cvc", `{"card":"1","cvc":"12x"}`)
	refuses(t, golden.SetCodec, "/2", `[{"a":1,"b":2},1,{"b":2.0,"a":1}]`)
	refuses(t, golden.SlowsCodec, "/1", `["ab","aa"]`)

	refuses(t, rest.FlagCodec, "/tag", `{"tag":8}`, `{"tag":"true"}`)
	refuses(t, rest.ModeCodec, "", `"on"`, `1`)
	refuses(t, rest.NameCodec, "", `"é"`, `"abcde"`)
	refuses(t, rest.DayCodec, "", `"2023-02-29"`)
	refuses(t, rest.CheckedCodec, "",
		`{}`, `{"x-1":null,"x-2":null,"x-3":null,"x-4":null,"x-5":null}`, `{"x-12345":null}`, `{"x-a":1}`, `{"y":1}`,
		`{"open":0.5}`, `{"closed":0}`, `{"closed":12}`, `{"closed":4}`, `{"closed":3,"open":0}`, `{"closed":3,"open":1}`,
		`{"whole":1.5}`, `{"part":1}`, `{"text":"2.2.3.4"}`, `{"text":"1.2.3"}`, `{"text":"1.2.33.444"}`,
		`{"list":["c",true]}`, `{"list":["a"]}`, `{"list":["a",1]}`, `{"list":["a",true,false]}`, `{"list":["a",true,1,1]}`,
		`{"list":["a",true,"b"]}`, `{"list":["a",true,1,2,3]}`,
		`{"logic":70}`, `{"logic":14}`, `{"logic":6}`, `{"logic":22}`, `{"logic":2}`)
}

func cannotEncode[T any](t *testing.T, c *wire.Codec[T], path string, v T) {
	t.Helper()
	_, err := c.AppendCBOR(nil, v)
	refusedAt(t, v, err, path)
	_, err = c.AppendJSON(nil, v)
	refusedAt(t, v, err, path)
}

func TestEncodersStillRefuse(t *testing.T) {
	t.Parallel()
	cannotEncode(t, golden.ColourCodec, "", "pink")
	cannotEncode[golden.Shape](t, golden.ShapeCodec, "", nil)
	cannotEncode[golden.Shape](t, golden.ShapeCodec, "/radius", &golden.ShapeCircle{})
	cannotEncode[golden.Shape](t, golden.ShapeCodec, "/kind", &golden.ShapeOther{Kind: "circle"})
	cannotEncode(t, golden.HeadersCodec, "/y", golden.Headers{Matching: map[string]string{"y": ""}})
	cannotEncode(t, golden.TreesCodec, "/1/left", golden.Trees{{}, {Left: wire.Some[*golden.Tree](nil)}})
	cannotEncode(t, golden.SlowsCodec, "/0", golden.Slows{"b"})
	cannotEncode(t, rest.CheckedCodec, "", rest.Checked{})
	if !golden.IsColour("red") || golden.IsColour("pink") {
		t.Error("IsColour is wrong")
	}

	var loop golden.Tree
	loop.Left = wire.Some(&loop)
	if _, err := golden.TreeCodec.AppendCBOR(nil, loop); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("a cycle gives %v", err)
	}
}

func TestMarshalersStillWork(t *testing.T) {
	t.Parallel()
	var book golden.Book
	must(t, book.UnmarshalJSON([]byte(`{"pages":8}`)))
	if text, err := book.MarshalJSON(); err != nil || string(text) != `{"pages":8}` {
		t.Errorf("got %s, %v", text, err)
	}
	refusedAt(t, "6 pages", book.UnmarshalJSON([]byte(`{"pages":6}`)), "/pages")
}

// A package of today's may import one that was released, and then calls its codec inside a message.
func TestAReleasedCodecWorksInsideANewOne(t *testing.T) {
	outer := &wire.Codec[golden.Trees]{Impl: impl.Parts[golden.Trees]{
		Limits: &impl.DefaultLimits,
		Decode: func(d *impl.Decoder, v *golden.Trees) {
			items := d.Array()
			for d.Next(&items) {
				*v = append(*v, impl.DecodeWith(d, golden.TreeCodec))
			}
			d.End(items)
		},
		Append: func(e *impl.Encoder, b []byte, v *golden.Trees) []byte {
			b, _ = e.EnterArray(b, len(*v))
			for _, tree := range *v {
				b = impl.AppendWith(e, b, tree, golden.TreeCodec)
			}
			e.Leave()
			return b
		},
	}}
	trees := golden.Trees{{}, {Left: wire.Some(&golden.Tree{})}}
	means(t, outer, `[{},{"left":{}}]`, trees)
	cannotEncode(t, outer, "/1/left", golden.Trees{{}, {Left: wire.Some[*golden.Tree](nil)}})
	if _, err := outer.AppendCBOR(nil, trees, wire.MaxDepth(1)); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("the outer array does not count towards the depth: %v", err)
	}
}
