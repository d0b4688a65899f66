package solve

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// An outline is what can be seen of a term's objects without a search.
type outline struct {
	required []*Value
	// listed holds the values of each key that has a list of them.
	listed map[string]Term
	// refused holds sets of keys that are not allowed.
	refused []Term
}

func (s *Solver) outline(t Term) *outline {
	n := s.node(t)
	if n.outline == nil {
		n.outline = &outline{listed: map[string]Term{}}
		for _, kid := range n.kids {
			switch k := s.node(kid); {
			case kid.negated():
			case k.op == opHas:
				n.outline.required = append(n.outline.required, stringValue(k.text))
			case k.op == opProperty && s.Listed(k.kids[0]) != nil:
				n.outline.listed[k.text] = k.kids[0]
			case k.op == opEvery && k.kids[1] == Nothing && s.node(k.kids[0]).op != opRef:
				n.outline.refused = append(n.outline.refused, k.kids[0])
			}
		}
	}
	return n.outline
}

// Apart reports whether kinds, listed values, tags or keys show at a glance that a and b share no value.
func (s *Solver) Apart(a, b Term) bool { return s.apart(a, b, 2) }

// apart looks into unions down to the given depth.
func (s *Solver) apart(a, b Term, depth int) bool {
	x, y := s.node(a), s.node(b)
	switch common := s.Kinds(a) & s.Kinds(b); {
	case common == 0:
		return true
	case s.Listed(a) != nil && s.Listed(b) != nil:
		if len(x.values) > len(y.values) {
			x, y = y, x
		}
		return !slices.ContainsFunc(x.values, func(v *Value) bool { return y.has[v.scalar] })
	case x.op != opAnd || y.op != opAnd:
		return false
	case a.negated():
		return depth > 0 && !slices.ContainsFunc(x.kids, func(kid Term) bool { return !s.apart(kid.Not(), b, depth-1) })
	case b.negated():
		return s.apart(b, a, depth)
	default:
		return common == impl.Object && (s.excludes(s.outline(a), s.outline(b)) || s.excludes(s.outline(b), s.outline(a)))
	}
}

// excludes reports whether y refuses a key that x requires, or the values that x lists for it.
func (s *Solver) excludes(x, y *outline) bool {
	for _, key := range x.required {
		if ours, ok := x.listed[key.text]; ok && s.apart(ours, y.listed[key.text], 0) {
			return true
		}
		if slices.ContainsFunc(y.refused, func(keys Term) bool { return s.Holds(keys, key) }) {
			return true
		}
	}
	return false
}

// atMostOne leaves out the alternatives that plainly meet no other, so that the usual
// tagged oneOf is the same term as its anyOf.
func (s *Solver) atMostOne(terms []Term) Term {
	key := newKey(label{op: opAtMostOne}, terms)
	if t, ok := s.interned[key]; ok {
		return t
	}
	overlaps := make([]bool, len(terms))
	compare := func(these, those []int) {
		for _, i := range these {
			for _, j := range those {
				if i != j && (!overlaps[i] || !overlaps[j]) && !s.Apart(terms[i], terms[j]) {
					overlaps[i], overlaps[j] = true, true
				}
			}
		}
	}
	index := s.indexByTag(terms)
	compare(index.others, index.others)
	for _, group := range index.byValue {
		compare(group, group)
		compare(group, index.others)
	}
	var kids []Term
	for i, t := range terms {
		if overlaps[i] {
			kids = append(kids, t)
		}
	}
	t := Anything
	if slices.Sort(kids); kids != nil {
		t = s.intern(node{label: label{op: opAtMostOne}, kids: kids, may: [2]impl.Kind{impl.AnyKind, impl.AnyKind}})
	}
	s.interned[key] = t
	return t
}
