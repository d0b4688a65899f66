package diff

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/solve"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// union returns the views of p's alternatives, and one more for each way in which a variant can be unknown.
func (v *tolerantView) union(p *model.Schema, alternatives []*model.Schema) (views []*model.Schema) {
	whole := inPlaceOf(p, model.Schema{AnyOf: alternatives})
	shapes := slices.DeleteFunc(v.solver.Shapes(whole), func(s solve.Shape) bool { return v.solver.Find(s.Term, v.solver.Kind(impl.Null).Not()).Empty() })
	objects := v.objectShapes(whole)
	tag, tagValues := v.tagOf(objects, p.Discriminator)
	keys := onlyKeys(objects)
	if len(keys) == 1 && !v.isLoneWrapper(objects[0], shapes) {
		keys = nil
	}
	// A definition with one alternative is a union all the same, which awaits more.
	isUnion := len(shapes) > 1 || (len(alternatives) == 1 && p.Name != "" && p != v.root)
	for _, alternative := range alternatives {
		views = append(views, v.of(alternative))
	}
	if !isUnion {
		return views
	}
	// A variant's tags stay closed, or it would take the bad bodies of the others.
	for i, alternative := range alternatives {
		own := v.objectShapes(alternative)
		pins := slices.Concat(v.pins(alternative, own, objects, tag), v.foreignTags(alternative, own, objects, tag), forbidding(alternative, keys, own))
		if pins != nil {
			views[i] = inPlaceOf(alternative, model.Schema{AllOf: []*model.Schema{views[i], inPlaceOf(alternative, model.Schema{Properties: pins})}})
		}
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
	} else if keys != nil {
		unknown(model.Schema{Kinds: impl.Object, MinProperties: 1, MaxProperties: new(int64(1)), Properties: forbidding(p, keys, nil)})
	}
	return views
}

func isClosed(s solve.Shape) bool { return slices.ContainsFunc(s.Parts, (*model.Schema).Closed) }

func (v *tolerantView) objectShapes(p *model.Schema) []solve.Shape {
	return slices.DeleteFunc(v.solver.Shapes(p), func(s solve.Shape) bool { return v.solver.Find(s.Term, v.solver.Kind(impl.Object)).Empty() })
}

// listedAt returns the values that the shapes list for key, or nil where one of them lists none.
func (v *tolerantView) listedAt(key string, shapes ...solve.Shape) (values []*solve.Value) {
	for _, shape := range shapes {
		own := v.solver.Listed(v.solver.Of(shape.Property(key)...))
		if own == nil || shape.Declared(key) == nil {
			return nil
		}
		values = append(values, own...)
	}
	return values
}

// sureTags are keys that the generator takes for a tag although no second variant shows that they are one.
var sureTags = []string{"type", "kind", "op", "event", "method"}

// tagOf returns the key that all the variants list values for and that has the best claim to be their tag, with those values.
func (v *tolerantView) tagOf(variants []solve.Shape, discriminator *model.Discriminator) (tag string, values []*solve.Value) {
	switch len(variants) {
	case 0:
		return "", nil
	case 1:
		if tags := v.solver.Tags(variants[0]); len(tags) == 1 && tags[0].Value.Kind() == impl.String && slices.Contains(sureTags, tags[0].Key) {
			return tags[0].Key, []*solve.Value{tags[0].Value}
		}
		return "", nil
	}
	var best model.TagClaim
	most := 0
	for _, key := range variants[0].Keys() {
		listed, sets := v.listedAt(key, variants...), map[solve.Term]bool{}
		claim := model.TagClaim{
			Key: key, Named: discriminator != nil && discriminator.Property == key, Constant: len(listed) == len(variants), Switch: kindsOf(listed) == impl.Boolean,
		}
		for _, shape := range variants {
			if sets[v.solver.Of(shape.Property(key)...)] = true; !shape.Requires(key) {
				claim.Missing++
			}
		}
		if bits.OnesCount(uint(kindsOf(listed))) == 1 && len(sets) > 1 && (tag == "" || cmp.Or(claim.Compare(best), most-len(sets)) < 0) {
			tag, values, best, most = key, listed, claim, len(sets)
		}
	}
	return tag, values
}

// pins returns the listed values of the keys by which a decoder may tell an alternative, whose shapes are own, from the other variants.
func (v *tolerantView) pins(alternative *model.Schema, own, variants []solve.Shape, tag string) (pins []model.Property) {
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

// foreignTags keeps a closed alternative from taking as an unknown key what may be the tag of another variant.
// Where all variants have a tag, its pins do that.
func (v *tolerantView) foreignTags(alternative *model.Schema, own, variants []solve.Shape, tag string) (pins []model.Property) {
	if tag != "" || !slices.ContainsFunc(own, isClosed) {
		return nil
	}
	listed := map[string][]*solve.Value{}
	for _, variant := range variants {
		for _, key := range variant.Keys() {
			if !slices.ContainsFunc(own, func(s solve.Shape) bool { return s.Declared(key) != nil }) {
				listed[key] = append(listed[key], v.listedAt(key, variant)...)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(listed)) {
		if listed[key] != nil {
			pins = append(pins, model.Property{Key: key, Schema: inPlaceOf(alternative, model.Schema{Not: listing(alternative, listed[key])})})
		}
	}
	return pins
}

// onlyKeys returns the keys of a union in which each variant is an object of one key, and otherwise nil.
func onlyKeys(variants []solve.Shape) (keys []string) {
	for _, shape := range variants {
		own := shape.Keys()
		if len(own) != 1 || !shape.Requires(own[0]) || !isClosed(shape) || slices.Contains(keys, own[0]) {
			return nil
		}
		keys = append(keys, own[0])
	}
	return keys
}

// isLoneWrapper reports whether the one object among shapes is a variant of a Rust enum, whose others are names.
func (v *tolerantView) isLoneWrapper(object solve.Shape, shapes []solve.Shape) bool {
	return len(shapes) > 1 && v.solver.Tags(object) == nil && !slices.ContainsFunc(shapes, func(s solve.Shape) bool {
		return s.Term != object.Term && kindsOf(v.solver.Listed(s.Term)) != impl.String
	})
}

// forbidding returns a property that accepts nothing for each of keys that none of shapes declares.
func forbidding(p *model.Schema, keys []string, shapes []solve.Shape) (properties []model.Property) {
	for _, key := range keys {
		if !slices.ContainsFunc(shapes, func(s solve.Shape) bool { return s.Declared(key) != nil }) {
			properties = append(properties, model.Property{Key: key, Schema: &model.Schema{Pos: p.Pos, Pointer: p.Pointer}})
		}
	}
	return properties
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
