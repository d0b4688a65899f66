package solve

import (
	"iter"
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// An entryRule is about the entries whose key is in keys, and their values being in values.
type entryRule struct{ keys, values Term }

// A slot is a key that the atoms name, or that was made up to meet them.
type slot struct {
	key     string
	values  Term
	present bool
}

// An objectSearch holds what atoms ask of an object.
type objectSearch struct {
	*Solver
	least, most int64
	// Each rule of all holds for every entry, and each of some for at least one.
	all, some []entryRule
}

func (s *Solver) object(atoms []Term) Answer {
	o := objectSearch{Solver: s}
	if o.least, o.most = s.sizes(atoms); o.least > o.most {
		return Answer{}
	}
	var slots []slot
	index := map[string]int{}
	for _, t := range atoms {
		n := s.node(t)
		switch {
		case n.op == opSize:
			continue
		case n.op == opEvery && t.negated():
			o.some = append(o.some, entryRule{n.kids[0], n.kids[1].Not()})
			continue
		case n.op == opEvery:
			o.all = append(o.all, entryRule{n.kids[0], n.kids[1]})
			continue
		}
		i, ok := index[n.text]
		if !ok {
			i, index[n.text], slots = len(slots), len(slots), append(slots, slot{key: n.text})
		}
		switch at := &slots[i]; {
		case n.op == opProperty:
			at.values, at.present = s.both(at.values, t.signed(n.kids[0])), at.present || t.negated()
		case t.negated():
			at.values = Nothing
		default:
			at.present = true
		}
		if slots[i].present && slots[i].values == Nothing {
			return Answer{}
		}
	}
	return o.meet(slots, o.some)
}

// both is And for two terms, of which one is often Anything.
func (s *Solver) both(a, b Term) Term {
	switch {
	case a == Anything || a == b:
		return b
	case b == Anything:
		return a
	}
	return s.And(a, b)
}

// value finds a value for a slot.
func (o *objectSearch) value(at slot) Answer {
	t := at.values
	for _, rule := range o.all {
		if o.Holds(rule.keys, stringValue(at.key)) {
			t = o.both(t, rule.values)
		}
	}
	return o.find(t)
}

// meet tries each way to give the first of some an entry: an existing slot, or a new one.
func (o *objectSearch) meet(slots []slot, some []entryRule) Answer {
	if o.steps += len(slots); o.outOfSteps() {
		return Answer{Undecided: tooHard}
	}
	if len(some) == 0 {
		return o.fill(slots)
	}
	var a Answer
	rule := some[0]
	try := func(slots []slot, i int) bool {
		slots[i].present, slots[i].values = true, o.both(slots[i].values, rule.values)
		if !o.value(slots[i]).Empty() {
			a = a.or(o.meet(slots, some[1:]))
		}
		return a.Value != nil
	}
	for i, at := range slots {
		if o.Holds(rule.keys, stringValue(at.key)) && try(slices.Clone(slots), i) {
			return a
		}
	}
	for key := range o.newKeys(slots, rule) {
		if key.Value == nil {
			a = a.or(key)
		} else if try(append(slices.Clone(slots), slot{key: key.Value.text}), len(slots)) {
			break
		}
	}
	return a
}

// newKeys yields a key that has no slot from each class of keys that the rules treat alike,
// where an entry may meet rule.
func (o *objectSearch) newKeys(slots []slot, rule entryRule) iter.Seq[Answer] {
	used := make([]string, len(slots))
	for i, at := range slots {
		used[i] = at.key
	}
	rules := slices.Concat(o.all, o.some)
	return func(yield func(Answer) bool) {
		var split func(i int, keys, values Term) bool
		split = func(i int, keys, values Term) bool {
			if o.outOfSteps() {
				yield(Answer{Undecided: tooHard})
				return false
			}
			if o.find(values).Empty() {
				return true
			}
			key := o.find(keys)
			if key.Empty() || i == len(rules) {
				return key.Empty() || yield(key)
			}
			inside := values
			if i < len(o.all) {
				inside = o.both(values, rules[i].values)
			}
			return split(i+1, o.And(keys, rules[i].keys.Not()), values) && split(i+1, o.And(keys, rules[i].keys), inside)
		}
		split(0, o.And(o.Kind(impl.String), rule.keys, o.Strings(used...).Not()), rule.values)
	}
}

// fill finds the values of the present slots, and adds entries up to the least number.
func (o *objectSearch) fill(slots []slot) Answer {
	var (
		keys      []string
		children  []*Value
		undecided string
	)
	add := func(at slot, a Answer) {
		if keys, children = append(keys, at.key), append(children, a.Value); a.Value == nil {
			undecided = a.Undecided
		}
	}
	for _, at := range slots {
		if !at.present {
			continue
		}
		a := o.value(at)
		if a.Empty() || int64(len(keys)) == o.most {
			return Answer{}
		}
		add(at, a)
	}
	// doubt is the answer for the entries that could not be added.
	var doubt Answer
	offer := func(at slot) {
		if a := o.value(at); a.Value != nil {
			add(at, a)
		} else {
			doubt = doubt.or(a)
		}
	}
	for _, at := range slots {
		if !at.present && int64(len(keys)) < o.least {
			offer(at)
		}
	}
	for before := len(keys); int64(before) < o.least; before = len(keys) {
		for key := range o.newKeys(slots, entryRule{}) {
			if key.Value == nil {
				doubt = doubt.or(key)
				continue
			}
			at := slot{key: key.Value.text}
			if offer(at); len(keys) > before {
				slots = append(slices.Clip(slots), at)
				break
			}
		}
		if len(keys) == before {
			return doubt
		}
	}
	if undecided != "" {
		return Answer{Undecided: undecided}
	}
	return found(container(impl.Object, keys, children))
}
