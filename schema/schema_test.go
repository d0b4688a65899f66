package schema

import (
	"encoding/json"
	"go/token"
	"math/big"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/invopop/jsonschema"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

// verdicts reflects T, checks what its schema makes of each instance, and that protogen takes it without a warning.
func verdicts[T any](t *testing.T, want map[string]bool, options ...Option) string {
	t.Helper()
	text, err := Reflect[T](options...)
	if err != nil {
		t.Fatal(err)
	}
	read := func(string) ([]byte, error) { return text, nil }
	if _, err := gen.Generate(gen.Config{Schema: "root.json", ReadFile: read, Package: "p", Strict: true}); err != nil {
		t.Errorf("%v\n%s", err, text)
	}
	accepts := compile(t, text)
	for instance, valid := range want {
		if accepts(instance) != valid {
			t.Errorf("%s: valid is %v, want %v\n%s", instance, !valid, valid, text)
		}
	}
	return string(text)
}

func TestAbsentNullAndPresent(t *testing.T) {
	type message struct {
		Always   int                               `json:"always"`
		Nullable *int                              `json:"nullable"`
		Optional *int                              `json:"optional,omitempty"`
		Wire     wire.Optional[int]                `json:"wire,omitzero"`
		Either   wire.Optional[wire.Nullable[int]] `json:"either,omitzero"`
	}
	verdicts[*message](t, map[string]bool{
		`{"always":1,"nullable":null}`:                    true,
		`{"always":1,"nullable":2,"optional":3,"wire":4}`: true,
		`{"always":1,"nullable":2,"either":null}`:         true,
		`{"always":1}`:                              false,
		`{"nullable":2}`:                            false,
		`{"always":null,"nullable":2}`:              false,
		`{"always":1,"nullable":2,"optional":null}`: false,
		`{"always":1,"nullable":2,"wire":null}`:     false,
		`{"always":1,"nullable":2,"extra":1}`:       false,
	})
}

type (
	base struct {
		ID       string `json:"id"`
		Shadowed int
		Twice    int
	}
	other struct {
		Twice int
		Extra bool
	}
	page[T any] struct{ Items []T }
	tree        struct{ Children []*tree }
	everything  struct {
		base
		*other
		*everything //nolint:unused // a cycle of embedding
		Shadowed    string
		Skipped     chan int `json:"-"`
		Dash        int      `json:"-,"` //nolint:staticcheck // the key is a dash
		Quoted      int64    `json:",string"`
		Bytes       []byte
		Pair        [2]byte
		When        time.Time
		Address     netip.Addr
		ByNumber    map[int]float32
		Raw         json.RawMessage
		Value       wire.Value
		Number      json.Number
		Any         any
		Page        page[*tree]
		Inline      struct{ A uint64 }
	}
)

func TestSchemaAcceptsWhatEncodingJSONWrites(t *testing.T) {
	v := everything{
		Quoted: -5, Bytes: []byte{1, 2}, Address: netip.IPv6Loopback(), ByNumber: map[int]float32{-1: 0.5},
		Page: page[*tree]{[]*tree{nil, {Children: []*tree{}}}},
	}
	bare := jsonTexts(v)[0]
	v.other = &other{Extra: true}
	want := map[string]bool{bare: true, jsonTexts(v)[0]: true}
	for _, edit := range [][2]string{
		{`"id":""`, `"id":"","Twice":1`}, {`"Shadowed":""`, `"Shadowed":1`}, {`"-":0,`, ``}, {`"-5"`, `-5`}, {`"AQI="`, `"AQI"`},
		{`[0,0]`, `[0]`}, {`[0,0]`, `[0,256]`}, {`"-1"`, `"x"`}, {`"::1"`, `1`}, {`"A":0`, `"A":-1`}, {`"Children":[]`, `"Children":[{}]`},
	} {
		if !strings.Contains(bare, edit[0]) {
			t.Fatalf("%s lacks %s", bare, edit[0])
		}
		want[strings.Replace(bare, edit[0], edit[1], 1)] = false
	}
	text := verdicts[everything](t, want)
	for _, part := range []string{`"#/$defs/pageNullableTree"`, `"x-go-name": "Dash"`} {
		if !strings.Contains(text, part) {
			t.Errorf("the schema lacks %s", part)
		}
	}
	if again := verdicts[everything](t, nil); again != text {
		t.Error("a second run gave other bytes")
	}
}

type (
	shape  interface{ isShape() }
	circle struct {
		Radius int `json:"radius"`
	}
	group struct {
		Kind    string  `json:"kind" validate:"eq=group"`
		Members []shape `json:"members"`
	}
	color string
)

func (circle) isShape() {}
func (*group) isShape() {}

func TestAStringMethodNamesConstants(t *testing.T) {
	type week struct{ Day time.Weekday }
	out, err := Reflect[week](Enum(time.Sunday, time.Monday))
	if got := strings.Join(strings.Fields(string(out)), ""); err != nil || !strings.Contains(got, `"enum":[0,1],"x-enum-varnames":["Sunday","Monday"]`) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestUnionsAndEnums(t *testing.T) {
	verdicts[shape](t, map[string]bool{
		`{"kind":"group","members":[{"kind":"circle","radius":1}]}`: true,
		`{"kind":"group","members":[{"radius":1}]}`:                 false,
		`{"kind":"group","members":[null]}`:                         false,
		`{"kind":"circle","members":[]}`:                            false,
	}, TaggedUnion("kind", map[string]shape{"circle": circle{}, "group": &group{}}))
	verdicts[shape](t, map[string]bool{
		`{"kind":"group","members":[{"radius":1}]}`: true,
		`{"kind":"circle","members":[]}`:            false,
	}, Union[shape](circle{}, (*group)(nil)))
	verdicts[map[color]color](t, map[string]bool{
		`{"red":"blue"}`: true, `{"red":"pink"}`: false, `{"pink":"red"}`: false,
	}, Enum[color]("red", "blue"))
}

type (
	custom   struct{ big.Int }
	aliased  struct{ Hidden func() }
	extended struct{ A int }
)

func (*custom) JSONSchema() *jsonschema.Schema         { return &jsonschema.Schema{Type: "integer"} }
func (aliased) JSONSchemaAlias() any                   { return "" }
func (extended) JSONSchemaExtend(s *jsonschema.Schema) { s.Required = nil }

func TestLibraryTagsAndMethods(t *testing.T) {
	type message struct {
		Label    label    `json:"label,omitempty" jsonschema:"pattern=^a" validate:"omitempty,max=2"`
		Labels   labels   `json:"labels,omitempty" jsonschema:"maxItems=1,minLength=2"`
		Null     string   `json:"null,omitempty" jsonschema:"nullable,required"`
		Gone     func()   `jsonschema:"-"`
		Custom   custom   `json:"custom,omitzero"`
		Aliased  aliased  `json:"aliased,omitzero"`
		Extended extended `json:"extended,omitzero"`
	}
	verdicts[message](t, map[string]bool{
		`{"null":null,"label":"ab","labels":["ab"],"custom":1,"aliased":"","extended":{}}`: true,
		`{}`:                               false,
		`{"null":"","label":"b"}`:          false,
		`{"null":"","label":"abc"}`:        false,
		`{"null":"","labels":["a"]}`:       false,
		`{"null":"","labels":["ab","cd"]}`: false,
		`{"null":"","custom":""}`:          false,
		`{"null":"","aliased":{}}`:         false,
	})
}

func TestEveryProblemNamesItsPlace(t *testing.T) {
	type Position struct{}
	type message struct {
		Shape    shape
		Channel  chan int
		Big      big.Int
		Keys     map[bool]int
		Ours     Position
		Theirs   token.Position
		Password string `validate:"eqfield=Again,min=8"`
	}
	_, err := Reflect[message](Union[color](), Enum[string]())
	if err == nil {
		t.Fatal("no error")
	}
	want := []string{
		"schema.color: a union must be", "string: an Enum needs", "schema.message.Shape: the variants", "schema.message.Channel: chan int has no JSON",
		"schema.message.Big: big.Int has a MarshalJSON", "schema.message.Keys: bool cannot", "schema.message.Theirs: ", `schema.message.Password: validate tag "eqfield=Again"`,
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != len(want) {
		t.Fatalf("got %d lines, want %d:\n%v", len(lines), len(want), err)
	}
	for i, line := range lines {
		if !strings.HasPrefix(line, want[i]) {
			t.Errorf("got %s, want %s...", line, want[i])
		}
	}
	if _, err := Reflect[shape](TaggedUnion("kind", map[string]shape{"a": circle{}, "b": circle{}, "c": nil})); err == nil ||
		!strings.Contains(err.Error(), `cannot be both "a" and "b"`) || !strings.Contains(err.Error(), "none may be nil") {
		t.Errorf("got %v", err)
	}
}

func TestOptionsSettleProblems(t *testing.T) {
	type Position struct{}
	type message struct {
		Ours     Position `json:",omitzero"`
		Password string   `validate:"eqfield=Again,min=2"`
	}
	text := verdicts[message](t, map[string]bool{`{"Password":"ab"}`: true, `{"Password":"a"}`: false},
		IgnoreTags("eqfield"), Include[token.Position](), Name[token.Position]("SourcePosition"))
	if !strings.Contains(text, `"SourcePosition": {`) {
		t.Errorf("the included type is missing:\n%s", text)
	}
}

func TestDocComments(t *testing.T) {
	text := verdicts[wire.Error](t, nil, DocComments(), Union[error](&json.UnsupportedValueError{}))
	for _, comment := range []string{`"An Error says where and why`, `"Frame counts frames from 1.`} {
		if !strings.Contains(text, comment) {
			t.Errorf("the schema lacks %s:\n%s", comment, text)
		}
	}
	if strings.Contains(text, "An UnsupportedValueError") {
		t.Error("the schema has a comment of the standard library")
	}
}

func TestWriteFileReplacesOnlyItsOwn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "schema.json")
	for _, write := range []func(string, ...Option) error{WriteFile[tree], WriteFile[circle]} {
		if err := write(path); err != nil {
			t.Fatal(err)
		}
	}
	if err := WriteFile[shape](path); err == nil || !strings.Contains(string(testenv.Read(t, path)), "radius") {
		t.Errorf("a failure gave %v and left %s", err, testenv.Read(t, path))
	}
	if err := os.WriteFile(path, []byte("{}"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile[circle](path); err == nil || string(testenv.Read(t, path)) != "{}" {
		t.Errorf("a file of the user's gave %v and became %s", err, testenv.Read(t, path))
	}
}
