//go:build outside

package gen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/test/testenv"
)

// TestOthersDocuments compiles and vets SchemaStore's schemas and the API documents, and takes
// the instances and payloads beside each through its package.
func TestOthersDocuments(t *testing.T) {
	for _, folder := range []string{"schemastore", "apis"} {
		t.Run(folder, func(t *testing.T) {
			entries, err := os.ReadDir(testenv.Shared(t, "outside", folder))
			if err != nil {
				t.Fatal(err)
			}
			tried, others := map[string]*gen.Result{}, map[string]*gen.Result{}
			var trials []trial
			for i, entry := range entries {
				if filepath.Ext(entry.Name()) == ".jsonl" {
					continue
				}
				pkg, c := fmt.Sprint("p", i), onDisk(testenv.Shared(t, "outside", folder, entry.Name()))
				if own := valuesBeside(t, &c, pkg); own != nil {
					tried[pkg], trials = generate(t, c), append(trials, own...)
				} else {
					others[pkg] = generate(t, c)
				}
			}
			t.Logf("%d packages, %d values", len(tried)+len(others), len(trials))
			runTrials(t, tried, trials)
			runProgram(t, others, "package main\n\nfunc main() {}\n", "")
		})
	}
}

// valuesBeside returns the trials for a target, in which it names the types that they need.
func valuesBeside(t *testing.T, c *gen.Config, pkg string) []trial {
	t.Helper()
	d, err := load.File(c.Schema, load.Options{ReadFile: os.ReadFile})
	if err != nil {
		t.Fatal(err)
	}
	named := map[string]string{} // the pointer of the schema that has the type, by that of a payload's
	for _, s := range d.All {
		if named["#"+s.Pointer] = "#" + s.Pointer; s.Name == "" {
			named["#"+s.Pointer] = "#" + s.Target().Pointer
		}
	}
	c.Rename = map[string]string{}
	var trials []trial
	lists, _ := filepath.Glob(strings.TrimSuffix(c.Schema, filepath.Ext(c.Schema)) + ".*.jsonl")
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
			name := "Subject"
			if pointer := named[test.Ref]; test.Ref == "" {
				c.Name = name
			} else if name = c.Rename[pointer]; name == "" {
				name = fmt.Sprint("Subject", len(c.Rename))
				c.Rename[pointer] = name
			}
			trials = append(trials, trial{codec: pkg + "." + name + "Codec", json: string(test.Data), valid: test.Valid, about: list})
		}
	}
	return trials
}
