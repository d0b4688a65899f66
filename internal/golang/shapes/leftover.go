package shapes

import (
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// enforcedBy holds what the Go form of each kind of value, with its tests, enforces. Any other
// keyword, and so one that is new, is left to a check.
var enforcedBy = map[plan.Form]model.Keywords{
	plan.Bool:   enforced(impl.Boolean, 0),
	plan.Int:    enforced(impl.Number, bounds),
	plan.Uint:   enforced(impl.Number, bounds),
	plan.Float:  enforced(impl.Number, bounds),
	plan.String: enforced(impl.String, model.KeyMinLength|model.KeyMaxLength|model.KeyPattern),
	plan.Slice:  enforced(impl.Array, model.KeyPrefixItems|model.KeyItems|model.KeyMinItems|model.KeyMaxItems),
	plan.Struct: enforced(impl.Object, model.KeyProperties|model.KeyPatternProperties|model.KeyAdditionalProperties|model.KeyRequired),
}

const bounds = model.KeyMinimum | model.KeyExclusiveMinimum | model.KeyMaximum | model.KeyExclusiveMaximum

// enforced adds "type" to keywords, and those that say nothing of kinds.
func enforced(kinds impl.Kind, keywords model.Keywords) model.Keywords {
	return keywords | model.KeyType | model.KeywordsFor(impl.AnyKind&^kinds)
}

// leftover returns a schema with the keywords of a that a type of the given form and its
// tests do not enforce, or nil where there are none.
func (p *Graph) leftover(a *plan.Atom, form plan.Form) *model.Schema {
	if left, ok := a.Leftovers[form]; ok {
		return left
	}
	left := a.Only(a.Binding(p.wholeKinds) &^ enforcedBy[form])
	if !left.Constrains() {
		left = nil
	}
	if a.Leftovers == nil {
		a.Leftovers = map[plan.Form]*model.Schema{}
	}
	a.Leftovers[form] = left
	return left
}

// checkFor joins the leftovers of a shape's atoms, and more schemas, into one check or nil.
func (p *Graph) checkFor(s plan.Shape, form plan.Form, more ...*model.Schema) *model.Schema {
	for _, a := range s.Atoms {
		if left := p.leftover(a, form); left != nil && p.wholeKinds(left)&s.Kinds != s.Kinds {
			more = append(more, left)
		}
	}
	return AllOf(more)
}

// WholeCheck returns a check of everything about s.
func WholeCheck(s plan.Shape) *model.Schema {
	check := &model.Schema{Kinds: s.Kinds}
	for _, a := range s.Atoms {
		check.AllOf = append(check.AllOf, a.Schema)
	}
	return check
}

// AllOf returns a schema that holds where all of parts do, or nil where there are none.
func AllOf(schemas []*model.Schema) *model.Schema {
	switch len(schemas) {
	case 0:
		return nil
	case 1:
		return schemas[0]
	}
	return &model.Schema{Kinds: impl.AnyKind, AllOf: schemas}
}
