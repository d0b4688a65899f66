package dispatch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

type dispatcher struct {
	*step
	union *plan.Type
	steps int // how many more decisions the tree may have
}

func (p *step) dispatchUnions() {
	known := map[*plan.Type][]*plan.Traits{}
	for _, t := range p.Used {
		if t.Form != plan.Union {
			continue
		}
		var candidates []plan.Candidate
		for _, member := range t.Members {
			for _, leaf := range p.leavesOf(member) {
				if known[leaf] == nil {
					for _, view := range leaf.Views() {
						known[leaf] = append(known[leaf], p.traitsOf(leaf, view))
					}
				}
				for _, traits := range known[leaf] {
					candidates = append(candidates, plan.Candidate{Member: member, Traits: traits})
				}
			}
		}
		if slices.ContainsFunc(p.leavesOf(t), func(leaf *plan.Type) bool { return (leaf.Form == plan.Int || leaf.Form == plan.Uint) && !leaf.Closed }) {
			for _, leaf := range t.Leaves {
				leaf.ExactIntegers = leaf.Form == plan.Float
			}
		}
		d := &dispatcher{p, t, 64 + 4*len(candidates)}
		t.Dispatch = d.byKind(candidates)
	}
	for _, t := range p.Used {
		if t.Form == plan.Union {
			p.enrol(t)
		}
	}
}

func (p *step) leavesOf(t *plan.Type) []*plan.Type {
	if t.Form != plan.Union {
		return []*plan.Type{t}
	}
	if t.Leaves == nil {
		seen := map[*plan.Type]bool{}
		for _, member := range t.Members {
			for _, leaf := range p.leavesOf(member) {
				if p.Spend(20) && !seen[leaf] {
					seen[leaf], t.Leaves = true, append(t.Leaves, leaf)
				}
			}
		}
	}
	return t.Leaves
}

// enrol adds union to the Unions of everything under it. An encoder goes straight to a
// leaf, so the count of a oneOf on the way becomes a check of the whole.
func (p *step) enrol(union *plan.Type) {
	seen := map[*plan.Type]bool{}
	var visit func(t *plan.Type)
	visit = func(t *plan.Type) {
		for _, member := range t.Members {
			if seen[member] || !p.Spend(20) {
				continue
			}
			seen[member], member.Unions = true, append(member.Unions, union)
			if member.Form == plan.Union && member.Check != nil {
				union.Check = shapes.WholeCheck(union.Shape)
			}
			visit(member)
		}
	}
	visit(union)
}

func (p *step) traitsOf(variant, leaf *plan.Type) *plan.Traits {
	t := &plan.Traits{Variant: variant, Leaf: leaf, Fields: map[string]*plan.Field{}, Tags: map[string][]wire.Value{}}
	if leaf.Form != plan.Struct {
		return t
	}
	for _, f := range leaf.Fields {
		t.Fields[f.Key] = f
		if values, complete := p.Listing(f.Shape); complete && len(values) > 0 && shapes.Taggable(values) {
			t.Tags[f.Key] = plan.ValuesOf(values)
		}
	}
	return t
}

func membersOf(candidates []plan.Candidate) []*plan.Type {
	var members []*plan.Type
	for _, c := range candidates {
		if len(members) == 0 || members[len(members)-1] != c.Member {
			members = append(members, c.Member)
		}
	}
	return members
}

