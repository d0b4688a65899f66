package main

import (
	"errors"
	"flag"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/command/manifest"
)

// Stored manifests and scripts may name an edition, from when there were two sets of generated types.
// The second is what protogen always generates now.

func checkEdition(edition string) error {
	if edition == "2" {
		return nil
	}
	return errors.New(`protogen has no editions any more and generates what was edition 2; delete this setting, ` +
		`run "go generate", and update your code as "Packages of edition 1" in protogen's CHANGELOG.md describes`)
}

// editionFlag accepts -edition 2, which the help does not list.
func editionFlag(flags *flag.FlagSet) { flags.Func("edition", "", checkEdition) }

// withoutEditions lets diff read the manifest of an earlier commit, whichever edition it names.
func withoutEditions(lines []manifest.Line) (kept []manifest.Line) {
	for _, line := range lines {
		if at := slices.IndexFunc(line, func(w manifest.Word) bool { return strings.TrimLeft(w.Text, "-") == "edition" && w.Text[0] == '-' }); at >= 0 {
			line = slices.Delete(line, at, min(at+2, len(line)))
		}
		line = slices.DeleteFunc(line, func(w manifest.Word) bool { return strings.HasPrefix(strings.TrimLeft(w.Text, "-"), "edition=") })
		if len(line) > 0 && line[0].Text != "edition" {
			kept = append(kept, line)
		}
	}
	return kept
}
