package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// warnOfEmpty reports each schema in use whose keywords contradict each other.
func (p *planner) warnOfEmpty() {
	for _, s := range p.doc.All {
		own, planned := p.shapes[s]
		if !planned || !p.empty(own) || saysNothingFits(s) ||
			slices.ContainsFunc(slices.Concat(s.Conjuncts(), s.AnyOf, s.OneOf), func(part *model.Schema) bool { return p.empty(p.shapeOf(part)) }) {
			continue
		}
		p.plan.Warnings.Addf(diag.Edition1, s.Pos, "no value fits this schema: %s", p.whyEmpty(own))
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
		p.plan.Warnings.Addf(diag.Edition1, f.origin.properties[f.Key].Pos, "the key %q can never be present: additionalProperties on line %d forbids it",
			f.Key, closed.AdditionalProperties.Pos.Line)
	}
}

// maxShadows is the longest trial that is searched for variants that hide others.
const maxShadows = 32

// warnOfShadows reports the members of a trial that an earlier one takes every value of.
func (d *dispatcher) warnOfShadows(members []*Type) {
	if len(members) > maxShadows {
		return
	}
	written := func(t *Type) *model.Schema {
		return d.union.branches[slices.Index(d.union.Members, t)].schema
	}
	for i, later := range members {
		first := slices.IndexFunc(members[:i], func(earlier *Type) bool { return covers(earlier, later) })
		if first < 0 || written(later) == nil {
			continue
		}
		line := cmp.Or(written(members[first]), written(later)).Pos.Line
		if d.union.oneOf == nil {
			d.plan.Warnings.Addf(diag.Edition1, written(later).Pos, "this variant is never decoded: the earlier one on line %d takes all its values", line)
		} else {
			d.plan.Warnings.Addf(diag.Edition1, written(later).Pos, "oneOf refuses every value of this variant: the one on line %d takes them too", line)
		}
	}
}

// covers reports whether wide is an open struct that is seen to take every value of narrow.
func covers(wide, narrow *Type) bool {
	if wide.Form != Struct || narrow.Form != Struct || wide.Check != nil || len(wide.Groups) != 1 ||
		wide.Groups[0].Ref.Type.Kinds != impl.AnyKind {
		return false
	}
	fields := map[string]*Field{}
	for _, f := range narrow.Fields {
		fields[f.Key] = f
	}
	return !slices.ContainsFunc(wide.Fields, func(f *Field) bool {
		other := fields[f.Key]
		return other == nil || other.Ref != f.Ref || (f.Required && !other.Required)
	})
}
