package layout

import (
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// warnOfEmpty reports each schema in use whose keywords contradict each other.
func (p *step) warnOfEmpty() {
	for _, s := range p.Doc.All {
		own, planned := p.Planned[s]
		if low, high := crossedBounds(s); planned && low != "" && !p.Empty(own) {
			p.Plan.Warnings.AddAbout(s.Pos, s.Pos, "no value fits this schema: its %s is greater than its %s", low, high)
		}
		if !planned || !p.Empty(own) || saysNothingFits(s) ||
			slices.ContainsFunc(slices.Concat(s.Conjuncts(), s.AnyOf, s.OneOf), func(part *model.Schema) bool { return p.Empty(p.ShapeOf(part)) }) {
			continue
		}
		p.Plan.Warnings.AddAbout(s.Pos, s.Pos, "no value fits this schema: %s", p.whyEmpty(own))
	}
}

// crossedBounds returns the names of two bounds that exclude every value of the one type that s has, if there are such.
func crossedBounds(s *model.Schema) (low, high string) {
	switch {
	case s.Kinds&^impl.Number == 0 && s.Minimum != "" && s.Maximum != "" && s.Minimum.Rat().Cmp(s.Maximum.Rat()) > 0:
		return "minimum", "maximum"
	case s.Kinds == impl.String && s.MaxLength != nil && s.MinLength > *s.MaxLength:
		return "minLength", "maxLength"
	case s.Kinds == impl.Array && s.MaxItems != nil && s.MinItems > *s.MaxItems:
		return "minItems", "maxItems"
	}
	return "", ""
}

func saysNothingFits(s *model.Schema) bool {
	return s.Kinds == 0 || (s.Not != nil && !s.Not.Constrains()) || (s.Enum != nil && len(s.Enum) == 0)
}

func (p *step) whyEmpty(s plan.Shape) string {
	if p.PlainlyEmpty(s) {
		return "its types and listed values exclude each other"
	}
	key, _ := p.ImpossibleKey(s)
	closed := shapes.CloserOf(s, key)
	if closed == nil {
		return fmt.Sprintf("the required key %q can have no value", key)
	}
	var declared []string
	for _, property := range closed.Properties {
		declared = append(declared, property.Key)
	}
	return fmt.Sprintf("the key %q is required, and additionalProperties on line %d forbids it%s",
		key, closed.AdditionalProperties.Pos.Line, diag.Suggest(key, declared))
}

// warnOfDefaults reports each default that its own schema refuses. Exporters write null where there is none.
func (p *step) warnOfDefaults() {
	for _, s := range p.Doc.All {
		if s.Default == nil || s.Default.Kind == doc.Null {
			continue
		}
		v, err := model.ParseValue(s.Default.AppendJSON(nil))
		if err == nil {
			err = check.Value(s, v)
		}
		if err != nil {
			p.Plan.Warnings.AddAbout(s.Pos, s.Default.Pos, "the default is ignored, since its own schema refuses it: %v", err)
		}
	}
}

// keepRelevantWarnings adds the document's warnings to the plan's. Where the package has stubs or
// chosen codecs, it drops the warnings about schemas that those never reach.
func (p *step) keepRelevantWarnings() {
	var roots []*model.Schema
	for _, d := range p.Plan.Decls {
		switch chosen := p.Plan.SomeCodecs && d.Codec != ""; {
		case d.Schema != nil && (chosen || d.InStubs || d.Role == plan.Uses):
			roots = append(roots, d.Schema)
		case chosen:
			roots = append(roots, shapes.WholeCheck(d.Ref.Type.Shape))
		}
	}
	relevant := map[diag.Pos]bool{{}: true}
	for s := range model.Reachable(roots...) {
		relevant[s.Pos] = true
	}
	all := append(p.Plan.Warnings, p.Doc.Warnings...) //nolint:gocritic // the result replaces the first list
	p.Plan.Warnings = slices.DeleteFunc(all, func(w diag.Warning) bool { return roots != nil && !relevant[w.Schema] }).Sorted()
}
