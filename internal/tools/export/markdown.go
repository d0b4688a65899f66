package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/bundle"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
)

// Markdown returns a reference with a section for each named schema, and below that one
// for each nameless object inside it. root names the root's section, unless it is empty.
func Markdown(c *catalog.Catalog, root string) []byte {
	m := &reference{solver: solve.New(c.All...), sections: map[*model.Schema]section{}, anchors: map[string]bool{}}
	names := c.Spell(root, func(name string) string { return name })
	title := cmp.Or(c.Root.Title, names[c.Root])
	m.anchors[anchor(title)] = c.Library
	schemas := declared(c)
	for _, p := range schemas {
		m.open(p, names[p])
	}
	m.printf("<!-- %s -->\n", notice(c))
	if c.Library {
		m.printf("\n# %s\n", escape(title))
		m.paragraph(prose(c.Root.Description))
		if c.Exchanges == nil {
			var links []string
			for _, p := range c.Messages {
				links = append(links, m.describe(p, ""))
			}
			m.paragraph("Messages: " + strings.Join(links, ", ") + ".")
		}
		m.exchanges(c)
	}
	for _, p := range schemas {
		level := "##"
		if p == c.Root && !c.Library {
			level = "#"
		}
		m.section(p, level, true)
		if m.waitingSections(); level == "#" {
			m.exchanges(c)
		}
	}
	return []byte(m.out.String())
}

type section struct{ title, anchor string }

type reference struct {
	out      strings.Builder
	solver   *solve.Solver
	sections map[*model.Schema]section
	anchors  map[string]bool
	// waiting holds the nameless schemas that have been linked to and not yet written.
	waiting []*model.Schema
}

func (m *reference) printf(format string, args ...any) { fmt.Fprintf(&m.out, format, args...) }

func (m *reference) paragraph(text string) {
	if text != "" {
		m.printf("\n%s\n", text)
	}
}

// anchor returns the fragment that GitHub gives a heading.
func anchor(title string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(diag.Printable(title)))
}

// open gives p a section, whose heading has an anchor of its own.
func (m *reference) open(p *model.Schema, title string) {
	unique := title
	for n := 2; m.anchors[anchor(unique)] || anchor(unique) == ""; n++ {
		unique = fmt.Sprintf("%s (%d)", title, n)
	}
	m.sections[p], m.anchors[anchor(unique)] = section{unique, anchor(unique)}, true
}

var (
	markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, "#", `\#`, "&", `\&`)
	cell   = strings.NewReplacer("|", `\|`, "\n\n", "<br>", "\n", " ")
)

func escape(name string) string { return markup.Replace(diag.Printable(name)) }

// blockMarker matches what makes a line, also in a list or a quote, a heading, the underline of one,
// a rule, or the definition of a link that would hold for the whole page.
var blockMarker = regexp.MustCompile(`^((?:[\s>]|[-+*]\s|\d+[.)]\s)*?)(#|=+\s*$|-[-\s]*$|\*[*\s]{2,}$|_[_\s]{2,}$|\[[^\]]*\]:)`)

// prose keeps a description's inline Markdown and lists, but not HTML, headings or a fence that might stay open.
func prose(description string) string {
	text := lines(description)
	for i, line := range text {
		spans := strings.Split(strings.NewReplacer("```", "\\`\\`\\`", "~~~", `\~\~\~`).Replace(line), "`")
		for j := range spans {
			if j%2 == 0 || len(spans)%2 == 0 || strings.Contains(line, "``") || strings.Contains(line, "\\`") {
				spans[j] = strings.ReplaceAll(spans[j], "<", "&lt;")
			}
		}
		text[i] = blockMarker.ReplaceAllString(strings.Join(spans, "`"), `$1\$2`)
	}
	return strings.Join(text, "\n")
}

