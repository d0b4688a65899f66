package solve

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// largeUnion is the number of alternatives from which a union is searched by its tag.
const largeUnion = 32

// A tagIndex finds the alternatives of a union that a value may match, without a look at each.
type tagIndex struct {
	key string
	// byValue holds the positions of the alternatives that are objects with a listed value for key, and others those of the rest.
	byValue map[scalar][]int
	others  []int
}

// tagsOf returns the values of key that the objects of t have, or nil where t may hold anything else.
func (s *Solver) tagsOf(t Term, key string) []*Value {
	if t.negated() || s.node(t).op != opAnd || s.Kinds(t) != impl.Object {
		return nil
	}
	o := s.outline(t)
	if !slices.ContainsFunc(o.required, func(v *Value) bool { return v.text == key }) {
		return nil
	}
	return s.Listed(o.listed[key])
}

// indexByTag tries the keys of a few alternatives, and takes the one that leaves the fewest for any value.
func (s *Solver) indexByTag(terms []Term) *tagIndex {
	best, least := s.indexBy(terms, ""), len(terms)
	if len(terms) < largeUnion {
		return best
	}
	for _, t := range []Term{terms[0], terms[len(terms)/2]} {
		for _, key := range s.outline(t).required {
			if s.tagsOf(t, key.text) == nil {
				continue
			}
			index, most := s.indexBy(terms, key.text), 0
			for _, group := range index.byValue {
				most = max(most, len(group))
			}
			if most += len(index.others); most < least {
				best, least = index, most
			}
		}
	}
	return best
}

func (s *Solver) indexBy(terms []Term, key string) *tagIndex {
	index := &tagIndex{key: key, byValue: map[scalar][]int{}}
	for i, t := range terms {
		tags := s.tagsOf(t, key)
		if tags == nil {
			index.others = append(index.others, i)
		}
		for _, tag := range tags {
			index.byValue[tag.scalar] = append(index.byValue[tag.scalar], i)
		}
	}
	return index
}

// candidates returns, in order, the positions of the alternatives that v may match.
func (x *tagIndex) candidates(v *Value) []int {
	if tag := v.get(x.key); tag != nil && x.byValue[tag.scalar] != nil {
		return slices.Sorted(slices.Values(slices.Concat(x.byValue[tag.scalar], x.others)))
	}
	return x.others
}

// matchesNone evaluates n, the negation of a large union.
func (s *Solver) matchesNone(n *node, v *Value) bool {
	if n.index == nil {
		n.index = s.indexByTag(negate(n.kids))
	}
	return !slices.ContainsFunc(n.index.candidates(v), func(i int) bool { return !s.Holds(n.kids[i], v) })
}

// inPlaceFor returns the schemas that apply to the same value as p, less some alternatives that v cannot match.
func (s *Solver) inPlaceFor(p *model.Schema, v *Value) []*model.Schema {
	union, keyword := p.OneOf, model.KeyOneOf
	if len(p.AnyOf) > len(union) {
		union, keyword = p.AnyOf, model.KeyAnyOf
	}
	if len(union) < largeUnion {
		return slices.Collect(p.InPlace())
	}
	if s.unions[p] == nil {
		s.unions[p] = s.indexByTag(s.each(union))
	}
	schemas := slices.Collect(p.Without(keyword).InPlace())
	for _, i := range s.unions[p].candidates(v) {
		schemas = append(schemas, union[i])
	}
	return schemas
}
