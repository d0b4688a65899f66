package dispatch

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// warnOfRivals reports each variant of a trial that can be encoded and then decoded as another.
func (p *step) warnOfRivals() {
	for _, t := range p.Used {
		if t.Form != plan.Union || slices.ContainsFunc(t.Shape.Atoms, overlapsOnPurpose) {
			continue
		}
		for _, d := range t.Dispatch.All() {
			if len(d.Members) > 1 {
				p.compareRivals(t, d.Candidates)
			}
		}
	}
}

// overlapsOnPurpose reports whether a response's status tells the variants of a union apart, or a
// discriminator does, whose variant for the values that it does not name may overlap with the others.
func overlapsOnPurpose(a *plan.Atom) bool {
	return a.Source.Annotation(model.ByStatusKey) != nil || (a.Source.Discriminator != nil && a.Source.Discriminator.Decides)
}

func (p *step) compareRivals(union *plan.Type, candidates []plan.Candidate) {
	written := func(c plan.Candidate) *model.Schema {
		return cmp.Or(union.Branches[slices.Index(union.Members, c.Member)].Schema, c.Member.Source(), union.Source())
	}
	members := membersOf(candidates)
	if len(members) > shapes.MaxRivals || len(candidates) > shapes.MaxRivals*shapes.MaxRivals {
		if union.OneOf == nil && !p.eachHasOwnTag(candidates) {
			p.Plan.Warnings.AddAbout(written(candidates[0]).Pos, written(candidates[0]).Pos,
				"no tag tells this variant and %d others apart, so a value of one may be decoded as another", len(members)-1)
		}
		return
	}
	for i, c := range candidates {
		at, tags := written(c).Pos, p.absentTags(c, candidates)
		if first := slices.IndexFunc(candidates[:i], func(r plan.Candidate) bool { return covers(r.Member, c.Member) }); first >= 0 {
			line := written(candidates[first]).Pos.Line
			if union.OneOf != nil {
				p.Plan.Warnings.AddAbout(at, at, "oneOf refuses every value of this variant: the one on line %d takes them too", line)
				continue
			} else if len(c.Fields) == len(candidates[first].Fields) {
				p.Plan.Warnings.AddAbout(at, at, "this variant is never decoded: the earlier one on line %d takes all its values", line)
				continue
			}
		}
		for j, rival := range candidates {
			if union.OneOf == nil && rival.Variant != c.Variant && rival.Member != c.Member && p.mayTake(rival, c, j < i, tags) {
				p.Plan.Warnings.AddAbout(at, at, "%s cannot always be told apart from %s, on line %d: a value that fits both is decoded as that; give each a tag or merge them, in the schema or with -patch",
					c.Variant.Name, rival.Variant.Name, written(rival).Pos.Line)
				break
			}
		}
	}
}

// eachHasOwnTag reports whether the candidates have one key, with a value for each that no other has.
// An encoder then writes that wherever it is needed.
func (p *step) eachHasOwnTag(candidates []plan.Candidate) bool {
	return slices.ContainsFunc(p.absentTags(candidates[0], candidates), func(tag plan.AbsentTag) bool {
		seen := map[wire.Value]bool{}
		return !slices.ContainsFunc(candidates, func(c plan.Candidate) bool {
			values := c.Tags[tag.Field.Key]
			if len(values) != 1 || seen[values[0]] {
				return true
			}
			seen[values[0]] = true
			return false
		})
	})
}

// mayTake reports whether rival may be chosen for a value of c that has only keys that c declares, and those of tags.
func (p *step) mayTake(rival, c plan.Candidate, earlier bool, tags []plan.AbsentTag) bool {
	if c.Leaf.Form != plan.Struct {
		outranks := c.Leaf.Kinds&impl.Object != 0 && len(rival.Fields) > 0
		// An opaque variant has no shape but its kinds.
		return (earlier || outranks) && p.Meet(plan.Shape{Atoms: rival.Leaf.Shape.Atoms, Kinds: rival.Leaf.Kinds}, plan.Shape{Atoms: c.Leaf.Shape.Atoms, Kinds: c.Leaf.Kinds})
	}
	shared := func(key string) bool {
		a, b := rival.Fields[key], c.Fields[key]
		return a != nil && b != nil && p.Meet(a.Shape, b.Shape)
	}
	// c declares all the keys, so rival wins only on a tie.
	return earlier && rival.Leaf.Kinds&impl.Object != 0 && !p.excludes(c, rival) && !p.excludes(rival, c) &&
		!slices.ContainsFunc(slices.Concat(rival.Leaf.Fields, c.Leaf.Fields), func(f *plan.Field) bool { return f.Required && !shared(f.Key) }) &&
		!slices.ContainsFunc(c.Leaf.Fields, func(f *plan.Field) bool { return f.Fixed && !shared(f.Key) }) &&
		!slices.ContainsFunc(tags, func(tag plan.AbsentTag) bool {
			other := rival.Fields[tag.Field.Key]
			return other == nil || !p.Admits(other.Shape, tag.Value)
		})
}

// excludes reports whether c has a "not" that names the tags of other, as a variant for all other tags does.
func (p *step) excludes(c, other plan.Candidate) bool {
	var takes func(s *model.Schema) bool
	takes = func(s *model.Schema) bool {
		const plain = model.KeyType | model.KeyProperties | model.KeyRequired | model.KeyAnyOf
		return p.Spend(1) && s.Has(model.Constraints&^plain) == 0 && s.Kinds&impl.Object != 0 &&
			(s.AnyOf == nil || slices.ContainsFunc(s.AnyOf, takes)) &&
			!slices.ContainsFunc(s.Required, func(key string) bool { return !other.Requires(key) }) &&
			!slices.ContainsFunc(s.Properties, func(tag model.Property) bool {
				f := other.Fields[tag.Key]
				return f == nil || !f.Fixed || !p.Admits(p.ShapeOf(tag.Schema), f.Ref.Type.Value)
			})
	}
	return slices.ContainsFunc(c.Leaf.Shape.Atoms, func(a *plan.Atom) bool { return a.Not != nil && takes(a.Not) })
}

// covers reports whether wide is an open struct that is seen to take every value of narrow.
func covers(wide, narrow *plan.Type) bool {
	if wide.Form != plan.Struct || narrow.Form != plan.Struct || wide.Check != nil || len(wide.Groups) != 1 || wide.Groups[0].Tolerated ||
		wide.Groups[0].Ref.Type.Kinds != impl.AnyKind {
		return false
	}
	fields := map[string]*plan.Field{}
	for _, f := range narrow.Fields {
		fields[f.Key] = f
	}
	return !slices.ContainsFunc(wide.Fields, func(f *plan.Field) bool {
		other := fields[f.Key]
		return other == nil || other.Ref != f.Ref || (f.Required && !other.Required)
	})
}
