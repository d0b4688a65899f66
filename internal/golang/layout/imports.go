package layout

import (
	"go/token"
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
)

// collectImports lists the packages of bound types, and reports a type in use that its package has no exported codec for.
func (p *typeStep) collectImports() {
	for _, t := range p.Used {
		b := t.Binding
		if b != nil && b.Path != "" && !slices.Contains(p.Plan.Imports, b.Path) {
			p.Plan.Imports = append(p.Plan.Imports, b.Path)
		}
		if b != nil && b.Via == plan.ViaCodec && !token.IsExported(b.Codec) {
			p.Problems.Addf(t.Source().Pos, "%s exports no codec for %s; add it to that target's -codecs", b.Path, b.Name)
		}
	}
}
