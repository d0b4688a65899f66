package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// closeVariants looks for a union in s whose alternatives bring keys of their own, and of which
// an object fits only one. It closes each alternative in place of s, which gives a union of
// closed structs, and reports whether there was such a union. sure is what is always evaluated.
func (c closer) closeVariants(s *model.Schema, beside []*model.Schema, sure coverage) bool {
	around := append(slices.Clip(beside), s)
	for _, holder := range merged(s) {
		for _, keyword := range []model.Keywords{model.KeyOneOf, model.KeyAnyOf} {
			open := holder.Under(keyword)
			if c.checks[holder] || !slices.ContainsFunc(c.evaluators(impl.Object, open...), sure.lacks) {
				continue
			}
			apart := c.apart(holder, keyword, around)
			if !apart && keyword == model.KeyAnyOf {
				continue
			}
			union := holder.Only(keyword | model.KeyDiscriminator)
			c.remove(s, holder, keyword)
			closed := map[*model.Schema]*model.Schema{}
			union.Replace(model.AllKeywords, func(alternative *model.Schema) *model.Schema {
				if closed[alternative] == nil {
					closed[alternative] = c.variantOf(alternative)
					c.closeObject(closed[alternative], around)
				}
				return closed[alternative]
			})
			c.attach(s, union)
			if !apart { // an object that fits two of the open alternatives must still be refused
				count := c.anything()
				count.OneOf = open
				c.demand(s, c.choose(&condition{fits: c.anything()}, count, nil))
			}
			return true
		}
	}
	return false
}

// variantOf returns a schema with the meaning and the annotations of an alternative, which may be changed.
func (c closer) variantOf(alternative *model.Schema) *model.Schema {
	variant := c.copy(alternative)
	if alternative.Name == "" {
		variant.GoTypeName, alternative.GoTypeName = alternative.GoTypeName, ""
	}
	return variant
}

// remove takes a union from holder as s sees it. The schemas on the way there are copied, since others may use them.
func (c closer) remove(s, holder *model.Schema, keyword model.Keywords) {
	if s == holder {
		*s = *s.Without(keyword | model.KeyDiscriminator)
		return
	}
	s.Replace(model.KeyRef|model.KeyAllOf, func(part *model.Schema) *model.Schema {
		if parts := merged(part); !c.spend(len(parts), c.rest, c.keyword) || !slices.Contains(parts, holder) {
			return part
		}
		own := c.copy(part)
		if part == holder {
			c.remove(own, own, keyword)
		} else {
			c.remove(own, holder, keyword)
		}
		return own
	})
}

func (c closer) attach(s, union *model.Schema) {
	if s.AnyOf != nil || s.OneOf != nil {
		part := c.anything()
		s.AllOf, s = append(slices.Clip(s.AllOf), part), part
	}
	s.AnyOf, s.OneOf, s.Discriminator = union.AnyOf, union.OneOf, union.Discriminator
}

// An outline is what shows that no object fits two alternatives.
type outline struct {
	objects  bool
	required []string
	listed   map[string][]wire.Value
	// evaluated holds all keys that may be evaluated.
	evaluated coverage
}

// apart reports whether an object that fits one alternative of a union, and all of around, is seen
// to fit no other. Under a oneOf that is being closed, it has none but evaluated keys.
func (c closer) apart(holder *model.Schema, keyword model.Keywords, around []*model.Schema) bool {
	written, alternatives := *holder, holder.Under(keyword)
	closed := keyword == model.KeyOneOf && c.rest.Kinds == 0
	var common []string
	for _, part := range merged(around...) {
		common = append(common, part.Required...)
	}
	// Each alternative is to be seen with what is around, and without the others.
	*holder = *holder.Without(keyword)
	others := c.evaluators(impl.Object, around...)
	*holder = written
	outlines := make([]outline, len(alternatives))
	for i, alternative := range alternatives {
		o := outline{objects: true, required: slices.Clone(common), listed: map[string][]wire.Value{}}
		for _, part := range merged(alternative) {
			o.objects, o.required = o.objects && part.Kinds&impl.Object != 0, append(o.required, part.Required...)
		}
		evaluators := c.evaluators(impl.Object, alternative)
		for _, key := range keysOf(evaluators) {
			o.listed[key] = listedFor(alternative, key)
		}
		o.evaluated = coverageOf(append(evaluators, others...))
		o.evaluated.all = o.evaluated.all || !closed
		outlines[i] = o
	}
	for i, a := range outlines {
		if !c.spend(len(outlines), c.rest, c.keyword) {
			return false
		}
		for j, b := range outlines {
			if i != j && a.objects && b.objects && !a.excludes(b) && !a.differs(b, a.required) {
				return false
			}
		}
	}
	return true
}

// excludes reports whether b requires a key that an object of a lacks, or has another value for.
func (a outline) excludes(b outline) bool {
	return a.differs(b, b.required) || slices.ContainsFunc(b.required, func(key string) bool { return !a.evaluated.has(key) })
}

// differs reports whether a and b have no value in common for one of keys.
func (a outline) differs(b outline, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return a.listed[key] != nil && b.listed[key] != nil &&
			!slices.ContainsFunc(a.listed[key], func(v wire.Value) bool { return slices.ContainsFunc(b.listed[key], v.Equal) })
	})
}
