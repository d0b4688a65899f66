package gen_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/test/testenv"
)

// TestCases holds generated code to Ajv's verdicts on exporters' dialects and on faults of other generators.
func TestCases(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(testenv.Root(t, "testdata", "cases", "*", "*.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	packages := map[string]*gen.Result{}
	var trials []trial
	for _, file := range files {
		var groups []struct {
			Schema json.RawMessage
			Tests  []struct {
				Description string
				Data        json.RawMessage
				Valid       bool
			}
		}
		if err := json.Unmarshal(testenv.Read(t, file), &groups); err != nil {
			t.Fatal(err)
		}
		for _, group := range groups {
			c := configOf("case.json", map[string]string{"case.json": string(group.Schema)})
			c.Name = "Subject"
			pkg := fmt.Sprint("p", len(packages))
			if packages[pkg] = generate(t, c); !maps.EqualFunc(packages[pkg].Files, generate(t, c).Files, bytes.Equal) {
				t.Errorf("%s: a second run gives other bytes", file)
			}
			for _, test := range group.Tests {
				var line bytes.Buffer
				if err := json.Compact(&line, test.Data); err != nil {
					t.Fatal(err)
				}
				trials = append(trials, trial{pkg + ".SubjectCodec", line.String(), test.Valid, filepath.Base(file) + ": " + test.Description, false, false})
			}
		}
	}
	runTrials(t, packages, trials)
}

func onDisk(path string) gen.Config {
	return gen.Config{Schema: path, Package: "p", ReadFile: os.ReadFile}
}

func TestPublishedProtocolsGenerateUnedited(t *testing.T) {
	t.Parallel()
	packages := map[string]*gen.Result{}
	var trials []trial
	for name, codec := range map[string]string{"mcp": "Tool", "acp": "ToolCall", "dap": "Source", "nbformat": "Cell"} {
		packages[name] = generate(t, onDisk(testenv.Shared(t, "outside", "protocols", name+".schema.json")))
		trials = append(trials, trial{name + "." + codec + "Codec", "1", false, name, false, false})
		for file, source := range packages[name].Files {
			if strings.ContainsAny(file, "0123456789") || bytes.Contains(source, []byte(`"unsafe"`)) {
				t.Errorf("%s/%s has a number in its name, or imports unsafe", name, file)
			}
		}
	}
	runTrials(t, packages, trials)
}

func TestNamelessReferenceSchemas(t *testing.T) {
	t.Parallel()
	c := onDisk(testenv.Shared(t, "pi", "reference-schemas", "pi-v8-client.schema.json"))
	c.Name = "ClientMessage"
	wantAPI(t, api(t, c), "ClientMessageHello.Version int64", "ClientMessageRequest.Target ClientMessageTarget", "ClientMessageCancel.Target ClientMessageTarget",
		"ClientMessageTarget union", "ClientMessageTargetServer.ServerID string")

	c = onDisk(testenv.Shared(t, "pi", "reference-schemas", "pi-v8-server.schema.json"))
	c.Name = "ServerMessage"
	wantAPI(t, api(t, c), "ServerMessageResponse union", "ResponseOK.Result wire.Optional[wire.Value]", "ResponseNotOK.Error ServerMessageError")

	structs := 0
	for name, source := range generate(t, onDisk(testenv.Shared(t, "pi", "reference-schemas", "pi-v1-server.schema.json"))).Files {
		if strings.HasPrefix(name, "types") {
			structs += strings.Count(string(source), " struct {\n")
		}
	}
	if structs != 43 {
		t.Errorf("protocol 1 has %d structs for its 43 distinct objects", structs)
	}
}