func code(text string) string {
	text, fence := diag.Printable(text), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

func remarks(p *model.Schema) string {
	if p.Deprecated {
		return strings.TrimSpace("**Deprecated.** " + prose(p.Description))
	}
	return prose(p.Description)
}

// firstParagraph describes a schema where it is used.
func firstParagraph(p *model.Schema) string {
	first, _, _ := strings.Cut(remarks(p), "\n\n")
	return first
}

func (m *reference) section(p *model.Schema, level string, example bool) {
	title := m.sections[p].title
	m.printf("\n%s %s\n", level, escape(title))
	m.paragraph(remarks(p))
	rest := p.Own()
	rest.Ref, rest.AllOf = p.Ref, p.AllOf
	if rest.Constrains() || !p.Constrains() {
		m.paragraph("Type: " + m.summary(rest, title) + ".")
	}
	if p.Properties != nil {
		m.printf("\n| Key | Type | Required | Description |\n|---|---|---|---|\n")
	}
	for _, property := range p.Properties {
		required := "no"
		if slices.Contains(p.Required, property.Key) {
			required = "yes"
		}
		m.row(code(property.Key), m.describe(property.Schema, title+"."+property.Key), required, cmp.Or(remarks(property.Schema), firstParagraph(property.Schema.Target())))
	}
	m.variants("At least one of:", p.AnyOf, title)
	m.variants("Exactly one of:", p.OneOf, title)
	if example && p.Properties != nil {
		if v := m.solver.Example(p).Value; v != nil && len(v.String()) > len("{}") && len(v.String()) < 2000 {
			m.printf("\n```json\n%s\n```\n", catalog.PrintableJSON(v.String()))
		}
	}
}

func (m *reference) waitingSections() {
	for i := 0; i < len(m.waiting); i++ {
		m.section(m.waiting[i], "###", false)
	}
	m.waiting = nil
}

func (m *reference) row(cells ...string) {
	for _, text := range cells {
		m.printf("| %s ", cell.Replace(text))
	}
	m.printf("|\n")
}

func (m *reference) variants(lead string, alternatives []*model.Schema, title string) {
	if alternatives == nil {
		return
	}
	m.printf("\n%s\n\n| Variant | Told by | Description |\n|---|---|---|\n", lead)
	for _, p := range alternatives {
		var told []string
		for _, tag := range m.solver.CommonTags(p) {
			told = append(told, code(tag.Key+": "+tag.Value.String()))
		}
		m.row(m.describe(p, m.variantTitle(p, title)), strings.Join(told, ", "), cmp.Or(remarks(p), firstParagraph(p.Target())))
	}
}

func (m *reference) variantTitle(p *model.Schema, union string) string {
	words := []string{union}
	for _, tag := range m.solver.CommonTags(p) {
		words = append(words, tag.Value.Text())
	}
	return strings.Join(words, " ")
}

// describe returns a link to p's section, or p in a phrase. A nameless object gets a section with the given title.
func (m *reference) describe(p *model.Schema, title string) string {
	if _, ok := m.sections[p]; !ok && p.Properties != nil {
		m.open(p, cmp.Or(p.Title, title))
		m.waiting = append(m.waiting, p)
	}
	if s, ok := m.sections[p]; ok {
		return "[" + escape(s.title) + "](#" + s.anchor + ")"
	}
	return m.summary(p, title)
}

// summary words all of p but its properties.
func (m *reference) summary(p *model.Schema, title string) string {
	var phrases []string
	inner := func(q *model.Schema, title string) string {
		text := m.describe(q, title)
		if strings.Contains(text, " ") && (text[0] != '[' || strings.Count(text, "](") > 1 || !strings.HasSuffix(text, ")")) {
			return "(" + text + ")"
		}
		return text
	}
	add := func(words string, q *model.Schema, suffix string) {
		if q != nil {
			phrases = append(phrases, words+inner(q, title+suffix))
		}
	}
	switch {
	case p.Kinds == 0 || (p.Enum != nil && len(allowed(p)) == 0):
		return "nothing"
	case p.Enum != nil:
		var values []string
		for _, text := range enumJSON(allowed(p)) {
			values = append(values, code(text))
		}
		phrases = append(phrases, strings.Join(values, " or "))
	case p.Kinds == impl.Array && p.PrefixItems == nil:
		add("array of ", cmp.Or(p.Items, &model.Schema{Kinds: impl.AnyKind}), " item")
	case p.Kinds != impl.AnyKind:
		phrases = append(phrases, strings.Join(bundle.TypeNames(p.Kinds), " or "))
	}
	for _, each := range p.Conjuncts() {
		add("", each, " part")
	}
	for _, alternatives := range [][]*model.Schema{p.AnyOf, p.OneOf} {
		var options []string
		for _, each := range alternatives {
			options = append(options, inner(each, m.variantTitle(each, title)))
		}
		if options != nil {
			phrases = append(phrases, strings.Join(options, " or "))
		}
	}
	for i, item := range p.PrefixItems {
		add(fmt.Sprintf("element %d: ", i), item, fmt.Sprintf(" item %d", i))
	}
	if p.PrefixItems != nil {
		add("further elements: ", p.Items, " item")
	} else if p.Kinds != impl.Array {
		add("elements: ", p.Items, " item")
	}
	add("contains ", p.Contains, " contains")
	for _, key := range p.Required {
		if p.Declared(key) == nil {
			phrases = append(phrases, "requires "+code(key))
		}
	}
	for _, each := range p.PatternProperties {
		add("keys that match "+code(each.Pattern.Source)+": ", each.Schema, " value")
	}
	if p.Closed() {
		phrases = append(phrases, "no other keys")
	} else if p.AdditionalProperties != nil && p.AdditionalProperties.Constrains() {
		add("other keys: ", p.AdditionalProperties, " value")
	}
	add("each key is ", p.PropertyNames, " key")
	for _, d := range p.Dependents {
		add("with "+code(d.Key)+": ", d.Schema, " with "+d.Key)
	}
	add("not ", p.Not, " not")
	add("if ", p.If, " if")
	add("then ", p.Then, " then")
	add("else ", p.Else, " else")
	for _, f := range facts(p) {
		phrases = append(phrases, f.Keyword+" "+code(f.Value))
	}
	return cmp.Or(strings.Join(phrases, ", "), "any value")
}
