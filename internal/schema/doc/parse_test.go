package doc_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/textfile"
)

var accepted = []struct{ file, text, want string }{
	{"a.json", "{\n\t\"b\": [1.50, -0, 1e999, true, null],\n\t\"a\": \"\\ud83d\\ude00\"\n}\n", `{"b":[1.50,-0,1e999,true,null],"a":"😀"}`},
	{"schema", `18446744073709551616`, `18446744073709551616`},
	{"a.yaml", "b: 1\na: [x, 'true', true, ~, '']\n", `{"b":1,"a":["x","true",true,null,""]}`},
	{"A.YML", "a:\n", `{"a":null}`},
	{"a.yaml", "- yes\n- no\n- on\n- 2024-01-02\n- 12:30\n- <<\n", `["yes","no","on","2024-01-02","12:30","<<"]`},
	{"a.yaml", "[0x1F, 0o17, +1, .5, 1e3, 18446744073709551616, 0.10]", `[31,15,1,0.5,1e3,18446744073709551616,0.10]`},
	{"a.yaml", "[010, -007, 09, 1., -.5e+3, 00.50, 0x10000000000000000, 0, -0]", `[10,-7,9,1,-0.5e+3,0.50,18446744073709551616,0,-0]`},
	{"a.yaml", "[2024_01, 0b11, 1_0.5, -0x1, 0X1F, 0o8, ., 1e, +, tRUE]", `["2024_01","0b11","1_0.5","-0x1","0X1F","0o8",".","1e","+","tRUE"]`},
	{"a.yaml", "# note\n\n%YAML 1.2\n---\na: \"\\/ %YAML 1.2 \"\n", `{"a":"/ %YAML 1.2 "}`},
	{"a.yaml", "[!!str 1, !!int '2', True]", `["1",2,true]`},
	{"a.yaml", "1: a\ntrue: b\nnull: c\n'<<': d\n", `{"1":"a","true":"b","null":"c","<<":"d"}`},
	{"a.yaml", "---\na: |\n  x\n  y\nb: >-\n  x\n  y\n...\n", `{"a":"x\ny\n","b":"x y"}`},
	{"a.yaml", "a: &x [1]\nb: *x\n", `{"a":[1],"b":[1]}`},
	{"a.yaml", "- &x {a: 1, b: 1}\n- &y {b: 2, c: 2}\n- {<<: [*x, *y], a: 3}\n", `[{"a":1,"b":1},{"b":2,"c":2},{"b":1,"c":2,"a":3}]`},
}

var refused = []struct{ file, text, place, says string }{
	{"a.json", "", "1:1", "ends too early"},
	{"a.json", "{\n  \"a\": [1,", "2:11", "ends too early"},
	{"a.json", "{\n  \"é\": x}", "2:8", "invalid JSON"},
	{"a.json", "[1,\n]", "1:3", "no comma after the last"},
	{"a.json", "// note\n{}", "1:1", "no comments"},
	{"a.json", "{}\n {}", "2:2", "more text"},
	{"a.json", "{\"a\": 1,\n \"\\u0061\": 2}", "2:2", `duplicate key "a"`},
	{"a.json", "[\n\"caf\xe9\"]", "2:5", "not UTF-8"},
	{"a.json", "\xff\xfe{\x00}\x00", "1:1", "not UTF-8"},
	{"a.yaml", "a\x00:\x00", "1:2", "not UTF-8"},
	{"a.yaml", "", "1:1", "empty"},
	{"a.yaml", "# note\n", "1:1", "empty"},
	{"a.yaml", "a: 1\nb: 2\na: 3\n", "3:1", `duplicate key "a"`},
	{"a.yaml", "a: 1\n---\nb: 2\n", "2:1", "more than one"},
	{"a.yaml", "a:\n\tb: 1\n", "2:1", "tab"},
	{"a.yaml", "a: 1\n  b: 2\n", "2:4", "invalid YAML"},
	{"a.yaml", "a:\u00a01\nb: 2\n", "2:2", "no-break space"},
	{"a.yaml", "a: *x\n", "1:4", "anchor"},
	{"a.yaml", "[a]: 1\n", "1:1", "key must be"},
	{"a.yaml", "a: .inf\n", "1:4", "not a JSON value"},
	{"a.yaml", "a: !!int x\n", "1:4", "not a JSON value"},
	{"a.yaml", "%YAML 2.0\n---\na: 1\n", "1:1", "incompatible"},
	{"a.yaml", "a: .nan\n", "1:4", "not a JSON value"},
	{"a.yaml", "a: !!binary aGk=\n", "1:4", "not a JSON value"},
	{"a.yaml", "a: !include b.yaml\n", "1:4", "not a JSON value"},
	{"a.yaml", "<<: 1\n", "1:1", "only mappings"},
}

// savedForms are the ways in which editors save one text.
func savedForms(text string) []string {
	return []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n")}
}

func TestAccepted(t *testing.T) {
	for _, c := range accepted {
		for _, text := range savedForms(c.text) {
			if n, err := doc.Parse(c.file, []byte(text)); err != nil {
				t.Errorf("%q: %v", text, err)
			} else if got := string(n.AppendJSON(nil)); got != c.want {
				t.Errorf("%q: got %s, want %s", text, got, c.want)
			}
		}
	}
}

