package gen_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/generated/older"
	"github.com/protogen/protogen/runtime/wire"
)

// tolerates checks what both decoders make of text, and what they report.
func tolerates[T any](t *testing.T, c *wire.Codec[T], text string, want T, reports ...string) {
	t.Helper()
	var got []string
	c = c.With(wire.OnTolerate(func(each wire.Toleration) { got = append(got, each.String()) }))
	fromJSON := decode(t, c, text)
	fromCBOR, err := c.DecodeCBOR(value(t, text).AppendCBOR(nil))
	if err != nil || !reflect.DeepEqual(fromJSON, want) || fmt.Sprint(fromCBOR) != fmt.Sprint(want) {
		t.Errorf("%s decodes to %v, and from CBOR to %v, %v; want %v", text, fromJSON, fromCBOR, err, want)
	}
	if want := slices.Concat(reports, reports); !reflect.DeepEqual(got, want) {
		t.Errorf("%s: the two decodes report\n%q, want\n%q", text, got, want)
	}
}

// forwards is tolerates for a message that comes out again as it was, but only when that is asked for.
func forwards[T any](t *testing.T, c *wire.Codec[T], text string, want T, reports ...string) {
	t.Helper()
	tolerates(t, c, text, want, reports...)
	if _, err := c.AppendJSON(nil, want); !errors.Is(err, wire.ErrSchema) || !strings.Contains(err.Error(), "wire.Forward") {
		t.Errorf("%s is written unasked: %v", text, err)
	}
	if out, err := c.AppendJSON(nil, want, wire.Forward()); err != nil || !sameJSON(string(out), text) {
		t.Errorf("%s is forwarded as %s, %v", text, out, err)
	}
}

func TestWhatANewerPeerSendsIsKept(t *testing.T) {
	t.Parallel()
	one := func(key string) map[string]wire.Value { return map[string]wire.Value{key: value(t, "1")} }
	forwards[older.Event](t, older.EventCodec, `{"type":"alert","level":"fatal","code":3,"at":1}`,
		&older.EventAlert{Level: "fatal", Code: wire.Some[older.Code](3), Extra: one("at")},
		`/level: must be one of "low", "high", not "fatal"`, "/code: must be one of 1, 2, not 3", "/at: unknown key")
	for text, want := range map[string]older.Command{
		`"Pause"`:          &older.CommandUnknown{Tag: "Pause", Value: value(t, `"Pause"`)},
		`{"Go":[1]}`:       &older.CommandUnknown{Tag: "Go", Value: value(t, `{"Go":[1]}`)},
		`{"x":1,"Wait":2}`: &older.CommandWait{Wait: 2, Extra: one("x")},
	} {
		if got := decode(t, older.CommandCodec, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s decodes to %v, want %v", text, got, want)
		}
	}
	const poll = `{"question":"?","type":"poll"}`
	forwards(t, older.BatchCodec, `{"events":[{"type":"note","text":""},`+poll+`],"levels":["low","mid"],"format":"rich","lines":[]}`,
		older.Batch{
			Events: wire.Some([]older.Event{&older.EventNote{}, &older.EventUnknown{Tag: "poll", Value: value(t, poll)}}),
			Levels: wire.Some([]older.Level{older.LevelLow, "mid"}), Format: "rich", Lines: []int64{},
		},
		`/events/1/type: must be one of "alert", "note", not "poll"`, `/levels/1: must be one of "low", "high", not "mid"`, `/format: must be "plain", not "rich"`)
	forwards[older.Source](t, older.SourceCodec, `{"path":"a","line":2,"column":1}`, &older.SourcePart{Path: "a", Line: 2, Extra: one("column")}, "/column: unknown key")
	forwards[older.Server](t, older.ServerCodec, `{"type":"ws"}`, &older.ServerUnknown{Tag: "ws", Value: value(t, `{"type":"ws"}`)}, `/type: must be "http", not "ws"`)

	forwards[older.Mode](t, older.ModeCodec, `{"At":1}`, &older.ModeUnknown{Tag: "At", Value: value(t, `{"At":1}`)}, `/At: must have one of the keys "Every", not "At"`)
	forwards(t, older.CountsCodec, `{"low":1,"mid":2}`, older.Counts{"low": 1, "mid": 2}, `/mid: must be one of "low", "high", not "mid"`)
	cannotWrite[older.Event](t, older.EventCodec.With(wire.Forward()), &older.EventUnknown{Value: value(t, `{"type":"note","text":1}`)}, "/text: must be a string")

	if !older.LevelLow.Known() || older.Level("mid").Known() {
		t.Error("Known is wrong")
	}
	if _, err := json.Marshal(&older.EventUnknown{}); !errors.Is(err, wire.ErrSchema) {
		t.Errorf("encoding/json writes an unknown variant: %v", err)
	}
}

func TestAValidMessageIsTheVariantThatItIsToAStrictDecoder(t *testing.T) {
	t.Parallel()
	tolerates[older.Source](t, older.SourceCodec, `{"path":"a"}`, &older.SourceFile{Path: "a"})
	tolerates[older.Source](t, older.SourceCodec, `{"path":"a","line":2}`, &older.SourcePart{Path: "a", Line: 2})
	tolerates[older.Server](t, older.ServerCodec, `{"type":"ws","command":"a"}`,
		&older.ServerStdio{Command: "a", Extra: map[string]wire.Value{"type": value(t, `"ws"`)}})
}

