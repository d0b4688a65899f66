package plan

import (
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// enforcedBy holds what the Go form of each kind of value, with its tests, enforces. Any other
// keyword, and so one that is new, is left to a check.
var enforcedBy = map[Form]model.Keywords{
	Bool:   enforced(impl.Boolean, 0),
	Int:    enforced(impl.Number, bounds),
	Uint:   enforced(impl.Number, bounds),
	Float:  enforced(impl.Number, bounds),
	String: enforced(impl.String, model.KeyMinLength|model.KeyMaxLength|model.KeyPattern),
	Slice:  enforced(impl.Array, model.KeyPrefixItems|model.KeyItems|model.KeyMinItems|model.KeyMaxItems),
	Struct: enforced(impl.Object, model.KeyProperties|model.KeyPatternProperties|model.KeyAdditionalProperties|model.KeyRequired),
}

const bounds = model.KeyMinimum | model.KeyExclusiveMinimum | model.KeyMaximum | model.KeyExclusiveMaximum

// enforced adds "type" to keywords, and those that say nothing of kinds.
func enforced(kinds impl.Kind, keywords model.Keywords) model.Keywords {
	return keywords | model.KeyType | model.KeywordsFor(impl.AnyKind&^kinds)
}

// leftover returns a schema with the keywords of a that a type of the given form and its
// tests do not enforce, or nil where there are none.
func (p *planner) leftover(a *atom, form Form) *model.Schema {
	if left, ok := a.leftovers[form]; ok {
		return left
	}
	left := a.Only(a.Binding(p.wholeKinds) &^ enforcedBy[form])
	if !left.Constrains() {
		left = nil
	}
	if a.leftovers == nil {
		a.leftovers = map[Form]*model.Schema{}
	}
	a.leftovers[form] = left
	return left
}

// checkFor joins the leftovers of a shape's atoms, and more schemas, into one check or nil.
func (p *planner) checkFor(s shape, form Form, more ...*model.Schema) *model.Schema {
	for _, a := range s.atoms {
		if left := p.leftover(a, form); left != nil && p.wholeKinds(left)&s.kinds != s.kinds {
			more = append(more, left)
		}
	}
	return allOf(more)
}

// wholeCheck returns a check of everything about s.
func wholeCheck(s shape) *model.Schema {
	check := &model.Schema{Kinds: s.kinds}
	for _, a := range s.atoms {
		check.AllOf = append(check.AllOf, a.Schema)
	}
	return check
}

func allOf(schemas []*model.Schema) *model.Schema {
	switch len(schemas) {
	case 0:
		return nil
	case 1:
		return schemas[0]
	}
	return &model.Schema{Kinds: impl.AnyKind, AllOf: schemas}
}
