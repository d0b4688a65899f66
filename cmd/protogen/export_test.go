package main

import (
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
)

func TestExport(t *testing.T) {
	inProject(t, map[string]string{"notes.md": "mine\n", "go.generate": "export -schema point.json -out web/point.ts\n"})
	runLine(t, "export point.json").Want(t, 0, `"$schema": "https://json-schema.org/draft/2020-12/schema"`)
	runLine(t, "export -format markdown point.json").Want(t, 0, "| `x` | integer | yes |")
	runLine(t, "export -out notes.md point.json").Want(t, 2, "notes.md")

	runLine(t, "check").Want(t, 1, "web/point.ts")
	runLine(t, "").Want(t, 0)
	runLine(t, "check").Want(t, 0)
	putFile(t, "point.json", widerPoint)
	runLine(t, "check").Want(t, 1, "+  y?: number;")
	if got := filesIn(t, ".")["notes.md"]; got != "mine\n" {
		t.Errorf("notes.md became %q", got)
	}
}

func TestExportedMethodTablesGenerateTheSameStubs(t *testing.T) {
	for _, protocol := range []string{"mcp", "acp", "dap"} {
		inProject(t, map[string]string{"spec.json": string(testenv.Read(t, testenv.Shared(t, "outside", "protocols", protocol+".schema.json")))})
		runLine(t, "export -rpc "+protocol+" -out table.json spec.json").Want(t, 0)
		putFile(t, "go.generate", "-schema spec.json -out p -name Root -rpc "+protocol)
		commit(t)
		putFile(t, "go.generate", "-schema table.json -out p -name Root")
		runLine(t, "diff -against HEAD").Want(t, 0, "both sides accept the same")
	}
}
