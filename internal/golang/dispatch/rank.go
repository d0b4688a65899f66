package dispatch

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// rankVariants turns each trial among objects into one that first tries the variant that declares
// most of the keys present. It also gives the same table to each dispatch by keys, which needs it
// to blame the nearest variant.
func (p *step) rankVariants() {
	for _, t := range p.Used {
		if t.Form == plan.Union {
			rankDecision(t.Dispatch, false)
		}
	}
}

func rankDecision(d *plan.Decision, blamed bool) {
	switch {
	case d.By == plan.ByKey && !blamed:
		d.Keys, blamed = variantTable(d.Candidates), true
	case len(d.Members) > 1 && slices.ContainsFunc(d.Candidates, func(c plan.Candidate) bool { return c.Leaf.Form == plan.Struct }):
		d.Candidates, d.Members = attempts(d.Candidates)
		d.Keys = variantTable(d.Candidates)
	}
	for _, next := range d.Next() {
		rankDecision(next, blamed)
	}
}

// attempts returns the candidates without repeats, and the type to decode for each. That is the
// leaf itself, whose keys are known, unless a union on the way there has a check.
func attempts(candidates []plan.Candidate) (kept []plan.Candidate, types []*plan.Type) {
	seen := map[plan.Candidate]bool{}
	for _, c := range candidates {
		target := c.Variant
		if c.Member.Check != nil {
			target = c.Member
		}
		if key := (plan.Candidate{Member: target, Traits: c.Traits}); !seen[key] {
			seen[key], kept, types = true, append(kept, c), append(types, target)
		}
	}
	return kept, types
}

func variantTable(candidates []plan.Candidate) *plan.VariantTable {
	table := new(plan.VariantTable)
	for _, c := range candidates {
		keys := plan.VariantKeys{Variant: c.Variant, Own: c.Variant == c.Leaf && c.Leaf.Form != plan.Tuple, Closed: c.Leaf.Form == plan.Struct && c.Leaf.Groups == nil}
		for _, f := range c.Leaf.Fields {
			if f.Required {
				keys.Required = append(keys.Required, f.Key)
			} else if !f.Forbidden {
				keys.Optional = append(keys.Optional, f.Key)
			}
		}
		table.Variants = append(table.Variants, keys)
	}
	return table
}

// findAbsentTags notes the tags that an encoder may have to fill in: those of the leaves that end in a trial.
func (p *step) findAbsentTags() {
	for _, t := range p.Used {
		if t.Form != plan.Union {
			continue
		}
		t.AbsentTags = map[*plan.Type][]plan.AbsentTag{}
		seen := map[*plan.Decision]bool{}
		for queue := []*plan.Decision{t.Dispatch}; len(queue) > 0 && p.Spend(1); queue = queue[1:] {
			d := queue[0]
			if seen[d] {
				continue
			}
			seen[d], queue = true, append(queue, d.Next()...)
			for _, member := range d.Members {
				if member.Form == plan.Union {
					queue = append(queue, member.Dispatch)
				}
			}
			if d.By == plan.ByTrial && d.Keys != nil {
				for _, c := range d.Candidates {
					p.addAbsentTags(t, c, d.Candidates)
				}
			}
		}
	}
}

func (p *step) addAbsentTags(t *plan.Type, c plan.Candidate, rivals []plan.Candidate) {
	for _, tag := range p.absentTags(c, rivals) {
		if !slices.Contains(t.AbsentTags[c.Variant], tag) {
			t.AbsentTags[c.Variant] = append(t.AbsentTags[c.Variant], tag)
		}
	}
}

// absentTags returns the optional keys of c that say what it is and nothing more. A key that can
// only be true may be a switch instead, so it counts only where a default or a rival shows otherwise.
// One with several values counts only with a default, or where a discriminator says that each names c.
func (p *step) absentTags(c plan.Candidate, rivals []plan.Candidate) []plan.AbsentTag {
	if c.Variant != c.Leaf {
		return nil
	}
	var tags []plan.AbsentTag
	for _, f := range c.Leaf.Fields {
		values := slices.DeleteFunc(slices.Clone(c.Tags[f.Key]), func(v wire.Value) bool { return plan.KindOf(v) == impl.Null })
		if f.Always() || len(values) == 0 {
			continue
		}
		contested := slices.ContainsFunc(rivals, func(r plan.Candidate) bool {
			return r.Tags[f.Key] != nil && !slices.ContainsFunc(r.Tags[f.Key], func(v wire.Value) bool { return slices.Contains(values, v) })
		})
		preset := slices.IndexFunc(values, func(v wire.Value) bool { return v.String() == f.Doc.Default })
		switch {
		case len(values) == 1 && (contested || preset == 0 || plan.KindOf(values[0]) == impl.String):
			tags = append(tags, plan.AbsentTag{Field: f, Value: values[0]})
		case contested && preset >= 0:
			tags = append(tags, plan.AbsentTag{Field: f, Value: values[preset]})
		case contested && p.Discriminates(f):
			tags = append(tags, plan.AbsentTag{Field: f, Value: values[0]})
		}
	}
	return tags
}
