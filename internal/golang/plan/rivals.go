package plan

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// maxRivals is the longest trial whose variants are compared with each other.
const maxRivals = 32

// warnOfRivals reports each variant of a trial that can be encoded and then decoded as another.
func (p *planner) warnOfRivals() {
	for _, t := range p.types {
		// Where a discriminator decides, the variant for the values that it does not name overlaps on purpose.
		if t.Form != Union || slices.ContainsFunc(t.shape.atoms, func(a *atom) bool { return a.source.Discriminator != nil && a.source.Discriminator.Decides }) {
			continue
		}
		for _, d := range t.Dispatch.all() {
			if len(d.Members) > 1 {
				p.compareRivals(t, d.candidates)
			}
		}
	}
}

func (p *planner) compareRivals(union *Type, candidates []candidate) {
	written := func(c candidate) *model.Schema {
		return cmp.Or(union.branches[slices.Index(union.Members, c.member)].schema, c.member.source(), union.source())
	}
	members := membersOf(candidates)
	if len(members) > maxRivals || len(candidates) > maxRivals*maxRivals {
		if union.oneOf == nil && !p.eachHasOwnTag(candidates) {
			p.plan.Warnings.AddAbout(written(candidates[0]).Pos, written(candidates[0]).Pos,
				"no tag tells this variant and %d others apart, so a value of one may be decoded as another", len(members)-1)
		}
		return
	}
	for i, c := range candidates {
		at, tags := written(c).Pos, p.absentTags(c, candidates)
		if first := slices.IndexFunc(candidates[:i], func(r candidate) bool { return covers(r.member, c.member) }); first >= 0 {
			line := written(candidates[first]).Pos.Line
			if union.oneOf != nil {
				p.plan.Warnings.AddAbout(at, at, "oneOf refuses every value of this variant: the one on line %d takes them too", line)
				continue
			} else if len(c.fields) == len(candidates[first].fields) {
				p.plan.Warnings.AddAbout(at, at, "this variant is never decoded: the earlier one on line %d takes all its values", line)
				continue
			}
		}
		for j, rival := range candidates {
			if union.oneOf == nil && rival.variant != c.variant && rival.member != c.member && p.mayTake(rival, c, j < i, tags) {
				p.plan.Warnings.AddAbout(at, at, "%s cannot always be told apart from %s, on line %d: a value that fits both is decoded as that; give each a tag or merge them, in the schema or with -patch",
					c.variant.Name, rival.variant.Name, written(rival).Pos.Line)
				break
			}
		}
	}
}

// eachHasOwnTag reports whether the candidates have one key, with a value for each that no other has.
// An encoder then writes that wherever it is needed.
func (p *planner) eachHasOwnTag(candidates []candidate) bool {
	return slices.ContainsFunc(p.absentTags(candidates[0], candidates), func(tag AbsentTag) bool {
		seen := map[wire.Value]bool{}
		return !slices.ContainsFunc(candidates, func(c candidate) bool {
			values := c.tags[tag.Field.Key]
			if len(values) != 1 || seen[values[0]] {
				return true
			}
			seen[values[0]] = true
			return false
		})
	})
}

// mayTake reports whether rival may be chosen for a value of c that has only keys that c declares, and those of tags.
func (p *planner) mayTake(rival, c candidate, earlier bool, tags []AbsentTag) bool {
	if c.leaf.Form != Struct {
		outranks := c.leaf.Kinds&impl.Object != 0 && len(rival.fields) > 0
		// An opaque variant has no shape but its kinds.
		return (earlier || outranks) && p.meet(shape{rival.leaf.shape.atoms, rival.leaf.Kinds}, shape{c.leaf.shape.atoms, c.leaf.Kinds})
	}
	shared := func(key string) bool {
		a, b := rival.fields[key], c.fields[key]
		return a != nil && b != nil && p.meet(a.shape, b.shape)
	}
	// c declares all the keys, so rival wins only on a tie.
	return earlier && rival.leaf.Kinds&impl.Object != 0 && !p.excludes(c, rival) && !p.excludes(rival, c) &&
		!slices.ContainsFunc(slices.Concat(rival.leaf.Fields, c.leaf.Fields), func(f *Field) bool { return f.Required && !shared(f.Key) }) &&
		!slices.ContainsFunc(c.leaf.Fields, func(f *Field) bool { return f.Fixed && !shared(f.Key) }) &&
		!slices.ContainsFunc(tags, func(tag AbsentTag) bool {
			other := rival.fields[tag.Field.Key]
			return other == nil || !p.admits(other.shape, tag.Value)
		})
}

// excludes reports whether c has a "not" that names the tags of other, as a variant for all other tags does.
func (p *planner) excludes(c, other candidate) bool {
	var takes func(s *model.Schema) bool
	takes = func(s *model.Schema) bool {
		const plain = model.KeyType | model.KeyProperties | model.KeyRequired | model.KeyAnyOf
		return p.spend(1) && s.Has(model.Constraints&^plain) == 0 && s.Kinds&impl.Object != 0 &&
			(s.AnyOf == nil || slices.ContainsFunc(s.AnyOf, takes)) &&
			!slices.ContainsFunc(s.Required, func(key string) bool { return !other.requires(key) }) &&
			!slices.ContainsFunc(s.Properties, func(tag model.Property) bool {
				f := other.fields[tag.Key]
				return f == nil || !f.Fixed || !p.admits(p.shapeOf(tag.Schema), f.Ref.Type.Value)
			})
	}
	return slices.ContainsFunc(c.leaf.shape.atoms, func(a *atom) bool { return a.Not != nil && takes(a.Not) })
}

// meet reports whether some value may fit both shapes, looking one level into an object or array.
func (p *planner) meet(a, b shape) bool {
	s := p.both(a, b)
	if s.kinds != impl.Array {
		return !p.empty(s)
	}
	least, most, prefix := lengthsOf(s)
	for i := range min(least, int64(prefix)+1) {
		if sources, _ := schemasForIndex(s, int(i)); p.empty(p.shapeOfAll(sources)) {
			return false
		}
	}
	return most == nil || least <= *most
}

// covers reports whether wide is an open struct that is seen to take every value of narrow.
func covers(wide, narrow *Type) bool {
	if wide.Form != Struct || narrow.Form != Struct || wide.Check != nil || len(wide.Groups) != 1 || wide.Groups[0].Tolerated ||
		wide.Groups[0].Ref.Type.Kinds != impl.AnyKind {
		return false
	}
	fields := map[string]*Field{}
	for _, f := range narrow.Fields {
		fields[f.Key] = f
	}
	return !slices.ContainsFunc(wide.Fields, func(f *Field) bool {
		other := fields[f.Key]
		return other == nil || other.Ref != f.Ref || (f.Required && !other.Required)
	})
}