func TestATolerantDecoderStillRefusesWhatIsWrong(t *testing.T) {
	t.Parallel()
	refuses(t, older.EventCodec, `{"type":"note","text":1}`, "/text: ")
	refuses(t, older.EventCodec, `{"type":"alert","new":1}`, `missing key "level"`)
	refuses(t, older.EventCodec, `{"type":"alert","level":1}`, "/level: ")
	refuses(t, older.EventCodec, `{"type":1}`, "/type: ")
	refuses(t, older.EventCodec, `{}`, `missing key "type"`)
	refuses(t, older.CommandCodec, `{"Say":1}`, "/Say: ")
	refuses(t, older.ServerCodec, `{"type":"http"}`, `missing key "url"`)
	refuses(t, older.BatchCodec, `{"levels":["mid","mid"],"format":"plain","lines":[]}`, "/levels")
}

func TestInvalidPartsAreDroppedWhereTheSchemaSaysSo(t *testing.T) {
	t.Parallel()
	tolerates(t, older.BatchCodec, `{"format":"plain","title":{"a":[]},"lines":["x",1,[2],3,null]}`, older.Batch{Format: "plain", Lines: []int64{1, 3}},
		"/title: must be a string, not an object", "/lines/0: must be an integer, not a string",
		"/lines/2: must be an integer, not an array", "/lines/4: must be an integer, not null")
	tolerates(t, older.BatchCodec, `{"format":"plain","lines":7}`, older.Batch{Format: "plain"}, "/lines: must be an array, not an integer")
}

func TestHalfASurrogatePairIsMended(t *testing.T) {
	t.Parallel()
	var reports []wire.Toleration
	got := decode(t, older.EventCodec, `{"type":"note","text":"cut \ud83d"}`, wire.OnTolerate(func(each wire.Toleration) { reports = append(reports, each) }))
	if !reflect.DeepEqual(got, &older.EventNote{Text: "cut \ufffd"}) || len(reports) != 1 || reports[0].Path != "/text" || reports[0].Kind != wire.HalfSurrogate {
		t.Errorf("got %v, with %v", got, reports)
	}
}

// FuzzTolerant checks that what a tolerant decoder takes can be forwarded, and is then the same value.
func FuzzTolerant(f *testing.F) {
	f.Add(`{"events":[{"type":"alert","level":"x","y":1},{"type":"z"}],"levels":["a"],"format":"b","title":1,"lines":[1,"\ud800"],"c":{}}`)
	c := older.BatchCodec.With(wire.Forward(), wire.OnTolerate(func(wire.Toleration) {}))
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := c.DecodeJSON([]byte(text)); err == nil {
			out, err := c.AppendJSON(nil, v)
			back, _ := c.DecodeJSON(out)
			if again, _ := c.AppendJSON(nil, back); err != nil || string(again) != string(out) {
				t.Fatalf("%s is forwarded as %s, %v, and then as %s", text, out, err, again)
			}
		}
	})
}

func TestReportsAreBounded(t *testing.T) {
	t.Parallel()
	text, count := `{"type":"note","text":"",`+joined(5000, func(i int) string { return fmt.Sprintf(`"k%d":0`, i) })+"}", 0
	note, _ := decode(t, older.EventCodec, text, wire.OnTolerate(func(wire.Toleration) { count++ })).(*older.EventNote)
	if len(note.Extra) != 5000 || count != 1000 {
		t.Errorf("%d keys are kept, and %d reported", len(note.Extra), count)
	}
}

func TestAnEnumBesideTheTagIsNoTag(t *testing.T) {
	t.Parallel()
	c := config(`$defs:
  Tagged:
    oneOf:
      - {type: object, properties: {level: {enum: [info, warn]}, ok: {const: true}, is: {const: a}, n: {type: integer}}, required: [is, level, ok]}
      - {type: object, properties: {level: {enum: [err, fatal]}, ok: {const: false}, is: {const: b}}, required: [is, level, ok]}
  Plain:
    oneOf:
      - {title: Ref, type: object, properties: {id: {type: integer}}, required: [id], additionalProperties: false}
      - {title: Log, type: object, properties: {level: {enum: [info, warn]}, text: {type: string}}, required: [level, text], additionalProperties: false}
  Pair: {type: object, properties: {both: {type: array, items: {type: string}, minItems: 2, x-deserialize-skip-invalid-items: true}}}`)
	c.Tolerant = true
	var calls, want strings.Builder
	for _, test := range [][3]string{
		{"Tagged", `{"is":"c","level":"info","ok":true}`, "*p.TaggedUnknown <nil>"},
		{"Tagged", `{"is":"a","level":"debug","ok":true}`, "*p.TaggedA <nil>"},
		{"Tagged", `{"is":"a","level":"debug","ok":true,"n":""}`, "<nil> /n: must be an integer, not a string"},
		{"Plain", `{"level":"debug","text":""}`, "*p.PlainLog <nil>"},
		{"Plain", `{"level":"debug","text":1}`, "<nil> /text: must be a string, not an integer"},
		{"Pair", `{"both":["a",1,"b"]}`, "p.Pair <nil>"},
		{"Pair", `{"both":["a",1]}`, "p.Pair /both: must have at least 2 elements"},
	} {
		fmt.Fprintf(&calls, "\tshow(p.%sCodec.DecodeJSON([]byte(`%s`)))\n", test[0], test[1])
		fmt.Fprintln(&want, test[2])
	}
	got := runProgram(t, map[string]*gen.Result{"p": generate(t, c)}, `package main

import (
	"fmt"

	"driver/p"
)

func show(v any, err error) { fmt.Printf("%T %v\n", v, err) }

func main() {
`+calls.String()+"}\n", "")
	if got != want.String() {
		t.Errorf("got\n%swant\n%s", got, &want)
	}
}
