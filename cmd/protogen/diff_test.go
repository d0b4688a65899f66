package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/diff"
	"github.com/protogen/protogen/internal/testenv"
)

const (
	closedPoint = `{"title": "Point", "type": "object", "additionalProperties": false,
"properties": {"x": {"type": "integer"}}, "required": ["x"]}`
	widerPoint = `{"title": "Point", "type": "object", "additionalProperties": false,
"properties": {"x": {"type": "integer"}, "y": {"type": "integer"}}, "required": ["x"]}`
)

func findingsOf(t *testing.T, status int, line string) []diff.Finding {
	t.Helper()
	var report struct{ Findings []diff.Finding }
	if err := json.Unmarshal([]byte(runLine(t, line).Want(t, status).Stdout), &report); err != nil || report.Findings == nil {
		t.Fatalf("no array of findings: %v", err)
	}
	return report.Findings
}

func TestDiff(t *testing.T) {
	inProject(t, map[string]string{"old.json": closedPoint, "new.json": widerPoint, "bad.json": `{"type": 1}`})
	runLine(t, "diff old.json new.json").Want(t, 1, "[property-added]", `witness  {"x":0,"y":0}`, "new.json:2:47", "Findings: 1 old-readers.")
	runLine(t, "diff new.json old.json").Want(t, 1, "[property-removed]", "Point.Y: field is removed or renamed [go-name-removed]")
	runLine(t, "diff -fail-on new-readers,go-api old.json new.json").Want(t, 0, "[property-added]")
	runLine(t, "diff -wire-only old.json#/properties/x new.json#/properties/y").Want(t, 0, "No findings")
	runLine(t, "diff old.json bad.json").Want(t, 2, "bad.json:1:10")
	runLine(t, "diff old.json new.json#/nowhere").Want(t, 2, "nowhere")
	runLine(t, "diff -fail-on readers old.json new.json").Want(t, 2, `"readers" is not`)

	if found := findingsOf(t, 0, "diff -json old.json old.json"); len(found) != 0 {
		t.Errorf("a schema differs from itself: %+v", found)
	}
	found := findingsOf(t, 1, "diff -json old.json new.json")
	if len(found) != 1 || found[0].Rule != "property-added" || found[0].Path != "/y" || found[0].Breaks != diff.OldReaders {
		t.Errorf("got %+v", found)
	}
}

func TestDiffOfGoNames(t *testing.T) {
	inProject(t, map[string]string{
		"renamed.json": strings.Replace(pointSchema, `"integer"`, `"integer", "x-go-name": "Across"`, 1),
		"two.yaml":     `{title: U, oneOf: [{type: string}, {type: integer}]}`,
		"three.yaml":   `{title: U, oneOf: [{type: string}, {type: integer}, {type: boolean}]}`,
	})
	runLine(t, "diff point.json renamed.json").Want(t, 1, "Point.X", "Findings: 1 go-api.")
	runLine(t, "diff -wire-only point.json renamed.json").Want(t, 0, "No findings")
	runLine(t, "diff two.yaml three.yaml").Want(t, 1, "MatchU", "[go-match-changed]")
}

func TestDiffAgainstGit(t *testing.T) {
	inProject(t, map[string]string{
		"api/go.generate":  "-schema message.json -out wire\n-schema ../point.json -out point\n",
		"api/message.json": `{"title": "Message", "type": "array", "items": {"$ref": "part.json"}}`,
		"api/part.json":    closedPoint,
	})
	for _, args := range []string{"init -q", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -qm first"} {
		if out, err := exec.CommandContext(t.Context(), "git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, out)
		}
	}
	t.Chdir("api")
	runLine(t, "diff -against HEAD").Want(t, 0, "No findings")

	putFile(t, "part.json", widerPoint) // the old side must read its references from git too
	for _, line := range []string{"diff -against HEAD", "diff HEAD:api/message.json message.json", "diff HEAD:./message.json message.json"} {
		runLine(t, line).Want(t, 1, "/0/y", "[property-added]", "HEAD:")
	}
	putFile(t, "go.generate", "-schema message.json -out wire -profile pi\n")
	runLine(t, "diff -against HEAD").Want(t, 1, "[go-package-removed]", "[profile-changed]")
	runLine(t, "diff -against nosuch").Want(t, 2, "nosuch")
	runLine(t, "diff HEAD:api/nosuch.json message.json").Want(t, 2, "nosuch.json")
}

func TestDiffOfPiProtocols(t *testing.T) {
	t.Chdir(testenv.Root(t, "schema", "pi"))
	runLine(t, "diff v1.yaml v8.yaml").Want(t, 1, `variant Cancel {type: "cancel"} is new`, `"target" is now required`, "ResponseOK.Result: field changes")
}

func TestDiffOfAnEditedMCP(t *testing.T) {
	original := string(testenv.Read(t, testenv.Shared(t, "outside", "protocols", "mcp.schema.json")))
	inProject(t, map[string]string{"old.json": original, "new.json": strings.ReplaceAll(original, `"emergency",`, ``)})
	found := findingsOf(t, 1, "diff -json old.json new.json")
	if len(found) != 2 || found[0].Rule != "enum-value-removed" || !strings.Contains(string(found[0].Witness), `"emergency"`) ||
		found[1].Symbol != "LoggingLevelEmergency" {
		t.Errorf("got %+v", found)
	}
}
