package load_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/test/testenv"
)

func loadTable(files map[string]string, options load.Options) (*model.Document, error) {
	options.ReadFile = func(path string) ([]byte, error) {
		if text, ok := files[filepath.ToSlash(path)]; ok {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	return load.File("s.yaml", options)
}

// describeTable gives a line for each method: its sender, its name and the places of its schemas.
func describeTable(d *model.Document) string {
	if d.RPC == nil {
		return ""
	}
	place := func(s *model.Schema) string {
		if s == nil {
			return ""
		}
		return strings.NewReplacer("/$defs/", "", "/definitions/", "", "/properties", "").Replace(s.Target().Pointer)
	}
	var lines []string
	for _, m := range d.RPC.Methods {
		if line := fmt.Sprintf("%s %s(%s)", m.From, m.Name, place(m.Params)); m.Notification {
			lines = append(lines, line)
		} else {
			lines = append(lines, line+" -> ("+place(m.Result)+")")
		}
	}
	return strings.Join(lines, "\n")
}

func TestWhereATableComesFrom(t *testing.T) {
	const own = "a x(A) -> (B)\nboth y()"
	files := map[string]string{
		"s.yaml": `{$defs: {A: {type: object}, B: {type: string}}, x-rpc: {sides: [a, b], methods: {
			x: {from: a, params: {$ref: "#/$defs/A"}, result: {$ref: "#/$defs/B"}}, y: {from: both}}}}`,
		"t/table.yaml":   `{sides: [a, b], methods: {z: {from: b, params: {$ref: "#/$defs/A"}, result: {$ref: "../s.yaml#/$defs/B"}}, w: {from: a, params: {$ref: "more.yaml#/$defs/C"}, result: null}}}`,
		"t/more.yaml":    `{$defs: {C: {type: object}}}`,
		"t/wrapped.yaml": `{x-rpc: {sides: [a, b], methods: {v: [{from: a}, {from: b, result: null}]}}}`,
	}
	for _, c := range []struct {
		options load.Options
		want    string
	}{
		{load.Options{}, own},
		{load.Options{RPC: "t/table.yaml"}, "b z(A) -> (B)\na w(C) -> ()"},
		{load.Options{RPC: "t/wrapped.yaml", Select: []string{"A"}}, "a v()\nb v() -> ()"},
		{load.Options{Select: []string{"A"}}, ""},
		{load.Options{Pointer: "/$defs/A"}, ""},
		{load.Options{Select: []string{"y", "A"}}, "both y()"},
	} {
		if d, err := loadTable(files, c.options); err != nil {
			t.Errorf("%+v: %v", c.options, err)
		} else if got := describeTable(d); got != c.want {
			t.Errorf("%+v gives\n%s\nwant\n%s", c.options, got, c.want)
		}
	}
	for table, want := range map[string]string{"lsp": "-rpc takes mcp, acp, dap or a file", "mcp": "finds no method", "acp": "finds no method", "dap": "finds no method"} {
		if _, err := loadTable(files, load.Options{RPC: table}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("-rpc %s gives %v", table, err)
		}
	}
}

var badTables = [][2]string{
	{`{sides: [a, b], methods: {m: 1}}`, `2:30: a method must be an object`},
	{`{methods: {}}`, `2:1: a method table needs "sides"`},
	{`{sides: [a]}`, `2:9: "sides" must name the two ends`},
	{`{sides: [a, both]}`, `2:9: "sides" must name the two ends`},
	{`{sides: [a, a]}`, `2:13: "sides" has "a" twice`},
	{`{sides: [a, b], methods: {}}`, `2:26: a method table needs a method`},
	{`{sides: [a, b], method: {}}`, `2:17: a method table has no key "method"; did you mean "methods"?`},
	{`{envelope: lsp, sides: [a, b]}`, `2:12: "envelope" must be jsonrpc, bare or dap, not "lsp"`},
	{`{sides: [a, b], cancel: {method: c, id: id}}`, `2:41: "id" must be a JSON Pointer`},
	{`{sides: [a, b], cancel: {id: /id}}`, `2:25: "cancel" needs "method"`},
	{`{sides: [a, b], methods: {m: {}}}`, `2:30: a method needs "from"`},
	{`{sides: [a, b], methods: {m: {from: c}}}`, `2:37: "from" must be a, b or both, not "c"`},
	{`{sides: [a, b], methods: {m: {from: a, param: {}}}}`, `2:40: a method has no key "param"; did you mean "params"?`},
	{`{sides: [a, b], methods: {m: {from: a, params: [{}]}}}`, `2:48: "params" must be one schema`},
	{`{sides: [a, b], methods: {m: {from: a, result: {$ref: "#/$defs/No"}}}}`, `2:55: cannot resolve`},
	{`{sides: [a, b], methods: {m: {from: a, positional: [x]}}}`, `2:52: "positional" lists the keys of "params"`},
	{`{sides: [a, b], methods: {m: {from: a, byName: true}}}`, `2:48: "byName" has no use`},
	{`{sides: [a, b], methods: {m: {from: a, x-go-name: low}}}`, `2:51: x-go-name "low" is not`},
	{`{sides: [a, b], methods: {m: [{from: a}, {from: both}]}}`, `2:42: methods with one name must differ`},
}

func TestTableProblems(t *testing.T) {
	for _, c := range badTables {
		if _, err := loadTable(map[string]string{"s.yaml": "{x-rpc:\n" + c[0] + "}"}, load.Options{}); !strings.Contains(fmt.Sprint(err), "s.yaml:"+c[1]) {
			t.Errorf("%s: got %v, want %s", c[0], err, c[1])
		}
	}
}

func TestAnotherToolsKeyIsIgnored(t *testing.T) {
	d, err := loadTable(map[string]string{"s.yaml": `{type: object, x-rpc: {service: users}}`}, load.Options{})
	if err != nil || d.RPC != nil || len(d.Warnings) != 1 {
		t.Errorf("got %+v, %v", d, err)
	}
}

// olderMCP has the conventions of the versions before 2026.
const olderMCP = `definitions:
  ClientRequest: {anyOf: [{$ref: "#/definitions/PingRequest"}]}
  ServerRequest: {anyOf: [{$ref: "#/definitions/PingRequest"}, {$ref: "#/definitions/ListRootsRequest"}]}
  PingRequest: {properties: {method: {const: ping}}}
  ListRootsRequest: {properties: {method: {const: roots/list}, params: {type: object}}}
  ListRootsResult: {type: object}
  EmptyResult: {type: object}`

func TestOlderMCP(t *testing.T) {
	d, err := loadTable(map[string]string{"s.yaml": olderMCP}, load.Options{RPC: "mcp"})
	if err != nil {
		t.Fatal(err)
	}
	if got := describeTable(d); got != "both ping() -> (EmptyResult)\nserver roots/list(ListRootsRequest/params) -> (ListRootsResult)" {
		t.Error(got)
	}
}

func TestPublishedProtocols(t *testing.T) {
	for _, c := range []struct {
		protocol, cancel string
		count            int
		lines            []string
	}{
		{"mcp", "notifications/cancelled", 18, []string{
			"client tools/call(CallToolRequestParams) -> (CallToolResultResponse/result)",
			"both notifications/cancelled(CancelledNotificationParams)",
			"server notifications/progress(ProgressNotificationParams)",
		}},
		{"acp", "$/cancel_request", 25, []string{
			"client session/prompt(PromptRequest) -> (PromptResponse)",
			"agent session/update(SessionNotification)",
			"both $/cancel_request(CancelRequestNotification)",
		}},
		{"dap", "cancel", 62, []string{
			"client launch(LaunchRequestArguments) -> ()",
			"client threads() -> (ThreadsResponse/allOf/1/body)",
			"adapter startDebugging(StartDebuggingRequestArguments) -> ()",
			"adapter initialized()",
		}},
	} {
		d, err := load.File(testenv.Shared(t, "outside", "protocols", c.protocol+".schema.json"), load.Options{ReadFile: os.ReadFile, RPC: c.protocol})
		if err != nil {
			t.Fatal(err)
		}
		if len(d.RPC.Methods) != c.count || d.RPC.Cancel.Declared.Name != c.cancel {
			t.Errorf("%s has %d methods, and cancels with %+v", c.protocol, len(d.RPC.Methods), d.RPC.Cancel)
		}
		for _, line := range c.lines {
			if got := describeTable(d) + "\n"; !strings.Contains(got, line+"\n") {
				t.Errorf("%s lacks %s:\n%s", c.protocol, line, got)
			}
		}
	}
}

// FuzzTable holds that no table, written or derived, makes the loader panic or return one without its sides.
func FuzzTable(f *testing.F) {
	f.Add(olderMCP)
	f.Add(`$defs: {ARequest: {x-method: a, x-side: agent}, BEvent: {allOf: [{$ref: "#/$defs/Event"}, {properties: {event: {enum: [b]}}}]}, Event: {}}`)
	for _, c := range badTables {
		f.Add("x-rpc: " + c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, table := range []string{"", "mcp", "acp", "dap", "s.yaml"} {
			d, err := loadTable(map[string]string{"s.yaml": text}, load.Options{RPC: table})
			if err != nil || d.RPC == nil {
				continue
			}
			for _, m := range d.RPC.Methods {
				if !m.SentBy(d.RPC.Sides[0]) && !m.SentBy(d.RPC.Sides[1]) {
					t.Errorf("nobody sends %q", m.Name)
				}
			}
		}
	})
}
