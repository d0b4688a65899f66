package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/textfile"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// A candidate is a leaf that a value may still be, and the direct member it lies under.
// A step drops only the candidates that cannot match, so where every route ends at one
// member the variants are proved disjoint.
type candidate struct {
	member *Type
	*traits
}

// traits is what dispatch can see of a leaf.
type traits struct {
	// variant is the Go type, and leaf the type of its values. They differ for a bound type.
	variant, leaf *Type
	fields        map[string]*Field
	tags          map[string][]wire.Value // the scalars that a key is limited to
}

type dispatcher struct {
	*planner
	union *Type
	steps int // how many more decisions the tree may have
}

func (p *planner) dispatchUnions() {
	known := map[*Type][]*traits{}
	for _, t := range p.types {
		if t.Form != Union {
			continue
		}
		var candidates []candidate
		for _, member := range t.Members {
			for _, leaf := range p.leavesOf(member) {
				if known[leaf] == nil {
					for _, view := range leaf.views() {
						known[leaf] = append(known[leaf], p.traitsOf(leaf, view))
					}
				}
				for _, traits := range known[leaf] {
					candidates = append(candidates, candidate{member, traits})
				}
			}
		}
		if slices.ContainsFunc(p.leavesOf(t), func(leaf *Type) bool { return (leaf.Form == Int || leaf.Form == Uint) && !leaf.closed }) {
			for _, leaf := range t.Leaves {
				leaf.ExactIntegers = leaf.Form == Float
			}
		}
		d := &dispatcher{p, t, 64 + 4*len(candidates)}
		t.Dispatch = d.byKind(candidates)
	}
	for _, t := range p.types {
		if t.Form == Union {
			p.enrol(t)
		}
	}
}

func (p *planner) leavesOf(t *Type) []*Type {
	if t.Form != Union {
		return []*Type{t}
	}
	if t.Leaves == nil {
		seen := map[*Type]bool{}
		for _, member := range t.Members {
			for _, leaf := range p.leavesOf(member) {
				if p.spend(20) && !seen[leaf] {
					seen[leaf], t.Leaves = true, append(t.Leaves, leaf)
				}
			}
		}
	}
	return t.Leaves
}

// enrol adds union to the Unions of everything under it. An encoder goes straight to a
// leaf, so the count of a oneOf on the way becomes a check of the whole.
func (p *planner) enrol(union *Type) {
	seen := map[*Type]bool{}
	var visit func(t *Type)
	visit = func(t *Type) {
		for _, member := range t.Members {
			if seen[member] || !p.spend(20) {
				continue
			}
			seen[member], member.Unions = true, append(member.Unions, union)
			if member.Form == Union && member.Check != nil {
				union.Check = wholeCheck(union.shape)
			}
			visit(member)
		}
	}
	visit(union)
}

func (p *planner) traitsOf(variant, leaf *Type) *traits {
	t := &traits{variant: variant, leaf: leaf, fields: map[string]*Field{}, tags: map[string][]wire.Value{}}
	if leaf.Form != Struct {
		return t
	}
	for _, f := range leaf.Fields {
		t.fields[f.Key] = f
		if values, complete := p.listing(f.shape); complete && len(values) > 0 && taggable(values) {
			t.tags[f.Key] = valuesOf(values)
		}
	}
	return t
}

// taggable reports whether the decoder's look-ahead spells each value as its JSON does.
func taggable(values []listed) bool {
	return !slices.ContainsFunc(values, func(l listed) bool {
		kind := kindOf(l.value)
		return kind&(containers|impl.Fraction) != 0 || (kind == impl.Integer && !holds(Int, l.value))
	})
}

func (t *traits) allows(key string) bool {
	if f := t.fields[key]; f != nil {
		return !f.Forbidden
	}
	return t.leaf.Form != Struct || t.leaf.Groups != nil
}

func (t *traits) requires(key string) bool { return t.fields[key] != nil && t.fields[key].Required }

func membersOf(candidates []candidate) []*Type {
	var members []*Type
	for _, c := range candidates {
		if len(members) == 0 || members[len(members)-1] != c.member {
			members = append(members, c.member)
		}
	}
	return members
}

