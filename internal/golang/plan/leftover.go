package plan

import (
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// leftover returns a schema with the keywords of a that a type of the given form and its
// tests do not enforce, or nil where there are none.
func (p *planner) leftover(a *atom, form Form) *model.Schema {
	if left, ok := a.leftovers[form]; ok {
		return left
	}
	left := &model.Schema{Kinds: impl.AnyKind, Enum: a.Enum, AnyOf: a.AnyOf, OneOf: a.OneOf, Not: a.Not, If: a.If, Then: a.Then, Else: a.Else}
	switch form {
	case Int, Uint, Float:
		left.MultipleOf = a.MultipleOf
	case String:
		left.Format, left.AssertFormat = a.Format, a.AssertFormat
	case Slice:
		left.UniqueItems, left.Contains, left.MinContains, left.MaxContains = a.UniqueItems, a.Contains, a.MinContains, a.MaxContains
	case Struct:
		left.MinProperties, left.MaxProperties, left.Dependents = a.MinProperties, a.MaxProperties, a.Dependents
		if p.wholeKinds(a.PropertyNames)&impl.String == 0 {
			left.PropertyNames = a.PropertyNames
		}
	}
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
