package plan

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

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

	properties map[string]*model.Schema
	leftovers  map[Form]*model.Schema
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
	if p.acceptsAll(schema) {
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
	own := schema.Own()
	if !onlyKinds(own) || (p.keepsIdentity(schema) && len(s.atoms)+len(schema.AnyOf)+len(schema.OneOf) == 0) {
		s.atoms = append(s.atoms, p.newAtom(own, schema))
	}
	if schema.AnyOf != nil {
		s.atoms = append(s.atoms, p.newAtom(&model.Schema{Kinds: impl.AnyKind, AnyOf: schema.AnyOf}, schema))
	}
	if schema.OneOf != nil {
		s.atoms = append(s.atoms, p.newAtom(&model.Schema{Kinds: impl.AnyKind, OneOf: schema.OneOf}, schema))
	}
	p.shapes[schema] = s
	return s
}

func onlyKinds(s *model.Schema) bool {
	return s.Enum == nil && s.ConstrainedKinds() == 0 && s.Not == nil && s.If == nil && s.AnyOf == nil && s.OneOf == nil &&
		!unsignedFormat(s)
}

func (p *planner) keepsIdentity(s *model.Schema) bool { return p.named[s] || s.GoTypeName != "" }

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

func (p *planner) contentOf(s *model.Schema) string {
	var b strings.Builder
	parts := func(schemas ...*model.Schema) {
		for _, part := range schemas {
			if part != nil {
				fmt.Fprintf(&b, "%d%q%v", p.serials[p.canonicalOf(part)], part.Description, docOf(part))
			}
			b.WriteByte(',')
		}
		b.WriteByte(';')
	}
	fmt.Fprintf(&b, "%d %q %q %q %t %t %t %v %v;", s.Kinds, s.Title, s.GoName, s.Format, s.AssertFormat, s.Const, s.Enum != nil, s.Enum, s.EnumNames)
	if s.Ref != nil {
		fmt.Fprintf(&b, "ref %d;", p.serials[s.Ref])
	}
	if s.ConstrainedKinds() != 0 {
		fmt.Fprintf(&b, "%q %d %t %q;", []model.Number{s.Minimum, s.ExclusiveMinimum, s.Maximum, s.ExclusiveMaximum, s.MultipleOf},
			[]int64{
				s.MinLength, s.MinItems, s.MinContains, s.MinProperties,
				orNone(s.MaxLength), orNone(s.MaxItems), orNone(s.MaxContains), orNone(s.MaxProperties),
			}, s.UniqueItems, slices.Sorted(slices.Values(s.Required)))
	}
	if s.Pattern != nil {
		fmt.Fprintf(&b, "pattern %q;", s.Pattern.Source)
	}
	for _, properties := range [][]model.Property{s.Properties, s.Dependents} {
		for _, property := range properties {
			fmt.Fprintf(&b, "%q", property.Key)
			parts(property.Schema)
		}
		b.WriteByte('|')
	}
	for _, property := range s.PatternProperties {
		fmt.Fprintf(&b, "%q", property.Pattern.Source)
		parts(property.Schema)
	}
	parts(s.Items, s.Contains, s.AdditionalProperties, s.PropertyNames, s.Not, s.If, s.Then, s.Else)
	for _, list := range [][]*model.Schema{s.PrefixItems, s.AllOf, s.AnyOf, s.OneOf} {
		parts(list...)
	}
	return b.String()
}

func orNone(n *int64) int64 {
	if n == nil {
		return -1
	}
	return *n
}

func (p *planner) admits(s shape, v wire.Value) bool {
	return kindOf(v)&s.kinds != 0 && !slices.ContainsFunc(s.atoms, func(a *atom) bool {
		return !p.spend(10+len(a.branches())) || !check.Accepts(a.Schema, v)
	})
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
