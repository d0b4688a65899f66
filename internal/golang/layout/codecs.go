package layout

import (
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
)

// manyCodecs is how many codecs make a package take about a gigabyte to compile.
const manyCodecs = 1000

// chooseCodecs takes the exported codec from each type that Options.Codecs leaves out.
// One that the stubs of a service call stays under an unexported name.
func (p *step) chooseCodecs() {
	var exported []*plan.Decl
	for _, d := range p.Plan.Decls {
		if d.Role != plan.Uses {
			exported = append(exported, d)
		}
	}
	if len(p.Codecs) == 0 && p.Plan.HTTP == nil || slices.Equal(p.Codecs, []string{"all"}) {
		if len(exported) >= manyCodecs {
			p.Plan.Notes = append(p.Plan.Notes, fmt.Sprintf(
				"%s: note: %d types have a codec, which makes the package slow to compile; -codecs A,B keeps only those that you use",
				diag.Printable(p.Doc.File), len(exported)))
		}
		return
	}
	chosen := p.chosenDecls(exported, p.Codecs, "export a codec for")
	for _, d := range exported {
		switch {
		case chosen[d]:
		case d.InCalls:
			d.Codec = p.Scope.Fresh("codec" + d.Name)
		default:
			d.Codec = ""
		}
	}
	p.Plan.SomeCodecs = true
}

// chosenDecls finds each of wanted by its Go name, or else by its definition's key. purpose is for an error.
func (p *step) chosenDecls(decls []*plan.Decl, wanted []string, purpose string) map[*plan.Decl]bool {
	var names []string
	byName := map[string]*plan.Decl{}
	for _, d := range decls {
		if d.Schema != nil && d.Schema.Name != "" && byName[d.Schema.Name] == nil {
			byName[d.Schema.Name] = d
		}
	}
	for _, d := range decls {
		byName[d.Name], names = d, append(names, d.Name)
	}
	chosen := map[*plan.Decl]bool{}
	for _, name := range wanted {
		if d := byName[name]; d != nil {
			chosen[d] = true
		} else {
			p.Problems.Addf(diag.Pos{File: p.Doc.File, Line: 1, Col: 1}, "cannot %s %q: no generated type has that name%s", purpose, name, diag.Suggest(name, names))
		}
	}
	return chosen
}
