package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
)

// unionOf returns the keyword of the union that a discriminator in s is about, or none.
func unionOf(s *model.Schema) model.Keywords {
	if s.OneOf != nil {
		return model.KeyOneOf
	}
	return s.Has(model.KeyAnyOf)
}

// childrenOf returns the definitions that extend a parent which lists none: those that its
// mapping names, or without a mapping all that have it in their allOf. heirs holds the
// definitions into which each schema is merged.
func (g *Graph) childrenOf(parent *model.Schema, heirs map[*model.Schema][]*model.Schema) []*model.Schema {
	d := g.noted(parent).Discriminator
	repeats := slices.ContainsFunc(merged(parent)[1:], func(s *model.Schema) bool { return g.decidesBy(s, d.Property) })
	if parent.Name == "" || repeats {
		return nil
	}
	if d.Mapping == nil {
		return slices.DeleteFunc(slices.Clone(heirs[parent]), func(s *model.Schema) bool { return s.BareRef() != nil || g.noted(s).Nullable })
	}
	var children []*model.Schema
	for _, m := range d.Mapping {
		if !slices.Contains(children, m.Schema) && slices.Contains(heirs[parent], m.Schema) {
			children = append(children, m.Schema)
		}
	}
	return children
}

func (g *Graph) decidesBy(s *model.Schema, property string) bool {
	d := g.noted(s).Discriminator
	return d != nil && d.Property == property
}

// separateParents parts each parent into the base that its children extend and the union of
// those children. One that lists none gets them, and after them its base, for the objects that
// are none of them. It returns the bases.
func (g *Graph) separateParents(parents []*model.Schema) map[*model.Schema]bool {
	heirs := map[*model.Schema][]*model.Schema{}
	for _, s := range g.All {
		if s.Name == "" {
			continue
		}
		for _, part := range merged(s)[1:] {
			if g.spend(1, s, "discriminator") && g.noted(part).Discriminator != nil {
				heirs[part] = append(heirs[part], s)
			}
		}
	}
	unlisted := map[*model.Schema][]*model.Schema{}
	for _, parent := range parents {
		if unionOf(parent) == 0 {
			unlisted[parent] = g.childrenOf(parent, heirs)
		}
	}
	bases := map[*model.Schema]bool{}
	for _, parent := range parents {
		children := append(parent.Under(unionOf(parent)), unlisted[parent]...)
		family := reach(func(s *model.Schema) []*model.Schema {
			if s == parent {
				return nil
			}
			return s.Under(model.Combinators)
		}, children...)
		if !slices.Contains(family, parent) {
			continue
		}
		base := g.split(parent, model.Constraints&^unionOf(parent), "discriminator")
		for _, s := range family {
			s.Replace(model.KeyRef|model.KeyAllOf, func(part *model.Schema) *model.Schema {
				if part == parent {
					return base
				}
				return part
			})
		}
		if bases[base] = true; unlisted[parent] == nil {
			parent.Ref = base
			continue
		}
		base.Name, base.Scope = parent.Name+"Base", parent.Scope
		base.Description = "What every " + parent.Name + " has. An object that is none of the other variants is this one."
		for _, child := range append(children, base) {
			parent.AnyOf = append(parent.AnyOf, g.ref(parent, child))
		}
	}
	return bases
}
