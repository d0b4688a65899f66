package gen_test

import (
	"regexp"
	"testing"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/load"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

// yamlUnder returns the first YAML block after a heading of docs/schemas.md.
func yamlUnder(t *testing.T, heading string) string {
	t.Helper()
	block := regexp.MustCompile("(?s)## " + heading + ".*?```yaml\n(.*?)```").FindSubmatch(testenv.Read(t, testenv.Root(t, "docs", "schemas.md")))
	if block == nil {
		t.Fatalf("no YAML under %q", heading)
	}
	return string(block[1])
}

func TestTheManualsGenericWrapper(t *testing.T) {
	t.Parallel()
	wantAPI(t, api(t, config(yamlUnder(t, "Unevaluated"))), "UserPage.Items []User", "Page.Items []wire.Value")
}

func TestTheManualsPatch(t *testing.T) {
	t.Parallel()
	c := configOf("dap.json", map[string]string{
		"dap.json":   string(testenv.Read(t, testenv.Shared(t, "outside", "protocols", "dap.schema.json"))),
		"delve.yaml": yamlUnder(t, "Patching"),
	})
	event, err := wire.ParseJSON([]byte(`{"seq":0,"type":"event","event":"initialized"}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, patches := range [][]string{nil, {"delve.yaml"}} {
		d, err := load.File(c.Schema, load.Options{ReadFile: c.ReadFile, Select: []string{"InitializedEvent"}, Patches: patches})
		if err != nil {
			t.Fatal(err)
		}
		if err := check.Value(d.Defs[0], event); (err == nil) != (patches != nil) {
			t.Errorf("with the patches %v: %v", patches, err)
		}
	}
}
