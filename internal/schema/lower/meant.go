package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// inferKinds gives each schema that has no "type" the one that its keywords suggest, unless what it is merged with says otherwise.
func (g *Graph) inferKinds() {
	likely := map[*model.Schema]impl.Kind{}
	for _, s := range g.All {
		if kinds := g.noted(s).LikelyKinds; kinds != 0 {
			likely[s] = kinds
		}
	}
	if len(likely) == 0 {
		return
	}
	for _, s := range g.All {
		// A condition that names properties says nothing of other values.
		for _, condition := range merged(s.If, s.Not, s.Then, s.Else) {
			if condition.Name == "" {
				delete(likely, condition)
			}
		}
		if !g.noted(s).InAPI {
			continue
		}
		parts := merged(s)
		stated, nullable := g.statedKinds(parts)
		for _, part := range parts {
			kinds := likely[part]
			switch {
			case kinds == 0 || (part.Name != "" && part != s) || !g.spend(len(parts), s, "type"):
			case kinds&stated == 0:
				delete(likely, part)
			case nullable:
				likely[part] |= impl.Null
			}
		}
	}
	for s, kinds := range likely {
		s.Kinds = kinds
	}
}

// statedKinds returns the kinds that all of parts allow by their own "type" or that of their alternatives, and whether some part asks for null.
func (g *Graph) statedKinds(parts []*model.Schema) (kinds impl.Kind, nullable bool) {
	kinds = impl.AnyKind
	for _, part := range parts {
		kinds &= part.Kinds
		for _, each := range append(part.Under(model.KeyAnyOf|model.KeyOneOf), part) {
			nullable = nullable || g.noted(each).Nullable || (each.Kinds != impl.AnyKind && each.Kinds&impl.Null != 0)
		}
	}
	return kinds, nullable
}

// listItems gives the elements of an array the "enum" that was written on the array itself.
func (g *Graph) listItems() {
	for _, s := range slices.Clone(g.All) {
		if values := g.noted(s).ItemValues; values != nil {
			items := g.derive(s, "enum")
			if items.Enum = values; s.Items != nil {
				items.AllOf = []*model.Schema{s.Items}
			}
			s.Items = items
		}
	}
}

// openInherited lets a schema have the keys of all its parts, where one of those is closed. Swashbuckle closes a
// base class and each class that is derived from it, so that no derived value would fit. Other keys stay refused.
func (g *Graph) openInherited() {
	for _, s := range slices.Clone(g.All) {
		if !g.noted(s).InAPI {
			continue
		}
		parts := merged(s)
		if !slices.ContainsFunc(parts, (*model.Schema).Closed) {
			continue
		}
		var keys []string
		for _, part := range parts {
			for _, p := range part.Properties {
				if g.spend(1+len(keys)/8, s, "allOf") && p.Schema.Kinds != 0 && !slices.Contains(keys, p.Key) {
					keys = append(keys, p.Key)
				}
			}
		}
		g.admit(s, keys, 0)
	}
}

// admit declares keys in s and in its parts, where those are closed. The parts are copied, since others may use them.
func (g *Graph) admit(s *model.Schema, keys []string, depth int) {
	lacks := func(part *model.Schema) bool {
		return part.Closed() && g.spend(len(keys), s, "allOf") && slices.ContainsFunc(keys, func(key string) bool { return part.Declared(key) == nil })
	}
	if lacks(s) {
		for _, key := range keys {
			if s.Declared(key) == nil {
				s.Properties = append(slices.Clip(s.Properties), model.Property{Key: key, Schema: g.derive(s, "additionalProperties")})
			}
		}
	}
	s.Replace(model.KeyRef|model.KeyAllOf, func(part *model.Schema) *model.Schema {
		if depth >= MaxInPlace || !slices.ContainsFunc(merged(part), lacks) {
			return part
		}
		own := g.copy(part)
		g.admit(own, keys, depth+1)
		return own
	})
}
