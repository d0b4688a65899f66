package solve

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// A search looks for a value of one kind. It holds what has been assumed on its current branch.
type search struct {
	*Solver
	kind impl.Kind
	// random, if not nil, varies the scalar that is found.
	random *rand.Rand

	taken map[Term]bool
	trail []Term
	atoms []Term
	// choices holds the assumed terms that can be met in several ways.
	choices []Term
}

func (s *Solver) search(t Term, kind impl.Kind, random *rand.Rand) Answer {
	s.steps += 8
	b := &search{Solver: s, kind: kind, random: random, taken: map[Term]bool{}}
	return b.given(t, func() Answer { return b.refine(b.build()) })
}

// given returns then's answer with t assumed.
func (b *search) given(t Term, then func() Answer) (a Answer) {
	trail, atoms, choices := len(b.trail), len(b.atoms), len(b.choices)
	if b.assume(t) {
		a = then()
	}
	for _, each := range b.trail[trail:] {
		delete(b.taken, each)
	}
	b.trail, b.atoms, b.choices = b.trail[:trail], b.atoms[:atoms], b.choices[:choices]
	return a
}

// settled reports whether t plainly holds on this branch.
func (b *search) settled(t Term) bool { return b.Kinds(t.Not())&b.kind == 0 || b.taken[t] }

// assume reports false where t plainly contradicts the branch.
func (b *search) assume(t Term) bool {
	b.steps += 3
	if b.settled(t.Not()) {
		return false
	}
	if b.settled(t) {
		return true
	}
	b.taken[t], b.trail = true, append(b.trail, t)
	switch n := b.node(t); {
	case n.op == opRef:
		return b.assume(t.signed(n.kids[0]))
	case n.op == opAnd && !t.negated():
		return !slices.ContainsFunc(n.kids, func(kid Term) bool { return !b.assume(kid) })
	case n.op == opAnd:
		options, open := b.options(negate(n.kids))
		if open && len(options) < 2 {
			return len(options) == 1 && b.assume(options[0])
		}
		if open {
			b.choices = append(b.choices, t)
		}
	case n.op == opAtMostOne && t.negated():
		pairs := make([]Term, len(n.kids))
		for i, kid := range n.kids {
			pairs[i] = b.And(kid, b.Or(n.kids[i+1:]...))
		}
		return b.assume(b.Or(pairs...))
	case n.op == opAtMostOne:
		b.choices = append(b.choices, t)
	case n.op == opHint && t.negated():
		return false
	default:
		b.atoms = append(b.atoms, t)
	}
	return true
}

// options drops the alternatives that are plainly false. It is not open where one plainly holds.
func (b *search) options(alternatives []Term) (options []Term, open bool) {
	b.steps += len(alternatives)
	if slices.ContainsFunc(alternatives, b.settled) {
		return nil, false
	}
	return slices.DeleteFunc(alternatives, func(t Term) bool { return b.settled(t.Not()) }), true
}

// build finds a value for the atoms alone.
func (b *search) build() Answer {
	if b.tired() {
		return Answer{Undecided: tooHard}
	}
	b.steps += 4 + 2*len(b.atoms)
	switch b.kind {
	case impl.Array:
		return b.array(b.atoms)
	case impl.Object:
		return b.object(b.atoms)
	case impl.Null:
		return b.pick([]*Value{literal(impl.Null, "null")})
	case impl.Boolean:
		return b.pick([]*Value{literal(impl.Boolean, "true"), literal(impl.Boolean, "false")})
	}
	for _, t := range b.atoms {
		if values := b.Listed(t); values != nil {
			return b.pick(values)
		}
	}
	if b.kind == impl.String {
		return b.text()
	}
	return b.number()
}

// pick tries each of the only values that there can be.
func (b *search) pick(values []*Value) Answer {
	start := 0
	if b.random != nil {
		start = b.random.IntN(len(values))
	}
	for i := range values {
		if v := values[(start+i)%len(values)]; v.kind == b.kind && b.holdAll(b.atoms, v) && b.holdAll(b.choices, v) {
			return found(v)
		}
	}
	return Answer{}
}

// broken returns the options of each open choice that v does not meet: of all, where v is nil.
func (b *search) broken(v *Value) [][]Term {
	var broken [][]Term
	for _, t := range slices.Backward(b.choices) {
		if v != nil && b.Holds(t, v) {
			continue
		}
		n := b.node(t)
		alternatives := negate(n.kids)
		if n.op == opAtMostOne {
			// Of two alternatives that hold, one must give way.
			alternatives = slices.DeleteFunc(alternatives, func(not Term) bool {
				return !b.settled(not.Not()) && (v == nil || b.settled(not) || b.Holds(not, v))
			})
			if len(alternatives) < 2 {
				continue
			}
			alternatives = alternatives[:2]
		}
		if options, open := b.options(alternatives); open {
			broken = append(broken, options)
		}
	}
	slices.SortStableFunc(broken, func(x, y []Term) int { return cmp.Compare(len(x), len(y)) })
	return broken
}

// A branch is an option and the value that was built with it.
type branch struct {
	option Term
	built  Answer
}

func (b branch) size() int {
	if b.built.Value == nil {
		return math.MaxInt
	}
	return b.built.Value.size
}

// refine goes on from the answer for the atoms to one that meets the choices too.
// It branches on the broken choice with the fewest options left, smallest value first.
func (b *search) refine(built Answer) Answer {
	if built.Empty() {
		return built
	}
	broken := b.broken(built.Value)
	if broken == nil {
		return built
	}
	var fewest []branch
	for i, options := range broken {
		if b.tired() {
			return Answer{Undecided: tooHard}
		}
		var live []branch
		for _, option := range options {
			if i > 0 && len(live) == len(fewest) {
				break
			}
			if a := b.given(option, b.build); !a.Empty() {
				live = append(live, branch{option, a})
			}
		}
		if i == 0 || len(live) < len(fewest) {
			fewest = live
		}
		if len(fewest) < 2 {
			break
		}
	}
	slices.SortStableFunc(fewest, func(x, y branch) int { return cmp.Compare(x.size(), y.size()) })
	var a Answer
	for _, each := range fewest {
		if b.tired() {
			return Answer{Undecided: tooHard}
		}
		if a = a.or(b.given(each.option, func() Answer { return b.refine(each.built) })); a.Value != nil {
			break
		}
	}
	return a
}

// sizes returns the least and the most characters, elements or keys that atoms allow.
func (s *Solver) sizes(atoms []Term) (least, most int64) {
	most = math.MaxInt64
	for _, t := range atoms {
		if n := s.node(t); n.op == opSize && t.negated() {
			most = min(most, n.n-1)
		} else if n.op == opSize {
			least = max(least, n.n)
		}
	}
	return least, most
}
