//go:build interop

// Package evolve_test holds diff to the reference's schemas, and exports to the TypeScript compiler.
package evolve_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/internal/tools/diff"
	"github.com/protogen/protogen/internal/tools/export"
)

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func run(t *testing.T, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), name, args...)
	command.Stderr = &stderr
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s%s", name, strings.Join(args, " "), err, out, &stderr)
	}
	return out
}

func buildProtogen(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "protogen")
	run(t, "go", "build", "-o", path, testenv.Root(t, "cmd", "protogen"))
	return path
}

func TestOurDeclarationsEqualTheReferences(t *testing.T) {
	protogen := buildProtogen(t)
	for _, protocol := range []string{"8", "1"} {
		for _, name := range []string{"ClientMessage", "ServerMessage"} {
			text := run(t, "node", "schema.mjs", protocol, name)
			theirs := write(t, filepath.Join(t.TempDir(), "reference.json"), text)
			ours := testenv.Root(t, "schema", "pi", "v"+protocol+".yaml") + "#" + name
			if out := run(t, protogen, "diff", ours, theirs); !bytes.HasPrefix(out, []byte("No findings")) {
				t.Errorf("%s:\n%s", ours, out)
			}
			// The comparison must be able to see a difference at this size.
			edited := strings.ReplaceAll(string(text), `"minLength":1`, `"minLength":2`)
			if diff.Wire(t.Context(), catalogtest.Parse(t, string(text)), catalogtest.Parse(t, edited), diff.Options{}) == nil {
				t.Errorf("no finding for an edited %s of protocol %s", name, protocol)
			}
		}
	}
}

// A project is a folder of TypeScript modules.
type project struct {
	dir   string
	files []string
}

// add writes a module of declarations, with each sample assigned to the type and then the lines of more.
func (p *project) add(t *testing.T, name string, declarations []byte, typ string, samples []string, more string) {
	t.Helper()
	for i, sample := range samples {
		declarations = fmt.Appendf(declarations, "export const sample%d: %s = %s;\n", i, typ, sample)
	}
	p.files = append(p.files, write(t, filepath.Join(p.dir, name+".ts"), append(declarations, more...)))
}

func (p *project) compile(t *testing.T) {
	t.Helper()
	tsc := testenv.Root(t, "interop", "node_modules", "typescript", "bin", "tsc")
	run(t, "node", append([]string{tsc, "--strict", "--noEmit", "--target", "es2022", "--module", "es2022", "--typeRoots", p.dir}, p.files...)...)
}

func TestTypeScriptOfTheCases(t *testing.T) {
	compileCases(t, catalogtest.Cases(t, testenv.Root(t, "testdata", "cases", "*", "*.json")))
}

func TestTypeScriptOfTheSuitesConditions(t *testing.T) {
	var cases []catalogtest.Case
	for _, name := range []string{"if-then-else", "dependentRequired", "dependentSchemas"} {
		cases = append(cases, catalogtest.Cases(t, testenv.Shared(t, "outside", "suite", name+".json"))...)
	}
	compileCases(t, cases)
}

func TestTypeScriptNarrowsByConditions(t *testing.T) {
	var cases, kinds []string
	for i := range 40 { // more than the compiler could multiply out
		kinds = append(kinds, fmt.Sprint("k", i))
		cases = append(cases, fmt.Sprintf(`{if: {properties: {kind: {const: k%d}}}, then: {required: [f%[1]d], properties: {f%[1]d: {type: number}}}}`, i))
	}
	schema := `{type: object, required: [kind], properties: {kind: {enum: [plain, ` + strings.Join(kinds, ", ") + `]}},
		dependentRequired: {a: [b]}, allOf: [` + strings.Join(cases, ", ") + `]}`
	p := project{dir: t.TempDir()}
	p.add(t, "cases", export.TypeScript(catalogtest.Parse(t, schema), "Root"), "Root", []string{`{"kind":"plain","x":1}`, `{"kind":"k7","f7":1,"a":1,"b":2}`}, `
export const narrowed = (m: Root): number => (m.kind === "k7" ? m.f7 : 0);
// @ts-expect-error
export const incomplete: Root = { kind: "k7" };
// @ts-expect-error
export const lonely: Root = { kind: "plain", a: 1 };
`)
	p.compile(t)
}

func TestTypeScriptOfManyPartsWithoutAType(t *testing.T) {
	var parts, defs []string
	for i := range 10 {
		parts, defs = append(parts, fmt.Sprintf(`{$ref: "#/$defs/P%d"}`, i)), append(defs, fmt.Sprintf(`P%d: {properties: {p%[1]d: {type: number}}}`, i))
	}
	schema := `{type: object, allOf: [` + strings.Join(parts, ", ") + `], $defs: {Exclude: {type: string}, ` + strings.Join(defs, ", ") + `}}`
	p := project{dir: t.TempDir()}
	p.add(t, "parts", export.TypeScript(catalogtest.Parse(t, schema), "Root"), "Root", []string{`{"p3":1,"x":"a"}`}, `
// @ts-expect-error
export const wrong: Root = { p3: "a" };
`)
	p.compile(t)
}

// compileCases checks that each valid instance has the exported type.
func compileCases(t *testing.T, cases []catalogtest.Case) {
	p := project{dir: t.TempDir()}
	for _, c := range cases {
		var samples []string
		for _, test := range c.Tests {
			if test.Valid {
				samples = append(samples, string(test.Data))
			}
		}
		p.add(t, c.Name, export.TypeScript(catalogtest.Parse(t, string(c.Schema)), "CaseRoot"), "CaseRoot", samples, "")
	}
	p.compile(t)
}

func TestTypeScriptOfPi(t *testing.T) {
	protogen, p := buildProtogen(t), project{dir: t.TempDir()}
	for _, version := range []string{"v8", "v1"} {
		schema := testenv.Root(t, "schema", "pi", version+".yaml")
		for _, name := range []string{"ClientMessage", "ServerMessage"} {
			samples := string(run(t, protogen, "sample", "-nested", schema+"#"+name)) + string(run(t, protogen, "sample", "-n", "50", schema+"#"+name))
			p.add(t, version+name, run(t, protogen, "export", "-format", "typescript", schema), name, strings.Split(strings.TrimSpace(samples), "\n"), `
export const narrowed = (m: `+name+`): number => (m.type === "hello" ? m.version : 0);
// @ts-expect-error
export const incomplete: `+name+` = { type: "hello" };
`)
		}
	}
	p.compile(t)
}

func TestTypeScriptOfPublishedProtocols(t *testing.T) {
	protogen, p := buildProtogen(t), project{dir: t.TempDir()}
	for _, name := range []string{"acp", "dap", "mcp", "nbformat"} {
		schema := testenv.Shared(t, "outside", "protocols", name+".schema.json")
		p.add(t, name, run(t, protogen, "export", "-format", "typescript", schema), "", nil, "")
	}
	p.compile(t)
}
