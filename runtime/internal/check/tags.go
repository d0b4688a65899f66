package check

import (
	"slices"

	"github.com/protogen/protogen/runtime/internal/tree"
)

// largeUnion is the number of alternatives from which a union is searched by its tag.
const largeUnion = 16

// A tagIndex finds the alternatives of a large union that an object may match, without a look at each.
type tagIndex struct {
	key string
	// byValue holds the alternatives that list each text for key, and others those that list none.
	byValue map[string][]*Rule
	others  []*Rule
}

// listedFor returns the values that r lists for key, as JSON, or nil.
func (r *Rule) listedFor(key string) []string {
	for _, part := range appendConjuncts(nil, r) {
		for _, property := range appendConjuncts(nil, part.Properties[key]) {
			if property.Enum != nil && !slices.ContainsFunc(property.Enum, func(v string) bool { return v[0] != '"' }) {
				return property.Enum
			}
		}
	}
	return nil
}

// indexByTag returns nil where the union is small, or no key of its first alternative tells the others apart.
func indexByTag(union []*Rule) (best *tagIndex) {
	if len(union) < largeUnion {
		return nil
	}
	for _, part := range appendConjuncts(nil, union[0]) {
		for key := range part.Properties {
			if union[0].listedFor(key) == nil {
				continue
			}
			index := &tagIndex{key: key, byValue: map[string][]*Rule{}}
			for _, r := range union {
				listed := r.listedFor(key)
				if listed == nil {
					index.others = append(index.others, r)
				}
				for _, text := range listed {
					var doc tree.Doc
					doc.Open(text, true)
					tag := doc.Tag(0)
					index.byValue[tag] = append(index.byValue[tag], r)
				}
			}
			if best == nil || len(index.byValue) > len(best.byValue) {
				best = index
			}
		}
	}
	return best
}

// candidates returns those of union that the item at pos may match. x may be nil.
func (x *tagIndex) candidates(union []*Rule, doc *tree.Doc, pos int) []*Rule {
	if x == nil {
		return union
	}
	at := doc.Find(pos, x.key)
	if at < 0 {
		return union
	}
	tag := doc.Tag(at)
	return slices.Concat(x.byValue[tag], x.others)
}
