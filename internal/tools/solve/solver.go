package solve

import (
	"math"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// Limits past which an answer is undecided.
const (
	// MaxSteps is the work of one Find, and MaxTotalSteps that of all by one Solver.
	MaxSteps      = 20_000_000
	MaxTotalSteps = 80_000_000
	// MaxSize is about the most bytes of JSON in a value.
	MaxSize = 4 << 20
	// maxStored is the most operands in all the terms of one Solver. Each takes eight bytes.
	maxStored = 20_000_000
	// maxNesting is the most searches that wait for one another.
	maxNesting = 10_000
)

// The causes of an undecided answer.
const (
	tooHard  = "the search reached its limit of work"
	tooLarge = "an example would be too large"
)

// An Answer is a value, or the cause for which there may be one that was not found.
// The zero Answer is the proof that there is none.
type Answer struct {
	Value     *Value
	Undecided string
}

// Empty reports whether it is proved that there is no value.
func (a Answer) Empty() bool { return a == Answer{} }

// or returns the answer for the union of two sets.
func (a Answer) or(b Answer) Answer {
	if a.Value != nil || (b.Value == nil && !a.Empty()) {
		return a
	}
	return b
}

func found(v *Value) Answer {
	if v.size > MaxSize {
		return Answer{Undecided: tooLarge}
	}
	return Answer{Value: v}
}

// A Solver answers questions about a fixed set of schemas. It is not safe for concurrent use.
type Solver struct {
	nodes         []*node
	interned      map[nodeKey]Term
	scalars       map[scalar]Term
	compiled, own map[*model.Schema]Term
	refs          map[*model.Schema]Term
	patterns      map[string]Term
	machines      map[*node]*machine
	products      map[Term]*product
	unions        map[*model.Schema]*tagIndex
	stored        int // the operands of all nodes
	// blindTo is a keyword that was met and is not understood.
	blindTo string

	held    map[membership]bool
	answers map[Term]Answer
	// assumed numbers the terms that are taken to be empty for now: those being searched, and
	// those found empty on that assumption. The number is the term's index in pending.
	assumed map[Term]int
	pending []Term
	// lowestAssumed is the lowest number that the current search has relied on.
	lowestAssumed int
	nesting       int

	// steps counts the work of the current Find, which may take stepLimit. totalSteps is that of those before.
	steps, stepLimit, totalSteps int
}

// New returns a solver for the schemas and all that they refer to.
func New(schemas ...*model.Schema) *Solver {
	s := &Solver{
		nodes:    []*node{{label: label{op: opAnd}, may: [2]impl.Kind{impl.AnyKind, 0}}},
		interned: map[nodeKey]Term{}, scalars: map[scalar]Term{}, compiled: map[*model.Schema]Term{},
		own: map[*model.Schema]Term{}, refs: map[*model.Schema]Term{}, patterns: map[string]Term{}, machines: map[*node]*machine{},
		unions: map[*model.Schema]*tagIndex{}, products: map[Term]*product{}, held: map[membership]bool{}, answers: map[Term]Answer{}, assumed: map[Term]int{},
	}
	s.referRecursively(schemas)
	return s
}

// Find returns a small value that is in all the terms.
func (s *Solver) Find(terms ...Term) Answer {
	if s.blindTo != "" {
		return Answer{Undecided: "the solver does not know the keyword " + s.blindTo}
	}
	t := s.And(terms...)
	if a, ok := s.answers[t]; ok {
		return a
	}
	s.steps, s.stepLimit = 0, min(MaxSteps, MaxTotalSteps-s.totalSteps)
	a := s.find(t)
	s.answers[t] = a
	s.totalSteps += s.steps
	s.trimMemo()
	return a
}

// Charge counts the work of a caller towards the solver's limit.
func (s *Solver) Charge(steps int) { s.totalSteps += steps }

// Spent reports whether the solver has done all the work it may.
func (s *Solver) Spent() bool { return s.totalSteps >= MaxTotalSteps || s.stored > maxStored }

func (s *Solver) trimMemo() {
	if len(s.held) > 1<<16 {
		clear(s.held)
	}
}

func (s *Solver) outOfSteps() bool { return s.steps > s.stepLimit || s.stored > maxStored }

// find is Find within the current budget. A search may call it only for a child of its value.
//
// A term that is met again while it is being searched counts as empty: a value that held a
// smaller value of the same term would not be the smallest. What is proved on that assumption
// stands once the term proves empty, and is withdrawn otherwise.
func (s *Solver) find(t Term) Answer {
	s.steps += 2
	if a, ok := s.answers[t]; ok || t == Nothing {
		return a
	}
	if i, ok := s.assumed[t]; ok {
		s.lowestAssumed = min(s.lowestAssumed, i)
		return Answer{}
	}
	if s.outOfSteps() || s.nesting == maxNesting {
		return Answer{Undecided: tooHard}
	}
	index, outer := len(s.pending), s.lowestAssumed
	s.assumed[t], s.pending, s.lowestAssumed = index, append(s.pending, t), math.MaxInt
	s.nesting++
	var a Answer
	for _, kind := range kindOrder {
		if a.Value == nil && s.Kinds(t)&kind != 0 {
			a = a.or(s.search(t, kind, nil))
		}
	}
	s.nesting--
	if a.Empty() && s.lowestAssumed < index {
		s.lowestAssumed = min(s.lowestAssumed, outer)
		return a
	}
	for _, each := range s.pending[index:] {
		if delete(s.assumed, each); a.Empty() {
			s.answers[each] = a
		}
	}
	s.pending, s.lowestAssumed = s.pending[:index], outer
	if a.Value != nil || !s.outOfSteps() {
		s.answers[t] = a
	}
	return a
}

// kindOrder has the plainest kinds first.
var kindOrder = []impl.Kind{impl.String, impl.Integer, impl.Boolean, impl.Fraction, impl.Null, impl.Object, impl.Array}
