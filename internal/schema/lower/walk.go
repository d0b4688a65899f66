package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

var null wire.Value

// reach returns roots and all that next leads to from them, each once.
func reach(next func(*model.Schema) []*model.Schema, roots ...*model.Schema) []*model.Schema {
	var reached []*model.Schema
	seen := map[*model.Schema]bool{nil: true}
	add := func(schemas []*model.Schema) {
		for _, s := range schemas {
			if !seen[s] {
				seen[s], reached = true, append(reached, s)
			}
		}
	}
	add(roots)
	for i := 0; i < len(reached); i++ {
		add(next(reached[i]))
	}
	return reached
}

func setOf[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, each := range list {
		set[each] = true
	}
	return set
}

// under returns the step of a walk through some keywords.
func under(set model.Keywords) func(*model.Schema) []*model.Schema {
	return func(s *model.Schema) []*model.Schema { return s.Under(set) }
}

// merged returns the schemas, and all that $ref and allOf bring to them.
func merged(schemas ...*model.Schema) []*model.Schema {
	return reach((*model.Schema).Conjuncts, schemas...)
}

// declarations returns what s and the schemas merged into it say of key under "properties", merged likewise.
func declarations(s *model.Schema, key string) []*model.Schema {
	var declared []*model.Schema
	for _, part := range merged(s) {
		declared = append(declared, part.Declared(key))
	}
	return merged(declared...)
}

// listedFor returns the values that s limits key to, or nil where it lists none.
func listedFor(s *model.Schema, key string) []wire.Value {
	var listed []wire.Value
	for _, part := range declarations(s, key) {
		if listed == nil {
			listed = part.Enum
		} else if part.Enum != nil {
			listed = slices.DeleteFunc(slices.Clone(listed), func(v wire.Value) bool { return !slices.ContainsFunc(part.Enum, v.Equal) })
		}
	}
	return listed
}

// MaxInPlace is the longest chain of $ref, allOf and the like that may apply to one value.
const MaxInPlace = 256

// innermostFirst puts each schema after those that apply to the same value by way of it.
// It refuses one that applies by way of itself, which has no meaning.
func (g *Graph) innermostFirst() []*model.Schema {
	const open = -1
	var (
		order   []*model.Schema
		heights = map[*model.Schema]int{}
		visit   func(s *model.Schema, depth int) bool
	)
	visit = func(s *model.Schema, depth int) bool {
		switch height := heights[s]; {
		case height == open:
			g.Problems.Addf(s.Pos, "schema refers to itself without passing through a property or an element")
			return false
		case depth+height > MaxInPlace:
			g.Problems.Addf(s.Pos, "more than the limit of %d schemas apply one through another here", MaxInPlace)
			return false
		case height > 0:
			return true
		}
		heights[s] = open
		height, parts := 1, slices.Collect(s.InPlace())
		if lone := g.noted(s).LoneIf; lone != nil {
			parts = append(parts, lone)
		}
		for _, next := range parts {
			if !visit(next, depth+1) {
				return false
			}
			height = max(height, 1+heights[next])
		}
		heights[s], order = height, append(order, s)
		return true
	}
	for _, s := range g.All {
		if !visit(s, 0) {
			return nil
		}
	}
	return order
}

// referAroundCycles makes each cycle pass through a $ref, as those of a written schema do.
func (g *Graph) referAroundCycles() {
	open := map[*model.Schema]bool{}
	var visit func(s *model.Schema) *model.Schema
	visit = func(s *model.Schema) *model.Schema {
		if isOpen, seen := open[s]; isOpen {
			return g.ref(s, s)
		} else if !seen {
			open[s] = true
			s.Replace(model.Constraints&^model.KeyRef, visit)
			open[s] = false
		}
		return s
	}
	for _, s := range g.All {
		visit(s)
	}
}
