package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/internal/tools/diff"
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
		"upper.yaml":   `{title: U, enum: [Get, c]}`,
		"both.yaml":    `{title: U, enum: [Get, get, c]}`,
	})
	runLine(t, "diff upper.yaml both.yaml").Want(t, 1, `UGet: const now stands for "get", not "Get" [go-name-reassigned]`)
	runLine(t, "diff point.json renamed.json").Want(t, 1, "Point.X", "Findings: 1 go-api.")
	runLine(t, "diff -wire-only point.json renamed.json").Want(t, 0, "No findings")
	runLine(t, "diff two.yaml three.yaml").Want(t, 1, "MatchU", "[go-match-changed]")
}

func TestDiffPointsAtTheSchemaOfAGoName(t *testing.T) {
	const pet = "title: Pet\ntype: object\nproperties:\n  owner:\n    type: object\n    properties:\n      age: {type: integer}\n"
	inProject(t, map[string]string{"old.yaml": pet, "new.yaml": strings.Replace(pet, "integer", "integer, x-go-name: Years", 1)})
	found := findingsOf(t, 1, "diff -json old.yaml new.yaml")
	if len(found) != 1 || found[0].Symbol != "PetOwner.Age" || found[0].Old.Pointer != "/properties/owner/properties/age" {
		t.Errorf("got %+v", found)
	}
}

func TestDiffOfCodecsAndServers(t *testing.T) {
	const service = "x-services: {s: {methods: {a: {}}}}"
	inProject(t, map[string]string{
		"null.json": strings.Replace(pointSchema, `"object"`, `["object", "null"]`, 1),
		"a.yaml":    service, "ab.yaml": strings.Replace(service, "a: {}", "a: {}, b: {}", 1),
		"shared.yaml": `$defs: {A: {type: object, properties: {x: {enum: [a, b]}}}, B: {type: object, properties: {x: {enum: [a, b]}, y: true}}}`,
		"old.yaml":    `$defs: {A: {type: object, properties: {x: {type: string}}}}`,
		"new.yaml":    `$defs: {A: {$ref: "#/$defs/B"}, B: {type: object, properties: {x: {type: string}}}}`,
	})
	runLine(t, "diff point.json null.json").Want(t, 1, "PointCodec: var changes from *wire.Codec[Point] to *wire.Codec[wire.Nullable[Point]]")
	runLine(t, "diff a.yaml ab.yaml").Want(t, 1, "SServer.B: method is new", "[go-method-added]")
	runLine(t, "diff old.yaml new.yaml").Want(t, 0, "No findings")
	runLine(t, "diff shared.yaml shared.yaml").Want(t, 0, "No findings") // whose constants are of an alias
}

func TestDiffExplains(t *testing.T) {
	const (
		lenient = `{anyOf: [{$ref: "#/$defs/A"}, {type: object}], $defs: {A: {type: object, required: [a]}}}`
		either  = `{type: object, anyOf: [{required: [a], properties: {a: {type: string}}}, {required: [b], properties: {b: {type: string}}}]}`
	)
	inProject(t, map[string]string{
		"lenient.yaml": lenient, "lenient2.yaml": strings.Replace(lenient, "[a]", "[a, b]", 1),
		"either.yaml": either, "either2.yaml": strings.Replace(either, "[b]", "[b, c]", 1),
	})
	runLine(t, "diff -wire-only lenient.yaml lenient2.yaml").Want(t, 0, "-definitions shows how")
	runLine(t, "diff -definitions lenient.yaml lenient2.yaml").Want(t, 1, `"b" is now required`)
	runLine(t, "diff either.yaml either2.yaml").Want(t, 1, `NEW says missing key "c"`)
}

func TestDiffJudgesASharedComponentInEachDirection(t *testing.T) {
	const (
		body     = `{content: {application/json: {schema: {$ref: "#/components/schemas/Team"}}}}`
		document = `{openapi: 3.1.0, paths: {/teams: {put: {requestBody: ` + body + `, responses: {200: ` + body + `}}}}, components: {schemas: {
			Team: {type: object, properties: {lead: {$ref: "#/components/schemas/User"}, parent: {$ref: "#/components/schemas/Team"}}},
			User: {type: object, required: [id], properties: {id: {readOnly: true}, pin: {writeOnly: true}}}}}}`
	)
	inProject(t, map[string]string{
		"old.yaml": document, "pin.yaml": strings.Replace(document, "[id]", "[id, pin]", 1), "none.yaml": strings.Replace(document, "[id]", "[]", 1),
		"xml.yaml": strings.Replace(document, "{content: {", "{content: {text/xml: {}, ", 1),
	})
	runLine(t, "diff old.yaml old.yaml").Want(t, 0, "both sides accept the same messages")
	runLine(t, "diff old.yaml pin.yaml").Want(t, 1, `request /lead/pin: "pin" is now required`, "Findings: 1 new-readers.")
	runLine(t, "diff old.yaml none.yaml").Want(t, 1, `response 200 /lead/id: "id" is no longer required`, "Findings: 1 old-readers.")
	runLine(t, "diff xml.yaml xml.yaml").Want(t, 0, "both sides accept the same messages")
	runLine(t, "diff xml.yaml old.yaml").Want(t, 1, "text/xml is no longer taken [media-type-removed]")
}

func TestDiffFindsWitnessesOfAFormat(t *testing.T) {
	for _, c := range [][2]string{
		{"type: string, format: email", "maxLength: 100"},
		{"type: string, format: uri", "maxLength: 2048"},
		{"type: string, format: date-time", "pattern: Z$"},
		{"type: array, uniqueItems: true, items: {type: string, format: uuid}", "maxItems: 20"},
	} {
		inProject(t, map[string]string{"old.yaml": "{" + c[0] + "}", "new.yaml": "{" + c[0] + ", " + c[1] + "}"})
		runLine(t, "diff -wire-only -assert-formats old.yaml new.yaml").Want(t, 1, "Findings: 1 new-readers.")
	}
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
