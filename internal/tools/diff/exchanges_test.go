package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
)

// An edit is a replacement in a document, and the findings that it must give.
type edit struct {
	old, new string
	want     []string
}

// checkEdits compares "breaks rule definition#path reader" of each finding.
func checkEdits(t *testing.T, document string, o Options, edits []edit) {
	t.Helper()
	for _, e := range edits {
		if !strings.Contains(document, e.old) {
			t.Fatalf("the document has no %q", e.old)
		}
		var got []string
		for _, f := range Wire(t.Context(), catalogtest.Parse(t, document), catalogtest.Parse(t, strings.ReplaceAll(document, e.old, e.new)), o) {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s#%s %s", f.Breaks, f.Rule, f.Definition, f.Path, f.Reader)))
		}
		if got = slices.Compact(got); !slices.Equal(got, e.want) {
			t.Errorf("%q to %q:\n got %q\nwant %q", e.old, e.new, got, e.want)
		}
	}
}

const table = `
x-rpc:
  sides: [editor, worker]
  cancel: {method: stop, id: /id}
  methods:
    build: {from: editor, params: {$ref: "#/$defs/Job"}, result: {$ref: "#/$defs/Report"}}
    progress: {from: worker, params: {$ref: "#/$defs/Step"}}
    ping: {from: editor, result: null}
    add: {from: editor, params: {type: object, properties: {a: true, b: true}}, positional: [a, b], result: true}
$defs:
  Job: {type: object, properties: {name: {maxLength: 5}, level: {$ref: "#/$defs/Level"}}}
  Report: {type: object, properties: {log: {maxLength: 7}, level: {$ref: "#/$defs/Level"}}}
  Step: {type: object, properties: {n: {maximum: 9}}}
  Level: {enum: [low, high]}
`

func TestMethodsComeAndGo(t *testing.T) {
	checkEdits(t, table, Options{}, []edit{
		{"ping:", "pong:", []string{"new-readers method-removed ping# worker", "old-readers method-added pong# worker"}},
		{"ping: {from: editor", "ping: {from: both", []string{"old-readers method-added ping# editor"}},
		{"editor, result: null", "editor", []string{"new-readers method-removed ping# worker", "old-readers method-added ping# worker"}},
		{"result: null", "params: {type: object, required: [a]}, result: null", []string{"new-readers required-added ping params#/a worker"}},
		{"result: null", "params: {type: object}, result: null", nil},
		{"result: null", "result: {type: array}", nil},
		{"worker", "runner", nil},
		{"[editor, worker]", "[worker, editor]", nil},
		{"id: /id", "id: /call", []string{"unknown table-changed the method table#"}},
		{"  cancel:", "  envelope: bare\n  cancel:", []string{"unknown table-changed the method table#"}},
		{"[a, b]", "[b, a]", []string{"unknown table-changed add params#"}},
	})
}

func TestMethodsAreJudgedAsTheyTravel(t *testing.T) {
	checkEdits(t, table, Options{}, []edit{
		{"maxLength: 5", "maxLength: 4", []string{"new-readers max-length-tightened build params#/name worker"}},
		{"maxLength: 5", "maxLength: 6", []string{"old-readers max-length-loosened build params#/name worker"}},
		{"maxLength: 7", "maxLength: 8", []string{"old-readers max-length-loosened build result#/log editor"}},
		{"maximum: 9", "maximum: 8", []string{"new-readers maximum-tightened progress params#/n editor"}},
	})
	checkEdits(t, table, Options{First: "worker"}, []edit{
		{"maxLength: 5", "maxLength: 4", []string{"new-readers max-length-tightened build params#/name worker"}},
		{"maxLength: 5", "maxLength: 6", []string{"nobody max-length-loosened build params#/name worker"}},
		{"maxLength: 7", "maxLength: 6", []string{"nobody max-length-tightened build result#/log editor"}},
		{"maximum: 9", "maximum: 10", []string{"old-readers maximum-loosened progress params#/n editor"}},
		{"[low, high]", "[low, high, top]", []string{"nobody enum-value-added build params#/level worker", "old-readers enum-value-added build result#/level editor"}},
	})
}
