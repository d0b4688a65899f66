package shapes

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// MaxRivals is the longest trial whose variants are compared with each other.
const MaxRivals = 32

// Meet reports whether some value may fit both shapes, looking one level into an object or array.
func (p *Graph) Meet(a, b plan.Shape) bool {
	s := p.both(a, b)
	if s.Kinds != impl.Array {
		return !p.Empty(s)
	}
	least, most, prefix := lengthsOf(s)
	for i := range min(least, int64(prefix)+1) {
		if sources, _ := SchemasForIndex(s, int(i)); p.Empty(p.shapeOfAll(sources)) {
			return false
		}
	}
	return most == nil || least <= *most
}

var anything = plan.Shape{Kinds: impl.AnyKind}

func (p *Graph) both(a, b plan.Shape) plan.Shape {
	s := plan.Shape{Atoms: slices.Clip(a.Atoms), Kinds: a.Kinds & b.Kinds}
	if !p.Spend(1 + len(a.Atoms)*(1+len(b.Atoms))/8) {
		return plan.Shape{}
	}
	for _, each := range b.Atoms {
		if !slices.Contains(a.Atoms, each) {
			s.Atoms = append(s.Atoms, each)
		}
	}
	return s
}

func (p *Graph) shapeOfAll(schemas []*model.Schema) plan.Shape {
	s := anything
	for _, each := range schemas {
		s = p.both(s, p.ShapeOf(each))
	}
	return s
}

// ShapeOf returns the shape of the values that a schema, which may be nil, accepts.
func (p *Graph) ShapeOf(schema *model.Schema) plan.Shape {
	if p.acceptsAll(schema) && !p.isBound(schema) {
		return anything
	}
	schema = p.canonicalOf(schema)
	s, ok := p.Planned[schema]
	if ok {
		return s
	}
	s = p.shapeOfAll(schema.Conjuncts())
	s.Kinds &= p.kinds(schema)
	s.Atoms = slices.Clip(s.Atoms)
	// A schema with only "type" needs no atom, unless that is what sets a named type apart.
	own, apart := schema.Own(), schema.If != nil
	if apart {
		own = own.Without(model.KeyIf)
	}
	if own.Has(model.Constraints&^model.KeyType) == model.KeyEnum && p.onlyRepeats(own.Enum, s) {
		own = own.Without(model.KeyEnum)
	}
	if !p.onlyKinds(own) || (p.keepsIdentity(schema) && len(s.Atoms)+len(schema.AnyOf)+len(schema.OneOf) == 0) {
		s.Atoms = append(s.Atoms, p.newAtom(own, schema))
	}
	if apart {
		s.Atoms = append(s.Atoms, p.newAtom(schema.Only(model.KeyIf), schema))
	}
	if schema.AnyOf != nil {
		s.Atoms = append(s.Atoms, p.newAtom(&model.Schema{Kinds: impl.AnyKind, AnyOf: schema.AnyOf}, schema))
	}
	if schema.OneOf != nil {
		s.Atoms = append(s.Atoms, p.newAtom(&model.Schema{Kinds: impl.AnyKind, OneOf: schema.OneOf}, schema))
	}
	if b := p.bound[schema]; b != nil {
		mark := p.newAtom(&model.Schema{Kinds: impl.AnyKind}, schema)
		mark.Bound, s.Atoms = b, append(s.Atoms, mark)
	}
	p.Planned[schema] = s
	return s
}

// onlyRepeats reports whether values holds all those of s, which is an enum of several.
func (p *Graph) onlyRepeats(values []wire.Value, s plan.Shape) bool {
	own, complete := p.Listing(s)
	return complete && len(own) > 1 && p.Spend(len(values)*len(own)/8) &&
		!slices.ContainsFunc(own, func(l plan.Listed) bool { return !slices.Contains(values, l.Value) })
}

// isBound reports whether s, which may be nil, is bound to a Go type or only refers to a schema that is.
func (p *Graph) isBound(s *model.Schema) bool {
	return s != nil && len(p.bound) > 0 && (p.bound[s] != nil || slices.ContainsFunc(s.Conjuncts(), p.isBound))
}

// onlyKinds reports whether s says nothing but "type", to the wire or of the Go type.
func (p *Graph) onlyKinds(s *model.Schema) bool {
	return s.Has(model.Constraints&^model.KeyType) == 0 && !unsignedFormat(s) && !p.hintsAtType(s)
}

// hintsAtType reports whether an annotation of s asks for another Go type than its keywords do.
func (p *Graph) hintsAtType(s *model.Schema) bool {
	return p.formatBinding(s, impl.AnyKind) != nil || s.Annotation("_enum") != nil || s.Annotation(model.ExactIntegersKey).IsTrue() ||
		s.Annotation(model.OneWayKey) != nil || s.Annotation(model.TagAliasKey) != nil
}

func (p *Graph) keepsIdentity(s *model.Schema) bool {
	return p.named[s] || p.nonNull[s] || s.GoTypeName != "" || p.bound[s] != nil
}

func (p *Graph) newAtom(part, source *model.Schema) *plan.Atom {
	p.atoms++
	a := &plan.Atom{Schema: part, ID: p.atoms, Source: source, ByKey: make(map[string]*model.Schema, len(part.Properties))}
	for _, property := range part.Properties {
		a.ByKey[property.Key] = property.Schema
	}
	return a
}

