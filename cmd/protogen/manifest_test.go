package main

import (
	"maps"
	"os"
	"strings"
	"testing"
)

func TestManifestWorksFromAnyFolderBelow(t *testing.T) {
	inProject(t, map[string]string{
		"go.generate":       "\ufeff# shapes\r\n-schema point.json\t-out a\r\ngenerate -schema 'my schémas/p.json' \\\r\n  -out=\"b c/d\"\r\n",
		"my schémas/p.json": pointSchema,
	})
	runLine(t, "").Want(t, 0)
	root, _ := os.Getwd()
	want := filesIn(t, root)
	if want["a/types.gen.go"] == "" || want["b c/d/types.gen.go"] == "" {
		t.Fatalf("got %v", want)
	}
	if err := os.RemoveAll("a"); err != nil {
		t.Fatal(err)
	}
	t.Chdir("b c/d")
	runLine(t, "").Want(t, 0)
	runLine(t, "check").Want(t, 0)
	if !maps.Equal(want, filesIn(t, root)) {
		t.Error("the output depends on the working directory")
	}
}

func TestManifestProblems(t *testing.T) {
	inProject(t, map[string]string{"bad.json": "{"})
	runLine(t, "").Want(t, 2, "no go.generate in this folder or any above it")
	putFile(t, "go.generate", "-schema point.json -out a")
	runLine(t, "").Want(t, 0)
	want := filesIn(t, "a")

	// The first line would change a, if the second were sound.
	for line, message := range map[string]string{
		"-schema point.json -otu b":          `go.generate:2:20: unknown flag -otu; did you mean "-out"?`,
		"-schema point.json -out":            "go.generate:2:20: -out needs a value",
		"-schema my point.json -out b":       `go.generate:2:12: unexpected argument "point.json"`,
		"-schema point.json":                 "go.generate:2:1: -out is required",
		"genrate -schema point.json":         `did you mean "generate"?`,
		"generate":                           "go.generate:2:1: -schema is required",
		"-schema 'point.json":                "go.generate:2:9: the quote",
		`-schema point.json -out b\c`:        "go.generate:2:1: -out has a ",
		"-schema none.json -out b":           "cannot read none.json",
		"-schema bad.json -out b":            "bad.json:1:",
		"-schema point.json -out ./b/../a/":  "go.generate:2:1: the target on line 1 has the same output",
		"-schema point.json -out bad.json/b": "go.generate:2:1: ",
	} {
		putFile(t, "go.generate", "-schema point.json -name Other -out a\n"+line)
		runLine(t, "").Want(t, 2, message)
		runLine(t, "check").Want(t, 2, message)
		if !maps.Equal(want, filesIn(t, "a")) {
			t.Fatalf("%s: a failed run changed the output of another target", line)
		}
	}
	putFile(t, "go.generate", "# nothing")
	runLine(t, "check").Want(t, 2, "go.generate has no targets")
}

func TestCheck(t *testing.T) {
	inProject(t, map[string]string{"go.generate": "-schema point.json -out a", "a/mine.gen.go": "package a"})
	runLine(t, "check").Want(t, 1, "a/types.gen.go is missing")
	runLine(t, "").Want(t, 0)
	types := filesIn(t, "a")["types.gen.go"]

	putFile(t, "a/types.gen.go", strings.ReplaceAll(types, "\n", "\r\n"))
	if got := runLine(t, "check").Want(t, 0); got.Stdout+got.Stderr != "" {
		t.Errorf("a clean check printed %v", got)
	}

	putFile(t, "a/old.gen.go", types)
	putFile(t, "point.json", strings.Replace(pointSchema, "integer", "string", 1))
	before := filesIn(t, ".")
	runLine(t, "check").Want(t, 1, "a/old.gen.go is left over", "a/types.gen.go is stale", "\n-\tX int64", "\n+\tX string", `run "protogen"`)
	if !maps.Equal(before, filesIn(t, ".")) {
		t.Error("check wrote")
	}
	runLine(t, "").Want(t, 0, "removed a/old.gen.go")
	runLine(t, "check").Want(t, 0)
	if filesIn(t, "a")["mine.gen.go"] != "package a" {
		t.Error("the user's file changed")
	}

	putFile(t, "moved/types.gen.go", types)
	putFile(t, "nested/types.gen.go", types)
	putFile(t, "nested/go.generate", "")
	if got := runLine(t, "check").Want(t, 0, "moved holds generated code"); strings.Contains(got.Stderr, "nested") {
		t.Errorf("a folder with its own manifest is reported: %s", got.Stderr)
	}

	putFile(t, "a/types.gen.go", "package a")
	runLine(t, "check").Want(t, 1, "a/types.gen.go is in the way")
}

func FuzzManifestTargets(f *testing.F) {
	f.Add("-schema a.json -out b -select c,d -rename '#/e=F' -strict=false\ngenerate -- x -h\nexport -out")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := manifestTargets("go.generate", []byte(text), false); err != nil {
			for line := range strings.Lines(err.Error()) {
				if !strings.HasPrefix(line, "go.generate:") {
					t.Fatalf("a problem has no place: %v", err)
				}
			}
		}
	})
}

func TestAnImportFollowsItsTarget(t *testing.T) {
	const app = "-schema app.yaml -out app -import ./common.yaml=example.com/m/common\n"
	inProject(t, map[string]string{
		"common.yaml": "$defs: {User: {type: object, properties: {name: {type: string}}}}",
		"app.yaml":    "{title: T, type: object, properties: {by: {$ref: 'common.yaml#/$defs/User'}}, required: [by]}",
		"go.generate": app + "-schema common.yaml -rename User=Person -out common",
	})
	runLine(t, "").Want(t, 0)
	if types := filesIn(t, "app")["types.gen.go"]; !strings.Contains(types, "By common.Person") || strings.Contains(types, "type User") {
		t.Errorf("got\n%s", types)
	}
	for line, message := range map[string]string{
		"-schema common.yaml -out common -tolerant":                          "go.generate:1:1: cannot import example.com/m/common: the targets for app.yaml and common.yaml differ in -tolerant",
		"-schema common.yaml -out shared":                                    "go.generate:1:1: cannot import example.com/m/common: it must end with the -out",
		"-schema common.yaml -out common -import app.yaml=example.com/m/app": "Go has no import cycles",
	} {
		putFile(t, "go.generate", app+line)
		runLine(t, "").Want(t, 2, message)
	}
}