func TestRefused(t *testing.T) {
	for _, c := range refused {
		for _, text := range savedForms(c.text) {
			_, err := doc.Parse(c.file, []byte(text))
			problem, _ := errors.AsType[diag.Problem](err)
			if problem.Pos.String() != c.file+":"+c.place || !strings.Contains(problem.Message, c.says) {
				t.Errorf("%q: got %v, want %q at %s", text, err, c.says, c.place)
			}
		}
	}
}

func TestPositions(t *testing.T) {
	for _, file := range []string{"a.json", "a.yaml"} {
		for _, text := range savedForms("{\"é😀\": 1, \"list\":\n  [true,\n   {\"k\": null}]}") {
			n, err := doc.Parse(file, []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			list := n.Get("list")
			got := fmt.Sprint(n.Pos, n.Get("é😀").Pos, n.Members[1].Pos, list.Pos, list.Child("1").Pos, list.Child("1").Child("k").Pos)
			if want := "1:1 1:8 1:11 2:3 3:4 3:10"; strings.ReplaceAll(got, file+":", "") != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestLookups(t *testing.T) {
	var members []string
	for i := range 40 {
		members = append(members, fmt.Sprintf(`"%d": [%d]`, i, i))
		text := "{" + strings.Join(members, ",")
		n, err := doc.Parse("a.json", []byte(text+"}"))
		if err != nil {
			t.Fatal(err)
		}
		for j := range i + 1 {
			if got := n.Child(fmt.Sprint(j)).Child("0"); got.Text != fmt.Sprint(j) {
				t.Errorf("key %d of %d gives %s", j, i+1, got.Text)
			}
		}
		for _, token := range []string{"1", "-1", "00", "+0", "-", ""} {
			if n.Get("0").Child(token) != nil || n.Get("absent").Get(token) != nil {
				t.Errorf("%q names something", token)
			}
		}
		if _, err := doc.Parse("a.json", []byte(text+`,"0":0}`)); err == nil {
			t.Errorf("a duplicate passed among %d keys", i+1)
		}
	}
}

func TestLimits(t *testing.T) {
	deep := func(n int) string { return strings.Repeat("[", n) + "1" + strings.Repeat("]", n) }
	laughs := "- &a0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("- &a%d [*a%d, *a%d]\n", i+1, i, i)
	}
	long, uses := strings.Repeat("x", 1<<20), strings.Repeat("- *a\n", 100)
	for name, c := range map[string]struct{ file, text, says string }{
		"size":         {"a.json", strings.Repeat(" ", textfile.MaxBytes) + "1", "larger than the limit"},
		"deep JSON":    {"a.json", deep(doc.MaxDepth + 1), "deeper than the limit"},
		"deep YAML":    {"a.yaml", deep(doc.MaxDepth + 1), "deeper than the limit"},
		"endless JSON": {"a.json", deep(1 << 20), "deeper than the limit"},
		"endless YAML": {"a.yaml", deep(1 << 20), "dep"},
		"alias loop":   {"a.yaml", "&a [*a]", "deeper than the limit"},
		"merge loop":   {"a.yaml", "&a {<<: *a}", "deeper than the limit"},
		"many aliases": {"a.yaml", laughs, "aliases expand"},
		"aliased text": {"a.yaml", "- &a " + long + "\n" + uses, "aliases expand"},
		"aliased keys": {"a.yaml", "- &a {? " + long + " : 1}\n" + uses, "aliases expand"},
	} {
		if _, err := doc.Parse(c.file, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %q", name, err, c.says)
		}
	}
	for _, file := range []string{"a.json", "a.yaml"} {
		if _, err := doc.Parse(file, []byte(deep(doc.MaxDepth))); err != nil {
			t.Errorf("at the limit: %v", err)
		}
	}
}

// FuzzParse checks that each result is a placed Problem or a tree of valid JSON, and
// holds the JSON reader to the verdict of jsontext and the value of encoding/json.
func FuzzParse(f *testing.F) {
	for _, c := range accepted {
		f.Add([]byte(c.text))
	}
	for _, c := range refused {
		f.Add([]byte(c.text))
	}
	tree := func(text []byte) (v any) {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		if err := decoder.Decode(&v); err != nil {
			return err
		}
		return v
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		text := bytes.TrimPrefix(data, []byte("\ufeff"))
		for _, file := range []string{"a.json", "a.yaml"} {
			n, err := doc.Parse(file, data)
			if err != nil {
				problem, ok := errors.AsType[diag.Problem](err)
				if !ok || problem.Pos.File != file || problem.Pos.Line < 1 || problem.Pos.Col < 1 {
					t.Fatalf("%s: error %#v", file, err)
				}
				if file == "a.json" && jsontext.Value(text).IsValid() && !strings.Contains(problem.Message, "limit") {
					t.Fatalf("valid JSON is refused: %v", err)
				}
				continue
			}
			out := n.AppendJSON(nil)
			if !jsontext.Value(out).IsValid() {
				t.Fatalf("%s became %s", file, out)
			}
			if file == "a.json" && (!jsontext.Value(text).IsValid() || !reflect.DeepEqual(tree(out), tree(text))) {
				t.Fatalf("the JSON became %s", out)
			}
		}
	})
}
