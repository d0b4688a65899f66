package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// unionOf returns the keyword of the union that a discriminator in s is about, or none.
func unionOf(s *model.Schema) model.Keywords {
	if s.OneOf != nil {
		return model.KeyOneOf
	}
	return s.Has(model.KeyAnyOf)
}

// A lineage is what parting the parents has made.
type lineage struct {
	// bases holds what the children of each parent extend.
	bases map[*model.Schema]bool
	// rests holds the variant of each parent that lists no children, for the objects that are none of them.
	rests map[*model.Schema]bool
}

// childrenOf returns the definitions that extend a parent which lists none: those that its mapping
// names, and then those that go by their own name. Beside a mapping, that leaves out one that
// extends a mapped child or whose tag has only mapped values. heirs holds the definitions into
// which each schema is merged.
func (g *Graph) childrenOf(parent *model.Schema, heirs map[*model.Schema][]*model.Schema) []*model.Schema {
	d := g.noted(parent).Discriminator
	repeats := slices.ContainsFunc(merged(parent)[1:], func(s *model.Schema) bool { return g.decidesBy(s, d.Property) })
	if parent.Name == "" || repeats {
		return nil
	}
	var children []*model.Schema
	isHeir, mapped, taken := setOf(heirs[parent]), map[*model.Schema]bool{}, map[string]bool{}
	for _, m := range d.Mapping {
		if taken[m.Value] = true; !mapped[m.Schema] && isHeir[m.Schema] {
			children, mapped[m.Schema] = append(children, m.Schema), true
		}
	}
	for _, s := range heirs[parent] {
		listed := listedFor(s, d.Property)
		nameable := (listed == nil && !taken[s.Name]) || slices.ContainsFunc(listed, func(v wire.Value) bool { return !taken[textOf(v)] })
		if nameable && s.BareRef() == nil && !g.noted(s).Nullable && !slices.ContainsFunc(merged(s), func(part *model.Schema) bool { return mapped[part] }) {
			children = append(children, s)
		}
	}
	return children
}

func (g *Graph) decidesBy(s *model.Schema, property string) bool {
	d := g.noted(s).Discriminator
	return d != nil && d.Property == property
}

// separateParents parts each parent into the base that its children extend and the union of
// those children. One that lists none gets them, and after them its rest.
func (g *Graph) separateParents(parents []*model.Schema) lineage {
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
	made := lineage{map[*model.Schema]bool{}, map[*model.Schema]bool{}}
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
		if made.bases[base] = true; unlisted[parent] == nil {
			parent.Ref = base
			continue
		}
		rest := g.derive(parent, "discriminator/rest")
		rest.Name, rest.Scope, rest.AllOf, made.rests[rest] = parent.Name+"Base", parent.Scope, []*model.Schema{base}, true
		rest.Description = "A " + parent.Name + " whose tag names none of the other variants."
		for _, child := range append(children, rest) {
			parent.AnyOf = append(parent.AnyOf, g.ref(parent, child))
		}
	}
	return made
}
