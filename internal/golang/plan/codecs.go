package plan

import (
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/diag"
)

// manyCodecs is how many codecs make a package take about a gigabyte to compile.
const manyCodecs = 1000

// chooseCodecs takes the exported codec from each type that Options.Codecs leaves out.
// One that the stubs of a service call stays under an unexported name.
func (p *planner) chooseCodecs() {
	var exported []*Decl
	for _, d := range p.plan.Decls {
		if d.Role != Uses {
			exported = append(exported, d)
		}
	}
	if len(p.Codecs) == 0 && p.plan.HTTP == nil || slices.Equal(p.Codecs, []string{"all"}) {
		if len(exported) >= manyCodecs {
			p.plan.Notes = append(p.plan.Notes, fmt.Sprintf(
				"%s: note: %d types have a codec, which makes the package slow to compile; -codecs A,B keeps only those that you use",
				diag.Printable(p.doc.File), len(exported)))
		}
		return
	}
	chosen := p.chosenDecls(exported, p.Codecs, "export a codec for")
	for _, d := range exported {
		switch {
		case chosen[d]:
		case d.inCalls:
			d.Codec = p.scope.Fresh("codec" + d.Name)
		default:
			d.Codec = ""
		}
	}
	p.plan.SomeCodecs, p.plan.NoCodecs = true, len(chosen) == 0
}

// chosenDecls finds each of wanted by its Go name, or else by its definition's key. purpose is for an error.
func (p *planner) chosenDecls(decls []*Decl, wanted []string, purpose string) map[*Decl]bool {
	var names []string
	byName := map[string]*Decl{}
	for _, d := range decls {
		if d.schema != nil && d.schema.Name != "" && byName[d.schema.Name] == nil {
			byName[d.schema.Name] = d
		}
	}
	for _, d := range decls {
		byName[d.Name], names = d, append(names, d.Name)
	}
	chosen := map[*Decl]bool{}
	for _, name := range wanted {
		if d := byName[name]; d != nil {
			chosen[d] = true
		} else {
			p.problems.Addf(diag.Pos{File: p.doc.File, Line: 1, Col: 1}, "cannot %s %q: no generated type has that name%s", purpose, name, diag.Suggest(name, names))
		}
	}
	return chosen
}
