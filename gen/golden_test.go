package gen_test

import (
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/protogen/protogen/internal/test/generated/golden"
	"github.com/protogen/protogen/runtime/wire"
)

// means checks that text and want are each other's form.
func means[T any](t *testing.T, c *wire.Codec[T], text string, want T) {
	t.Helper()
	if got, err := c.DecodeJSON([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s decodes to %#v, %v; want %#v", text, got, err, want)
	}
	if got, err := c.AppendJSON(nil, want); err != nil || string(got) != text {
		t.Errorf("%#v encodes to %s, %v; want %s", want, got, err, text)
	}
}

func value(t testing.TB, text string) wire.Value {
	t.Helper()
	v, err := wire.ParseJSON([]byte(text), wire.MaxDepth(512))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestGoForms(t *testing.T) {
	t.Parallel()
	means(t, golden.StatesCodec, `{"plain":"","nullable":null}`, golden.States{})
	means(t, golden.StatesCodec, `{"plain":"a","optional":"","nullable":"","both":null,"count":18446744073709551615,"anything":null}`, golden.States{
		Plain: "a", Optional: wire.Some(""), Nullable: wire.NonNull(""), Both: wire.NullOf[int64](),
		Count: wire.Some[uint64](math.MaxUint64), Anything: wire.Some(wire.Value{}),
	})
	means(t, golden.ColourCodec, `"B+"`, golden.ColourBPlus)
	means(t, golden.LevelCodec, `"low"`, golden.LevelLow)
	means(t, golden.LevelCodec, `"extreme"`, "extreme")
	means[golden.Retries](t, golden.RetriesCodec, `3`, golden.RetriesInteger(3))
	means[golden.Retries](t, golden.RetriesCodec, `"forever"`, golden.RetriesForever{})
	means[golden.Shape](t, golden.ShapeCodec, `{"label":"a","kind":"circle","radius":1.5}`, &golden.ShapeCircle{Label: wire.Some("a"), Radius: 1.5})
	means[golden.Shape](t, golden.ShapeCodec, `{"kind":"star","a":2,"b":1}`,
		&golden.ShapeOther{Kind: "star", Extra: map[string]wire.Value{"b": value(t, "1"), "a": value(t, "2")}})
	means[golden.Command](t, golden.CommandCodec, `"Stop"`, golden.CommandStringStop)
	means[golden.Command](t, golden.CommandCodec, `{"Move":[1,2,3,"m"]}`,
		&golden.CommandMove{Move: golden.Point{X: 1, Y: 2, Z: wire.Some(3.0), Rest: []string{"m"}}})
	means(t, golden.HeadersCodec, `{"host":"h","x-a":"b","n":1}`,
		golden.Headers{Host: wire.Some("h"), Matching: map[string]string{"x-a": "b"}, Extra: map[string]int64{"n": 1}})
	means(t, golden.ScoresCodec, `{}`, golden.Scores{})
	means(t, golden.TreeCodec, `{"left":{"children":[]}}`, golden.Tree{Left: wire.Some(&golden.Tree{Children: wire.Some([]golden.Tree{})})})
	means(t, golden.PrintedCodec, `{"isbn":"1","year":2}`, golden.Printed{Isbn: "1", Year: wire.Some[int64](2)})

	area := golden.MatchShape(&golden.ShapeSquare{Side: 3},
		func(c *golden.ShapeCircle) float64 { return math.Pi * c.Radius * c.Radius },
		func(*golden.ShapeOther) float64 { return 0 },
		func(s *golden.ShapeSquare) float64 { return s.Side * s.Side })
	if area != 9 {
		t.Errorf("MatchShape gives %v", area)
	}
}

func decoding[T any](c *wire.Codec[T], text string) error {
	_, err := c.DecodeJSON([]byte(text))
	return err
}

func encoding[T any](c *wire.Codec[T], v T) error {
	_, err := c.AppendCBOR(nil, v)
	return err
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	t.Parallel()
	one := value(t, "1")
	for _, test := range []struct {
		err  error
		want string
	}{
		{decoding(golden.StatesCodec, `{"plain":1}`), `/plain: must be a string, not an integer`},
		{decoding(golden.StatesCodec, `{"plain":""}`), `missing key "nullable"`},
		{decoding(golden.StatesCodec, `{"a/b":1}`), `/a~1b: unknown key`},
		{decoding(golden.StatesCodec, `{"count":-1}`), `/count: does not fit in a uint64`},
		{decoding(golden.RetriesCodec, `[]`), `must be a string or an integer or a boolean, not an array`},
		{decoding(golden.NestCodec, `{"next":{"tag":"x"},"tag":"more"}`), `/next/tag: must be one of "more", "end", not "x"`},
		{decoding(golden.CommandCodec, `{"Jump":1}`), `must have one of the keys "Move", "Say", not "Jump"`},
		{decoding(golden.CommandCodec, `{"Move":[1]}`), `/Move: must have at least 2 elements`},
		{decoding(golden.EitherCodec, `{"left":1,"right":1}`), `matches more than one alternative of "oneOf"`},
		{decoding(golden.EitherCodec, `{"left":"long enough to pass over"}`), `/left: must be an integer, not a string`},
		{decoding(golden.PartCodec, `{"type":"film"}`), `/type: must be one of "text", "image", not "film"`},
		{decoding(golden.PaymentCodec, `{"card":"1"}`), `missing key "cvc"`},
		{decoding(golden.ScoresCodec, `{"much too long":1}`), `/much too long: key must have at most 8 characters`},
		{decoding(golden.SetCodec, `[{"a":1,"b":2},1,{"b":2.0,"a":1}]`), `/2: repeats element 0`},
		{decoding(golden.BooksCodec, `[{},{"pages":6}]`), `/1/pages: must be a multiple of 4`},

		{encoding(golden.ColourCodec, "pink"), `must be one of "red", "dark-green", "B+", not "pink"`},
		{encoding[golden.Shape](golden.ShapeCodec, nil), `is nil, or no variant of Shape`},
		{encoding[golden.Shape](golden.ShapeCodec, (*golden.ShapeCircle)(nil)), `is a nil pointer`},
		{encoding[golden.Shape](golden.ShapeCodec, &golden.ShapeCircle{}), `/radius: must be greater than 0`},
		{encoding[golden.Shape](golden.ShapeCodec, &golden.ShapeOther{Kind: "circle"}), `/kind: matches the schema under "not"`},
		{encoding[golden.Either](golden.EitherCodec, &golden.EitherLeft{Extra: map[string]wire.Value{"right": one}}), `matches more than one alternative of "oneOf"`},
		{encoding(golden.BookCodec, golden.Book{Extra: map[string]wire.Value{"isbn": one}}), `/isbn: is a declared key, and cannot be in Extra`},
		{encoding(golden.HeadersCodec, golden.Headers{Matching: map[string]string{"y": ""}}), `/y: key does not match pattern /^x-/`},
		{encoding(golden.HeadersCodec, golden.Headers{Extra: map[string]int64{"x-a": 1}}), `/x-a: key matches a pattern that its map is not for`},
		{encoding(golden.PointCodec, golden.Point{Rest: []string{""}}), `has an element after the absent Z`},
		{encoding(golden.TreesCodec, golden.Trees{{}, {Left: wire.Some[*golden.Tree](nil)}}), `/1/left: is a nil pointer`},
		{encoding(golden.PaymentCodec, golden.Payment{}), `missing key "card"`},
	} {
		if !errors.Is(test.err, wire.ErrSchema) || test.err.Error() != test.want {
			t.Errorf("got %v, want %s", test.err, test.want)
		}
	}
}
