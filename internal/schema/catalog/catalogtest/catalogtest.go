// Package catalogtest loads schemas and schema cases for tests.
package catalogtest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/test/testenv"
)

// Load loads a schema from JSON, or from YAML that does not start as JSON would.
func Load(text string) (*catalog.Catalog, error) {
	name := "schema.yaml"
	if json.Valid([]byte(text)) {
		name = "schema.json"
	}
	d, err := load.File(name, load.Options{WholeOperations: true, ReadFile: func(path string) ([]byte, error) {
		if path != name {
			return nil, os.ErrNotExist
		}
		return []byte(text), nil
	}})
	if err != nil {
		return nil, err
	}
	return catalog.New(d), nil
}

// Parse is Load that ends the test on an error.
func Parse(t testing.TB, text string) *catalog.Catalog {
	t.Helper()
	c, err := Load(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return c
}

// A Case is a schema with instances and the right verdicts.
type Case struct {
	Name   string
	Schema json.RawMessage
	Tests  []struct {
		Data  json.RawMessage
		Valid bool
	}
}

// Cases reads the files that a glob pattern matches.
func Cases(t testing.TB, pattern string) []Case {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || paths == nil {
		t.Fatalf("no cases at %s: %v", pattern, err)
	}
	var all []Case
	for _, path := range paths {
		var cases []Case
		if err := json.Unmarshal(testenv.Read(t, path), &cases); err != nil {
			t.Fatal(err)
		}
		for i := range cases {
			cases[i].Name = model.Stem(path) + "-" + strconv.Itoa(i)
		}
		all = append(all, cases...)
	}
	return all
}
