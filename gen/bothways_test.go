package gen_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/test/bothways"
	"github.com/protogen/protogen/internal/test/generated/edges"
	"github.com/protogen/protogen/internal/test/generated/forms"
	"github.com/protogen/protogen/internal/test/generated/golden"
	"github.com/protogen/protogen/internal/test/generated/older"
	"github.com/protogen/protogen/internal/test/generated/typed"
	"github.com/protogen/protogen/runtime/wire"
)

// A subject is a codec with valid messages, from which others are made.
type subject struct {
	samples []string
	direct  func(text []byte) error
	// compare holds inlined code to the engine on text, on its CBOR, and on spoilt forms of that and of its value. seed picks the limits and the harm.
	compare func(text []byte, seed uint64) error
}

func subjectOf[T any](c *wire.Codec[T], samples ...string) subject {
	return subject{samples, func(text []byte) error { return bothways.Direct(c, text) }, func(text []byte, seed uint64) error {
		random := rand.New(rand.NewPCG(seed, 0))
		v, err := c.DecodeJSON(text)
		payload, _ := c.AppendCBOR(nil, v)
		limit := []wire.Option{
			wire.MaxBytes(int64(max(len(payload)+1-random.IntN(4), 0))), wire.MaxItems(random.Int64N(8)), wire.MaxDepth(random.IntN(5)),
			wire.MaxMemory(random.Int64N(1 << random.IntN(12))), wire.WideNumbers(seed%2 == 0), wire.Forward(), wire.Lenient(),
		}
		limit = slices.DeleteFunc(limit, func(wire.Option) bool { return random.IntN(4) > 0 })
		differences := errors.Join(bothways.Compare(c, text), bothways.Compare(c, text, limit...), bothways.CompareCBOR(c, text))
		if err != nil {
			return differences
		}
		if len(payload) > 0 {
			payload[random.IntN(len(payload))] = byte(random.Uint32())
		}
		differences = errors.Join(differences, bothways.CompareCBOR(c, payload), bothways.CompareEncoding(c, v, limit...))
		spoil(reflect.ValueOf(&v).Elem(), random)
		return errors.Join(differences, bothways.CompareEncoding(c, v))
	}}
}

// spoil changes one part of v, mostly for the worse.
func spoil(v reflect.Value, random *rand.Rand) {
	texts := []string{"", "\xff", "host", "x-a", "constant", "a\"\x00\n", strings.Repeat("é", 40) + "\xc3"}
	text := texts[random.IntN(len(texts))]
	switch kind := v.Kind(); {
	case !v.CanSet():
	case random.IntN(12) == 0:
		v.SetZero()
	case kind == reflect.Struct && v.NumField() > 0:
		spoil(v.Field(random.IntN(v.NumField())), random)
	case kind == reflect.Slice && v.Len() > 0:
		spoil(v.Index(random.IntN(v.Len())), random)
	case kind == reflect.Pointer && !v.IsNil():
		spoil(v.Elem(), random)
	case kind == reflect.Interface && !v.IsNil() && random.IntN(12) == 0:
		v.Set(reflect.Zero(v.Elem().Type()))
	case kind == reflect.Interface && !v.IsNil():
		spoil(reflect.Indirect(v.Elem()), random)
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(text), reflect.Zero(v.Type().Elem()))
	case kind == reflect.String:
		v.SetString(text)
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case v.CanInt():
		v.SetInt(int64(random.Uint64()) >> random.IntN(64))
	case v.CanUint():
		v.SetUint(random.Uint64() >> random.IntN(64))
	case v.CanFloat():
		v.SetFloat([]float64{math.NaN(), math.Inf(-1), -1, 1 << 53, 1e-7, math.Copysign(0, -1)}[random.IntN(6)])
	}
}

var longText = `"` + strings.Repeat(`Plain text, then é, \"quotes\", {[, \\ and \ud83d\ude00.\n`, 6) + `"`

