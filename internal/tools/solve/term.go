// Package solve finds a JSON value that satisfies any Boolean combination of schemas,
// or proves that there is none.
//
// Schemas become terms: formulas whose atoms each say one thing of one kind of value.
// The search takes a kind, builds a small value for the atoms assumed so far, and branches
// only on the alternatives which that value breaks. Children are searches of their own.
// Work is counted in steps, so an answer does not depend on the machine.
package solve

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/impl"
)

// A Term is a set of values. It belongs to the Solver that made it, where terms
// of the same structure are equal. The lowest bit negates.
type Term int32

// The terms that every Solver has.
const (
	Anything Term = iota
	Nothing
)

// Not returns the complement of t.
func (t Term) Not() Term { return t ^ 1 }

func (t Term) negated() bool { return t&1 == 1 }

// signed returns u, negated if t is.
func (t Term) signed(u Term) Term { return u ^ t&1 }

type op uint8

// From opSize on, an atom holds for every value that is not of its kinds.
const (
	opAnd       op = iota // all kids hold
	opAtMostOne           // no two kids hold
	opRef                 // kids[0] holds; this is how terms recur
	opKind                // the value is of kinds
	opEnum                // it is one of values, which are scalars

	opSize     // it has at least n characters, elements or keys
	opAtLeast  // it is number or more
	opAbove    // it is more than number
	opMultiple // it is a multiple of number
	opPattern  // it matches the pattern whose source is text
	opFormat   // it is of the format text
	opHint     // always true, but a string of the format text is preferred
	opItem     // element n, if there is one, is in kids[0]
	opCount    // at least n elements from index from on are in kids[0]
	opUnique   // no two elements are equal
	opHas      // it has the key text
	opProperty // the value of the key text, if there is one, is in kids[0]
	opEvery    // each key in kids[0] has a value in kids[1]
)

// A label is what tells a node from others with the same kids.
type label struct {
	op      op
	kinds   impl.Kind
	text    string
	n, from int64
}

type nodeKey struct {
	label
	kids string
}

type node struct {
	label
	kids []Term
	// may holds the kinds of value for which the node may be true, and may be false.
	may [2]impl.Kind

	number  *big.Rat
	pattern *ecma.Pattern
	values  []*Value
	has     map[scalar]bool
	outline *outline
	index   *tagIndex
}

func (s *Solver) node(t Term) *node { return s.nodes[t>>1] }

// Kinds returns the kinds that t's values may have. It may hold some that none has.
func (s *Solver) Kinds(t Term) impl.Kind { return s.node(t).may[t&1] }

func (s *Solver) add(n *node) Term {
	s.nodes = append(s.nodes, n)
	return Term(len(s.nodes)-1) << 1
}

func newKey(l label, kids []Term) nodeKey {
	packed := make([]byte, 0, 4*len(kids))
	for _, kid := range kids {
		packed = binary.LittleEndian.AppendUint32(packed, uint32(kid))
	}
	return nodeKey{l, string(packed)}
}

func (s *Solver) intern(n node) Term {
	s.steps += 6
	key := newKey(n.label, n.kids)
	t, ok := s.interned[key]
	if !ok {
		if n.op >= opSize {
			n.may = [2]impl.Kind{impl.AnyKind, n.kinds}
		}
		t = s.add(new(n))
		s.stored += len(n.kids)
		s.interned[key] = t
	}
	return t
}

func (s *Solver) atom(l label, kids ...Term) Term { return s.intern(node{label: l, kids: kids}) }

// Kind returns the values of some kinds.
func (s *Solver) Kind(kinds impl.Kind) Term {
	switch {
	case kinds == 0:
		return Nothing
	case kinds&impl.Null != 0:
		return s.Kind(impl.AnyKind &^ kinds).Not()
	}
	return s.intern(node{label: label{op: opKind, kinds: kinds}, may: [2]impl.Kind{kinds, impl.AnyKind &^ kinds}})
}

// And returns the intersection of terms.
func (s *Solver) And(terms ...Term) Term {
	var (
		flat, kids []Term
		excluded   []*Value
		listed     *node
	)
	for _, t := range terms {
		if n := s.node(t); n.op == opAnd && !t.negated() {
			flat = append(flat, n.kids...)
		} else {
			flat = append(flat, t)
		}
	}
	s.steps += len(flat)
	kinds, may := impl.AnyKind, [2]impl.Kind{impl.AnyKind, 0}
	for _, t := range flat {
		may[0] &= s.Kinds(t)
		may[1] |= s.Kinds(t.Not())
		switch n := s.node(t); {
		case n.op == opKind:
			kinds &= s.Kinds(t)
		case n.op != opEnum:
			kids = append(kids, t)
		case t.negated():
			excluded = append(excluded, n.values...)
		case listed == nil || len(n.values) < len(listed.values):
			listed = n
		}
	}
	switch {
	case may[0] == 0:
		return Nothing
	case listed != nil:
		return s.enum(slices.DeleteFunc(slices.Clone(listed.values), func(v *Value) bool { return !s.holdAll(flat, v) }))
	}
	kids = slices.DeleteFunc(append(kids, s.Kind(kinds), s.enum(excluded).Not()), func(t Term) bool { return t == Anything })
	slices.Sort(kids)
	kids = slices.Compact(kids)
	for i := 1; i < len(kids); i++ {
		if kids[i] == kids[i-1].Not() {
			return Nothing
		}
	}
	switch len(kids) {
	case 0:
		return Anything
	case 1:
		return kids[0]
	}
	return s.intern(node{label: label{op: opAnd}, kids: kids, may: may})
}

