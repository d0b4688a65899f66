package doc_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
)

const patched = `{"a": 1, "list": [1, 2], "x/y": {"~": true}}`

// patches maps each to its result, or to its error without the file.
var patches = map[string]string{
	`[]`:                                    `{"a":1,"list":[1,2],"x/y":{"~":true}}`,
	`[{op: add, path: /b, value: null}]`:    `{"a":1,"list":[1,2],"x/y":{"~":true},"b":null}`,
	`[{op: add, path: /a, value: 2, z: 1}]`: `{"a":2,"list":[1,2],"x/y":{"~":true}}`,
	`[{op: add, path: /list/0, value: 0}, {op: add, path: /list/-, value: 3}, {op: add, path: /list/4, value: 4}]`: `{"a":1,"list":[0,1,2,3,4],"x/y":{"~":true}}`,
	`[{op: remove, path: /x~1y/~0}, {op: remove, path: /list/0}]`:                                                  `{"a":1,"list":[2],"x/y":{}}`,
	`[{op: replace, path: /list/1, value: []}]`:                                                                    `{"a":1,"list":[1,[]],"x/y":{"~":true}}`,
	`[{op: move, from: /list/0, path: /list/1}, {op: move, from: /a, path: /a}]`:                                   `{"a":1,"list":[2,1],"x/y":{"~":true}}`,
	`[{op: copy, from: /list, path: /a}, {op: remove, path: /a/0}]`:                                                `{"a":[2],"list":[1,2],"x/y":{"~":true}}`,
	`[{op: test, path: "", value: {x/y: {"~": true}, list: [1.0, 2], a: 1}}, {op: add, path: "", value: 1}]`:       `1`,
	`[{op: move, from: /list, path: ""}]`:                                                                          `[1,2]`,

	"- {op: remove, path: /a}\n- {op: remove, path: /a}": `2:3: cannot apply remove at "/a": # has no "a"`,
	`[{op: replace, path: /lists/0, value: 1}]`:          `1:2: cannot apply replace at "/lists/0": # has no "lists"; did you mean "list"?`,
	`[{op: add, path: /list/3, value: 1}]`:               `1:2: cannot apply add at "/list/3": #/list has no "3"`,
	`[{op: add, path: /list/01, value: 1}]`:              `1:2: cannot apply add at "/list/01": #/list has no "01"`,
	`[{op: add, path: /a/b, value: 1}]`:                  `1:2: cannot apply add at "/a/b": #/a has no "b"`,
	`[{op: test, path: /a, value: "1"}]`:                 `1:2: cannot apply test at "/a": the value there, from s.json:1:7, is 1`,
	`[{op: move, from: /list, path: /list/0}]`:           `1:2: cannot apply move at "/list/0": a value cannot be moved into itself`,
	`[{op: remove, path: ""}]`:                           `1:1: the patch removes the whole document`,
	`[{op: add, path: /a}]`:                              `1:2: add needs a "value"`,
	`[{op: remove, path: "#/a"}]`:                        `1:21: "path" needs a JSON Pointer, which starts with "/" and not with "#"`,
	`[{op: delete, path: /a}]`:                           `1:7: unknown op "delete"; there are add, remove, replace, move, copy and test`,
	`[1]`:                                                `1:2: an operation is an object with "op" and "path"`,
	`{a: 2}`:                                             `1:1: a patch is an array of operations such as {"op": "remove", "path": "/a"}, not an object`,
}

func patch(t *testing.T, text string) (*doc.Node, error) {
	t.Helper()
	root, err := doc.Parse("s.json", []byte(patched))
	if err != nil {
		t.Fatal(err)
	}
	operations, err := doc.Parse("p.yaml", []byte(text))
	if err != nil {
		return nil, err
	}
	return doc.Patch(root, operations)
}

func TestPatch(t *testing.T) {
	for text, want := range patches {
		var got string
		if n, err := patch(t, text); err != nil {
			got = strings.TrimPrefix(err.Error(), "p.yaml:")
		} else {
			got = string(n.AppendJSON(nil))
		}
		if got != want {
			t.Errorf("%s:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPatchLimits(t *testing.T) {
	for text, want := range map[string]string{
		strings.Repeat("- {op: copy, from: /list, path: /list/-}\n", 40):                                                                "copies more than the limit",
		strings.Repeat("- {op: add, path: /b, value: {}}\n- {op: move, from: /a, path: /b/a}\n- {op: move, from: /b, path: /a}\n", 300): "deeper than the limit",
	} {
		if _, err := patch(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzPatch checks that each result is a Problem in the patch, or a tree of valid JSON.
func FuzzPatch(f *testing.F) {
	for text := range patches {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, err := patch(t, text)
		if problem, _ := errors.AsType[diag.Problem](err); err != nil && problem.Pos.File != "p.yaml" {
			t.Fatalf("error %#v", err)
		} else if err == nil && !jsontext.Value(n.AppendJSON(nil)).IsValid() {
			t.Fatalf("became %s", n.AppendJSON(nil))
		}
	})
}
