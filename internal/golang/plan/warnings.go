package plan

import (
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
)

// warnOfEmpty reports each schema in use whose keywords contradict each other.
func (p *planner) warnOfEmpty() {
	for _, s := range p.doc.All {
		own, planned := p.shapes[s]
		if !planned || !p.empty(own) || saysNothingFits(s) ||
			slices.ContainsFunc(slices.Concat(s.Conjuncts(), s.AnyOf, s.OneOf), func(part *model.Schema) bool { return p.empty(p.shapeOf(part)) }) {
			continue
		}
		p.plan.Warnings.AddAbout(s.Pos, s.Pos, "no value fits this schema: %s", p.whyEmpty(own))
	}
}

func saysNothingFits(s *model.Schema) bool {
	return s.Kinds == 0 || (s.Not != nil && !s.Not.Constrains()) || (s.Enum != nil && len(s.Enum) == 0)
}

func (p *planner) whyEmpty(s shape) string {
	if p.plainlyEmpty(s) {
		return "its types and listed values exclude each other"
	}
	key, _ := p.impossibleKey(s)
	closed := closerOf(s, key)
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

// closerOf returns an atom of s whose additionalProperties forbids key, or nil.
func closerOf(s shape, key string) *atom {
	for _, a := range s.atoms {
		if a.Closed() && a.properties[key] == nil &&
			!slices.ContainsFunc(a.PatternProperties, func(each model.PatternProperty) bool { return each.Pattern.MatchString(key) }) {
			return a
		}
	}
	return nil
}

// warnOfClosedOut reports a property that one part of an allOf declares and another forbids.
func (p *planner) warnOfClosedOut(s shape, f *Field) {
	closed := closerOf(s, f.Key)
	// A variant may well close out a key that stands beside its union.
	if closed != nil && f.origin != nil && slices.Index(s.atoms, closed) < slices.Index(s.atoms, f.origin) && f.origin.properties[f.Key].Kinds != 0 {
		p.plan.Warnings.AddAbout(f.origin.source.Pos, f.origin.properties[f.Key].Pos, "the key %q can never be present: additionalProperties on line %d forbids it",
			f.Key, closed.AdditionalProperties.Pos.Line)
	}
}

// warnOfDefaults reports each default that its own schema refuses. Exporters write null where there is none.
func (p *planner) warnOfDefaults() {
	for _, s := range p.doc.All {
		if s.Default == nil || s.Default.Kind == doc.Null {
			continue
		}
		v, err := model.ParseValue(s.Default.AppendJSON(nil))
		if err == nil {
			err = check.Value(s, v)
		}
		if err != nil {
			p.plan.Warnings.AddAbout(s.Pos, s.Default.Pos, "the default is ignored, since its own schema refuses it: %v", err)
		}
	}
}

// keepRelevantWarnings adds the document's warnings to the plan's. Where the package has stubs or
// chosen codecs, it drops the warnings about schemas that those never reach.
func (p *planner) keepRelevantWarnings() {
	var roots []*model.Schema
	for _, d := range p.plan.Decls {
		switch chosen := p.plan.SomeCodecs && d.Codec != ""; {
		case d.schema != nil && (chosen || d.inStubs || d.Role == Uses):
			roots = append(roots, d.schema)
		case chosen:
			roots = append(roots, wholeCheck(d.Ref.Type.shape))
		}
	}
	relevant := map[diag.Pos]bool{{}: true}
	for s := range model.Reachable(roots...) {
		relevant[s.Pos] = true
	}
	all := append(p.plan.Warnings, p.doc.Warnings...) //nolint:gocritic // the result replaces the first list
	p.plan.Warnings = slices.DeleteFunc(all, func(w diag.Warning) bool { return roots != nil && !relevant[w.Schema] }).Sorted()
}
