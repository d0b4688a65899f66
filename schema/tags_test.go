package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	judge "github.com/santhosh-tekuri/jsonschema/v6"
)

// compile has an independent validator read a schema.
func compile(t *testing.T, text []byte) func(instance string) bool {
	t.Helper()
	document, err := judge.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := judge.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource("test.json", document); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("test.json")
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return func(instance string) bool {
		value, err := judge.UnmarshalJSON(strings.NewReader(instance))
		if err != nil {
			t.Fatal(err)
		}
		return compiled.Validate(value) == nil
	}
}

// agree checks a struct's schema against the validator. What the schema accepts the validator must accept,
// and on the JSON that Go itself writes they must agree. It returns how many instances were valid and not.
func agree(t *testing.T, fields []reflect.StructField, instances []string) (valid, invalid int) {
	t.Helper()
	typ := reflect.StructOf(fields)
	r := newReflector()
	root := r.reference(typ)
	if len(r.problems) > 0 {
		t.Fatalf("%v: %v", typ, r.problems)
	}
	root.Definitions = r.definitions
	text, err := json.Marshal(root)
	if err != nil {
		t.Fatal(err)
	}
	accepts, validate := compile(t, text), validator.New()
	for _, instance := range instances {
		value := reflect.New(typ).Interface()
		want := json.Unmarshal([]byte(instance), value) == nil && validate.Struct(value) == nil
		written, _ := json.Marshal(value)
		if got := accepts(instance); got && !want || want && !got && string(written) == instance {
			t.Errorf("%v on %s: the validator says %v, the schema %v\n%s", typ, instance, want, got, text)
		}
		if want {
			valid++
		} else {
			invalid++
		}
	}
	return valid, invalid
}

func jsonTexts[T any](values ...T) (texts []string) {
	for _, v := range values {
		text, _ := json.Marshal(v)
		texts = append(texts, string(text))
	}
	return texts
}

type (
	label  string
	labels []string
)