func (p *Graph) asCheck(a *plan.Atom) *plan.Atom {
	if a.Twin == nil {
		a.Twin = p.newAtom(a.Schema, a.Source)
		a.Twin.CheckOnly = true
	}
	return a.Twin
}

// canonicalOf returns the first nameless schema that was met with s's content.
// The description of s itself is no part of that, since it documents a use.
func (p *Graph) canonicalOf(s *model.Schema) *model.Schema {
	if p.keepsIdentity(s) {
		return s
	}
	if c := p.canonical[s]; c != nil {
		return c
	}
	content := p.contentOf(s)
	if p.byContent[content] == nil {
		p.byContent[content] = s
	}
	p.canonical[s] = p.byContent[content]
	return p.canonical[s]
}

// shaping holds the keywords that make a difference to a type or its names.
var shaping = model.Constraints | model.KeyTitle | model.KeyGoName | model.KeyFormat | model.KeyEnumNames

func (p *Graph) contentOf(s *model.Schema) string {
	var hints string
	if p.hintsAtType(s) {
		hints = AnnotationsText(s, "contentEncoding", "_enum", "enumDescriptions", model.ExactIntegersKey, model.OneWayKey, model.TagAliasKey)
	}
	return hints + s.Content(shaping, func(under model.Keywords, part *model.Schema) string {
		if under == model.KeyRef {
			return strconv.Itoa(p.serial(part))
		}
		return fmt.Sprintf("%d%q%v%s", p.serial(p.canonicalOf(part)), part.Description, plan.DocOf(part), p.fieldHints(part))
	})
}

// serial numbers the schemas, those that the planner makes too.
func (p *Graph) serial(s *model.Schema) int {
	if p.serials[s] == 0 {
		p.serials[s] = len(p.serials) + 1
	}
	return p.serials[s]
}

// Admits reports whether s has the value v.
func (p *Graph) Admits(s plan.Shape, v wire.Value) bool {
	return plan.KindOf(v)&s.Kinds != 0 && !slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return !p.accepts(a, v) })
}

// accepts holds v to a. Of a union it asks only the branches that list v or list nothing, so
// that a union of thousands of constants takes no longer than an enum.
func (p *Graph) accepts(a *plan.Atom, v wire.Value) bool {
	key, indexed := listingKey(v)
	if a.Branches() == nil || !indexed {
		return p.Spend(10+len(a.Branches())) && check.Accepts(a.Schema, v)
	}
	if a.ByValue == nil {
		a.ByValue = map[string][]*model.Schema{}
		for _, each := range a.Branches() {
			l := p.listed(each)
			if p.Spend(1 + len(l.values)); !l.complete {
				a.Unlisted = append(a.Unlisted, each)
				continue
			}
			for _, listed := range l.values {
				key, _ := listingKey(listed.Value)
				a.ByValue[key] = append(a.ByValue[key], each)
			}
		}
	}
	matches := 0
	for _, each := range slices.Concat(a.ByValue[key], a.Unlisted) {
		if p.Spend(2) && check.Accepts(each, v) {
			matches++
		}
	}
	return matches == 1 || (matches > 1 && a.OneOf == nil)
}

// listingKey returns a text that equal values share, and false for a value that has several spellings.
func listingKey(v wire.Value) (string, bool) {
	switch kind := plan.KindOf(v); {
	case kind&(plan.Containers|impl.Fraction) != 0:
		return "", false
	case kind == impl.Integer:
		const exactDigits = 15
		return v.String(), len(v.String()) <= exactDigits && v.String() != "-0"
	}
	return v.String(), true
}

// Listing returns the listed values that s admits, and whether it admits no other.
func (p *Graph) Listing(s plan.Shape) ([]plan.Listed, bool) {
	options := make([]listing, len(s.Atoms))
	for i, a := range s.Atoms {
		options[i] = p.listed(a.Schema)
	}
	best := bestListing(options)
	return slices.DeleteFunc(slices.Clone(best.values), func(l plan.Listed) bool { return !p.Admits(s, l.Value) }), best.complete
}

// Empty reports whether s is seen to admit nothing, looking one level into an object.
func (p *Graph) Empty(s plan.Shape) bool {
	if p.PlainlyEmpty(s) {
		return true
	}
	_, found := p.ImpossibleKey(s)
	return found
}

// ImpossibleKey returns a required key that can have no value, where s is only for objects.
func (p *Graph) ImpossibleKey(s plan.Shape) (string, bool) {
	if s.Kinds != impl.Object {
		return "", false
	}
	for _, a := range s.Atoms {
		for _, key := range a.Required {
			if sources, _ := p.schemasForKey(s, key); p.PlainlyEmpty(p.shapeOfAll(sources)) {
				return key, true
			}
		}
	}
	return "", false
}

// PlainlyEmpty reports whether the kinds or the listed values of s leave nothing.
func (p *Graph) PlainlyEmpty(s plan.Shape) bool {
	if s.Kinds == 0 {
		return true
	}
	for _, a := range s.Atoms {
		if l := p.listed(a.Schema); l.complete {
			return !slices.ContainsFunc(l.values, func(l plan.Listed) bool { return p.Admits(s, l.Value) })
		}
	}
	return false
}
