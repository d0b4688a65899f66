package schema

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/runtime/wire"
)

type (
	forest []branch
	branch struct {
		Kids forest `json:"kids,omitempty" jsonschema:"maxItems=1"`
	}
)

func TestLibraryTagsReachEveryShape(t *testing.T) {
	type message struct {
		Colors   []color                             `json:"colors,omitempty" jsonschema:"enum=red,enum=blue,maxItems=2"`
		Pointers []*string                           `json:"pointers,omitempty" jsonschema:"enum=a=b"`
		Grid     [][]int                             `json:"grid,omitempty" jsonschema:"minimum=1"`
		Labels   wire.Optional[labels]               `json:"labels,omitzero" jsonschema:"pattern=^a{1\\,2}$"`
		Plain    labels                              `json:"plain,omitempty"`
		Null     wire.Optional[wire.Nullable[label]] `json:"null,omitzero" jsonschema:"minLength=2,description=Said."`
		Maybe    wire.Maybe[[]int]                   `json:"maybe,omitzero" jsonschema:"minItems=1,maximum=1"`
		Quoted   int                                 `json:"quoted,omitempty,string" jsonschema:"pattern=0$,maxLength=2"`
		Wait     time.Duration                       `json:"wait,omitempty" jsonschema:"type=string,pattern=s$"`
		Either   time.Duration                       `json:"either,omitempty" jsonschema:"oneof_type=string;integer"`
		Any      []any                               `json:"any,omitempty" jsonschema:"pattern=^a,minimum=1"`
		Waits    []time.Duration                     `json:"waits,omitempty" jsonschema:"type=string,pattern=s$,maxItems=1"`
		ByName   map[string]time.Duration            `json:"byName,omitempty" jsonschema:"type=string"`
		Repeats  []int                               `json:"repeats,omitempty" jsonschema:"uniqueItems=false"`
		Forest   forest                              `json:"forest,omitempty"`
	}
	want := map[string]bool{}
	for key, values := range map[string][2]string{
		"colors":   {`["red","blue"]`, `["pink"] ["red","red","red"]`},
		"pointers": {`["a=b",null]`, `["a"]`},
		"grid":     {`[[1]]`, `[[0]]`},
		"labels":   {`["aa"]`, `["aaa"]`},
		"plain":    {`["aaa"]`, `[1]`},
		"null":     {`null "ab"`, `"a"`},
		"maybe":    {`null [1]`, `[] [2]`},
		"quoted":   {`"10"`, `"11" "100" "x0" 10`},
		"wait":     {`"1s"`, `"1h" 1`},
		"either":   {`"1s" 1`, `true`},
		"waits":    {`["1s"]`, `"1s" [1] ["1"] ["1s","2s"]`},
		"byName":   {`{"a":"1s"}`, `"1s" {"a":1}`},
		"repeats":  {`[1,1]`, `["a"]`},
		"any":      {`["a",1,null]`, `["b"] [0]`},
		"forest":   {`[{"kids":[{}]}]`, `[{"kids":[{},{}]}]`},
	} {
		for i, texts := range values {
			for text := range strings.FieldsSeq(texts) {
				want[fmt.Sprintf(`{%q:%s}`, key, text)] = i == 0
			}
		}
	}
	if text := verdicts[message](t, want); !strings.Contains(text, `"description": "Said."`) {
		t.Errorf("the description is lost:\n%s", text)
	}
}

// reflectField returns the schema of a struct with one field, and the problems.
func reflectField(t *testing.T, zero any, tag string) ([]byte, []error) {
	t.Helper()
	r, root := reflectRoot(reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeOf(zero), Tag: reflect.StructTag(tag)}}), nil, nil)
	text, err := json.Marshal(root)
	if err != nil {
		t.Fatal(err)
	}
	return text, r.problems
}

func TestBoundsOnQuotedIntegers(t *testing.T) {
	for _, bound := range []int{-109, -10, -1, 0, 1, 9, 90, 109} {
		for keyword, holds := range map[string]func(int) bool{
			"minimum": func(n int) bool { return n >= bound }, "exclusiveMinimum": func(n int) bool { return n > bound },
			"maximum": func(n int) bool { return n <= bound }, "exclusiveMaximum": func(n int) bool { return n < bound },
		} {
			text, problems := reflectField(t, 0, fmt.Sprintf(`json:",string" jsonschema:"%s=%d"`, keyword, bound))
			accepts := compile(t, text)
			for n := -120; n <= 120; n++ {
				if accepts(fmt.Sprintf(`{"F":"%d"}`, n)) != holds(n) || problems != nil {
					t.Fatalf("%s=%d is wrong on %d: %s, %v", keyword, bound, n, text, problems)
				}
			}
		}
	}
}

func TestLibraryTagsWithoutEffectAreReported(t *testing.T) {
	for tag, zero := range map[string]any{
		`jsonschema:"minimum=1"`:                     "",
		`jsonschema:"pattern=a"`:                     []int{},
		`jsonschema:"minItems=x"`:                    []int{},
		`jsonschema:"minLength=1"`:                   map[string]string{},
		`jsonschema:"minLenght=3"`:                   "",
		`jsonschema:"uniqueItems"`:                   []int{},
		`jsonschema:"uniqueItems=yes"`:               []int{},
		`jsonschema:"requierd"`:                      "",
		`jsonschema:"type=text"`:                     "",
		`jsonschema:"format=email"`:                  true,
		`jsonschema:"const=a"`:                       "",
		`json:",string" jsonschema:"maximum=1"`:      0.0,
		`json:",string" jsonschema:"enum=a"`:         "",
		`jsonschema:"type=string" validate:"min=1s"`: time.Second,
		`jsonschema:"enum=1,description=a value"`:    wire.Value{},
	} {
		if _, problems := reflectField(t, zero, tag); len(problems) != 1 || !strings.HasPrefix(problems[0].Error(), "root.F: ") {
			t.Errorf("%T %s: got %v", zero, tag, problems)
		}
	}
}

func TestFormatsOfTagsAreEnforcedByDefault(t *testing.T) {
	type message struct {
		Email string   `json:"email,omitempty" validate:"omitempty,email"`
		URL   *string  `json:"url,omitempty" validate:"omitnil,url"`
		IPs   []string `json:"ips,omitempty" validate:"dive,ip"`
		Both  string   `json:"both,omitempty" validate:"omitempty,ipv4|email"`
		Host  string   `json:"host,omitempty" jsonschema:"format=hostname"`
	}
	text, err := Reflect[message]()
	if err != nil {
		t.Fatal(err)
	}
	d, err := load.File("s.json", load.Options{ReadFile: func(string) ([]byte, error) { return text, nil }})
	if err != nil || len(d.Warnings) > 0 {
		t.Fatal(err, d)
	}
	for instance, want := range map[string]bool{
		`{"email":"a@b.c","url":"https://a/b","ips":["::1","1.2.3.4"],"both":"1.2.3.4","host":"a.b"}`: true,
		`{"email":"a"}`: false, `{"url":"a b"}`: false, `{"ips":["1.2"]}`: false, `{"both":"x"}`: false, `{"host":"-"}`: false,
	} {
		if v, _ := wire.ParseJSON([]byte(instance)); check.Accepts(d.Root, v) != want {
			t.Errorf("%s: accepted is not %t\n%s", instance, want, text)
		}
	}
}
