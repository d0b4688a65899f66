package main

import (
	"strings"
	"testing"
)

func TestStoredFilesStillOpen(t *testing.T) {
	files := filesIn(t, "testdata/stored")
	files["go.generate"] = files["manifest"]
	inProject(t, files)
	runLine(t, "").Want(t, 0)
	runLine(t, "check").Want(t, 0)
	for dir, name := range map[string]string{"rooms": "ServiceID", "build": "func ServeWorker(", "patched": "Echo(ctx context.Context, params Added)"} {
		var all strings.Builder
		for _, text := range filesIn(t, "out/"+dir) {
			all.WriteString(text)
		}
		if !strings.Contains(all.String(), name) {
			t.Errorf("package %s lacks %s", dir, name)
		}
	}
}

func TestEdition2MeansNothingAndEdition1IsAnError(t *testing.T) {
	inProject(t, map[string]string{
		"s.yaml":      "{title: T, type: object, properties: {a: {type: [string, 'null']}}}",
		"go.generate": "-schema s.yaml -package p -out a\nedition 2\n-schema s.yaml -package p -out b\n-schema s.yaml -edition 2 -package p -out c\n",
	})
	runLine(t, "").Want(t, 0)
	want := filesIn(t, "a")["types.gen.go"]
	if !strings.Contains(want, "wire.Maybe[string]") || filesIn(t, "b")["types.gen.go"] != want || filesIn(t, "c")["types.gen.go"] != want {
		t.Errorf("the packages differ, or lack a Maybe:\n%s", want)
	}
	putFile(t, "go.generate", "edition 1\n-schema s.yaml -edition 1 -out a")
	runLine(t, "").Want(t, 2, "go.generate:1:1: protogen has no editions", "go.generate:2:25: ", "CHANGELOG.md")
	if help := runLine(t, "generate -h").Stdout; strings.Contains(help, "edition") || !strings.Contains(help, "-tolerant") {
		t.Errorf("the help is\n%s", help)
	}
}

func TestRepeatedWarningsAreListedUnderV(t *testing.T) {
	inProject(t, map[string]string{"s.yaml": "{type: string, aa: 1, bb: 2, cc: 3}", "go.generate": "-schema s.yaml -out a"})
	for _, command := range []string{"", "check", "generate -schema s.yaml -out a", "sample s.yaml"} {
		if got := runLine(t, command).Stderr; strings.Count(got, "\n") != 1 || !strings.Contains(got, `"aa" (and 2 more of this kind; -v lists them)`) {
			t.Errorf("protogen %s warns:\n%s", command, got)
		}
		if got := runLine(t, command+" -v").Stderr; strings.Count(got, "unknown keyword") != 3 {
			t.Errorf("protogen %s -v warns:\n%s", command, got)
		}
	}
}
