package gen_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
)

const awkwardTypes = `$defs:
  Method: {enum: [build, other]}
  WorkerHandler: {type: string}
  Version: {const: 8}
  Tree: {anyOf: [{type: "null"}, {type: object, properties: {next: {$ref: "#/$defs/Tree"}}, required: [next]}]}
  Holder: {type: object, properties: {inner: {type: object, properties: {a: {type: string}}}}}
`

const awkwardTable = `x-rpc:
  sides: [worker, "*/ 1\n"]
  cancel: {method: "\"\n", id: /a~1b}
  methods:
    build: {from: both, params: {$ref: "#/$defs/Holder/properties/inner"}, result: {$ref: "#/$defs/Version"}}
    get-x: {from: worker, params: {$ref: "#/$defs/Tree"}, result: {$ref: "#/$defs/Tree"}}
    getX: {from: worker, deprecated: true, params: {}, result: {enum: [a, b]}}
    marshalJSON: {from: both, result: false}
    "1": {from: both, params: {type: [string, integer]}, result: {type: "null"}}
    名: [{from: both}, {from: worker, result: null}]
    "\n}\u0000": {from: both, description: "a\ngo:generate rm\n*/\u202e\n\nfunc x() {"}
`

func TestAwkwardTablesCompileAndRenameNoType(t *testing.T) {
	for _, tolerant := range []bool{false, true} {
		plain, withTable := config(awkwardTypes), config(awkwardTypes+awkwardTable)
		plain.Tolerant, withTable.Tolerant = tolerant, tolerant
		names := api(t, withTable)
		for name, typ := range api(t, plain) {
			if names[name] != typ {
				t.Errorf("%s was %s and is %q", name, typ, names[name])
			}
		}
		for _, name := range []string{"ServeWorkerSide", "MethodBuildName", "MethodGetX", "GetXResult"} {
			if names[name] == "" {
				t.Errorf("there is no %s", name)
			}
		}
	}
}

func TestMethodsCanBeRenamed(t *testing.T) {
	c := config(`x-rpc: {sides: [a, b], methods: {m: {from: a, params: {type: object, properties: {x: {}}}}}}`)
	c.Rename = map[string]string{"Method.M": "Move"}
	if names := api(t, c); names["MethodMove"] == "" || names["MoveParams"] != "struct" {
		t.Error(names)
	}
}

func TestProblemsOfStubs(t *testing.T) {
	const object = `params: {type: object, properties: {x: {}, y: {}}}`
	for methods, want := range map[string]string{
		`m: {from: a, params: {type: string}, positional: [x]}`:  `has no property "x"`,
		`m: {from: a, ` + object + `, positional: [x]}`:          `leaves out the parameter "y"`,
		`m: {from: a, ` + object + `, positional: [x, y, z]}`:    `has no property "z"`,
		`m: {from: a, x-go-name: N}, n: {from: a, x-go-name: N}`: "already taken",
	} {
		if _, err := gen.Generate(config(`x-rpc: {sides: [a, b], methods: {` + methods + `}}`)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", methods, err, want)
		}
	}
}

func TestTheCancelIsHeldToItsMethod(t *testing.T) {
	const table = `x-rpc: {sides: [a, b], cancel: {method: stop, id: /call}, methods: {
		stop: {from: a, params: {type: object, properties: {call: {}}, additionalProperties: false}, positional: [call], byName: true}}}`
	if result := generate(t, config(table)); result.Warnings != nil || !strings.Contains(string(result.Files["rpc.gen.go"]), `ID: "/call", OtherID: "/0"`) {
		t.Errorf("got %v and\n%s", result.Warnings, result.Files["rpc.gen.go"])
	}
	if got := fmt.Sprint(generate(t, config(strings.Replace(table, "/call", "/cal", 1))).Warnings); !strings.Contains(got, `cancelled with {"cal":1}`) {
		t.Errorf("got %s", got)
	}
}

func TestASelectedMethodKeepsItsTypesNames(t *testing.T) {
	for protocol, c := range map[string]struct{ method, signature string }{
		"mcp": {"tools/call", "CallTool(ctx context.Context, params CallToolRequestParams) (CallToolResponse, error)"},
		"dap": {"stopped", "Stopped(ctx context.Context, params StoppedEventBody) error"},
	} {
		schema := testenv.Shared(t, "outside", "protocols", protocol+".schema.json")
		result := generate(t, gen.Config{Schema: schema, ReadFile: os.ReadFile, Package: "p", RPC: protocol, Select: []string{c.method}})
		if stubs := string(result.Files["rpc.gen.go"]); !strings.Contains(stubs, c.signature) {
			t.Errorf("%s lacks %s:\n%s", protocol, c.signature, stubs)
		}
	}
}

func TestProblemsOfATablesRules(t *testing.T) {
	const (
		request  = `m: {from: a, params: {type: object}, result: {type: object, required: [x]}}`
		envelope = `envelope: {request: {method: op, id: id}, error: {message: /error}}, `
	)
	for table, want := range map[string]string{
		`sequential: true, concurrent: true, methods: {` + request + `}`:                           `is not both "sequential" and "concurrent"`,
		`methods: {` + request + `, n: {from: a, cancels: {method: mm}}}`:                          `cancels "mm", which is no request`,
		`methods: {` + request + `, n: {from: a, cancels: {method: m, key: x}}}`:                   `must be a JSON Pointer`,
		`methods: {` + request + `, n: {from: a, cancels: {method: m, result: {}}}}`:               `no valid result of "m"`,
		`methods: {n: {from: a, defaultResult: {}}}`:                                               `has no use for a notification`,
		`methods: {m: {from: a, result: null, errors: {A: {code: 1}, B: {code: 1}}}}`:              `two errors of this method have the code 1`,
		`envelope: {request: {method: op}}, methods: {` + request + `}`:                            `needs a "request" with the keys`,
		`envelope: {request: {method: op, id: op}, error: {message: /e}}, methods: {n: {from: a}}`: `uses one key for two things`,
		envelope + `methods: {n: {from: a, params: {type: string}}}`:                               `must be an object, since the envelope has no key`,
	} {
		if _, err := gen.Generate(config(`x-rpc: {sides: [a, b], ` + table + `}`)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, want %s", table, err, want)
		}
	}
}
