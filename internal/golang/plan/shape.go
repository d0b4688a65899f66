package plan

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// An atom is a part of a schema that cannot be split further by "and": the schema's
// own keywords, its anyOf, or its oneOf.
type atom struct {
	*model.Schema // with only that part
	id            int
	source        *model.Schema
	// checkOnly is set on the twin of a union that is enforced but not made a Go union.
	checkOnly bool
	twin      *atom
	// binding is set on an atom that only marks its source as bound to a Go type.
	binding *Binding

	properties map[string]*model.Schema
	leftovers  map[Form]*model.Schema
	// byValue holds the branches that list each value, and unlisted those that may take any.
	byValue  map[string][]*model.Schema
	unlisted []*model.Schema
}

func (a *atom) branches() []*model.Schema {
	if a.OneOf != nil {
		return a.OneOf
	}
	return a.AnyOf
}

// A shape is the values of some kinds that all of some atoms accept. With $ref and allOf
// flattened into it, equal shapes get one type, and that also ends recursive merges.
type shape struct {
	atoms []*atom // in the order written, which becomes the order of fields
	kinds impl.Kind
}

var anything = shape{kinds: impl.AnyKind}

func (s shape) key() string {
	ids := make([]int, len(s.atoms))
	for i, a := range s.atoms {
		ids[i] = a.id
	}
	slices.Sort(ids)
	key := []byte{byte(s.kinds)}
	for _, id := range ids {
		key = binary.AppendUvarint(key, uint64(id))
	}
	return string(key)
}

func (p *planner) both(a, b shape) shape {
	s := shape{slices.Clip(a.atoms), a.kinds & b.kinds}
	if !p.spend(1 + len(a.atoms)*(1+len(b.atoms))/8) {
		return shape{}
	}
	for _, each := range b.atoms {
		if !slices.Contains(a.atoms, each) {
			s.atoms = append(s.atoms, each)
		}
	}
	return s
}

func (s shape) without(drop func(*atom) bool) shape {
	return shape{slices.DeleteFunc(slices.Clone(s.atoms), drop), s.kinds}
}

func (p *planner) shapeOfAll(schemas []*model.Schema) shape {
	s := anything
	for _, each := range schemas {
		s = p.both(s, p.shapeOf(each))
	}
	return s
}

func (p *planner) shapeOf(schema *model.Schema) shape {
	if p.acceptsAll(schema) && !p.isBound(schema) {
		return anything
	}
	schema = p.canonicalOf(schema)
	s, ok := p.shapes[schema]
	if ok {
		return s
	}
	s = p.shapeOfAll(schema.Conjuncts())
	s.kinds &= p.kinds(schema)
	s.atoms = slices.Clip(s.atoms)
	// A schema with only "type" needs no atom, unless that is what sets a named type apart.
	own, apart := schema.Own(), schema.If != nil
	if apart {
		own = own.Without(model.KeyIf)
	}
	if own.Has(model.Constraints&^model.KeyType) == model.KeyEnum && p.onlyRepeats(own.Enum, s) {
		own = own.Without(model.KeyEnum)
	}
	if !p.onlyKinds(own) || (p.keepsIdentity(schema) && len(s.atoms)+len(schema.AnyOf)+len(schema.OneOf) == 0) {
		s.atoms = append(s.atoms, p.newAtom(own, schema))
	}
	if apart {
		s.atoms = append(s.atoms, p.newAtom(schema.Only(model.KeyIf), schema))
	}
	if schema.AnyOf != nil {
		s.atoms = append(s.atoms, p.newAtom(&model.Schema{Kinds: impl.AnyKind, AnyOf: schema.AnyOf}, schema))
	}
	if schema.OneOf != nil {
		s.atoms = append(s.atoms, p.newAtom(&model.Schema{Kinds: impl.AnyKind, OneOf: schema.OneOf}, schema))
	}
	if b := p.bound[schema]; b != nil {
		mark := p.newAtom(&model.Schema{Kinds: impl.AnyKind}, schema)
		mark.binding, s.atoms = b, append(s.atoms, mark)
	}
	p.shapes[schema] = s
	return s
}

// onlyRepeats reports whether values holds all those of s, which is an enum of several.
func (p *planner) onlyRepeats(values []wire.Value, s shape) bool {
	own, complete := p.listing(s)
	return complete && len(own) > 1 && p.spend(len(values)*len(own)/8) &&
		!slices.ContainsFunc(own, func(l listed) bool { return !slices.Contains(values, l.value) })
}

// isBound reports whether s, which may be nil, is bound to a Go type or only refers to a schema that is.
func (p *planner) isBound(s *model.Schema) bool {
	return s != nil && len(p.bound) > 0 && (p.bound[s] != nil || slices.ContainsFunc(s.Conjuncts(), p.isBound))
}

// onlyKinds reports whether s says nothing but "type", to the wire or of the Go type.
func (p *planner) onlyKinds(s *model.Schema) bool {
	return s.Has(model.Constraints&^model.KeyType) == 0 && !unsignedFormat(s) && !p.hintsAtType(s)
}

