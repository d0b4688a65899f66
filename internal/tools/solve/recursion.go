package solve

import (
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// recursive returns the schemas from which a cycle can be reached.
func recursive(roots []*model.Schema) (list []*model.Schema, reaches map[*model.Schema]bool) {
	reaches = map[*model.Schema]bool{}
	var visit func(p *model.Schema) bool
	visit = func(p *model.Schema) bool {
		if found, seen := reaches[p]; seen {
			return found
		}
		reaches[p] = true // to meet p again from here is to close a cycle
		found := false
		for _, next := range p.Subschemas() {
			found = visit(next) || found
		}
		if reaches[p] = found; found {
			list = append(list, p)
		}
		return found
	}
	for _, root := range roots {
		visit(root)
	}
	return list, reaches
}

// referRecursively gives a reference to each recursive schema that applies to a child. Schemas that unfold
// alike share one, so that two copies of a recursive type are the same term: all start in
// one class, and classes split until the members of each compile to the same term.
func (s *Solver) referRecursively(roots []*model.Schema) {
	// After so many rounds each schema gets a class of its own, which is only slower.
	const maxRounds = 40
	newRef := func() Term {
		return s.add(&node{label: label{op: opRef}, may: [2]impl.Kind{impl.AnyKind, impl.AnyKind}})
	}
	all, reaches := recursive(roots)
	var children []*model.Schema
	first := newRef()
	for _, p := range all {
		for child := range p.Inner() {
			if reaches[child] {
				children, s.refs[child] = append(children, child), first
			}
		}
	}
	for round, classes := 0, 1; ; round++ {
		for _, p := range all {
			delete(s.compiled, p)
		}
		bodies := s.each(children)
		split := map[[2]Term]Term{}
		next := make([]Term, len(children))
		for i, p := range children {
			key := [2]Term{s.refs[p], bodies[i]}
			if _, ok := split[key]; !ok || round == maxRounds {
				split[key] = newRef()
			}
			next[i] = split[key]
		}
		if len(split) == classes || len(split) == 0 || round > maxRounds {
			for i, p := range children {
				s.node(s.refs[p]).kids = bodies[i : i+1]
			}
			return
		}
		for i, p := range children {
			s.refs[p] = next[i]
		}
		classes = len(split)
	}
}
