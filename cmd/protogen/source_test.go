package main

import (
	"strings"
	"testing"
)

func TestEveryCommandRefusesWhatIsNoSchema(t *testing.T) {
	inProject(t, map[string]string{
		"package.json": `{"name": "a", "version": "1.0.0", "scripts": {"test": "true"}, "dependencies": {"b": "^1"}}`,
		"go.generate":  "export -schema package.json -out a.ts",
	})
	commit(t)
	for _, line := range []string{
		"validate package.json point.json", "sample package.json", "export package.json", "check",
		"diff package.json package.json", "diff point.json package.json", "diff -against HEAD",
	} {
		runLine(t, line).Want(t, 2, "package.json:1:1")
	}
}

func TestEveryCommandTakesRefsAndPatches(t *testing.T) {
	const flags = " -ref https://example.com/=remote -patch relax.yaml "
	inProject(t, map[string]string{
		"api/s.json":          `{"type": "object", "required": ["seq"], "properties": {"seq": {"$ref": "https://example.com/seq.json", "minimum": 1}}}`,
		"api/remote/seq.json": `{"type": "integer", "maximum": 9}`,
		"api/relax.yaml":      "- {op: replace, path: /properties/seq/minimum, value: 0}",
		"api/zero.json":       `{"seq": 0}`,
		"go.generate":         "export -schema api/s.json -out s.json -ref https://example.com/=api/remote -patch api/relax.yaml",
	})
	commit(t)
	t.Chdir("api")
	runLine(t, "validate s.json zero.json").Want(t, 2, "-ref")
	runLine(t, "validate"+flags+"s.json zero.json").Want(t, 0, "1 valid")
	runLine(t, "sample"+flags+"s.json").Want(t, 0, `{"seq":0}`)
	runLine(t, "export"+flags+"s.json").Want(t, 0, `"minimum": 0`, `"maximum": 9`)
	runLine(t, "").Want(t, 0)
	runLine(t, "validate ../s.json zero.json").Want(t, 0, "1 valid")

	putFile(t, "relax.yaml", "- {op: replace, path: /properties/seq/minimum, value: 2}")
	putFile(t, "remote/seq.json", `{"type": "integer", "maximum": 10}`)
	for _, line := range []string{"diff -against HEAD", "diff" + flags + "HEAD:./s.json s.json"} {
		runLine(t, line).Want(t, 1, "[minimum-tightened]", "[maximum-loosened]")
	}
	putFile(t, "new.yaml", "- {op: remove, path: /required}")
	runLine(t, "diff -ref https://example.com/=remote -patch new.yaml -fail-on new-readers HEAD:./s.json s.json").Want(t, 0)
	runLine(t, "diff -against HEAD -patch new.yaml").Want(t, 2, "from its line of go.generate")
}

func TestAnIDIsLookedUpAtTheRevision(t *testing.T) {
	const part = `{"$id": "https://example.com/part", "maxLength": 2}`
	inProject(t, map[string]string{"s.json": `{"$ref": "https://example.com/part"}`, "other-name.json": part})
	commit(t)
	git(t, "mv other-name.json third-name.json")
	putFile(t, "third-name.json", strings.Replace(part, "2", "1", 1))
	runLine(t, "diff -wire-only HEAD:s.json s.json").Want(t, 1, "HEAD:other-name.json", "[max-length-tightened]")
}

func TestEveryCommandKnowsTheLastKeywords(t *testing.T) {
	const list = `
$id: urn:test:names
$ref: urn:test:list
unevaluatedProperties: false
$defs:
  name: {$dynamicAnchor: item, type: string, minLength: 2}
  list: {$id: "urn:test:list", type: object, required: [first], properties: {first: {$dynamicRef: "#item"}}, $defs: {any: {$dynamicAnchor: item}}}`
	inProject(t, map[string]string{
		"list.yaml": list, "open.yaml": strings.Replace(list, "unevaluatedProperties: false", "", 1),
		"some.jsonl": "{\"first\":\"ab\"}\n{\"first\":1}\n{\"first\":\"ab\",\"more\":1}\n",
	})
	runLine(t, "sample list.yaml").Want(t, 0, `{"first":"aa"}`)
	runLine(t, "diff -wire-only list.yaml open.yaml").Want(t, 1, "[object-opened]")
	runLine(t, "export -out list.json list.yaml").Want(t, 0)
	for _, schema := range []string{"list.yaml", "list.json"} {
		runLine(t, "validate "+schema+" some.jsonl").Want(t, 1, "/first", "/more", "1 valid, 2 invalid")
	}
}

func TestPartsOfAnAPIDocument(t *testing.T) {
	const api = `
openrpc: 1.3.2
info: {title: Pets, version: "1"}
methods: [{name: adopt, params: [{name: pet, required: true, schema: {$ref: "#/components/schemas/Pet"}}], result: {name: ok, schema: {type: boolean}}}]
components: {schemas: {Pet: {type: object, required: [name], properties: {name: {type: string, maxLength: 5}}}}}`
	inProject(t, map[string]string{"old.yaml": api, "new.yaml": strings.Replace(api, "5", "6", 1)})
	runLine(t, "sample old.yaml#Pet").Want(t, 0, `{"name":"a"}`)
	runLine(t, "validate old.yaml#Pet point.json").Want(t, 1, `missing key "name"`)
	runLine(t, "validate old.yaml point.json").Want(t, 1, `/jsonrpc: must be "2.0"`)
	runLine(t, "export old.yaml#adopt").Want(t, 0, `"adopt": {`, `"positional"`)
	runLine(t, "diff old.yaml#Pet new.yaml#Pet").Want(t, 1, "[max-length-loosened]")
	runLine(t, "diff old.yaml new.yaml").Want(t, 0, "adopt params /pet/name: maxLength changes from 5 to 6 (the server gets NEW first)")
	runLine(t, "diff -first any old.yaml new.yaml").Want(t, 1, "travels  from a new client to an old server")
	runLine(t, "diff -first agent old.yaml new.yaml").Want(t, 2, "-first takes client or server or any")
}

func TestDiffKnowsATolerantTarget(t *testing.T) {
	inProject(t, map[string]string{"old.json": closedPoint, "new.json": widerPoint})
	runLine(t, "diff -tolerant old.json new.json").Want(t, 0, "a tolerant reader survives it", "No findings: each change is harmless.")
	for _, c := range []struct {
		flag   string
		status int
	}{{"", 1}, {"-tolerant", 0}} {
		putFile(t, "p.json", closedPoint)
		putFile(t, "go.generate", "-schema p.json -out p "+c.flag)
		commit(t)
		putFile(t, "p.json", widerPoint)
		putFile(t, "go.generate", "-schema p.json -out p -tolerant")
		runLine(t, "diff -against HEAD").Want(t, c.status, `"y" is new`)
	}
}