// hintsAtType reports whether an annotation of s asks for another Go type than its keywords do.
func (p *planner) hintsAtType(s *model.Schema) bool {
	return p.formatBinding(s, impl.AnyKind) != nil || s.Annotation("_enum") != nil || s.Annotation(model.ExactIntegersKey).IsTrue() ||
		s.Annotation(model.OneWayKey) != nil || s.Annotation(model.TagAliasKey) != nil
}

func (p *planner) keepsIdentity(s *model.Schema) bool {
	return p.named[s] || p.nonNull[s] || s.GoTypeName != "" || p.bound[s] != nil
}

func (p *planner) newAtom(part, source *model.Schema) *atom {
	p.atoms++
	a := &atom{Schema: part, id: p.atoms, source: source, properties: make(map[string]*model.Schema, len(part.Properties))}
	for _, property := range part.Properties {
		a.properties[property.Key] = property.Schema
	}
	return a
}

func (p *planner) asCheck(a *atom) *atom {
	if a.twin == nil {
		a.twin = p.newAtom(a.Schema, a.source)
		a.twin.checkOnly = true
	}
	return a.twin
}

// canonicalOf returns the first nameless schema that was met with s's content.
// The description of s itself is no part of that, since it documents a use.
func (p *planner) canonicalOf(s *model.Schema) *model.Schema {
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

func (p *planner) contentOf(s *model.Schema) string {
	var hints string
	if p.hintsAtType(s) {
		hints = annotationsText(s, "contentEncoding", "_enum", "enumDescriptions", model.ExactIntegersKey, model.OneWayKey, model.TagAliasKey)
	}
	return hints + s.Content(shaping, func(under model.Keywords, part *model.Schema) string {
		if under == model.KeyRef {
			return strconv.Itoa(p.serial(part))
		}
		return fmt.Sprintf("%d%q%v%s", p.serial(p.canonicalOf(part)), part.Description, docOf(part), p.fieldHints(part))
	})
}

// serial numbers the schemas, those that the planner makes too.
func (p *planner) serial(s *model.Schema) int {
	if p.serials[s] == 0 {
		p.serials[s] = len(p.serials) + 1
	}
	return p.serials[s]
}

func (p *planner) admits(s shape, v wire.Value) bool {
	return kindOf(v)&s.kinds != 0 && !slices.ContainsFunc(s.atoms, func(a *atom) bool { return !p.accepts(a, v) })
}

// accepts holds v to a. Of a union it asks only the branches that list v or list nothing, so
// that a union of thousands of constants takes no longer than an enum.
func (p *planner) accepts(a *atom, v wire.Value) bool {
	key, indexed := listingKey(v)
	if a.branches() == nil || !indexed {
		return p.spend(10+len(a.branches())) && check.Accepts(a.Schema, v)
	}
	if a.byValue == nil {
		a.byValue = map[string][]*model.Schema{}
		for _, each := range a.branches() {
			l := p.listed(each)
			if p.spend(1 + len(l.values)); !l.complete {
				a.unlisted = append(a.unlisted, each)
				continue
			}
			for _, listed := range l.values {
				key, _ := listingKey(listed.value)
				a.byValue[key] = append(a.byValue[key], each)
			}
		}
	}
	matches := 0
	for _, each := range slices.Concat(a.byValue[key], a.unlisted) {
		if p.spend(2) && check.Accepts(each, v) {
			matches++
		}
	}
	return matches == 1 || (matches > 1 && a.OneOf == nil)
}

// listingKey returns a text that equal values share, and false for a value that has several spellings.
func listingKey(v wire.Value) (string, bool) {
	switch kind := kindOf(v); {
	case kind&(containers|impl.Fraction) != 0:
		return "", false
	case kind == impl.Integer:
		const exactDigits = 15
		return v.String(), len(v.String()) <= exactDigits && v.String() != "-0"
	}
	return v.String(), true
}

// listing returns the listed values that s admits, and whether it admits no other.
func (p *planner) listing(s shape) ([]listed, bool) {
	options := make([]listing, len(s.atoms))
	for i, a := range s.atoms {
		options[i] = p.listed(a.Schema)
	}
	best := bestListing(options)
	return slices.DeleteFunc(slices.Clone(best.values), func(l listed) bool { return !p.admits(s, l.value) }), best.complete
}

// empty reports whether s is seen to admit nothing, looking one level into an object.
func (p *planner) empty(s shape) bool {
	if p.plainlyEmpty(s) {
		return true
	}
	_, found := p.impossibleKey(s)
	return found
}

// impossibleKey returns a required key that can have no value, where s is only for objects.
func (p *planner) impossibleKey(s shape) (string, bool) {
	if s.kinds != impl.Object {
		return "", false
	}
	for _, a := range s.atoms {
		for _, key := range a.Required {
			if sources, _ := p.schemasForKey(s, key); p.plainlyEmpty(p.shapeOfAll(sources)) {
				return key, true
			}
		}
	}
	return "", false
}

func (p *planner) plainlyEmpty(s shape) bool {
	if s.kinds == 0 {
		return true
	}
	for _, a := range s.atoms {
		if l := p.listed(a.Schema); l.complete {
			return !slices.ContainsFunc(l.values, func(l listed) bool { return p.admits(s, l.value) })
		}
	}
	return false
}
