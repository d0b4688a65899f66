package solve

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// maxShapes is the most variants that unions, one inside another, are multiplied out to.
const maxShapes = 8192

// A Shape is one variant of some schemas: what applies to a value once an
// alternative of each anyOf and oneOf is chosen.
type Shape struct {
	// Parts holds the schemas that apply, with those that $ref and allOf bring.
	Parts []*model.Schema
	// Variant is the alternative that was chosen last, or nil where there was no choice.
	Variant *model.Schema
	Term    Term
}

// Shapes returns the variants of the values that all the schemas accept. Where unions
// multiply out too far, the later ones are left unchosen.
func (s *Solver) Shapes(schemas ...*model.Schema) []Shape {
	type draft struct {
		Shape
		unions [][]*model.Schema
		terms  []Term // of the parts that Term does not have yet
		// sideBySide multiplies the sizes of the unions that were chosen from while others waited.
		sideBySide int
	}
	var include func(d *draft, p *model.Schema)
	include = func(d *draft, p *model.Schema) {
		if p == nil || slices.Contains(d.Parts, p) {
			return
		}
		d.Parts, d.terms = append(d.Parts, p), append(d.terms, s.own[p])
		for _, union := range [][]*model.Schema{p.AnyOf, p.OneOf} {
			if union != nil {
				d.unions = append(d.unions, union)
			}
		}
		include(d, p.Ref)
		for _, each := range p.AllOf {
			include(d, each)
		}
	}
	var (
		shapes []Shape
		choose func(d draft)
	)
	room := maxShapes
	choose = func(d draft) {
		if d.Term = s.And(append(d.terms, d.Term)...); d.Term == Nothing {
			return
		}
		if len(d.unions) == 0 || len(d.unions[0]) > room || (d.sideBySide > 0 && !model.MultipliesOut(d.sideBySide, len(d.unions[0]))) {
			for _, union := range d.unions {
				d.Term = s.And(d.Term, s.Or(s.each(union)...))
			}
			shapes = append(shapes, d.Shape)
			return
		}
		room -= len(d.unions[0])
		for _, alternative := range d.unions[0] {
			next := draft{Shape{slices.Clip(d.Parts), alternative, d.Term}, slices.Clip(d.unions[1:]), nil, 0}
			if len(d.unions) > 1 {
				next.sideBySide = max(1, d.sideBySide) * len(d.unions[0])
			}
			include(&next, alternative)
			choose(next)
		}
	}
	var first draft
	s.each(schemas) // fills own
	for _, p := range schemas {
		include(&first, p)
	}
	choose(first)
	return shapes
}

// Keys returns the keys under "properties", in the order written.
func (shape Shape) Keys() []string {
	var keys []string
	seen := map[string]bool{}
	for _, p := range shape.Parts {
		for _, property := range p.Properties {
			if !seen[property.Key] {
				keys, seen[property.Key] = append(keys, property.Key), true
			}
		}
	}
	return keys
}

// Declared returns the first schema that key has under "properties", or nil.
func (shape Shape) Declared(key string) *model.Schema {
	for _, p := range shape.Parts {
		if schema := p.Declared(key); schema != nil {
			return schema
		}
	}
	return nil
}

// Property returns the schemas that apply to the value of key.
func (shape Shape) Property(key string) []*model.Schema {
	var schemas []*model.Schema
	for _, p := range shape.Parts {
		schemas = p.AppendForKey(schemas, key, p.Declared(key))
	}
	return schemas
}

// Prefix returns the index from which all elements have the same schemas.
func (shape Shape) Prefix() int {
	n := 0
	for _, p := range shape.Parts {
		n = max(n, len(p.PrefixItems))
	}
	return n
}

// Element returns the schemas that apply to element i.
func (shape Shape) Element(i int) []*model.Schema {
	var schemas []*model.Schema
	for _, p := range shape.Parts {
		if schema := p.ForIndex(i); schema != nil {
			schemas = append(schemas, schema)
		}
	}
	return schemas
}

// OtherKeys returns a key from each class of the shape's pattern and additional
// properties that is in keys and not declared.
func (s *Solver) OtherKeys(shape Shape, keys Term) []string {
	keys = s.And(keys, s.Kind(impl.String), s.Strings(shape.Keys()...).Not())
	var others []string
	for _, p := range shape.Parts {
		for _, class := range s.KeyClasses(p) {
			if key := s.Find(keys, class.If).Value; key != nil && !slices.Contains(others, key.text) {
				others = append(others, key.text)
			}
		}
	}
	return others
}

// Arrange returns v with its keys in the order that the schemas declare them.
func (s *Solver) Arrange(v *Value, schemas ...*model.Schema) *Value {
	if len(v.children) == 0 {
		return v
	}
	var shape Shape
	var gather func(p *model.Schema)
	gather = func(p *model.Schema) {
		if !slices.Contains(shape.Parts, p) && s.Holds(s.compile(p), v) {
			shape.Parts = append(shape.Parts, p)
			for _, next := range s.inPlaceFor(p, v) {
				gather(next)
			}
		}
	}
	for _, p := range schemas {
		gather(p)
	}
	var (
		keys     []string
		children []*Value
	)
	if v.keys == nil {
		for i, child := range v.children {
			children = append(children, s.Arrange(child, shape.Element(i)...))
		}
	}
	for _, key := range append(shape.Keys(), v.keys...) {
		if child := v.get(key); child != nil && !slices.Contains(keys, key) {
			keys, children = append(keys, key), append(children, s.Arrange(child, shape.Property(key)...))
		}
	}
	return container(v.kind, keys, children)
}

// A Tag is a required key that can have only one value.
type Tag struct {
	Key   string
	Value *Value
}

// Same reports whether two tags have the same key and value.
func (t Tag) Same(u Tag) bool { return t.Key == u.Key && t.Value.equal(u.Value) }

// Tags returns a shape's tags, in the order written.
func (s *Solver) Tags(shape Shape) []Tag {
	var tags []Tag
	for _, key := range shape.Keys() {
		if shape.Requires(key) {
			if values := s.Listed(s.Of(shape.Property(key)...)); len(values) == 1 {
				tags = append(tags, Tag{key, values[0]})
			}
		}
	}
	return tags
}

// CommonTags returns the tags that all variants of p have.
func (s *Solver) CommonTags(p *model.Schema) []Tag {
	var common []Tag
	for i, shape := range s.Shapes(p) {
		tags := s.Tags(shape)
		if i == 0 {
			common = tags
		}
		common = slices.DeleteFunc(common, func(t Tag) bool { return !slices.ContainsFunc(tags, t.Same) })
	}
	return common
}

// Requires reports whether key is under "required".
func (shape Shape) Requires(key string) bool {
	return slices.ContainsFunc(shape.Parts, func(p *model.Schema) bool { return slices.Contains(p.Required, key) })
}