// Or returns the union of terms.
func (s *Solver) Or(terms ...Term) Term { return s.And(negate(terms)...).Not() }

func negate(terms []Term) []Term {
	negated := make([]Term, len(terms))
	for i, t := range terms {
		negated[i] = t.Not()
	}
	return negated
}

// only returns t for values of some kinds, and lets all others pass.
func (s *Solver) only(kinds impl.Kind, t Term) Term { return s.Or(s.Kind(kinds).Not(), t) }

func (s *Solver) enum(scalars []*Value) Term {
	if len(scalars) == 0 {
		return Nothing
	}
	s.steps += 4 * len(scalars)
	n := node{label: label{op: opEnum}, may: [2]impl.Kind{0, impl.AnyKind}, has: make(map[scalar]bool, len(scalars))}
	for _, v := range scalars {
		if !n.has[v.scalar] {
			id, ok := s.scalars[v.scalar]
			if !ok {
				id = Term(len(s.scalars))
				s.scalars[v.scalar] = id
			}
			// The kids of an enum only give it its identity.
			n.has[v.scalar], n.values, n.kids = true, append(n.values, v), append(n.kids, id)
			n.may[0] |= v.kind
		}
	}
	slices.Sort(n.kids)
	return s.intern(n)
}

// among returns the term that holds just values.
func (s *Solver) among(values ...*Value) Term {
	var (
		scalars []*Value
		terms   []Term
	)
	for _, v := range values {
		if v.kind != impl.Array && v.kind != impl.Object {
			scalars = append(scalars, v)
			continue
		}
		parts := []Term{s.Kind(v.kind), s.atMost(v.kind, int64(len(v.children)))}
		for i, child := range v.children {
			if v.kind == impl.Array {
				parts = append(parts, s.AtIndex(i, s.among(child)))
			} else {
				parts = append(parts, s.AtKey(v.keys[i], s.among(child)))
			}
		}
		terms = append(terms, s.And(parts...))
	}
	return s.Or(append(terms, s.enum(scalars))...)
}

// Strings returns the term that holds just the given strings.
func (s *Solver) Strings(texts ...string) Term {
	values := make([]*Value, len(texts))
	for i, text := range texts {
		values[i] = stringValue(text)
	}
	return s.enum(values)
}

// Listed returns t's values where it is a plain list of scalars, and otherwise nil.
func (s *Solver) Listed(t Term) []*Value {
	if t.negated() {
		return nil
	}
	return s.node(t).values
}

func (s *Solver) atLeast(kind impl.Kind, n int64) Term {
	if n <= 0 {
		return Anything
	}
	return s.atom(label{op: opSize, kinds: kind, n: n})
}

func (s *Solver) atMost(kind impl.Kind, n int64) Term {
	if n == math.MaxInt64 {
		return Anything
	}
	return s.only(kind, s.atLeast(kind, n+1).Not())
}

func (s *Solver) numeric(o op, number *big.Rat) Term {
	return s.intern(node{label: label{op: o, kinds: impl.Number, text: number.RatString()}, number: number})
}

func (s *Solver) item(i int, t Term) Term {
	if t == Anything {
		return Anything
	}
	return s.atom(label{op: opItem, kinds: impl.Array, n: int64(i)}, t)
}

func (s *Solver) count(from int, t Term, n int64) Term {
	switch {
	case n <= 0:
		return Anything
	case t == Nothing:
		return s.Kind(impl.Array).Not()
	}
	return s.atom(label{op: opCount, kinds: impl.Array, n: n, from: int64(from)}, t)
}

func (s *Solver) has(key string) Term { return s.atom(label{op: opHas, kinds: impl.Object, text: key}) }

func (s *Solver) property(key string, t Term) Term {
	if t == Anything {
		return Anything
	}
	return s.atom(label{op: opProperty, kinds: impl.Object, text: key}, t)
}

func (s *Solver) every(keys, t Term) Term {
	if t == Anything || s.Kinds(keys)&impl.String == 0 {
		return Anything
	}
	return s.atom(label{op: opEvery, kinds: impl.Object}, keys, t)
}

// AtKey returns the objects that have key, with a value in t.
func (s *Solver) AtKey(key string, t Term) Term {
	return s.And(s.Kind(impl.Object), s.has(key), s.property(key, t))
}

// AtIndex returns the arrays that have an element i, which is in t.
func (s *Solver) AtIndex(i int, t Term) Term {
	return s.And(s.Kind(impl.Array), s.atLeast(impl.Array, int64(i)+1), s.item(i, t))
}
