package dispatch

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// soleTag returns a decision on the tag of a union's only object variant, so that a second can be told from it, or nil.
func (d *dispatcher) soleTag(candidates []plan.Candidate) *plan.Decision {
	if !d.Tolerates(d.union) || d.union.ByKind || len(candidates) != 1 || candidates[0].Member.Form == plan.Union {
		return nil
	}
	var tag *plan.Field
	for _, f := range candidates[0].Leaf.Fields {
		if f.Fixed && f.Required && f.Ref.Type.Form == plan.String && !shapes.IsVersionKey(f.Key) && (tag == nil || slices.Contains(model.UsualTags, f.Key)) {
			tag = f
		}
	}
	switch leaf := candidates[0].Leaf; {
	case tag != nil:
		values := []wire.Value{tag.Ref.Type.Value}
		return &plan.Decision{By: plan.ByTag, Key: tag.Key, Cases: []plan.Case{{Values: values, Then: d.trial(candidates)}}}
	case leaf.IsWrapper() && !slices.ContainsFunc(d.union.Members, func(t *plan.Type) bool { return t != leaf && !t.Closed }):
		keys := []wire.Value{plan.TextValue(leaf.Fields[0].Key)}
		return &plan.Decision{By: plan.ByFirstKey, Cases: []plan.Case{{Values: keys, Then: d.trial(candidates)}}, Candidates: candidates}
	}
	return nil
}

// claimOf says what speaks for key as the tag of candidates, of which untold members may lack its values.
// It reports false for a mere enum: one of several values, the same wherever it is listed, under a key that is no usual tag.
func (d *dispatcher) claimOf(key string, candidates []plan.Candidate, untold int) (model.TagClaim, bool) {
	claim := model.TagClaim{Key: key, Missing: untold, Constant: true, Switch: true}
	var first []wire.Value
	differs := false
	for _, c := range candidates {
		values := c.Tags[key]
		if values == nil {
			continue
		}
		if first == nil {
			first = values
		}
		differs = differs || !slices.Equal(values, first)
		claim.Named = claim.Named || d.Discriminates(c.Fields[key])
		claim.Constant = claim.Constant && len(values) == 1
		claim.Switch = claim.Switch && plan.KindOf(values[0]) == impl.Boolean
	}
	return claim, claim.Named || claim.Constant || differs || slices.Contains(model.UsualTags, key)
}

// tolerateUnions gives a variant for unknown tags to each union that has tags. It also turns the
// steps that rely on closed objects into trials, whose first round is strict.
func (p *step) tolerateUnions() {
	for _, t := range p.Used {
		if t.Form != plan.Union || t.ByKind || !p.Tolerates(t) {
			continue
		}
		for queue := []*plan.Decision{t.Dispatch}; len(queue) > 0; queue = append(queue[1:], queue[0].Next()...) {
			d := queue[0]
			trial := plan.Decision{By: plan.ByTrial, Members: membersOf(d.Candidates), Candidates: d.Candidates}
			switch d.By {
			case plan.ByKey:
				*d = trial
			case plan.ByFirstKey:
				d.Else = &trial
			}
			if d.TagKinds = unknownKinds(d); d.TagKinds != 0 {
				d.Unknown = unknownVariant(t)
			}
		}
	}
}

// unknownKinds returns the kinds of value that d may find a new tag to have.
func unknownKinds(d *plan.Decision) impl.Kind {
	switch {
	case d.By == plan.ByTag && slices.ContainsFunc(d.Candidates, func(c plan.Candidate) bool { return c.Fields[d.Key] != nil && c.Tags[d.Key] == nil }):
		return 0 // the schema has a variant for other tags
	case d.By == plan.ByTag, d.By == plan.ByFirstKey, d.By == plan.ByValue && d.Else == nil:
		var kinds impl.Kind
		for _, c := range d.Cases {
			for _, v := range c.Values {
				kinds |= plan.KindOf(v)
			}
		}
		return kinds & (impl.String | impl.Integer)
	}
	return 0
}

func unknownVariant(t *plan.Type) *plan.Type {
	if t.Unknown == nil {
		t.Unknown = &plan.Type{Form: plan.Unknown, Declared: true, Unions: append(slices.Clone(t.Unions), t)}
		t.Members = append(t.Members, t.Unknown)
		for _, union := range t.Unknown.Unions {
			union.Leaves = append(union.Leaves, t.Unknown)
		}
	}
	return t.Unknown
}