var subjects = []subject{
	subjectOf(golden.StatesCodec, `{"plain":"a","optional":`+longText+`,"nullable":null,"both":-7,"count":18446744073709551615,"anything":{"a":[1.5,true,{}],"b":"\u0041"}}`),
	subjectOf(golden.ShapeCodec, `{"label":"x","kind":"circle","radius":0.5}`, `{"side":2,"more":[{"a":`+longText+`}],"kind":"square"}`, `{"kind":"blob"}`),
	subjectOf(golden.CommandCodec, `"Stop"`, `{"Move":[1,2.5,-3e2,"a","b"]}`, `{"Move":[0,0]}`, `{"Say":"hello"}`),
	subjectOf(golden.RetriesCodec, `3`, `3.0`, `"forever"`, `false`),
	subjectOf(golden.ColourCodec, `"dark-green"`, `"B\u002b"`),
	subjectOf(golden.LevelCodec, `"low"`, `"other"`),
	subjectOf(golden.EitherCodec, `{"left":1}`, `{"right":2,"x":null}`),
	subjectOf(golden.PartCodec, `{"text":"a"}`, `{"type":"image","url":"u"}`),
	subjectOf(golden.HeadersCodec, `{"host":"h","x-a":"b","x-c":"d","n":1,"é":2}`),
	subjectOf(golden.ScoresCodec, `{"a":1,"b":-0.25}`, `{}`),
	subjectOf(golden.TreesCodec, `[{"left":{"children":[]}},{"children":[{},{"children":[{}]},{}]}]`),
	subjectOf(golden.BooksCodec, `[{"isbn":"1","pages":8},{"pages":12,"x":[]}]`),
	subjectOf(golden.PaymentCodec, `{"card":"1","cvc":"123"}`, `{"cash":true}`),
	subjectOf(golden.SetCodec, `[1,"1",[1],{"a":1}]`),
	subjectOf(golden.NestCodec, nested(9, `{"next":`, `{"data":[1,2,3],"tag":"end"}`, `,"tag":"more"}`)),
	subjectOf(golden.OverlapCodec, `{"next":{"next":{},"last":"a"},"last":1}`),
	subjectOf(golden.CountedCodec, `{"next":{"last":"a"},"last":1}`),
	subjectOf(edges.NumbersCodec, `{"integer":-1,"natural":1e2,"number":1.5e-9,"bounded":5,"below":9007199254740992,"listed":2.5,"unique":[1,2],"odd":3,"either":4,"version":{"v":2.5},"wei":1e20}`),
	subjectOf(edges.KeysCodec, `{"":1,"é\"\\\n":2,"a key that is longer than four whole words, one":"a","a key that is longer than four whole words, two":"b",`+
		`"a key of three words":"c","constant":"é/ and more than four whole words of text","truth":true,"nothing":null,"other":0}`,
		`{"\u00e9\"\\\u000a":2,"nothing":null,"tr\u0075th":true,"constant":"\u00e9\/ and more than four whole words of text"}`),
	subjectOf(edges.WideCodec, `{"k1":true,"k63":false,"k64":true,"inner":{"k65":true,"k64":true,"k1":false},"k65":false}`),
	subjectOf(edges.ListsCodec, `{"texts":["","a",`+longText+`],"integers":[`+strings.Repeat("1234567,", 24)+`0],"points":[[0.5,-0],[],[1]],"gaps":[null,true],"pair":["a",1],"named":{"a":{},"b":{"pair":[]}}}`),
	subjectOf(forms.SearchCodec, `{"query":"q","cursor":null,"size":3,"timeout":0.5,"fields":["a"],"reason":"step","limit":{"perHour":1}}`, `{"query":"","cursor":"c","limit":7}`),
	subjectOf(forms.UploadCodec, `{"at":"2026-01-02T03:04:05Z","blob":"AAEC","count":-5,"ratio":0.1,"ports":[80,65535],"from":"10.0.0.1","wait":9,"until":17}`),
	subjectOf(forms.StepCodec, `{"name":"n","kind":"run","command":"ls"}`, `{"kind":"stop"}`),
	subjectOf(forms.NoticeCodec, `{"via":"mail","address":"a","urgent":true,"within":5}`),
	subjectOf(forms.PetCodec, `{"kind":"dog","name":"rex"}`),
	subjectOf(forms.EnvCodec, `{"A":"b","":""}`),
	subjectOf(typed.CondCodec, `{"k":"a","f":0.5}`, `{"f":0.123456789,"k":"b"}`),
	subjectOf(typed.FloatsCodec, `[0.1,2,4294967296]`),
	subjectOf(typed.EitherCodec, `"aGk="`, `"2026-01-02T03:04:05.10+01:00"`),
	subjectOf(typed.ResultCodec, `{"text":"a"}`, `{"kind":"complete","text":""}`),
	subjectOf(older.BatchCodec, `{"events":[{"type":"alert","level":"low","code":1},{"text":"a","type":"note"}],"levels":["high"],"format":"plain","title":null,"lines":[1,2]}`),
	subjectOf(older.CommandCodec, `"Stop"`, `{"Wait":1}`),
	subjectOf(older.SourceCodec, `{"path":"p"}`, `{"path":"p","line":1}`),
	subjectOf(older.ServerCodec, `{"type":"http","url":"u"}`, `{"command":"c"}`),
	subjectOf(piv8.ClientMessageCodec, `{"type":"request","id":"1","target":{"serverId":"9061a693-d9c4-4bf0-942b-1ab0abf083e6"},"call":{"args":[1,"a"]}}`),
	subjectOf(piv1.ServerMessageCodec, `{"type":"event","event":{"type":"session_progress","sessionId":"s","progress":{"type":"assistant_delta","messageId":"m","contentIndex":0,"kind":"text","delta":`+longText+`}}}`),
}

