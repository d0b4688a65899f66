package emit

import (
	"regexp"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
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

var article = regexp.MustCompile(`^(A|An|The) `)

// describe documents a declared name. A description that starts like a definition
// completes the first sentence.
func describe(name string, d plan.Doc, more ...string) *jen.Statement {
	description := strings.TrimSpace(d.Description)
	first := name + " is " + d.Summary + "."
	switch opening := article.FindString(description); {
	case strings.HasPrefix(description[len(opening):], name+" "):
		first, description = description, ""
	case opening != "" && !hasVerb(description):
		first, description = name+" is "+strings.ToLower(description[:1])+description[1:], ""
	}
	return comment(append(append([]string{first, description}, more...), notes(d)...)...)
}

var mainVerb = regexp.MustCompile(`^\S+( [\w'` + "`" + `-]+){1,3}? (that|which|who|for|of|to|from|in|with|(is|are|has|can|may|must|indicates|returns|\w+ies|\w+ains))\b`)

// hasVerb guesses whether a description that starts with an article is a whole sentence.
func hasVerb(description string) bool {
	parts := mainVerb.FindStringSubmatch(description)
	return parts != nil && parts[3] != ""
}

func notes(d plan.Doc) []string {
	var notes []string
	if d.Default != "" {
		notes = append(notes, "The schema's default is "+d.Default+", which decoding does not fill in.")
	}
	if d.Deprecated {
		notes = append(notes, "Deprecated: the schema marks it so.")
	}
	return notes
}
