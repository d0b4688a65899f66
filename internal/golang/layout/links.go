package layout

import (
	"cmp"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/protogen/protogen/internal/golang/names"
	"github.com/protogen/protogen/internal/golang/plan"
)

// inlineLink matches the links of JSDoc and TSDoc, which schemas made from TypeScript keep.
var inlineLink = regexp.MustCompile(`\{@link(?:code|plain)?\s+([^{}]*)\}`)

// linkDocs turns each {@link Name} of a description into a link of Go's.
func (p *step) linkDocs() {
	defined := map[string]*plan.Decl{}
	for _, d := range p.Plan.Decls {
		if d.Schema != nil && d.Role != plan.Uses {
			defined[d.Schema.Name] = d
		}
	}
	link := func(d *plan.Doc) {
		if strings.Contains(d.Description, "{@link") {
			d.Description = inlineLink.ReplaceAllStringFunc(d.Description, func(written string) string {
				return goLink(inlineLink.FindStringSubmatch(written)[1], defined)
			})
		}
	}
	for _, d := range p.Plan.Decls {
		link(&d.Doc)
		for i := range d.Constants {
			link(&d.Constants[i].Doc)
		}
		for _, f := range d.Ref.Type.Fields {
			link(&f.Doc)
		}
	}
	for _, s := range p.Plan.Services {
		link(&s.Doc)
		for _, m := range s.Members {
			link(&m.Doc)
		}
	}
	if p.Plan.HTTP != nil {
		for _, o := range p.Plan.HTTP.Operations {
			link(&o.Doc)
		}
	}
	if p.Plan.RPC != nil {
		for _, m := range p.Plan.RPC.Methods {
			link(&m.Doc)
		}
	}
}

// goLink words the inside of a link. Some exporters drop the bar before its label, so the target
// is the longest definition that the text starts with, unless the text is one longer name.
func goLink(text string, defined map[string]*plan.Decl) string {
	text = strings.TrimSpace(text)
	for end := min(len(text), names.MaxName); end > 0; end-- {
		d, rest := defined[text[:end]], text[end:]
		if d == nil || (token.IsIdentifier(text) && rest != "") || (rest != "" && unicode.IsUpper(rune(rest[0]))) {
			continue
		}
		link := "[" + d.Name + "]"
		if path, ok := strings.CutPrefix(rest, "."); ok {
			path, _, _ = strings.Cut(strings.ReplaceAll(path, "|", " "), " ")
			return link + goPath(d.Ref.Type, path)
		}
		if label := strings.Trim(rest, " |"); label != "" {
			return label + " (" + link + ")"
		}
		return link
	}
	target, label, _ := strings.Cut(text, "|")
	if label = strings.TrimSpace(label); label != "" && strings.Contains(target, "://") {
		return label + " (" + strings.TrimSpace(target) + ")"
	}
	return cmp.Or(label, target)
}

// goPath names the fields that keys, with dots between them, lead to from t.
func goPath(t *plan.Type, keys string) string {
	var path strings.Builder
	for key := range strings.SplitSeq(keys, ".") {
		if i := slices.IndexFunc(t.Fields, func(f *plan.Field) bool { return f.Key == key && f.Name != "" }); i >= 0 {
			key, t = t.Fields[i].Name, t.Fields[i].Ref.Type
		}
		path.WriteString("." + key)
	}
	return path.String()
}
