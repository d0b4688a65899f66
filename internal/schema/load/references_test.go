package load_test

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
)

// A folder holds files by their paths. The one to load is s.yaml.
type folder map[string]string

func (f folder) load(options load.Options) (*model.Document, error) {
	options.ReadFile = func(name string) ([]byte, error) {
		if text, ok := f[filepath.ToSlash(name)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	options.ReadDir = func(dir string) (names []string, _ error) {
		for name := range f {
			if path.Dir(name) == filepath.ToSlash(dir) {
				names = append(names, path.Base(name))
			}
		}
		return names, nil
	}
	return load.File("s.yaml", options)
}

func (f folder) mustLoad(t *testing.T, options load.Options) *model.Document {
	t.Helper()
	d, err := f.load(options)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// says returns the errors of loading, or else the warnings.
func (f folder) says(options load.Options) string {
	d, err := f.load(options)
	if err == nil {
		err = d.Warnings.Err()
	}
	if err == nil {
		return ""
	}
	return filepath.ToSlash(err.Error())
}

func TestWhereReferencesAreFound(t *testing.T) {
	const text, url = `type: string`, "https://example.com/v1/"
	refs := map[string]string{url: "vendor", url + "deep/": "other", "urn:x:text": "vendor/t.yaml", "https://example.org/v2": "vendor"}
	for name, files := range map[string]folder{
		"by $id, under another name": {"s.yaml": `$ref: "https://a.example/t"`, "x.yaml": `{$id: "https://a.example/t#", type: string}`, "junk.json": `{`},
		"by $id, with no extension":  {"s.yaml": `{$id: "https://a.example/s.json", $ref: "t#/$defs/a"}`, "t.json": `{"$id": "https://a.example/t", "$defs": {"a": {"type": "string"}}}`},
		"by a relative $id":          {"s.yaml": `$ref: /schemas/text`, "x.yaml": `{$id: /schemas/text, type: string}`},
		"by an $id inside a file":    {"s.yaml": `$ref: "urn:y:t"`, "x.yaml": `{type: integer, $defs: {a: {$id: "urn:y:t", type: string}}}`},
		"by an $id met later":        {"s.yaml": `allOf: [$ref: "urn:y:t", $ref: far/x.yaml]`, "far/x.yaml": `{$id: "urn:y:t", type: string}`},
		"by an $id met earlier":      {"s.yaml": `allOf: [$ref: far/x.yaml, $ref: "urn:y:t"]`, "far/x.yaml": `{$id: "urn:y:t", type: string}`},
		"in its own file first": {
			"s.yaml": `allOf: [$ref: "a.yaml#/$defs/any", $ref: b.yaml]`,
			"a.yaml": `$defs: {any: {}, t: {$id: "urn:y:t", type: integer}}`, "b.yaml": `{$ref: "urn:y:t", $defs: {t: {$id: "urn:y:t", type: string}}}`,
		},
		"beside an anchor that is used twice and never referred to": {"s.yaml": `allOf: [$id: "#a", {$id: "#a", type: string}]`},
		"by a prefix":            {"s.yaml": `$ref: "` + url + `a%20b.yaml"`, "vendor/a b.yaml": `$ref: t.yaml`, "vendor/t.yaml": text},
		"by the longest prefix":  {"s.yaml": `$ref: "` + url + `deep/t.yaml"`, "other/t.yaml": text, "vendor/deep/t.yaml": `type: integer`},
		"by a prefix without /":  {"s.yaml": `$ref: https://example.org/v2/t.yaml`, "vendor/t.yaml": text},
		"by $id in that folder":  {"s.yaml": `$ref: "` + url + `t"`, "vendor/x.yaml": `{$id: "` + url + `t", type: string}`},
		"by a whole URL":         {"s.yaml": `$ref: "urn:x:text"`, "vendor/t.yaml": `$ref: u.yaml`, "vendor/u.yaml": text},
		"in a built-in document": {"s.yaml": `$ref: "https://json-schema.org/draft-07/schema#/properties/title"`},
		"as a meta-schema": {
			"s.yaml":    `{$schema: meta.yaml, $ref: "#/definitions/a", maxLength: 0, definitions: {a: {type: string}}}`,
			"meta.yaml": `$schema: "http://json-schema.org/draft-07/schema#"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			if d := files.mustLoad(t, load.Options{Refs: refs}); !accepts(t, d.Root, `"a"`) || accepts(t, d.Root, `1`) {
				t.Error("it is not the schema of a string")
			}
		})
	}
}

func TestReferencesThatAreNotFound(t *testing.T) {
	rivals := func(schema string) folder {
		return folder{"s.yaml": schema, "x/a.yaml": `{$id: "urn:y:t", minimum: 1}`, "x/b.yaml": `{$id: "urn:y:t", minimum: 2}`}
	}
	const ambiguous = "different schemas have that $id, at x/a.yaml:1:1 and x/b.yaml:1:1"
	for _, test := range []struct {
		files folder
		want  string
	}{
		{folder{"s.yaml": `$ref: "https://a.example/t.json#/a"`, "t.json": `{}`}, `add -ref https://a.example/t.json=PATH`},
		{folder{"s.yaml": `$ref: "https://example.com/v1/%2e%2e/t.yaml"`, "t.yaml": `{}`}, `remote references are not fetched`},
		{folder{"s.yaml": `$ref: "https://example.com/v1/t.yaml"`}, `cannot read vendor/t.yaml`},
		{folder{"s.yaml": `$ref: "urn:y:t"`, "a.yaml": `{$id: "urn:y:t"}`, "b.yaml": `{$id: "urn:y:t", not: {}}`}, `at a.yaml:1:1 and b.yaml:1:1; choose one with -ref`},
		{folder{"s.yaml": `allOf: [$anchor: a, {$anchor: a, not: {}}, $ref: "#a"]`}, "different schemas have that anchor, at s.yaml:1:9 and s.yaml:1:21"},
		{rivals(`allOf: [$ref: x/a.yaml, $ref: "urn:y:t", $ref: x/b.yaml]`), ambiguous},
		{rivals(`allOf: [$ref: x/b.yaml, $ref: x/a.yaml, $ref: "urn:y:t"]`), ambiguous},
		{folder{"s.yaml": `{$schema: m.yaml, type: string}`, "m.yaml": `$vocabulary: {"https://a.example/vocab/x": true}`}, `it requires the unknown vocabulary "https://a.example/vocab/x"`},
	} {
		if got := test.files.says(load.Options{Refs: map[string]string{"https://example.com/v1/": "vendor"}}); !strings.Contains(got, test.want) {
			t.Errorf("%s:\n got %s\nwant %s", test.files["s.yaml"], got, test.want)
		}
	}
}

func TestPatches(t *testing.T) {
	files := folder{
		"s.yaml":     "properties:\n  seq: {minimum: 1}\n  name: {maxLenght: 1}\n",
		"relax.json": `[{"op": "replace", "path": "/properties/seq/minimum", "value": 0}]`,
		"add.yaml":   "- {op: test, path: /properties/seq/minimum, value: 0}\n- {op: add, path: /properties/seq/type, value: intger}\n",
	}
	if d := files.mustLoad(t, load.Options{Patches: []string{"relax.json"}}); !accepts(t, d.Root, `{"seq":0}`) || accepts(t, d.Root, `{"seq":-1}`) {
		t.Error("the patch has not moved the bound to 0")
	}
	for patches, want := range map[string]string{
		"relax.json":          `s.yaml:3:10: unknown keyword "maxLenght"`,
		"relax.json add.yaml": `add.yaml:2:48: unknown type "intger"`,
		"add.yaml":            `add.yaml:1:3: cannot apply test at "/properties/seq/minimum": the value there, from s.yaml:2:18, is 1`,
		"absent.json":         `cannot read absent.json`,
	} {
		if got := files.says(load.Options{Patches: strings.Fields(patches)}); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", patches, got, want)
		}
	}
}
