package shapes

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A Survey says what would become of single schemas, without planning a package.
type Survey struct{ p *Graph }

// NewSurvey starts one on the schemas of d. It does not change them.
func NewSurvey(d *model.Document, options plan.Options) Survey {
	p := newGraph(d, options)
	p.bindTypes()
	return Survey{p}
}

// IsBound reports whether s has a type of the user's.
func (v Survey) IsBound(s *model.Schema) bool { return v.p.bound[s] != nil }

// IsMerged reports whether the anyOf of s becomes one struct, whose keys only a check then limits. Past the limit on work it says that any does.
func (v Survey) IsMerged(s *model.Schema) bool {
	whole := v.p.ShapeOf(s)
	whole.Kinds &= impl.Object
	return s.AnyOf != nil && (!v.p.Spend(1) || slices.ContainsFunc(whole.Atoms, func(a *plan.Atom) bool {
		return a.Source == v.p.canonicalOf(s) && a.AnyOf != nil && (v.p.untold(whole, a) || v.p.onlyConstrains(whole, a))
	}))
}
