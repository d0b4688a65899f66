package gen_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/test/generated/forms"
	"github.com/protogen/protogen/internal/test/generated/golden"
	"github.com/protogen/protogen/runtime/wire"
)

// refuses checks that both decoders refuse text, with an error that starts with want.
func refuses[T any](t *testing.T, c *wire.Codec[T], text, want string) {
	t.Helper()
	_, fromJSON := c.DecodeJSON([]byte(text))
	_, fromCBOR := c.DecodeCBOR(value(t, text).AppendCBOR(nil))
	for _, err := range []error{fromJSON, fromCBOR} {
		if !errors.Is(err, wire.ErrSchema) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// cannotWrite checks that both encoders refuse v, with an error that starts with want.
func cannotWrite[T any](t *testing.T, c *wire.Codec[T], v T, want string) {
	t.Helper()
	_, toJSON := c.AppendJSON(nil, v)
	for _, err := range []error{toJSON, wire.Validate(c, v)} {
		if !errors.Is(err, wire.ErrSchema) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%v: got %v, want %s", v, err, want)
		}
	}
}

func decode[T any](t *testing.T, c *wire.Codec[T], text string, options ...wire.Option) T {
	t.Helper()
	v, err := c.DecodeJSON([]byte(text), options...)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

func TestSpecialForms(t *testing.T) {
	t.Parallel()
	means(t, forms.ProjectCodec, `{"include":["a"],"exclude":["b"]}`, forms.Project{Include: wire.Some([]string{"a"}), Exclude: wire.Some([]string{"b"})})
	means(t, forms.ProjectCodec, `{"include":["a"],"exclude":1}`,
		forms.Project{Include: wire.Some([]string{"a"}), Extra: map[string]wire.Value{"exclude": value(t, "1")}})
	refuses(t, forms.ProjectCodec, `{"include":1,"exclude":1}`, "/exclude: ")
	cannotWrite(t, forms.ProjectCodec,
		forms.Project{Include: wire.Some([]string{}), Extra: map[string]wire.Value{"include": {}}}, "/include: is a declared key")

	means(t, forms.NoticeCodec, `{"via":"sms","digits":5}`, forms.Notice{Via: forms.NoticeViaSms, Digits: wire.Some[int64](5)})
	refuses(t, forms.NoticeCodec, `{"via":"sms","digits":"5"}`, "/digits: ")
	means[forms.Step](t, forms.StepCodec, `{"kind":"run","command":"ls"}`, &forms.StepRun{Command: "ls"})
	means[forms.Step](t, forms.StepCodec, `{"kind":"stop"}`, &forms.StepStop{})
	refuses(t, forms.StepCodec, `{"kind":"copy"}`, `missing key "from"`)
	means(t, forms.EnvCodec, `{"a\nb":"c"}`, forms.Env{"a\nb": "c"})

	means[forms.Pet](t, forms.PetCodec, `{"kind":"cat","name":"tom"}`, &forms.Cat{Name: "tom"})
	means[forms.Pet](t, forms.PetCodec, `{"kind":"dog","name":"rex"}`, &forms.Dog{Name: "rex"})
	if dog := decode(t, forms.DogCodec, `{"name":"rex"}`); dog.Name != "rex" {
		t.Errorf("a dog without its tag is %v", dog)
	}
	means[forms.Block](t, forms.BlockCodec, `{"text":"a","type":"text"}`, (*forms.BlockText)(&forms.TextContent{Text: "a"}))
	means(t, forms.SearchCodec, `{"query":"a","cursor":null,"timeout":2,"reason":"step","limit":"none"}`, forms.Search{
		Query: "a", Cursor: wire.NullOf[string](), Timeout: wire.Just(2.0),
		Reason: wire.Some(forms.SearchReasonStep), Limit: wire.Some[forms.Limit](forms.LimitNone{}),
	})
	means[forms.Approval](t, forms.ApprovalCodec, `{"granular":{}}`, &forms.ApprovalGranular{Granular: forms.ApprovalGranularValue{}})
	means(t, forms.MismatchErrorCodec, `{"error":{}}`, forms.MismatchError{Error: wire.Some(forms.MismatchErrorValue{})})
	means(t, forms.JobCodec, `{"state":"new"}`, forms.Job{State: wire.Some(forms.JobStateNew)})
}

func TestAUnionOfScalarsIsAValue(t *testing.T) {
	t.Parallel()
	pending := map[forms.RequestID]string{forms.RequestIDInteger(1000): "number", forms.RequestIDString("1000"): "text"}
	for text, want := range map[string]string{`1000`: "number", `"1000"`: "text"} {
		if id := decode(t, forms.RequestIDCodec, text); pending[id] != want || fmt.Sprint(id) != "1000" {
			t.Errorf("%s finds %q, and prints as %v", text, pending[id], id)
		}
	}
	if got := fmt.Sprint(decode(t, forms.LimitCodec, `"none"`)); got != "none" {
		t.Errorf("a constant prints as %s", got)
	}
	pointer := new(forms.RequestIDString("a"))
	text, err := forms.RequestIDCodec.AppendJSON(nil, pointer)
	matched := forms.MatchRequestID(pointer, nil, func(id forms.RequestIDString) string { return string(id) })
	if string(text) != `"a"` || matched != "a" {
		t.Errorf("a pointer to a variant is written as %s, %v, and matched as %q", text, err, matched)
	}
}

func TestDefaultsAreAppliedWhenAsked(t *testing.T) {
	t.Parallel()
	absent, given := forms.Search{}, decode(t, forms.SearchCodec, `{"query":"","size":0,"timeout":null,"fields":[]}`)
	absent.FieldsOrDefault()[0] = "changed"
	got := fmt.Sprint(absent.SizeOrDefault(), absent.TimeoutOrDefault(), absent.FieldsOrDefault(), given.SizeOrDefault(), given.TimeoutOrDefault(), given.FieldsOrDefault())
	if want := "20 1.5 [title] 0 null []"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBoundTypes(t *testing.T) {
	t.Parallel()
	c, noon := forms.UploadCodec, time.Date(2024, 2, 29, 12, 0, 0, 5e8, time.UTC)
	means(t, c, `{"at":"2024-02-29T12:00:00.5Z","blob":"aGk=","count":-7,"ratio":0.1,"ports":[65535],"from":"10.0.0.1","wait":5,"until":"2024-02-29T12:00:00.5Z"}`,
		forms.Upload{
			At: wire.Some(noon), Blob: wire.Some([]byte("hi")), Count: wire.Some[int32](-7), Ratio: wire.Some[float32](0.1),
			Ports: wire.Some([]forms.Port{65535}), From: wire.Some(netip.MustParseAddr("10.0.0.1")), Wait: wire.Some[time.Duration](5),
			Until: wire.Some[forms.UploadUntil](forms.UploadUntilTime{Value: noon}),
		})
	means(t, c, `{"stamp":"2024-02-29T12:00:00.500Z"}`, forms.Upload{Stamp: wire.Some(noon)})
	if text, err := c.AppendJSON(nil, forms.Upload{Stamp: wire.Some(noon.Add(5e8).In(time.FixedZone("", 3600)))}); string(text) != `{"stamp":"2024-02-29T12:00:01.000Z"}` {
		t.Errorf("a time for a pattern is written as %s, %v", text, err)
	}
	cannotWrite(t, c, forms.Upload{Stamp: wire.Some(noon.Add(1))}, "/stamp: does not match pattern")
	if at := decode(t, c, `{"at":"2024-02-29t13:00:00.500000000000+01:00"}`).At.Value; !at.Equal(noon) {
		t.Errorf("got %v, want %v", at, noon)
	}
	for text, want := range map[string]string{
		`{"at":"2023-02-29T12:00:00Z"}`:            "/at: is not a date and time",
		`{"at":"2024-02-29T12:00:00,5Z"}`:          "/at: is not a date and time",
		`{"at":"2024-02-29T2:00:00+01:00"}`:        "/at: is not a date and time",
		`{"at":"2024-02-29T12:00:00+24:00"}`:       "/at: is not a date and time",
		`{"at":"2016-12-31T23:59:60Z"}`:            "/at: is a leap second",
		`{"at":"2024-02-29T12:00:00.0000000001Z"}`: "/at: is finer than the nanosecond",
		`{"blob":"aGk"}`:                           "/blob: is not base64",
		`{"blob":"aGVsbG8gdGhlcmU="}`:              "/blob: must have at most 8 characters",
		`{"count":2147483648}`:                     "/count: does not fit in an int32",
		`{"ports":[1,65537]}`:                      "/ports/1: does not fit in a uint16",
		`{"ports":[0]}`:                            "/ports/0: must be at least 1",
		`{"ratio":-1e39}`:                          "/ratio: does not fit in a float32",
		`{"ratio":1e-60}`:                          "/ratio: does not fit in a float32",
		`{"ratio":0.999999999}`:                    "/ratio: must be less than 1",
		`{"from":"10.0.0"}`:                        "/from: does not fit in netip.Addr",
		`{"from":"11.0.0.1"}`:                      "/from: does not match pattern",
		`{"wait":-1}`:                              "/wait: must be at least 0",
	} {
		refuses(t, c, text, want)
	}
	cannotWrite(t, c, forms.Upload{At: wire.Some(noon.AddDate(10000, 0, 0))}, "/at: has a year")
	cannotWrite(t, c, forms.Upload{From: wire.Some(netip.MustParseAddr("11.0.0.1"))}, "/from: does not match pattern")
	cannotWrite(t, c, forms.Upload{Wait: wire.Some(-time.Second)}, "/wait: must be at least 0")
}

func TestStructTagsAndSchemas(t *testing.T) {
	t.Parallel()
	query, _ := reflect.TypeFor[forms.Search]().FieldByName("Query")
	if want := `db:"q" json:"query" yaml:"query"`; string(query.Tag) != want {
		t.Errorf("got %s, want %s", query.Tag, want)
	}
	c := config(forms.SearchSchema)
	c.Name, c.Tags = "Again", []string{`Again.Size=form:"n,omitempty"`}
	if names := api(t, c); names["Again.Limit"] != "wire.Optional[Limit]" || names["Upload"] != "" {
		t.Errorf("the schema of Search gives %v", names)
	}
	if types := generate(t, c).Files["types.gen.go"]; !bytes.Contains(types, []byte(`form:"n,omitempty" json:"size,omitzero"`)) {
		t.Errorf("the tag is missing from\n%s", types)
	}
}

func TestAUnionInAStructOfOnesOwn(t *testing.T) {
	t.Parallel()
	const text = `{"shapes":[{"kind":"square","side":2}],"id":7}`
	var own struct {
		Shapes []golden.ShapeField  `json:"shapes"`
		ID     forms.RequestIDField `json:"id"`
		Pet    forms.PetField       `json:"pet,omitzero"`
	}
	if err := json.Unmarshal([]byte(text), &own); err != nil || !reflect.DeepEqual(own.Shapes[0].Value, &golden.ShapeSquare{Side: 2}) {
		t.Fatalf("got %v, %v", own, err)
	}
	if back, err := json.Marshal(own); string(back) != text {
		t.Errorf("got %s, %v", back, err)
	}
	if err := json.Unmarshal([]byte(`{"id":true}`), &own); !errors.Is(err, wire.ErrSchema) || own.ID.Value != forms.RequestIDInteger(7) {
		t.Errorf("a bad id gives %v, and leaves %v", err, own.ID)
	}
}

func TestValuesPrint(t *testing.T) {
	t.Parallel()
	loop := &golden.Tree{}
	loop.Left = wire.Some(loop)
	invalid := forms.Search{Query: "a\x1b\xff", Cursor: wire.NullOf[string](), Limit: wire.Some[forms.Limit](&forms.LimitPerHour{PerHour: 3})}
	const shown = `Search{Query: "a\x1b\xff", Cursor: null, Limit: LimitPerHour{PerHour: 3}}`
	for want, v := range map[string]any{
		shown:                              invalid,
		`Tree{Left: Tree{Left: <cyclic>}}`: loop,
		`[ShapeOther{Kind: "", Extra: {"a": 1}}]`: []golden.Shape{&golden.ShapeOther{Extra: map[string]wire.Value{"a": value(t, "1")}}},
		`Upload{Blob: "hi", From: 10.0.0.1}`:      forms.Upload{Blob: wire.Some([]byte("hi")), From: wire.Some(netip.MustParseAddr("10.0.0.1"))},
	} {
		if got := fmt.Sprint(v); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	var log bytes.Buffer
	slog.New(slog.NewJSONHandler(&log, nil)).Info("", "good", forms.Search{Query: "a"}, "bad", invalid)
	if want := `"good":{"query":"a"},"bad":` + marshal(shown); !strings.Contains(log.String(), want) {
		t.Errorf("got  %s\nwant %s", &log, want)
	}
}

func TestDocCommentsStartWithTheDescription(t *testing.T) {
	t.Parallel()
	types := generate(t, config(`$defs:
  tool: {x-go-name: Saw, description: "Runs as {@link Calltools/call}, {@link Call.to_do} or {@link Call | a call}; see {@link https://example.com} and {@link Calls2}.", type: string}
  Call: {type: object, properties: {to_do: {type: string}}}`)).Files["types.gen.go"]
	want := "// Runs as tools/call ([Call]), [Call].ToDo or a call ([Call]); see https://example.com and Calls2.\n//\n// Saw is \"tool\" in the schema.\ntype Saw string"
	if !strings.Contains(string(types), want) {
		t.Errorf("want %s in\n%s", want, types)
	}
}

func TestGoKeysOfTheSchema(t *testing.T) {
	t.Parallel()
	c := config(`{title: T, type: object, properties: {id: {type: string, x-go-type: uuid.Addr, x-go-type-import: {path: net/netip}, x-go-nam: A}}}`)
	if got := api(t, c)["T.ID"]; got != "wire.Optional[netip.Addr]" {
		t.Errorf("got %s", got)
	}
	if got := strings.Join(generate(t, c).Warnings, "\n"); !strings.HasSuffix(got, `unknown key "x-go-nam"; did you mean "x-go-name"?`) {
		t.Errorf("the warnings are: %s", got)
	}
}

func TestADefaultThatItsTypeCannotHoldHasNoGetter(t *testing.T) {
	t.Parallel()
	c := config(`{title: T, type: object, properties: {
		fits: {type: integer, format: int8, default: 100}, wide: {type: integer, format: int8, default: 300},
		list: {type: array, items: {type: integer, format: uint8}, default: [-1]}, at: {type: string, format: date-time, default: now}}}`)
	c.TypedFormats = true
	methods := string(generate(t, c).Files["methods.gen.go"])
	if !strings.Contains(methods, "FitsOrDefault()") || strings.Count(methods, "OrDefault()") != 1 {
		t.Errorf("got\n%s", methods)
	}
}