func TestTagsAgreeWithValidator(t *testing.T) {
	texts := jsonTexts("", "a", "ab", "abc", "abcd", "a b", "é", "éé", "😀😀", "A1", "é1", "12", "-1.5", "0x1F", "#fff", "#fffff", "a\n", "a.c", "a,b", "a|b",
		"x-y", "^", "]", `\`, "+14155550100", "YQ==", "YQ", "-_-_", "+/+/", strings.Repeat("a", 32), strings.Repeat("0", 64), strings.Repeat("f", 128),
		"3f2504e0-4f89-41d3-9a0c-0305e82c3301", "3F2504E0-4F89-41D3-9A0C-0305E82C3301", "3f2504e0-4f89-51d3-9a0c-0305e82c3301", "3f2504e0-4f89-71d3-9a0c-0305e82c3301")
	// Formats differ at their edges, so they get everyday values.
	formatted := jsonTexts("", "a b", "ada@example.com", "ada@", "https://example.com/a?b=c", "ftp://example.com/a", "/a", "example.com",
		"192.0.2.1", "2001:db8::1", "2024-02-29", "2023-02-29", "2024-02-29T12:00:00Z")
	textTags := []string{"required", "min=2", "max=2", "len=2", "gt=2", "gte=0x2", "lt=2", "lte=2", "eq=ab", "eq=", "ne=ab", "oneof=a 'a b' a", "noneof=a ab",
		"contains=.", "contains=0x2C", "excludes=0x7C", "startswith=a.", "startsnotwith=a", "endswith=c", "endsnotwith=c", `containsany=^]-\`, "excludesall=aé",
		"required,min=2,max=3", "min=3,min=1", "max=1,max=3", "alpha,contains=b,startswith=a", "len=1|len=3", "eq=a|number,max=1", "ne=a,ne=ab", "max=3,omitempty,min=2"}
	formatTags := []string{"datetime=2006-01-02", "datetime=2006-01-02T15:04:05Z07:00"}
	for _, name := range slices.Sorted(maps.Keys(textRules)) {
		if rule := textRules[name]; rule.Pattern != "" && !strings.HasPrefix(rule.Format, "uri") {
			textTags = append(textTags, name)
		} else {
			formatTags = append(formatTags, name)
		}
	}
	numbers := []string{"-129", "-128", "-1", "0", "1", "2", "3", "1.5", "127", "128", "255", "256"}
	numberTags := []string{"required", "min=2", "max=2", "len=2", "gt=2", "lt=2", "gte=1,lte=2", "eq=2", "ne=2", "eq=1|gt=2", "numeric,min=1", "max=1000,gt=0"}
	sizeTags := []string{"min=1", "max=1", "len=2", "gt=1", "lt=2", "eq=1", "ne=1", "dive,required", "min=1,dive,min=2", "dive,omitempty,min=2"}
	lists := []string{`[]`, `[""]`, `["a"]`, `["ab"]`, `["ab","ab"]`, `["a","b"]`}

	for _, c := range []struct {
		zero   any
		tags   []string
		values []string
	}{
		{"", textTags, texts},
		{"", formatTags, formatted},
		{label(""), []string{"min=2", "oneof=a ab"}, texts},
		{int8(0), append(numberTags, "oneof=1 3 -1"), numbers},
		{uint8(0), append(numberTags, "oneof=1 3"), numbers},
		{0, numberTags, numbers},
		{0.0, append(numberTags, "gt=1.5", "eq=1.5"), numbers},
		{time.Duration(0), []string{"min=2ns", "lt=1s", "max=2"}, append(numbers, "1000000000")},
		{false, []string{"required", "eq=true", "ne=true"}, []string{"true", "false", "1"}},
		{[]string{}, append(sizeTags, "unique"), lists},
		{labels{}, sizeTags, lists},
		{[]*string{}, sizeTags, append(lists, `[null]`, `["ab",null]`)},
		{[][]int{}, []string{"dive,min=1,dive,gt=0"}, []string{`[]`, `[[]]`, `[[0]]`, `[[1]]`}},
		{[2]int{}, []string{"unique", "dive,lt=2"}, []string{`[1,1]`, `[1,2]`}},
		{map[string]string{}, append(sizeTags, "dive,keys,min=2,endkeys", "dive,keys,alpha,endkeys,required"),
			[]string{`{}`, `{"a":""}`, `{"1":"a"}`, `{"ab":"ab"}`, `{"a":"b","c":"d"}`}},
		{time.Time{}, []string{"required"}, []string{`"0001-01-01T00:00:00Z"`, `"2024-02-29T12:00:00Z"`, `"soon"`}},
		{[]byte{}, []string{"required"}, []string{`""`, `"YQ=="`, `"YQ"`}},
	} {
		base := reflect.TypeOf(c.zero)
		instances := []string{}
		for _, value := range c.values {
			instances = append(instances, `{"f":`+value+`}`)
		}
		for _, tag := range c.tags {
			t.Run(fmt.Sprint(base, " ", tag), func(t *testing.T) {
				field := func(typ reflect.Type, key, tag string) []reflect.StructField {
					return []reflect.StructField{{Name: "F", Type: typ, Tag: reflect.StructTag(fmt.Sprintf("json:%q validate:%q", key, tag))}}
				}
				if valid, invalid := agree(t, field(base, "f", tag), instances); valid == 0 || invalid == 0 {
					t.Errorf("%d instances are valid and %d are not; the case needs both", valid, invalid)
				}
				for _, key := range []string{"f", "f,omitempty"} {
					for _, prefix := range []string{"", "omitempty,", "omitnil,", "omitzero,"} {
						agree(t, field(reflect.PointerTo(base), key, prefix+tag), append(instances, `{}`, `{"f":null}`))
						if key == "f" || base.Kind() != reflect.Array && base.Kind() != reflect.Struct { // omitempty never omits those
							agree(t, field(base, key, prefix+tag), append(instances, `{}`))
						}
					}
				}
			})
		}
	}
}

func TestConditionalTagsAgreeWithValidator(t *testing.T) {
	var instances []string
	for _, a := range []string{``, `,"a":""`, `,"a":"x"`, `,"a":"y"`} {
		for _, b := range []string{`,"b":null`, `,"b":0`, `,"b":1`} {
			for _, f := range []string{``, `,"f":""`, `,"f":"z"`, `,"f":"zz"`} {
				instances = append(instances, "{"+(a + b + f)[1:]+"}")
			}
		}
	}
	tags := []string{"required_if=A x", "required_if=A ''", "required_if=A x B 0", "required_with=A,omitempty,min=2"}
	for _, name := range conditionalTags[1:] {
		tags = append(tags, name+"=A", name+"=B", name+"=A B")
	}
	for _, tag := range tags {
		for _, typ := range []reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[*string]()} {
			valid, invalid := agree(t, []reflect.StructField{
				{Name: "A", Type: reflect.TypeFor[string](), Tag: `json:"a,omitempty"`},
				{Name: "B", Type: reflect.TypeFor[*int](), Tag: `json:"b"`},
				{Name: "F", Type: typ, Tag: reflect.StructTag(fmt.Sprintf(`json:"f,omitempty" validate:%q`, tag))},
			}, instances)
			if valid == 0 || invalid == 0 {
				t.Errorf("%s: %d instances are valid and %d are not; the case needs both", tag, valid, invalid)
			}
		}
	}
}

func TestTagsWithoutEquivalentAreReported(t *testing.T) {
	for _, c := range []struct {
		zero      any
		tag, want string
	}{
		{"", "eqfield=G", "no equivalent"},
		{"", "my_own", "no equivalent"},
		{"", "min=1|lowercase", `"lowercase"`},
		{"", "datetime=15:04", "no equivalent"},
		{"", "min=x", "parameter"},
		{"", "min=1,", `validate tag ""`},
		{"", "dive", "no elements"},
		{"", "min=1,required_with=G", "comes first"},
		{"", "required_with=G", "G is not a field"},
		{0, "email", "for the JSON of int"},
		{0, "oneof=0x10", "parameter"},
		{0.0, "max=NaN", "parameter"},
		{[]byte{}, "max=4", "for the JSON of []uint8"},
		{time.Time{}, "gt", "for the JSON of time.Time"},
		{[]struct{ ID int }{}, "unique=ID", "no equivalent"},
		{map[int]int{}, "dive,keys,min=1,endkeys", "for the JSON of int"},
	} {
		r := newReflector()
		r.reference(reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeOf(c.zero), Tag: reflect.StructTag(fmt.Sprintf("validate:%q", c.tag))}}))
		if got := fmt.Sprint(r.problems); len(r.problems) != 1 || !strings.Contains(got, c.want) || !strings.Contains(got, "root.F: ") {
			t.Errorf("%T %s: got %s, want one problem with %q", c.zero, c.tag, got, c.want)
		}
	}
}
