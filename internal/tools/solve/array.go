package solve

import (
	"encoding/binary"
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// A counter asks for at least n, or where it is a limit fewer than n, of the elements
// from an index on to be in a term.
type counter struct {
	in      Term
	from, n int64
	limit   bool
}

// An arraySearch holds what atoms ask of an array.
type arraySearch struct {
	*Solver
	least, most int64
	// elements holds the term of each index. The last stands for all from there on.
	elements []Term
	counters []counter
}

func (s *Solver) array(atoms []Term) Answer {
	r := arraySearch{Solver: s}
	r.least, r.most = s.sizes(atoms)
	var prefix int64
	for _, t := range atoms {
		if n := s.node(t); n.op == opItem {
			prefix = max(prefix, n.n+1)
		} else {
			prefix = max(prefix, n.from)
		}
	}
	r.elements = make([]Term, prefix+1)
	finish := r.plain
	for _, t := range atoms {
		switch n := s.node(t); {
		case n.op == opItem:
			if r.elements[n.n] = s.both(r.elements[n.n], t.signed(n.kids[0])); t.negated() {
				r.least = max(r.least, n.n+1)
			}
		case n.op == opCount && t.negated() && n.n == 1:
			for i := n.from; i <= prefix; i++ {
				r.elements[i] = s.both(r.elements[i], n.kids[0].Not())
			}
		case n.op == opCount:
			r.counters = append(r.counters, counter{n.kids[0], n.from, n.n, t.negated()})
		case n.op == opUnique && t.negated():
			finish = r.repeating
		case n.op == opUnique:
			finish = r.unique
		}
	}
	if r.least > r.most {
		return Answer{}
	}
	return finish()
}

func (r *arraySearch) element(i int64) Term { return r.elements[min(i, int64(len(r.elements)-1))] }

// A role is a term for an element, and the counters that such an element adds to.
type role struct {
	term   Term
	counts []int
}

// roles returns the ways in which element i can bear on the counters, and the
// answer for those of which it is not known.
func (r *arraySearch) roles(i int64) (roles []role, doubt Answer) {
	var split func(c int, each role)
	split = func(c int, each role) {
		switch a := r.find(each.term); {
		case a.Empty():
		case r.outOfSteps():
			doubt = Answer{Undecided: tooHard}
		case c == len(r.counters) && a.Value == nil:
			doubt = a
		case c == len(r.counters):
			roles = append(roles, each)
		case i < r.counters[c].from:
			split(c+1, each)
		case r.counters[c].limit:
			split(c+1, role{r.And(each.term, r.counters[c].in.Not()), each.counts})
			split(c+1, role{r.And(each.term, r.counters[c].in), append(slices.Clip(each.counts), c)})
		default:
			split(c+1, each)
			split(c+1, role{r.And(each.term, r.counters[c].in), append(slices.Clip(each.counts), c)})
		}
	}
	split(0, role{term: r.element(i)})
	return roles, doubt
}

// plan finds the terms of the elements of a shortest array, whether or not they repeat.
// Where it finds none, doubt is the answer.
func (r *arraySearch) plan() (terms []Term, ok bool, doubt Answer) {
	type visit struct {
		parent int
		term   Term
		length int64
		counts []int64
	}
	last := int64(len(r.elements) - 1)
	queue := []visit{{parent: -1, counts: make([]int64, len(r.counters))}}
	seen := map[string]bool{}
	var roles [][]role
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if r.outOfSteps() {
			return nil, false, Answer{Undecided: tooHard}
		}
		if at.length >= r.least && r.reached(at.counts) {
			for terms = make([]Term, at.length); at.parent >= 0; at = queue[at.parent] {
				terms[at.length-1] = at.term
			}
			return terms, true, doubt
		}
		if at.length == r.most {
			continue
		}
		index := min(at.length, last)
		if index == int64(len(roles)) {
			next, a := r.roles(index)
			roles, doubt = append(roles, next), doubt.or(a)
		}
		for _, each := range roles[index] {
			r.steps += 16
			counts, allowed := r.advance(at.counts, each)
			key := binary.AppendVarint(nil, min(at.length+1, max(last, r.least)))
			for _, n := range counts {
				key = binary.AppendVarint(key, n)
			}
			if allowed && !seen[string(key)] {
				seen[string(key)], queue = true, append(queue, visit{i, each.term, at.length + 1, counts})
			}
		}
	}
	return nil, false, doubt
}

func (r *arraySearch) reached(counts []int64) bool {
	for c, n := range counts {
		if !r.counters[c].limit && n < r.counters[c].n {
			return false
		}
	}
	return true
}

func (r *arraySearch) advance(counts []int64, by role) (_ []int64, allowed bool) {
	counts = slices.Clone(counts)
	for _, c := range by.counts {
		if counts[c] = min(counts[c]+1, r.counters[c].n); r.counters[c].limit && counts[c] == r.counters[c].n {
			return nil, false
		}
	}
	return counts, true
}

func (r *arraySearch) plain() Answer {
	terms, ok, doubt := r.plan()
	if !ok {
		return doubt
	}
	children := make([]*Value, len(terms))
	for i, t := range terms {
		children[i] = r.find(t).Value
	}
	return found(container(impl.Array, nil, children))
}