func (d *dispatcher) keep(candidates []candidate, want func(candidate) bool) []candidate {
	d.spend(1 + len(candidates)/4)
	var kept []candidate
	for _, c := range candidates {
		if want(c) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (d *dispatcher) trial(candidates []candidate) *Decision {
	members := membersOf(candidates)
	if len(members) > 1 {
		d.union.overlaps()
	}
	return &Decision{By: ByTrial, Members: members, candidates: candidates}
}

func (d *dispatcher) byKind(candidates []candidate) *Decision {
	decision := &Decision{By: ByKind}
	var groups [][]candidate
	for _, kind := range []impl.Kind{impl.Boolean, impl.Integer, impl.Fraction, impl.String, impl.Array, impl.Object} {
		group := d.keep(candidates, func(c candidate) bool { return c.leaf.Kinds&kind != 0 })
		if group == nil {
			continue
		}
		if i := slices.IndexFunc(groups, func(g []candidate) bool { return slices.Equal(g, group) }); i >= 0 {
			decision.Cases[i].Kinds |= kind
		} else {
			groups, decision.Cases = append(groups, group), append(decision.Cases, Case{Kinds: kind})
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

func (d *dispatcher) byValue(candidates []candidate) *Decision {
	listed := func(c candidate) []wire.Value {
		if c.leaf.closed && taggable(c.leaf.values) {
			return valuesOf(c.leaf.values)
		}
		return nil
	}
	split := d.splitByValue(candidates, listed, func(c candidate, v wire.Value) bool {
		return c.leaf.Form == Box || c.leaf.Form == Opaque || d.admits(c.leaf.shape, v)
	})
	awaitsValues := d.tolerates(d.union) && !d.union.byKind && candidates[0].member.Form == Unit
	if (len(membersOf(candidates)) == 1 && !awaitsValues) || split.values == nil {
		return d.trial(candidates)
	}
	return split.decision(ByValue, d.keep(candidates, func(c candidate) bool { return listed(c) == nil }), d.trial)
}

// A split is the candidates that remain for each of some values.
type split struct {
	values  []wire.Value
	groups  map[wire.Value][]candidate
	largest int // the most candidates in a group
}

// splitByValue groups candidates by the values they list. One that lists none joins the groups it admits.
func (d *dispatcher) splitByValue(candidates []candidate, listed func(candidate) []wire.Value, admits func(candidate, wire.Value) bool) split {
	s := split{groups: map[wire.Value][]candidate{}}
	for _, c := range candidates {
		for _, v := range listed(c) {
			if _, ok := s.groups[v]; !ok {
				s.values, s.groups[v] = append(s.values, v), nil
			}
		}
	}
	for _, c := range candidates {
		values := listed(c)
		if values == nil && d.spend(len(s.values)) {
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

func (s split) decision(by By, rest []candidate, then func([]candidate) *Decision) *Decision {
	decision := &Decision{By: by}
	cases := map[string]int{}
	for _, v := range s.values {
		var key []byte
		for _, c := range s.groups[v] {
			key = fmt.Appendf(key, "%p %p ", c.member, c.traits)
		}
		if i, ok := cases[string(key)]; ok {
			decision.Cases[i].Values = append(decision.Cases[i].Values, v)
			continue
		}
		cases[string(key)] = len(decision.Cases)
		decision.Cases = append(decision.Cases, Case{Values: []wire.Value{v}, Then: then(s.groups[v])})
	}
	if rest != nil {
		decision.Else = then(rest)
	}
	return decision
}

// objects tells objects apart by a tag, then by their keys, and last by trial.
func (d *dispatcher) objects(candidates []candidate, usedTags []string) *Decision {
	if d.steps--; len(membersOf(candidates)) == 1 || d.steps < 0 || !d.spend(1) {
		return d.trial(candidates)
	}
	ways := []func([]candidate, []string) *Decision{d.byTag, d.byFirstKey, d.byKey}
	if d.tolerates(d.union) { // the key is then the tag that may be new, though its value be an enum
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
func keysOf(candidates []candidate, want func(candidate, string) bool) []string {
	var keys []string
	seen := map[string]bool{}
	for _, c := range candidates {
		for _, f := range c.leaf.Fields {
			if !seen[f.Key] && want(c, f.Key) {
				keys, seen[f.Key] = append(keys, f.Key), true
			}
		}
	}
	return keys
}

// byTag picks the key that leaves the fewest members, and of those the first: the decoder finds it soonest.
// For a tolerant decoder the best claim to be the tag comes before that.
func (d *dispatcher) byTag(candidates []candidate, used []string) *Decision {
	var (
		bestKey   string
		best      split
		bestRest  []candidate
		bestScore int
		bestClaim model.TagClaim
	)
	for _, key := range keysOf(candidates, func(c candidate, key string) bool { return c.tags[key] != nil && !slices.Contains(used, key) }) {
		rest := d.keep(candidates, func(c candidate) bool { return c.tags[key] == nil || !c.requires(key) })
		untold := len(membersOf(rest))
		claim, isTag := bestClaim, true
		if d.tolerates(d.union) {
			claim, isTag = d.claimOf(key, candidates, untold)
		}
		outranks := func(score int) bool {
			return best.values == nil || cmp.Or(claim.Compare(bestClaim), score-bestScore) < 0
		}
		if !isTag || !outranks(untold) {
			continue
		}
		s := d.splitByValue(candidates, func(c candidate) []wire.Value { return c.tags[key] }, func(c candidate, v wire.Value) bool {
			return c.allows(key) && (c.fields[key] == nil || d.admits(c.fields[key].shape, v))
		})
		// A key that may be absent is still a tag where several candidates list values for it.
		tagged := len(d.keep(candidates, func(c candidate) bool { return c.tags[key] != nil }))
		useful := s.largest < len(candidates) && (len(rest) < len(candidates) || tagged > 1)
		// A tolerant decoder needs the tag although a variant without one may have any value for it.
		useful = useful || (d.tolerates(d.union) && len(rest) > 0 && len(rest) < len(candidates) && !isVersionKey(key))
		if score := s.mostMembers() + untold; useful && outranks(score) {
			bestKey, best, bestRest, bestScore, bestClaim = key, s, rest, score, claim
		}
	}
	if best.values == nil {
		return nil
	}
	used = append(slices.Clip(used), bestKey)
	decision := best.decision(ByTag, bestRest, func(group []candidate) *Decision { return d.objects(group, used) })
	decision.Key, decision.candidates = bestKey, bestRest
	if !slices.ContainsFunc(bestRest, func(c candidate) bool { return c.tags[bestKey] == nil }) {
		decision.Absent, decision.Else = decision.Else, nil
	}
	return decision
}

func (d *dispatcher) byFirstKey(candidates []candidate, used []string) *Decision {
	if slices.ContainsFunc(candidates, func(c candidate) bool { return !c.leaf.isWrapper() }) {
		return nil
	}
	s := d.splitByValue(candidates, func(c candidate) []wire.Value { return []wire.Value{TextValue(c.leaf.Fields[0].Key)} }, nil)
	if len(s.values) == 1 {
		return nil
	}
	decision := s.decision(ByFirstKey, nil, func(group []candidate) *Decision { return d.objects(group, used) })
	decision.candidates = candidates
	return decision
}

// isWrapper reports whether t is an object that always has one key and no other, as Rust writes a variant.
func (t *Type) isWrapper() bool {
	return t.Form == Struct && t.Groups == nil && len(t.Fields) == 1 && t.Fields[0].Required
}

// TextValue returns a schema's text as a value.
func TextValue(text string) wire.Value {
	v, _ := model.ParseValue(doc.AppendQuote(nil, text), wire.MaxBytes(textfile.MaxBytes)) // the text was JSON before
	return v
}

func (d *dispatcher) byKey(candidates []candidate, used []string) *Decision {
	var (
		bestKey       string
		with, without []candidate
		least         = len(candidates)
	)
	for _, key := range keysOf(candidates, func(c candidate, key string) bool { return c.requires(key) }) {
		present := d.keep(candidates, func(c candidate) bool { return c.allows(key) })
		absent := d.keep(candidates, func(c candidate) bool { return !c.requires(key) })
		if size := max(len(present), len(absent)); size < least {
			bestKey, with, without, least = key, present, absent, size
		}
	}
	if with == nil {
		return nil
	}
	return &Decision{By: ByKey, Key: bestKey, Cases: []Case{{Then: d.objects(with, used)}}, Else: d.objects(without, used), candidates: candidates}
}
