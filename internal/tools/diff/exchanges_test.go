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
		{"result: null", "result: {type: string}", []string{"new-readers type-narrowed ping result# editor"}},
		{"result: null", "result: {type: array}", nil}, // a null result is read as an empty one
		{"result: null", `result: {type: [array, "null"]}`, nil},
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

const openAPI = `
openapi: 3.0.3
info: {title: Loads, version: "1"}
paths:
  /loads/{id}:
    put:
      operationId: putLoad
      requestBody: {required: false, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
      responses:
        "200": {description: a, content: {application/json: {schema: {type: object, properties: {n: {maximum: 3}, unit: {$ref: "#/components/schemas/Unit"}}}}}}
        default: {description: b, content: {application/json: {schema: {type: string}}}}
      callbacks:
        done: {"{$request.body#/url}": {post: {requestBody: {content: {application/json: {schema: {maxItems: 8}}}}, responses: {"204": {description: c}}}}}
components:
  schemas:
    Order: {type: object, properties: {kg: {maximum: 5}, unit: {$ref: "#/components/schemas/Unit"}}}
    Unit: {enum: [kg, t]}
`

func TestRequestsAndResponsesBreakInOppositeDirections(t *testing.T) {
	const put = " PUT /loads/{id}"
	checkEdits(t, openAPI, Options{}, []edit{
		{"maximum: 5", "maximum: 4", []string{"new-readers maximum-tightened" + put + " request#/kg server"}},
		{"maximum: 5", "maximum: 6", []string{"nobody maximum-loosened" + put + " request#/kg server"}},
		{"maximum: 3", "maximum: 2", []string{"nobody maximum-tightened" + put + " response 200#/n client"}},
		{"maximum: 3", "maximum: 4", []string{"old-readers maximum-loosened" + put + " response 200#/n client"}},
		{"[kg, t]", "[kg]", []string{"new-readers enum-value-removed" + put + " request#/unit server", "nobody enum-value-removed" + put + " response 200#/unit client"}},
		{"required: false", "required: true", []string{"new-readers required-added" + put + " request# server"}},
		{"default:", `"404": {description: d, content: {application/json: {schema: {enum: [gone]}}}}` + "\n        default:", nil},
		{"{id}", "{loadId}", nil},
		{"putLoad", "replaceLoad", nil},
		{"    Unit:", "    Spare: {type: boolean}\n    Unit:", nil},
	})
	checkEdits(t, openAPI, Options{First: "client"}, []edit{
		{"maximum: 5", "maximum: 6", []string{"old-readers maximum-loosened" + put + " request#/kg server"}},
		{"maximum: 3", "maximum: 4", []string{"nobody maximum-loosened" + put + " response 200#/n client"}},
	})
}

func TestOperationsComeAndGo(t *testing.T) {
	const get = "    get: {responses: {\"204\": {description: e}}}\n"
	withGet := strings.Replace(openAPI, "    put:\n", get+"    put:\n", 1)
	checkEdits(t, openAPI, Options{}, []edit{{openAPI, withGet, []string{"nobody operation-added GET /loads/{id}# server"}}})
	checkEdits(t, withGet, Options{}, []edit{{get, "", []string{"new-readers operation-removed GET /loads/{id}# server"}}})
}

func TestCallbacksAndEventsTravelToTheClient(t *testing.T) {
	for _, c := range [][2]string{
		{openAPI, "client"},
		{`{asyncapi: 3.0.0, info: {title: a, version: "1"}, channels: {c: {address: c, messages: {m: {payload: {maxItems: 8}}}}},
			operations: {o: {action: send, channel: {$ref: "#/channels/c"}}}}`, "peer"},
		{`{openrpc: 1.3.2, info: {title: a, version: "1"}, methods: [{name: m, params: [], result: {name: r, schema: {maxItems: 8}}}]}`, "client"},
	} {
		narrow, wide := catalogtest.Parse(t, c[0]), catalogtest.Parse(t, strings.Replace(c[0], "maxItems: 8", "maxItems: 9", 1))
		if got := Wire(t.Context(), narrow, wide, Options{}); len(got) != 1 || got[0].Breaks != OldReaders || got[0].Reader != c[1] {
			t.Errorf("widened: %+v", got)
		}
		if got := Wire(t.Context(), wide, narrow, Options{}); len(got) != 1 || got[0].Breaks != Nobody {
			t.Errorf("narrowed: %+v", got)
		}
	}
}

func TestASecondOperationOnAChannelRemovesNone(t *testing.T) {
	const first = `one: {action: receive, channel: {$ref: "#/channels/c"}}`
	document := `{asyncapi: 3.0.0, info: {title: a, version: "1"}, channels: {c: {address: c, messages: {m: {payload: {maxItems: 8}}}}}, operations: {` + first + `}}`
	checkEdits(t, document, Options{}, []edit{{first, first + ", " + strings.Replace(first, "one", "two", 1), nil}})
}
