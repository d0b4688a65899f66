//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEachCopyRefersToItsOwnDefinitions(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "from.json"), filepath.Join(t.TempDir(), "to.json")
	if err := os.WriteFile(from, []byte(`{"$defs": {"A": {"$ref": "#/$defs/B"}, "B": true}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := writeCopies(from, to); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(to)
	for _, want := range []string{`"A":{"$ref":"#/$defs/B"}`, `"FifthA":{"$ref":"#/$defs/FifthB"}`, `"FifthB":true`} {
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s: %v", text, want, err)
		}
	}
}
