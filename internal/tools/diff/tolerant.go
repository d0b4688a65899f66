package diff

import (
	"context"
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
)

// tolerate turns the differences that a strict reader meets into those of the reader that the side has.
// A witness that a tolerant one accepts proves nothing, so the comparison is made anew against its view.
func (c comparison) tolerate(ctx context.Context, strict []difference) (found []difference) {
	if !c.to.Tolerant || strict == nil {
		return strict
	}
	v := newTolerantView(c.to.Catalog, c.to.Reader)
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
	root   *model.Schema
	survey shapes.Survey
	solver *solve.Solver
	views  map[*model.Schema]*model.Schema
}

func newTolerantView(c *catalog.Catalog, reader Reader) *tolerantView {
	return &tolerantView{c.Root, shapes.NewSurvey(c.Document, plan.Options{Tolerant: true, Types: reader.Types}), solve.New(c.All...), map[*model.Schema]*model.Schema{}}
}

func (v *tolerantView) of(p *model.Schema) *model.Schema {
	if seen := v.views[p]; seen != nil {
		return seen
	}
	if v.survey.IsBound(p) { // nothing is tolerated in a type of the user's
		return p
	}
	q := p.Without(model.KeyAnyOf | model.KeyOneOf)
	v.views[p] = q
	q.Replace(model.KeyRef|model.KeyAllOf|shaping, v.of)
	if kinds := openKinds(p); kinds != 0 && !v.solver.Find(v.solver.Of(p)).Empty() {
		q.Enum, q.Kinds = nil, q.Kinds&kinds
	}
	if p.Closed() && v.isStruct(p) {
		q.AdditionalProperties = nil
	}
	if p.Has(model.Constraints&^model.KeyAdditionalProperties) == model.KeyType|model.KeyPropertyNames && !p.Closed() && len(p.PropertyNames.Target().Enum) > 1 {
		q.PropertyNames = v.of(p.PropertyNames) // the keys of a map
	}
	for i, item := range p.PrefixItems {
		if len(item.Target().Enum) == 1 {
			q.PrefixItems[i] = item
		}
	}
	for i, property := range p.Properties {
		q.Properties[i].Schema = v.field(property.Schema, slices.Contains(p.Required, property.Key))
	}
	if v.survey.IsMerged(p) {
		q.AnyOf = p.AnyOf
	} else if p.AnyOf != nil {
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

// isStruct reports whether p's objects become a struct: not a map, nor a list of values, nor nothing at all.
func (v *tolerantView) isStruct(p *model.Schema) bool {
	return (p.Properties != nil || p.PatternProperties == nil) && p.Enum == nil && v.solver.Find(v.solver.Of(p), v.solver.Kind(impl.Object)).Value != nil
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