func (d *dispatcher) keep(candidates []plan.Candidate, want func(plan.Candidate) bool) []plan.Candidate {
	d.Spend(1 + len(candidates)/4)
	var kept []plan.Candidate
	for _, c := range candidates {
		if want(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (d *dispatcher) trial(candidates []plan.Candidate) *plan.Decision {
	members := membersOf(candidates)
	if len(members) > 1 {
		shapes.Overlaps(d.union)
	}
	return &plan.Decision{By: plan.ByTrial, Members: members, Candidates: candidates}
}

func (d *dispatcher) byKind(candidates []plan.Candidate) *plan.Decision {
	decision := &plan.Decision{By: plan.ByKind}
	var groups [][]plan.Candidate
	for _, kind := range []impl.Kind{impl.Boolean, impl.Integer, impl.Fraction, impl.String, impl.Array, impl.Object} {
		group := d.keep(candidates, func(c plan.Candidate) bool { return c.Leaf.Kinds&kind != 0 })
		if group == nil {
			continue
		}
		if i := slices.IndexFunc(groups, func(g []plan.Candidate) bool { return slices.Equal(g, group) }); i >= 0 {
			decision.Cases[i].Kinds |= kind
		} else {
			groups, decision.Cases = append(groups, group), append(decision.Cases, plan.Case{Kinds: kind})
		}
	}
	for i, group := range groups {
		if decision.Cases[i].Kinds != impl.Object {
			decision.Cases[i].Then = d.byValue(group)
		} else if decision.Cases[i].Then = d.soleTag(group); decision.Cases[i].Then == nil {
			decision.Cases[i].Then = d.objects(group, nil)
		}
	}
	if len(groups) == 1 {
		return decision.Cases[0].Then
	}
	return decision
}

func (d *dispatcher) byValue(candidates []plan.Candidate) *plan.Decision {
	listed := func(c plan.Candidate) []wire.Value {
		if c.Leaf.Closed && shapes.Taggable(c.Leaf.Values) {
			return plan.ValuesOf(c.Leaf.Values)
		}
		return nil
	}
	split := d.splitByValue(candidates, listed, func(c plan.Candidate, v wire.Value) bool {
		return c.Leaf.Form == plan.Box || c.Leaf.Form == plan.Opaque || d.Admits(c.Leaf.Shape, v)
	})
	awaitsValues := d.Tolerates(d.union) && !d.union.ByKind && candidates[0].Member.Form == plan.Unit
	if (len(membersOf(candidates)) == 1 && !awaitsValues) || split.values == nil {
		return d.trial(candidates)
	}
	return split.decision(plan.ByValue, d.keep(candidates, func(c plan.Candidate) bool { return listed(c) == nil }), d.trial)
}

// A split is the candidates that remain for each of some values.
type split struct {
	values  []wire.Value
	groups  map[wire.Value][]plan.Candidate
	largest int // the most candidates in a group
}

// splitByValue groups candidates by the values they list. One that lists none joins the groups it admits.
func (d *dispatcher) splitByValue(candidates []plan.Candidate, listed func(plan.Candidate) []wire.Value, admits func(plan.Candidate, wire.Value) bool) split {
	s := split{groups: map[wire.Value][]plan.Candidate{}}
	for _, c := range candidates {
		for _, v := range listed(c) {
			if _, ok := s.groups[v]; !ok {
				s.values, s.groups[v] = append(s.values, v), nil
			}
		}
	}
	for _, c := range candidates {
		values := listed(c)
		if values == nil && d.Spend(len(s.values)) {
			values = slices.DeleteFunc(slices.Clone(s.values), func(v wire.Value) bool { return !admits(c, v) })
		}
		for _, v := range values {
			s.groups[v] = append(s.groups[v], c)
			s.largest = max(s.largest, len(s.groups[v]))
		}
	}
	return s
}

// mostMembers returns the most members that one value leaves.
func (s split) mostMembers() (most int) {
	for _, group := range s.groups {
		most = max(most, len(membersOf(group)))
	}
	return most
}

func (s split) decision(by plan.By, rest []plan.Candidate, then func([]plan.Candidate) *plan.Decision) *plan.Decision {
	decision := &plan.Decision{By: by}
	cases := map[string]int{}
	for _, v := range s.values {
		var key []byte
		for _, c := range s.groups[v] {
			key = fmt.Appendf(key, "%p %p ", c.Member, c.Traits)
		}
		if i, ok := cases[string(key)]; ok {
			decision.Cases[i].Values = append(decision.Cases[i].Values, v)
			continue
		}
		cases[string(key)] = len(decision.Cases)
		decision.Cases = append(decision.Cases, plan.Case{Values: []wire.Value{v}, Then: then(s.groups[v])})
	}
	if rest != nil {
		decision.Else = then(rest)
	}
	return decision
}

// objects tells objects apart by a tag, then by their keys, and last by trial.
func (d *dispatcher) objects(candidates []plan.Candidate, usedTags []string) *plan.Decision {
	if d.steps--; len(membersOf(candidates)) == 1 || d.steps < 0 || !d.Spend(1) {
		return d.trial(candidates)
	}
	ways := []func([]plan.Candidate, []string) *plan.Decision{d.byTag, d.byFirstKey, d.byKey}
	if d.Tolerates(d.union) { // the key is then the tag that may be new, though its value be an enum
		ways[0], ways[1] = ways[1], ways[0]
	}
	for _, way := range ways {
		if decision := way(candidates, usedTags); decision != nil {
			return decision
		}
	}
	return d.trial(candidates)
}

// keysOf returns the keys for which a candidate passes want, in the order first declared.
func keysOf(candidates []plan.Candidate, want func(plan.Candidate, string) bool) []string {
	var keys []string
	seen := map[string]bool{}
	for _, c := range candidates {
		for _, f := range c.Leaf.Fields {
			if !seen[f.Key] && want(c, f.Key) {
				keys, seen[f.Key] = append(keys, f.Key), true
			}
		}
	}
	return keys
}

// byTag picks the key that leaves the fewest members, and of those the first: the decoder finds it soonest.
// For a tolerant decoder the best claim to be the tag comes before that.
func (d *dispatcher) byTag(candidates []plan.Candidate, used []string) *plan.Decision {
	var (
		bestKey   string
		best      split
		bestRest  []plan.Candidate
		bestScore int
		bestClaim model.TagClaim
	)
	for _, key := range keysOf(candidates, func(c plan.Candidate, key string) bool { return c.Tags[key] != nil && !slices.Contains(used, key) }) {
		rest := d.keep(candidates, func(c plan.Candidate) bool { return c.Tags[key] == nil || !c.Requires(key) })
		untold := len(membersOf(rest))
		claim, isTag := bestClaim, true
		if d.Tolerates(d.union) {
			claim, isTag = d.claimOf(key, candidates, untold)
		}
		outranks := func(score int) bool {
			return best.values == nil || cmp.Or(claim.Compare(bestClaim), score-bestScore) < 0
		}
		if !isTag || !outranks(untold) {
			continue
		}
		s := d.splitByValue(candidates, func(c plan.Candidate) []wire.Value { return c.Tags[key] }, func(c plan.Candidate, v wire.Value) bool {
			return c.Allows(key) && (c.Fields[key] == nil || d.Admits(c.Fields[key].Shape, v))
		})
		// A key that may be absent is still a tag where several candidates list values for it.
		tagged := len(d.keep(candidates, func(c plan.Candidate) bool { return c.Tags[key] != nil }))
		useful := s.largest < len(candidates) && (len(rest) < len(candidates) || tagged > 1)
		// A tolerant decoder needs the tag although a variant without one may have any value for it.
		useful = useful || (d.Tolerates(d.union) && len(rest) > 0 && len(rest) < len(candidates) && !shapes.IsVersionKey(key))
		if score := s.mostMembers() + untold; useful && outranks(score) {
			bestKey, best, bestRest, bestScore, bestClaim = key, s, rest, score, claim
		}
	}
	if best.values == nil {
		return nil
	}
	used = append(slices.Clip(used), bestKey)
	decision := best.decision(plan.ByTag, bestRest, func(group []plan.Candidate) *plan.Decision { return d.objects(group, used) })
	decision.Key, decision.Candidates = bestKey, bestRest
	if !slices.ContainsFunc(bestRest, func(c plan.Candidate) bool { return c.Tags[bestKey] == nil }) {
		decision.Absent, decision.Else = decision.Else, nil
	}
	return decision
}

func (d *dispatcher) byFirstKey(candidates []plan.Candidate, used []string) *plan.Decision {
	if slices.ContainsFunc(candidates, func(c plan.Candidate) bool { return !c.Leaf.IsWrapper() }) {
		return nil
	}
	s := d.splitByValue(candidates, func(c plan.Candidate) []wire.Value { return []wire.Value{plan.TextValue(c.Leaf.Fields[0].Key)} }, nil)
	if len(s.values) == 1 {
		return nil
	}
	decision := s.decision(plan.ByFirstKey, nil, func(group []plan.Candidate) *plan.Decision { return d.objects(group, used) })
	decision.Candidates = candidates
	return decision
}

func (d *dispatcher) byKey(candidates []plan.Candidate, used []string) *plan.Decision {
	var (
		bestKey       string
		with, without []plan.Candidate
		least         = len(candidates)
	)
	for _, key := range keysOf(candidates, func(c plan.Candidate, key string) bool { return c.Requires(key) }) {
		present := d.keep(candidates, func(c plan.Candidate) bool { return c.Allows(key) })
		absent := d.keep(candidates, func(c plan.Candidate) bool { return !c.Requires(key) })
		if size := max(len(present), len(absent)); size < least {
			bestKey, with, without, least = key, present, absent, size
		}
	}
	if with == nil {
		return nil
	}
	return &plan.Decision{By: plan.ByKey, Key: bestKey, Cases: []plan.Case{{Then: d.objects(with, used)}}, Else: d.objects(without, used), Candidates: candidates}
}
