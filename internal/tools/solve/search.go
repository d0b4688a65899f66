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
	culprit culprit
}

// A culprit is the choice on which the last branch failed. It is repeated where it made
// every branch of another choice fail.
type culprit struct {
	choice   Term
	repeated bool
}

func (s *Solver) search(t Term, kind impl.Kind, random *rand.Rand) Answer {
	s.steps += 8
	b := &search{Solver: s, kind: kind, random: random, taken: map[Term]bool{}}
	return b.given(t, func() Answer { return b.refine(b.build()) })
}

// given returns then's answer with t assumed.
func (b *search) given(t Term, then func() Answer) Answer {
	defer b.undo(b.mark())
	if !b.assume(t) {
		return Answer{}
	}
	return then()
}

func (b *search) mark() (trail, atoms, choices int) {
	return len(b.trail), len(b.atoms), len(b.choices)
}

// undo withdraws what was assumed since a mark.
func (b *search) undo(trail, atoms, choices int) {
	for _, each := range b.trail[trail:] {
		delete(b.taken, each)
	}
	b.trail, b.atoms, b.choices = b.trail[:trail], b.atoms[:atoms], b.choices[:choices]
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
	if b.outOfSteps() {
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

// A fork is a choice and the options that are left of it.
type fork struct {
	choice  Term
	options []Term
}

// broken returns each open choice that v does not meet: all of them, where v is nil.
func (b *search) broken(v *Value) []fork {
	var broken []fork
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
			broken = append(broken, fork{t, options})
		}
	}
	slices.SortStableFunc(broken, func(x, y fork) int { return cmp.Compare(len(x.options), len(y.options)) })
	return broken
}

// A branch is an option and the answer that was built with it.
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

// branches returns the options that the atoms allow, smallest value first. It stops at most.
func (b *search) branches(f fork, most int) []branch {
	var live []branch
	for _, option := range f.options {
		if len(live) == most {
			break
		}
		if a := b.given(option, b.build); !a.Empty() {
			live = append(live, branch{option, a})
		}
	}
	slices.SortStableFunc(live, func(x, y branch) int { return cmp.Compare(x.size(), y.size()) })
	return live
}

// refine goes on from the answer for the atoms to one that meets the choices too.
// It branches on the broken choice with the fewest options left.
func (b *search) refine(built Answer) Answer {
	if built.Empty() {
		return built
	}
	if b.outOfSteps() {
		return Answer{Undecided: tooHard}
	}
	broken := b.broken(built.Value)
	if broken == nil {
		return built
	}
	choice, live := broken[0].choice, b.branches(broken[0], math.MaxInt)
	for _, f := range broken[1:] {
		if len(live) < 2 || b.outOfSteps() {
			break
		}
		if fewer := b.branches(f, len(live)); len(fewer) < len(live) {
			choice, live = f.choice, fewer
		}
	}
	return b.follow(choice, live, true)
}

// follow refines each branch of a choice in turn, until one has a value.
// With mayLeave it may branch on a more telling choice instead.
func (b *search) follow(choice Term, live []branch, mayLeave bool) (a Answer) {
	defer b.undo(b.mark())
	blame := culprit{choice: choice}
	for i, each := range live {
		b.culprit = culprit{}
		outcome := b.given(each.option, func() Answer {
			if v := each.built.Value; v != nil && i > 0 && !b.holdAll(b.atoms, v) {
				return b.refine(b.build())
			}
			return b.refine(each.built)
		})
		if a = a.or(outcome); a.Value != nil {
			return a
		}
		switch last := b.culprit; {
		case !a.Empty() || !slices.Contains(b.choices, last.choice) || (i > 0 && last.choice != blame.choice):
			blame = culprit{choice: choice}
		case mayLeave && i == 0 && last.repeated && last.choice != choice && len(live) > 1 && b.node(last.choice).op == opAnd:
			// That choice fails whatever is done about others, so it most likely fails here.
			if options, open := b.options(negate(b.node(last.choice).kids)); open {
				a = b.follow(last.choice, b.branches(fork{last.choice, options}, math.MaxInt), false)
				b.culprit = last
				return a
			}
		default:
			blame = culprit{last.choice, last.repeated || i > 0}
		}
		// Once an atom has proved impossible the rest assume its opposite, so no value is ruled out twice.
		if outcome.Empty() && b.node(each.option).op >= opEnum && !b.assume(each.option.Not()) {
			break
		}
	}
	b.culprit = blame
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