func TestOrdinaryJSONGoesDirectly(t *testing.T) {
	t.Parallel()
	for _, s := range subjects {
		for _, sample := range s.samples {
			var indented bytes.Buffer
			if err := json.Indent(&indented, []byte(sample), "\r", "\t   "); err != nil {
				t.Fatal(err)
			}
			spaced, loose := strings.NewReplacer(`":`, `": `, `,"`, `, "`).Replace(sample), " "+strings.ReplaceAll(sample, `":`, `" : `)+"\n"
			for _, text := range []string{sample, indented.String(), spaced, loose} {
				if err := errors.Join(s.direct([]byte(text)), s.compare([]byte(text), 0)); err != nil {
					t.Errorf("%s: %v", text, err)
				}
			}
		}
	}
}

var (
	jsonTokens  = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+.\w]+|.`)
	otherTokens = append(strings.Fields(`{ } [ ] , : {} [] null true false nul 0 -0 01 1. 1e 2.0 -1 1e400 1e-400 9007199254740993 1.152921504606847e18
		100000000000000000001 1.00000000000000000001 "" "\ud800" "\x" "a" "tag" "kind" "never" "`), " ", "\n", "\x00", "\"\xff\"", "\"\t\"")
)

// mutate drops, repeats, swaps or replaces a token or a run of them.
func mutate(tokens []string, random *rand.Rand) []string {
	i, j := random.IntN(len(tokens)), random.IntN(len(tokens))
	run := slices.Clone(tokens[i:min(i+1+random.IntN(4), len(tokens))])
	switch other := otherTokens[random.IntN(len(otherTokens))]; random.IntN(6) {
	case 0:
		return slices.Replace(tokens, i, i+len(run), "")
	case 1:
		return slices.Insert(tokens, i, run...)
	case 2:
		return slices.Insert(tokens, i, other)
	case 3:
		tokens[i], tokens[j] = tokens[j], tokens[i]
	default:
		tokens[i] = other
	}
	return tokens
}

func TestBothWaysAgreeOnMutants(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range subjects {
		for _, sample := range s.samples {
			tokens := jsonTokens.FindAllString(sample, -1)
			for range 20 * len(tokens) {
				mutant := slices.Clone(tokens)
				for range random.IntN(3) {
					mutant = mutate(mutant, random)
				}
				text, seed := strings.Join(mutant, ""), random.Uint64()
				if err := s.compare([]byte(text), seed); err != nil {
					t.Fatalf("%s with seed %d: %v", text, seed, err)
				}
			}
		}
	}
}

func TestLargeJSONGoesDirectlyAndIsWrittenWithoutAllocating(t *testing.T) {
	texts := joined(3000, func(i int) string { return `"` + strings.Repeat(`é\n`, i%700) + `"` })
	text := []byte(`{"texts":[` + texts + `],"points":[` + joined(3000, func(i int) string { return fmt.Sprintf("[%d.5]", i) }) + `]}`)
	text = bytes.ReplaceAll(text, []byte(" "), nil)
	if err := errors.Join(bothways.Direct(edges.ListsCodec, text), bothways.Compare(edges.ListsCodec, text)); err != nil {
		t.Fatalf("%.500v", err)
	}
	v, _ := edges.ListsCodec.DecodeJSON(text)
	buffer := make([]byte, len(text))
	// The race detector makes pools drop a quarter of what they are given, so the best run counts.
	least := math.Inf(1)
	for i := 0; i < 20 && least > 0; i++ {
		least = testing.AllocsPerRun(1, func() { buffer, _ = edges.ListsCodec.AppendJSON(buffer[:0], v) })
	}
	if least > 0 || !bytes.Equal(buffer, text) {
		t.Errorf("%v allocations, and %.100s", least, buffer)
	}
}

// FuzzBothWays holds inlined code to the engine, and JSON to CBOR, for verdict, error, value and bytes.
func FuzzBothWays(f *testing.F) {
	for i, s := range subjects {
		for _, sample := range s.samples {
			f.Add(uint8(i), []byte(sample), uint64(i))
		}
	}
	f.Fuzz(func(t *testing.T, i uint8, text []byte, seed uint64) {
		s := subjects[int(i)%len(subjects)]
		err := s.compare(text, seed)
		if tokens := jsonTokens.FindAllString(string(text), -1); err == nil && tokens != nil {
			text = []byte(strings.Join(mutate(tokens, rand.New(rand.NewPCG(seed, 1))), ""))
			err = s.compare(text, seed)
		}
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
	})
}
