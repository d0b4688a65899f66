package load_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

func accepts(t *testing.T, s *model.Schema, text string) bool {
	t.Helper()
	v, err := wire.ParseJSON([]byte(text), wire.RoundNumbers(true))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return check.Accepts(s, v)
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(testenv.Shared(t), pattern))
	if err != nil || files == nil {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return files
}

func TestTheWholeTestSuite(t *testing.T) {
	remotes := map[string]string{"http://localhost:1234/": testenv.Shared(t, "outside", "remotes")}
	for pattern, want := range map[string]int{"outside/suite/*.json": 1299, "outside/drafts/*/*.json": 3643} {
		right := 0
		for _, file := range glob(t, pattern) {
			var groups []struct {
				Description string
				Schema      json.RawMessage
				Tests       []struct {
					Data  json.RawMessage
					Valid bool
				}
			}
			if err := json.Unmarshal(testenv.Read(t, file), &groups); err != nil {
				t.Fatal(err)
			}
			for _, group := range groups {
				d, err := load.File("s.json", load.Options{Refs: remotes, ReadFile: func(path string) ([]byte, error) {
					if path == "s.json" {
						return group.Schema, nil
					}
					return os.ReadFile(path)
				}})
				if err != nil {
					t.Errorf("%s: %s: %v", file, group.Description, err)
					continue
				}
				for _, test := range group.Tests {
					if accepts(t, d.Root, string(test.Data)) == test.Valid {
						right++
					} else {
						t.Errorf("%s: %s: the verdict on %s is not %t", file, group.Description, test.Data, test.Valid)
					}
				}
			}
		}
		if right != want {
			t.Errorf("%s: %d of %d are right", pattern, right, want)
		}
	}
}

// TestOthersDocuments loads SchemaStore's schemas and the API documents, and judges the values beside each.
func TestOthersDocuments(t *testing.T) {
	for _, file := range append(glob(t, "outside/schemastore/*"), glob(t, "outside/apis/*")...) {
		if strings.HasSuffix(file, ".jsonl") {
			continue
		}
		d, err := load.File(file, load.Options{ReadFile: os.ReadFile})
		if err != nil {
			t.Error(err)
			continue
		}
		byPointer := map[string]*model.Schema{"": d.Root}
		for _, s := range d.All {
			if byPointer["#"+s.Pointer] == nil {
				byPointer["#"+s.Pointer] = s
			}
		}
		lists, _ := filepath.Glob(strings.TrimSuffix(file, filepath.Ext(file)) + ".*.jsonl")
		for _, list := range lists {
			for line := range bytes.Lines(testenv.Read(t, list)) {
				test := struct {
					Ref   string
					Data  json.RawMessage
					Valid bool
				}{Valid: true}
				if err := json.Unmarshal(line, &test); err != nil {
					t.Fatal(err)
				}
				if accepts(t, byPointer[test.Ref], string(test.Data)) != test.Valid {
					t.Errorf("%s: the verdict is wrong on %.300s", list, line)
				}
			}
		}
	}
}
