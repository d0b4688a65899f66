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

// A Report is the outcome of comparing some pairs of schemas.
type Report struct {
	// Findings is in order: by kind, and then by the place in NEW.
	Findings []Finding `json:"findings"`
	Harmless []Finding `json:"harmless,omitempty"`
	// Skipped says of each target that was not compared where it stands, and why.
	Skipped []string `json:"skipped,omitempty"`
}

// NewReport sorts findings, and sets those apart that break nobody.
func NewReport(findings []Finding, skipped ...string) Report {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(Kinds, a.Breaks), slices.Index(Kinds, b.Breaks)),
			cmp.Compare(a.New.File, b.New.File), cmp.Compare(a.New.Line, b.New.Line), cmp.Compare(a.New.Column, b.New.Column),
		)
	})
	r := Report{Skipped: skipped}
	for _, f := range findings {
		if f.Breaks == Nobody {
			r.Harmless = append(r.Harmless, f)
		} else {
			r.Findings = append(r.Findings, f)
		}
	}
	return r
}

// JSON returns {"findings": [...]} and a line end.
func (r Report) JSON() (string, error) {
	text, err := json.Marshal(r, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return catalog.PrintableJSON(string(text)) + "\n", err
}

var headings = map[Breaks]string{
	NewReaders: "NEW rejects messages that OLD accepts",
	OldReaders: "OLD rejects messages that NEW accepts",
	Unknown:    "neither proved safe nor shown to break",
	GoAPI:      "code that uses the generated package may stop compiling",
}

// String returns the report for a person.
func (r Report) String() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(diag.Printable(fmt.Sprintf(format, args...)) + "\n") }
	var kind Breaks
	for _, group := range byWitness(r.Findings) {
		first := group[0]
		if first.Breaks != kind {
			kind = first.Breaks
			line("== %s: %s", kind, headings[kind])
			line("")
		}
		for _, f := range group {
			line("%s: %s [%s]", f.subject(), f.Message, f.Rule)
			line("    old      %s  #%s", f.Old, f.Old.Pointer)
			line("    new      %s  #%s", f.New, f.New.Pointer)
		}
		if route := routes[kind]; route != "" && first.Reader != "" {
			line("    travels  "+route, first.Writer, first.Reader)
		}
		if first.Witness != nil {
			line("    witness  %s", shorten(catalog.PrintableJSON(string(first.Witness))))
		}
		if first.Reason != "" {
			line("    %-8s %s", cmp.Or(speakers[kind], "because"), first.Reason)
		}
		line("")
	}
	list := func(heading string, items []string) {
		if items != nil {
			for _, text := range slices.Concat([]string{"== " + heading, ""}, items, []string{""}) {
				line("%s", text)
			}
		}
	}
	var harmless []string
	for _, f := range r.Harmless {
		harmless = append(harmless, fmt.Sprintf("%s: %s (%s)", f.subject(), f.Message, f.Reason))
	}
	list("harmless changes", harmless)
	list("not compared", r.Skipped)
	line("%s", r.verdict())
	return b.String()
}

// verdict is the last line, which claims no more than was proved.
func (r Report) verdict() string {
	var totals []string
	for _, kind := range Kinds {
		if n := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Breaks != kind })); n > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", n, kind))
		}
	}
	switch {
	case totals != nil:
		return "Findings: " + strings.Join(totals, ", ") + "."
	case r.Skipped != nil:
		return "No findings in what was compared."
	case r.Harmless != nil:
		return "No findings: each change is harmless."
	}
	return "No findings: both sides accept the same messages."
}

func (f Finding) subject() string {
	words := slices.DeleteFunc([]string{f.Definition, f.Variant, f.Path}, func(word string) bool { return word == "" })
	return cmp.Or(f.Symbol, strings.Join(words, " "), "the message")
}

var routes = map[Breaks]string{NewReaders: "from an old %s to a new %s", OldReaders: "from a new %s to an old %s"}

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
		key := [3]string{string(f.Breaks), f.Definition + f.Reader + f.Reason, string(f.Witness)}
		if i, ok := index[key]; ok && f.Witness != nil {
			groups[i] = append(groups[i], f)
		} else {
			index[key], groups = len(groups), append(groups, []Finding{f})
		}
	}
	return groups
}
