package diff

import (
	"context"
	"slices"

	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// tolerate turns the differences that a strict reader meets into those of the reader that the side has.
// A witness that a tolerant one accepts proves nothing, so the comparison is made anew against its view.
func (c comparison) tolerate(ctx context.Context, strict []difference) (found []difference) {
	if !c.to.Tolerant || strict == nil {
		return strict
	}
	v := &tolerantView{solver: solve.New(c.to.All...), views: map[*model.Schema]*model.Schema{}}
	anew := c.newDirection(asWritten, v.of).run(ctx)
	type subject struct{ words, reader string }
	subjectOf := func(d difference) subject { return subject{d.subject(), d.Reader} }
	breaking, shown := map[subject]bool{}, map[subject]bool{}
	for _, d := range anew {
		breaking[subjectOf(d)] = true
	}
	// The first comparison has the better words, since it saw the schemas as they are written.
	for _, d := range strict {
		switch witness, err := solve.Parse(d.Witness); {
		case err != nil: // it has none
		case !check.Accepts(v.of(d.message.to), witness):
			found, shown[subjectOf(d)] = append(found, d), true
		case !breaking[subjectOf(d)]:
			d.Finding = d.harmless("a tolerant reader survives it")
			found = append(found, d)
		}
	}
	return append(found, slices.DeleteFunc(anew, func(d difference) bool { return shown[subjectOf(d)] })...)
}

// A tolerantView gives schemas that accept what a decoder generated with -tolerant does.
// Where that is hard to say they accept less, so that no break is taken for harmless.
type tolerantView struct {
	solver *solve.Solver
	views  map[*model.Schema]*model.Schema
}

func (v *tolerantView) of(p *model.Schema) *model.Schema {
	if seen := v.views[p]; seen != nil {
		return seen
	}
	q := p.Without(model.KeyAnyOf | model.KeyOneOf)
	v.views[p] = q
	q.Replace(model.KeyRef|model.KeyAllOf|shaping, v.of)
	if kinds := openKinds(p); kinds != 0 {
		q.Enum, q.Kinds = nil, q.Kinds&kinds
	}
	if p.Closed() && (p.Properties != nil || p.PatternProperties == nil) { // a struct, not a map
		q.AdditionalProperties = nil
	}
	for i, item := range p.PrefixItems {
		if len(item.Target().Enum) == 1 {
			q.PrefixItems[i] = item
		}
	}
	for i, property := range p.Properties {
		q.Properties[i].Schema = v.field(property.Schema, slices.Contains(p.Required, property.Key))
	}
	if p.AnyOf != nil {
		q.AnyOf = v.union(p, p.AnyOf)
	}
	if p.OneOf != nil {
		q.AllOf = append(slices.Clip(q.AllOf), inPlaceOf(p, model.Schema{AnyOf: v.union(p, p.OneOf)}))
		if slices.ContainsFunc(v.solver.Keywords(p), func(k solve.Keyword) bool { return k.Name == "oneOf" }) {
			// A value that is valid for two alternatives is still refused.
			none := inPlaceOf(p, model.Schema{Not: inPlaceOf(p, model.Schema{AnyOf: p.OneOf})})
			q.AllOf = append(q.AllOf, inPlaceOf(p, model.Schema{If: none, Else: inPlaceOf(p, model.Schema{OneOf: p.OneOf})}))
		}
	}
	return q
}

// inPlaceOf returns a schema that stands where p does. Without Kinds it allows all.
func inPlaceOf(p *model.Schema, s model.Schema) *model.Schema {
	if s.Pos, s.Pointer = p.Pos, p.Pointer; s.Kinds == 0 {
		s.Kinds = impl.AnyKind
	}
	return &s
}

// openKinds returns the kinds of which an enum takes unknown values, with null where it lists that. For a constant it returns none.
func openKinds(p *model.Schema) impl.Kind {
	var kinds impl.Kind
	for _, value := range p.Enum {
		kinds |= solve.ValueOf(value).Kind()
	}
	if listed := kinds &^ impl.Null; p.Const || (listed != impl.String && (listed != impl.Integer || len(p.Enum) == 1)) {
		return 0
	}
	return kinds
}

// field returns the view of a property, whose annotations may let a reader pass over what it cannot use.
func (v *tolerantView) field(p *model.Schema, required bool) *model.Schema {
	says := func(key string) bool { return p.Annotation(key) != nil && p.Annotation(key).Text == "true" }
	switch {
	case says("x-deserialize-default-on-error") && (!required || acceptsAny(p, "null", "[]")):
		return inPlaceOf(p, model.Schema{})
	case says("x-deserialize-skip-invalid-items") && p.Has(model.Constraints) == model.KeyType|model.KeyItems:
		return inPlaceOf(p, model.Schema{Kinds: p.Kinds})
	}
	return v.of(p)
}

// union returns the views of p's alternatives, and one more for each way in which a variant can be unknown.
func (v *tolerantView) union(p *model.Schema, alternatives []*model.Schema) (views []*model.Schema) {
	whole := inPlaceOf(p, model.Schema{AnyOf: alternatives})
	shapes := slices.DeleteFunc(v.solver.Shapes(whole), func(s solve.Shape) bool { return v.solver.Kinds(s.Term) == impl.Null })
	objects := v.objectShapes(whole)
	tag, tagValues := v.tagOf(objects)
	for _, alternative := range alternatives {
		view := v.of(alternative)
		// A variant's tags stay closed, or it would take the bad bodies of the others.
		if pins := v.pins(alternative, objects, tag); pins != nil && len(shapes) > 1 {
			view = inPlaceOf(alternative, model.Schema{AllOf: []*model.Schema{view, inPlaceOf(alternative, model.Schema{Properties: pins})}})
		}
		views = append(views, view)
	}
	if len(shapes) < 2 {
		return views // Go has no union for it
	}
	unknown := func(s model.Schema) { views = append(views, inPlaceOf(p, s)) }
	for _, kind := range []impl.Kind{impl.String, impl.Integer} {
		ofKind := slices.DeleteFunc(slices.Clone(shapes), func(s solve.Shape) bool { return v.solver.Kinds(s.Term)&kind == 0 })
		if len(ofKind) > 0 && !slices.ContainsFunc(ofKind, func(s solve.Shape) bool { return kindsOf(v.solver.Listed(s.Term))&^impl.Null != kind }) {
			unknown(model.Schema{Kinds: kind})
		}
	}
	if kinds := kindsOf(tagValues) & (impl.String | impl.Integer); kinds != 0 {
		other := inPlaceOf(p, model.Schema{Kinds: kinds, Not: listing(p, tagValues)})
		unknown(model.Schema{Kinds: impl.Object, Required: []string{tag}, Properties: []model.Property{{Key: tag, Schema: other}}})
	} else if keys := onlyKeys(objects); keys != nil {
		wrapper := model.Schema{Kinds: impl.Object, MinProperties: 1, MaxProperties: new(int64(1))}
		for _, key := range keys {
			wrapper.Properties = append(wrapper.Properties, model.Property{Key: key, Schema: &model.Schema{Pos: p.Pos, Pointer: p.Pointer}})
		}
		unknown(wrapper)
	}
	return views
}

func (v *tolerantView) objectShapes(p *model.Schema) []solve.Shape {
	return slices.DeleteFunc(v.solver.Shapes(p), func(s solve.Shape) bool { return v.solver.Kinds(s.Term)&impl.Object == 0 })
}

// listedAt returns the values that the shapes list for key, or nil where one of them lists none.
func (v *tolerantView) listedAt(key string, shapes ...solve.Shape) (values []*solve.Value) {
	for _, shape := range shapes {
		own := v.solver.Listed(v.solver.Of(shape.Property(key)...))
		if own == nil {
			return nil
		}
		values = append(values, own...)
	}
	return values
}

// tagOf returns the key that all the variants list values for and that best tells them apart, with those values.
func (v *tolerantView) tagOf(variants []solve.Shape) (tag string, values []*solve.Value) {
	if len(variants) < 2 {
		return "", nil
	}
	best := 1
	for _, key := range variants[0].Keys() {
		listed, sets := v.listedAt(key, variants...), map[solve.Term]bool{}
		for _, shape := range variants {
			sets[v.solver.Of(shape.Property(key)...)] = true
		}
		if listed != nil && len(sets) > best {
			tag, values, best = key, listed, len(sets)
		}
	}
	return tag, values
}

// pins returns the listed values of the keys by which a decoder may tell an alternative from the other variants.
func (v *tolerantView) pins(alternative *model.Schema, variants []solve.Shape, tag string) (pins []model.Property) {
	own := v.objectShapes(alternative)
	if len(own) == 0 {
		return nil
	}
	for _, key := range own[0].Keys() {
		values := v.listedAt(key, own...)
		if values == nil {
			continue
		}
		term := v.solver.Of(own[0].Property(key)...)
		differs := func(other solve.Shape) bool {
			return other.Declared(key) != nil && v.solver.Of(other.Property(key)...) != term
		}
		constant := len(values) == 1 && own[0].Requires(key)
		if key == tag || constant || (tag == "" && len(variants) > len(own) && slices.ContainsFunc(variants, differs)) {
			pins = append(pins, model.Property{Key: key, Schema: listing(alternative, values)})
		}
	}
	return pins
}

// onlyKeys returns the keys of a union in which each variant is an object of one key, and otherwise nil.
func onlyKeys(variants []solve.Shape) (keys []string) {
	for _, shape := range variants {
		own := shape.Keys()
		if len(variants) < 2 || len(own) != 1 || !shape.Requires(own[0]) || !slices.ContainsFunc(shape.Parts, (*model.Schema).Closed) || slices.Contains(keys, own[0]) {
			return nil
		}
		keys = append(keys, own[0])
	}
	return keys
}

func kindsOf(values []*solve.Value) (kinds impl.Kind) {
	for _, value := range values {
		kinds |= value.Kind()
	}
	return kinds
}

// listing returns the schema of just the values, in p's place.
func listing(p *model.Schema, values []*solve.Value) *model.Schema {
	var enum []wire.Value
	seen := map[wire.Value]bool{}
	for _, value := range values {
		if w, err := solve.Parse([]byte(value.String())); err == nil && !seen[w] {
			enum, seen[w] = append(enum, w), true
		}
	}
	return inPlaceOf(p, model.Schema{Enum: enum})
}
