package emit

import (
	"regexp"
	"slices"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/impl"
)

const commentWidth = 96

// directive matches a line that some tool would act on even with a space after the slashes.
var directive = regexp.MustCompile(`^[\s/]*(\+build|go:|nolint|lint:|Code generated )`)

// commentLines turns paragraphs of any text into line comments that stay comments.
func commentLines(paragraphs ...string) []string {
	var lines []string
	for _, paragraph := range paragraphs {
		if paragraph = strings.TrimSpace(paragraph); paragraph == "" {
			continue
		}
		if lines != nil {
			lines = append(lines, "//")
		}
		for line := range strings.Lines(paragraph) {
			line = strings.TrimRight(strings.ReplaceAll(line, "\t", "    "), " \r\n")
			for _, piece := range wrap(diag.Printable(line)) {
				if directive.MatchString(piece) {
					piece = `\` + strings.TrimSpace(piece)
				}
				lines = append(lines, strings.TrimSpace("// "+piece))
			}
		}
	}
	return lines
}

// wrap breaks a long line at spaces. An indented line is code, and a list item hangs.
func wrap(line string) []string {
	if strings.HasPrefix(line, "    ") {
		return []string{line}
	}
	var pieces []string
	indent := line[:len(line)-len(strings.TrimLeft(line, " "))]
	for len(line) > commentWidth {
		at := strings.LastIndexByte(line[:commentWidth], ' ')
		if at <= len(indent) {
			if at = strings.IndexByte(line[commentWidth:], ' '); at < 0 {
				break
			}
			at += commentWidth
		}
		if pieces != nil {
			pieces = append(pieces, indent+line[:at])
		} else {
			pieces = append(pieces, line[:at])
		}
		line = strings.TrimLeft(line[at:], " ")
	}
	if pieces != nil {
		line = indent + line
	}
	return append(pieces, line)
}

// comment starts a statement with a comment above it.
func comment(paragraphs ...string) *jen.Statement {
	s := jen.Null()
	for _, line := range commentLines(paragraphs...) {
		s.Comment(line).Line()
	}
	return s
}

// describe documents a declared name: with the schema's own words first, where it has any.
func describe(decl *plan.Decl, more ...string) *jen.Statement {
	d, summary := decl.Doc, decl.Doc.Summary
	if summary == "" && strings.TrimSpace(d.Description) == "" {
		summary = nounFor(decl)
	}
	if summary != "" {
		summary = decl.Name + " is " + summary + "."
	}
	return comment(slices.Concat([]string{d.Description, summary}, more, notes(d))...)
}

// nounFor says what a definition without a description is.
func nounFor(d *plan.Decl) string {
	switch t := d.Ref.Type; {
	case d.Role == plan.Declares:
		return "a constant"
	case d.Role == plan.Aliases && t.Name != "":
		return "another name for [" + t.Name + "]"
	case t.Form == plan.Union:
		return "a union"
	case len(d.Constants) > 0:
		return "an enum"
	case t.Kinds == impl.AnyKind:
		return "any value"
	case t.Kinds == 0:
		return "a type that no value fits"
	}
	return d.Ref.Type.Kinds.String()
}

func notes(d plan.Doc) []string {
	var notes []string
	if d.Default != "" && d.Getter != "" {
		notes = append(notes, "The schema's default is "+d.Default+", which "+d.Getter+" applies.")
	} else if d.Default != "" {
		notes = append(notes, "The schema's default is "+d.Default+", which decoding does not fill in.")
	}
	if d.Deprecated {
		notes = append(notes, "Deprecated: the schema marks it so.")
	}
	return notes
}
