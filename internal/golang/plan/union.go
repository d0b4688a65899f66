package plan

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A branch is a variant and the alternative it comes from, which is nil in a union by kind.
type branch struct {
	typ    *Type
	schema *model.Schema
}

// An alternative is a branch of a union merged with what stands beside the union.
type alternative struct {
	shape  shape
	schema *model.Schema
}

// alternatives returns the branches of union that can match anything within s.
func (p *planner) alternatives(s shape, union *atom) []alternative {
	rest := s.without(func(a *atom) bool { return a == union || (p.onlyKinds(a.Schema) && a.binding == nil) })
	var live []alternative
	for _, schema := range union.branches() {
		if merged := p.both(rest, p.shapeOf(schema)); !p.empty(merged) {
			live = append(live, alternative{merged, schema})
		}
	}
	return live
}

// soleBranch replaces a union that has at most one live branch, such as "this or null", by that branch.
func (p *planner) soleBranch(s shape) (shape, bool) {
	for _, a := range s.atoms {
		if a.branches() == nil || a.checkOnly {
			continue
		}
		switch live := p.alternatives(s, a); len(live) {
		case 0:
			return shape{}, true
		case 1:
			if !p.awaitsVariants(a) {
				return live[0].shape, true
			}
		}
	}
	return s, false
}

// awaitsVariants reports whether union is a definition with one branch. That stays a union
// or an enum, so that a second branch does not change its Go form.
func (p *planner) awaitsVariants(union *atom) bool {
	return len(union.branches()) == 1 && p.named[union.source] && union.source != p.doc.Root
}

// distribute makes a Go union of the first union in s that deserves one, or returns nil.
func (p *planner) distribute(s shape) *Type {
	var (
		unions []*atom
		sizes  []int
	)
	for _, a := range s.atoms {
		if a.branches() != nil && !a.checkOnly && !p.onlyConstrains(s, a) && !p.untold(s, a) {
			unions, sizes = append(unions, a), append(sizes, len(a.branches()))
		}
	}
	if unions == nil {
		return nil
	}
	t := &Type{Form: Union, Kinds: s.kinds, shape: s}
	if !model.MultipliesOut(sizes...) { // the first stays a union, and the others become checks
		s.atoms = slices.Clone(s.atoms)
		for i, a := range s.atoms {
			if slices.Contains(unions[1:], a) {
				s.atoms[i] = p.asCheck(a)
			}
		}
	}
	if unions[0].OneOf != nil {
		t.oneOf = unions[0]
	}
	for _, each := range p.alternatives(s, unions[0]) {
		if member := p.core(each.shape); member != p.never {
			t.branches = append(t.branches, branch{member, each.schema})
		}
	}
	switch {
	case len(t.branches) == 0:
		return p.never
	case len(t.branches) == 1 && !p.awaitsVariants(unions[0]):
		return t.branches[0].typ
	}
	return t
}

// onlyConstrains reports whether union only narrows a shape that stands beside it, as a
// choice of required keys does. Its variants would all have the same fields.
func (p *planner) onlyConstrains(s shape, union *atom) bool {
	return slices.ContainsFunc(s.atoms, (*atom).givesShape) && !p.addsShape(union, s.kinds, map[*atom]bool{})
}

func (p *planner) addsShape(a *atom, kinds impl.Kind, seen map[*atom]bool) bool {
	if seen[a] {
		return false
	}
	seen[a] = true
	return a.givesShape() || slices.ContainsFunc(a.branches(), func(schema *model.Schema) bool {
		s := p.shapeOf(schema)
		return (s.kinds&kinds != kinds && s.kinds&kinds != 0) ||
			slices.ContainsFunc(s.atoms, func(a *atom) bool { return p.addsShape(a, kinds, seen) })
	})
}

// splitByKind makes a union with a variant for each kind. Where the schema names no
// types, the kinds it says nothing about share one opaque variant.
func (p *planner) splitByKind(s shape) *Type {
	var spoken impl.Kind
	for _, a := range s.atoms {
		if spoken |= a.ConstrainedKinds(); p.listed(a.Schema).complete {
			spoken = nonNull
		}
	}
	within := func(kinds impl.Kind) shape {
		part := s.without(func(a *atom) bool {
			return p.wholeKinds(a.Schema)&kinds == kinds && p.formatBinding(a.Schema, kinds) == nil && (kinds&impl.Fraction == 0 || !p.namesInteger(a.Schema))
		})
		part.kinds = kinds
		return part
	}
	groups := kindGroups(s.kinds)
	var other impl.Kind
	if len(groups) >= 4 && slices.ContainsFunc(s.atoms, func(a *atom) bool { return a.Kinds == impl.AnyKind }) || s.kinds == nonNull {
		other = s.kinds &^ spoken
		groups = kindGroups(s.kinds & spoken)
	}
	t := &Type{Form: Union, Kinds: s.kinds, shape: s, byKind: true}
	for _, kinds := range groups {
		if member := p.core(within(kinds)); member != p.never {
			t.branches = append(t.branches, branch{typ: member})
		}
	}
	if other != 0 {
		t.branches = append(t.branches, branch{typ: &Type{Form: Opaque, Kinds: other, Check: wholeCheck(within(other))}})
	}
	return p.collapsed(t)
}

// collapsed returns the union t, or what it comes to with fewer than two branches.
func (p *planner) collapsed(t *Type) *Type {
	switch len(t.branches) {
	case 0:
		return p.never
	case 1:
		return t.branches[0].typ
	}
	return t
}
