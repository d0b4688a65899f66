package gen_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/generated/golden"
	"github.com/protogen/protogen/runtime/wire"
)

func TestAnyOfTakesTheVariantThatDeclaresMostKeys(t *testing.T) {
	t.Parallel()
	means[golden.Reply](t, golden.ReplyCodec, `{"content":1}`, &golden.ReplyDone{Content: 1})
	means[golden.Reply](t, golden.ReplyCodec, `{"state":"a"}`, &golden.ReplyWaiting{State: wire.Some("a")})
	// A tie goes to the first, and a variant that does not match to the next best.
	means[golden.Reply](t, golden.ReplyCodec, `{"state":"a","content":1}`,
		&golden.ReplyWaiting{State: wire.Some("a"), Extra: map[string]wire.Value{"content": value(t, "1")}})
	means[golden.Reply](t, golden.ReplyCodec, `{"content":""}`, &golden.ReplyWaiting{Extra: map[string]wire.Value{"content": value(t, `""`)}})
}

func TestAnAbsentTagIsWrittenWhereItIsNeeded(t *testing.T) {
	t.Parallel()
	means[golden.Animal](t, golden.AnimalCodec, `{"name":"tom"}`, &golden.AnimalCat{Name: "tom"})
	means[golden.Animal](t, golden.AnimalCodec, `{"name":"rex","loud":true}`, &golden.AnimalDog{Name: "rex", Loud: wire.Some(true)})
	const want = `{"name":"rex","kind":"dog"}`
	text, err := golden.AnimalCodec.AppendJSON(nil, &golden.AnimalDog{Name: "rex"})
	v, _ := golden.AnimalCodec.EncodeValue(&golden.AnimalDog{Name: "rex"})
	if err != nil || string(text) != want || v.String() != want {
		t.Errorf("got %s and %s, %v; want %s", text, v, err, want)
	}
}

func TestTheNearestVariantIsBlamed(t *testing.T) {
	t.Parallel()
	refuses(t, golden.TaskCodec, `{"steps":[]}`, `missing key "runner"`)
	refuses(t, golden.TaskCodec, `{"uses":"a","with":1,"runner":"b"}`, "/runner: unknown key")
	refuses(t, golden.TaskCodec, `{"runner":"b","steps":1}`, "/steps: ")
	refuses(t, golden.AnimalCodec, `{"name":1,"loud":true}`, "/name: ")
}

func TestAFlatUnionOfThousandsOfConstantsIsAnEnum(t *testing.T) {
	t.Parallel()
	for _, format := range []string{`{"const": "v%d"}`, `{"const": %d}`} {
		text := `{"title": "Code", "oneOf": [` + joined(4000, func(i int) string { return fmt.Sprintf(format, i) }) + "]}"
		types := generate(t, configOf("s.json", map[string]string{"s.json": text})).Files["types.gen.go"]
		if n := strings.Count(string(types), " Code = "); n != 4000 {
			t.Errorf("%s gives %d constants", format, n)
		}
	}
}

func TestATagIsGuessedOnlyWhereAWrongGuessMustFail(t *testing.T) {
	t.Parallel()
	variant := func(tag, required string) string {
		return `{"type": "object", "properties": {"items": {"type": "array"}, "kind": ` + tag + `}, "required": [` + required + `]}`
	}
	const both = `"items", "kind"`
	for other, want := range map[string]bool{
		variant(`{"const": "b"}`, both):       true,
		variant(`{"const": "b"}`, `"kind"`):   false, // the tag may well come first
		variant(`{"const": "b"}`, `"items"`):  false,
		variant(`{"const": 1}`, both):         false,
		variant(`{"enum": ["a", "b"]}`, both): false,
		variant(`{"type": "string"}`, both):   false,
	} {
		text := `{"title": "U", "anyOf": [` + variant(`{"const": "a"}`, both) + "," + other + "]}"
		code := generate(t, configOf("s.json", map[string]string{"s.json": text})).Files["inline.gen.go"]
		if got := strings.Contains(string(code), "r.GuessTag("); got != want {
			t.Errorf("beside %s, guessing is %v", other, got)
		}
	}
}

func TestMatchPanicsOnANilUnion(t *testing.T) {
	for _, v := range []golden.Retries{nil, (*golden.RetriesInteger)(nil)} {
		func() {
			defer func() {
				if got := recover(); got != "MatchRetries: the Retries is nil" {
					t.Errorf("%#v: got %v", v, got)
				}
			}()
			golden.MatchRetries(v, func(golden.RetriesFalse) bool { return true },
				func(golden.RetriesForever) bool { return true }, func(golden.RetriesInteger) bool { return true })
		}()
	}
}
