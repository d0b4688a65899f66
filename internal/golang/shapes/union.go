package shapes

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// An alternative is a branch of a union merged with what stands beside the union.
type alternative struct {
	shape  plan.Shape
	schema *model.Schema
}

// alternatives returns the branches of union that can match anything within s.
func (p *Graph) alternatives(s plan.Shape, union *plan.Atom) []alternative {
	rest := s.Without(func(a *plan.Atom) bool { return a == union || (p.onlyKinds(a.Schema) && a.Bound == nil) })
	var live []alternative
	for _, schema := range union.Branches() {
		if merged := p.both(rest, p.ShapeOf(schema)); !p.Empty(merged) {
			live = append(live, alternative{merged, schema})
		}
	}
	return live
}

// soleBranch replaces a union that has at most one live branch, such as "this or null", by that branch.
func (p *Graph) soleBranch(s plan.Shape) (plan.Shape, bool) {
	for _, a := range s.Atoms {
		if a.Branches() == nil || a.CheckOnly {
			continue
		}
		switch live := p.alternatives(s, a); len(live) {
		case 0:
			return plan.Shape{}, true
		case 1:
			if !p.awaitsVariants(a) {
				return inPlaceOf(s, a, live[0].shape), true
			}
		}
	}
	return s, false
}

// inPlaceOf returns merged, which is s with a branch in place of union, with the atoms of that branch where the
// union stood. So the fields of a nullable base come before those of what extends it.
func inPlaceOf(s plan.Shape, union *plan.Atom, merged plan.Shape) plan.Shape {
	later := s.Atoms[slices.Index(s.Atoms, union):]
	var before, after []*plan.Atom
	for _, a := range merged.Atoms {
		if slices.Contains(later, a) {
			after = append(after, a)
		} else {
			before = append(before, a)
		}
	}
	merged.Atoms = slices.Concat(before, after)
	return merged
}

// awaitsVariants reports whether union is a definition with one branch. That stays a union
// or an enum, so that a second branch does not change its Go form.
func (p *Graph) awaitsVariants(union *plan.Atom) bool {
	return len(union.Branches()) == 1 && p.named[union.Source] && union.Source != p.Doc.Root
}

// distribute makes a Go union of the first union in s that deserves one, or returns nil.
func (p *Graph) distribute(s plan.Shape) *plan.Type {
	var (
		unions []*plan.Atom
		sizes  []int
	)
	for _, a := range s.Atoms {
		if a.Branches() != nil && !a.CheckOnly && !p.onlyConstrains(s, a) && !p.untold(s, a) {
			unions, sizes = append(unions, a), append(sizes, len(a.Branches()))
		}
	}
	if unions == nil {
		return nil
	}
	t := &plan.Type{Form: plan.Union, Kinds: s.Kinds, Shape: s}
	if !model.MultipliesOut(sizes...) { // the first stays a union, and the others become checks
		s.Atoms = slices.Clone(s.Atoms)
		for i, a := range s.Atoms {
			if slices.Contains(unions[1:], a) {
				s.Atoms[i] = p.asCheck(a)
			}
		}
	}
	if unions[0].OneOf != nil {
		t.OneOf = unions[0]
	}
	for _, each := range p.alternatives(s, unions[0]) {
		if member := p.core(each.shape); member != p.never {
			t.Branches = append(t.Branches, plan.Branch{Type: member, Schema: each.schema})
		}
	}
	switch {
	case len(t.Branches) == 0:
		return p.never
	case len(t.Branches) == 1 && !p.awaitsVariants(unions[0]):
		return t.Branches[0].Type
	}
	return t
}

// onlyConstrains reports whether union only narrows a shape that stands beside it, as a
// choice of required keys does. Its variants would all have the same fields.
func (p *Graph) onlyConstrains(s plan.Shape, union *plan.Atom) bool {
	return slices.ContainsFunc(s.Atoms, (*plan.Atom).GivesShape) && !p.addsShape(union, s.Kinds, map[*plan.Atom]bool{})
}

func (p *Graph) addsShape(a *plan.Atom, kinds impl.Kind, seen map[*plan.Atom]bool) bool {
	if seen[a] {
		return false
	}
	seen[a] = true
	return a.GivesShape() || slices.ContainsFunc(a.Branches(), func(schema *model.Schema) bool {
		s := p.ShapeOf(schema)
		return (s.Kinds&kinds != kinds && s.Kinds&kinds != 0) ||
			slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return p.addsShape(a, kinds, seen) })
	})
}

// splitByKind makes a union with a variant for each kind. Where the schema names no
// types, the kinds it says nothing about share one opaque variant.
func (p *Graph) splitByKind(s plan.Shape) *plan.Type {
	var spoken impl.Kind
	for _, a := range s.Atoms {
		if spoken |= a.ConstrainedKinds(); p.listed(a.Schema).complete {
			spoken = plan.NonNull
		}
	}
	within := func(kinds impl.Kind) plan.Shape {
		part := s.Without(func(a *plan.Atom) bool {
			return p.wholeKinds(a.Schema)&kinds == kinds && p.formatBinding(a.Schema, kinds) == nil && (kinds&impl.Fraction == 0 || !p.namesInteger(a.Schema))
		})
		part.Kinds = kinds
		return part
	}
	groups := kindGroups(s.Kinds)
	var other impl.Kind
	if len(groups) >= 4 && slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return a.Kinds == impl.AnyKind }) || s.Kinds == plan.NonNull {
		other = s.Kinds &^ spoken
		groups = kindGroups(s.Kinds & spoken)
	}
	t := &plan.Type{Form: plan.Union, Kinds: s.Kinds, Shape: s, ByKind: true}
	for _, kinds := range groups {
		if member := p.core(within(kinds)); member != p.never {
			t.Branches = append(t.Branches, plan.Branch{Type: member})
		}
	}
	if other != 0 {
		t.Branches = append(t.Branches, plan.Branch{Type: &plan.Type{Form: plan.Opaque, Kinds: other, Check: WholeCheck(within(other))}})
	}
	return p.collapsed(t)
}

// collapsed returns the union t, or what it comes to with fewer than two branches.
func (p *Graph) collapsed(t *plan.Type) *plan.Type {
	switch len(t.Branches) {
	case 0:
		return p.never
	case 1:
		return t.Branches[0].Type
	}
	return t
}
