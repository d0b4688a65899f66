package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/catalog"
)

// Sort puts findings in the order of a report: by kind, and then by their place in NEW.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(Kinds, a.Breaks), slices.Index(Kinds, b.Breaks)),
			cmp.Compare(a.New.File, b.New.File), cmp.Compare(a.New.Line, b.New.Line), cmp.Compare(a.New.Column, b.New.Column),
		)
	})
}

// JSON returns {"findings": [...]} and a line end.
func JSON(findings []Finding) (string, error) {
	report := struct {
		Findings []Finding `json:"findings"`
	}{findings}
	text, err := json.Marshal(report, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return catalog.PrintableJSON(string(text)) + "\n", err
}

var headings = map[Breaks]string{
	NewReaders: "NEW rejects messages that OLD accepts",
	OldReaders: "OLD rejects messages that NEW accepts",
	Unknown:    "neither proved safe nor shown to break",
	GoAPI:      "code that uses the generated package may stop compiling",
}

// Text returns sorted findings for a person.
func Text(findings []Finding) string {
	if len(findings) == 0 {
		return "No findings: both sides accept the same messages.\n"
	}
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(diag.Printable(fmt.Sprintf(format, args...)) + "\n") }
	counts := map[Breaks]int{}
	for _, group := range byWitness(findings) {
		first := group[0]
		if counts[first.Breaks] == 0 {
			line("== %s: %s", first.Breaks, headings[first.Breaks])
			line("")
		}
		for _, f := range group {
			counts[f.Breaks]++
			subject := slices.DeleteFunc([]string{f.Definition, f.Variant, f.Path}, func(word string) bool { return word == "" })
			line("%s: %s [%s]", cmp.Or(f.Symbol, strings.Join(subject, " "), "the message"), f.Message, f.Rule)
			line("    old      %s  #%s", f.Old, f.Old.Pointer)
			line("    new      %s  #%s", f.New, f.New.Pointer)
		}
		if first.Witness != nil {
			line("    witness  %s", shorten(catalog.PrintableJSON(string(first.Witness))))
		}
		if first.Reason != "" {
			line("    %-8s %s", cmp.Or(speakers[first.Breaks], "because"), first.Reason)
		}
		line("")
	}
	var totals []string
	for _, kind := range Kinds {
		if counts[kind] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	line("Findings: %s.", strings.Join(totals, ", "))
	return b.String()
}

func shorten(witness string) string {
	const most = 1000
	if len(witness) <= most {
		return witness
	}
	return fmt.Sprintf("%s... (%d bytes; -json has all)", strings.ToValidUTF8(witness[:most], ""), len(witness))
}

var speakers = map[Breaks]string{NewReaders: "NEW says", OldReaders: "OLD says"}

// byWitness puts the findings that one message shows together.
func byWitness(findings []Finding) [][]Finding {
	var groups [][]Finding
	index := map[[3]string]int{}
	for _, f := range findings {
		key := [3]string{string(f.Breaks), f.Definition + f.Reason, string(f.Witness)}
		if i, ok := index[key]; ok && f.Witness != nil {
			groups[i] = append(groups[i], f)
		} else {
			index[key], groups = len(groups), append(groups, []Finding{f})
		}
	}
	return groups
}
