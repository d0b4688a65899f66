package plan

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A VariantTable holds the keys of the variants that a decision chooses among.
type VariantTable struct {
	Variants []VariantKeys
}

// A VariantKeys is the keys that an object variant declares.
type VariantKeys struct {
	// Variant is the Go type. Own is set where that declares these keys itself, as a bound type does not.
	Variant            *Type
	Own                bool
	Required, Optional []string
	// Closed is set where the schema refuses all others.
	Closed bool
}

// An AbsentTag is a tag that a variant may go without, and the value that is written for it
// where the message would otherwise be read as another variant.
type AbsentTag struct {
	Field *Field
	Value wire.Value
}

// rankVariants turns each trial among objects into one that first tries the variant that declares
// most of the keys present. It also gives the same table to each dispatch by keys, which needs it
// to blame the nearest variant.
func (p *planner) rankVariants() {
	for _, t := range p.types {
		if t.Form == Union {
			t.Dispatch.rank(false)
		}
	}
}

func (d *Decision) rank(blamed bool) {
	switch {
	case d.By == ByKey && !blamed:
		d.Keys, blamed = variantTable(d.candidates), true
	case len(d.Members) > 1 && slices.ContainsFunc(d.candidates, func(c candidate) bool { return c.leaf.Form == Struct }):
		d.candidates, d.Members = attempts(d.candidates)
		d.Keys = variantTable(d.candidates)
	}
	for _, next := range d.next() {
		next.rank(blamed)
	}
}

// attempts returns the candidates without repeats, and the type to decode for each. That is the
// leaf itself, whose keys are known, unless a union on the way there has a check.
func attempts(candidates []candidate) (kept []candidate, types []*Type) {
	seen := map[candidate]bool{}
	for _, c := range candidates {
		target := c.variant
		if c.member.Check != nil {
			target = c.member
		}
		if key := (candidate{target, c.traits}); !seen[key] {
			seen[key], kept, types = true, append(kept, c), append(types, target)
		}
	}
	return kept, types
}

func variantTable(candidates []candidate) *VariantTable {
	table := new(VariantTable)
	for _, c := range candidates {
		keys := VariantKeys{Variant: c.variant, Own: c.variant == c.leaf && c.leaf.Form != Tuple, Closed: c.leaf.Form == Struct && c.leaf.Groups == nil}
		for _, f := range c.leaf.Fields {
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
func (p *planner) findAbsentTags() {
	for _, t := range p.types {
		if t.Form != Union {
			continue
		}
		t.AbsentTags = map[*Type][]AbsentTag{}
		seen := map[*Decision]bool{}
		for queue := []*Decision{t.Dispatch}; len(queue) > 0 && p.spend(1); queue = queue[1:] {
			d := queue[0]
			if seen[d] {
				continue
			}
			seen[d], queue = true, append(queue, d.next()...)
			for _, member := range d.Members {
				if member.Form == Union {
					queue = append(queue, member.Dispatch)
				}
			}
			if d.By == ByTrial && d.Keys != nil {
				for _, c := range d.candidates {
					p.addAbsentTags(t, c, d.candidates)
				}
			}
		}
	}
}

func (p *planner) addAbsentTags(t *Type, c candidate, rivals []candidate) {
	for _, tag := range p.absentTags(c, rivals) {
		if !slices.Contains(t.AbsentTags[c.variant], tag) {
			t.AbsentTags[c.variant] = append(t.AbsentTags[c.variant], tag)
		}
	}
}

// absentTags returns the optional keys of c that say what it is and nothing more. A key that can
// only be true may be a switch instead, so it counts only where a default or a rival shows otherwise.
// One with several values counts only with a default, or where a discriminator says that each names c.
func (p *planner) absentTags(c candidate, rivals []candidate) []AbsentTag {
	if c.variant != c.leaf {
		return nil
	}
	var tags []AbsentTag
	for _, f := range c.leaf.Fields {
		values := slices.DeleteFunc(slices.Clone(c.tags[f.Key]), func(v wire.Value) bool { return kindOf(v) == impl.Null })
		if f.Always() || len(values) == 0 {
			continue
		}
		contested := slices.ContainsFunc(rivals, func(r candidate) bool {
			return r.tags[f.Key] != nil && !slices.ContainsFunc(r.tags[f.Key], func(v wire.Value) bool { return slices.Contains(values, v) })
		})
		preset := slices.IndexFunc(values, func(v wire.Value) bool { return v.String() == f.Doc.Default })
		switch {
		case len(values) == 1 && (contested || preset == 0 || kindOf(values[0]) == impl.String):
			tags = append(tags, AbsentTag{f, values[0]})
		case contested && preset >= 0:
			tags = append(tags, AbsentTag{f, values[preset]})
		case contested && p.discriminates(f):
			tags = append(tags, AbsentTag{f, values[0]})
		}
	}
	return tags
}
