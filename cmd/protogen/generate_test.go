package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/command/cli/clitest"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/internal/textfile"
)

const pointSchema = `{"title": "Point", "type": "object", "properties": {"x": {"type": "integer"}}, "required": ["x"]}`

// inProject makes a working directory that has point.json and files.
func inProject(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	putFile(t, "point.json", pointSchema)
	for path, content := range files {
		putFile(t, path, content)
	}
}

func putFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

// filesIn returns the content of each file below dir.
func filesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = string(testenv.Read(t, filepath.Join(dir, path)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func runLine(t *testing.T, line string) clitest.Result {
	t.Helper()
	got := clitest.Run(t, program, "", strings.Fields(line)...)
	got.Stdout, got.Stderr = filepath.ToSlash(got.Stdout), filepath.ToSlash(got.Stderr)
	return got
}

func TestGenerateFlags(t *testing.T) {
	inProject(t, map[string]string{
		"defs.yaml":       "$defs:\n  A: {type: string, format: date}\n  B: {type: string, minLenght: 1}\n  C: {type: boolean}\n  D: {type: number}\n",
		"app/main.go":     "package main",
		"app/a_test.go":   "package main_test",
		"app/a_script.go": "//go:build ignore\n\npackage script",
	})
	for _, c := range []struct{ flags, out, has, lacks string }{
		{"-schema point.json", "geo", "package geo\n", ""},
		{"-schema point.json", "a/My-Wire.v2", "package mywirev2\n", ""},
		{"-schema point.json", "app", "package main\n", ""},
		{"-schema point.json -package other", "geo", "package other\n", ""},
		{"-schema point.json", "geo", "package geo\n", ""},
		{"-schema point.json -name Spot", "geo", "type Spot struct", "type Point"},
		{"-schema point.json -rename Point.X=Across", "geo", "\tAcross ", "\tX "},
		{"-schema defs.yaml -rename A=Day -rename C=Flag", "geo", "type Day string", "type C "},
		{"-schema defs.yaml -select A,B -select #/$defs/C", "geo", "type C bool", "type D"},
		{"-schema defs.yaml -select A", "geo", "type A string", "impl/formats"},
		{"-schema defs.yaml -select A -assert-formats", "geo", "impl/formats", ""},
	} {
		runLine(t, "generate "+c.flags+" -out "+c.out).Want(t, 0)
		var code string
		for _, content := range filesIn(t, c.out) {
			code += content
		}
		if !strings.Contains(code, c.has) || c.lacks != "" && strings.Contains(code, c.lacks) {
			t.Errorf("%s: want %q and no %q in\n%s", c.flags, c.has, c.lacks, code)
		}
	}
	runLine(t, "generate -schema defs.yaml -out geo").Want(t, 0, "defs.yaml:3:21: ")
	runLine(t, "generate -schema defs.yaml -out geo -strict").Want(t, 2, "defs.yaml:3:21: ")
	runLine(t, "generate -schema point.json -out wide/geo").Want(t, 0)
	runLine(t, "generate -schema point.json -out narrow/geo -profile pi").Want(t, 0)
	if maps.Equal(filesIn(t, "wide"), filesIn(t, "narrow")) {
		t.Error("-profile changes nothing")
	}
}

func TestGenerateRefuses(t *testing.T) {
	inProject(t, map[string]string{"bad.json": "{\n  \"type\": 5}", "huge.json": "", "mine/types.gen.go": "package mine"})
	if err := os.Truncate("huge.json", textfile.MaxBytes+1); err != nil {
		t.Fatal(err)
	}
	before := filesIn(t, ".")
	for flags, want := range map[string]string{
		"-out a":                                            "-schema is required",
		"-schema point.json":                                "-out is required",
		"-schema point.json -out a b":                       `unexpected argument "b"`,
		"-schema point.json -out a.go":                      "not a Go file",
		"-schema point.json -out 2d":                        "give one with -package",
		"-schema point.json -out type":                      "give one with -package",
		"-schema point.json -out a -package a-b":            "not a Go package name",
		"-schema point.json -out a -profile tau":            "default or pi",
		"-schema point.json -out a -select A,":              "a name is empty",
		"-schema point.json -out a -rename A":               "OLD=NEW",
		"-schema point.json -out a -rename A=B -rename A=C": "A is already given as B",
		"-schema point.json -out bad.json":                  "bad.json",
		"-schema point.json -out mine":                      "mine/types.gen.go is in the way",
		"-schema none.json -out a":                          "cannot read none.json",
		"-schema mine -out a":                               "protogen generate: cannot read mine: it is a folder",
		"-schema huge.json -out a":                          "the limit is 67108864",
		"-schema bad.json -out a":                           "bad.json:2:",
	} {
		runLine(t, "generate "+flags).Want(t, 2, want)
	}
	if !maps.Equal(before, filesIn(t, ".")) {
		t.Error("a failed run changed files")
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	for _, name := range append(program.Names(), "") {
		runLine(t, name+" -h").Want(t, 0, "\nExample:\n", "protogen "+name)
	}
}

func TestAddedNamesGiveWayToThePackagesOwn(t *testing.T) {
	inProject(t, map[string]string{
		"s.yaml":   "$defs: {A: {type: object, properties: {a: {}}}, B: {type: object, properties: {b: {}}}, U: {type: [string, integer]}}",
		"p/own.go": "package p\n\nvar UField int\n\nfunc (*A) String() string { return \"\" }\n",
	})
	runLine(t, "generate -schema s.yaml -out p").Want(t, 0)
	methods := filesIn(t, "p")["methods.gen.go"]
	for text, want := range map[string]bool{"(v A) String": false, "(v B) String": true, "(v A) LogValue": true, "type UField": false, "type UHolder": true} {
		if strings.Contains(methods, text) != want {
			t.Errorf("has %s: %t", text, !want)
		}
	}
}
