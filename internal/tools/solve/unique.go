package solve

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

const uniqueAndCounted = `no example was found, and "uniqueItems" is not decided in full beside other demands on the elements`

// distinct returns up to n different values of t. With fewer, doubt is the answer for the rest of t.
func (s *Solver) distinct(t Term, n int) (values []*Value, doubt Answer) {
	for len(values) < n {
		a := s.find(s.And(t, s.among(values...).Not()))
		if a.Value == nil {
			return values, a
		}
		values = append(values, a.Value)
	}
	return values, Answer{}
}

// unique gives the elements of the shortest plan different values, by bipartite matching.
func (r *arraySearch) unique() Answer {
	terms, ok, planDoubt := r.plan()
	if !ok {
		return planDoubt
	}
	var doubt Answer
	candidates := map[Term][]*Value{}
	for _, t := range terms {
		if candidates[t] == nil {
			values, a := r.distinct(t, len(terms))
			candidates[t], doubt = values, doubt.or(a)
		}
	}
	children := make([]*Value, len(terms))
	var place func(i int, moved []bool) bool
	place = func(i int, moved []bool) bool {
		moved[i] = true
		// A free value is best; failing that, one whose holder can take another.
		for _, evict := range []bool{false, true} {
			for k, values := 0, candidates[terms[i]]; k < len(values); k++ {
				v := values[(i+k)%len(values)]
				r.steps += 1 + len(children)/16
				holder := slices.IndexFunc(children, func(w *Value) bool { return w != nil && w.equal(v) })
				if holder < 0 || (evict && !moved[holder] && !r.outOfSteps() && place(holder, moved)) {
					children[i] = v
					return true
				}
			}
		}
		return false
	}
	for i := range terms {
		if place(i, make([]bool, len(terms))) {
			continue
		}
		switch {
		case r.outOfSteps():
			return Answer{Undecided: tooHard}
		case r.counters == nil: // every array starts as this plan does
			return doubt
		}
		// No plan is shorter, so too few values in all leave no array.
		if values, a := r.distinct(r.Or(r.elements...), len(terms)); len(values) < len(terms) && planDoubt.Empty() {
			return a
		}
		return Answer{Undecided: uniqueAndCounted}
	}
	return found(container(impl.Array, nil, children))
}

// repeating makes two elements equal. Those past the prefix can change places, so only
// the first two of them need be tried.
func (r *arraySearch) repeating() Answer {
	r.least = max(r.least, 2)
	if _, ok, doubt := r.plan(); !ok || r.least > r.most {
		return doubt
	}
	var a Answer
	for j := int64(1); j <= int64(len(r.elements)) && j < r.most; j++ {
		for i := range j {
			// Values that the counters treat alike can stand for each other.
			classes := []Term{r.And(r.element(i), r.element(j))}
			for _, c := range r.counters {
				var split []Term
				for _, t := range classes {
					split = append(split, r.And(t, c.in), r.And(t, c.in.Not()))
				}
				if classes = slices.DeleteFunc(split, func(t Term) bool { return r.find(t).Empty() }); r.outOfSteps() {
					return Answer{Undecided: tooHard}
				}
			}
			for _, t := range classes {
				if a = a.or(r.twice(i, j, r.find(t))); a.Value != nil {
					return a
				}
			}
		}
	}
	return a
}

// twice finds an array whose elements i and j are both the value of twin.
func (r *arraySearch) twice(i, j int64, twin Answer) Answer {
	if twin.Value == nil {
		return twin
	}
	fixed := *r
	fixed.least, fixed.elements = max(r.least, j+1), make([]Term, len(r.elements)+2)
	for k := range fixed.elements {
		fixed.elements[k] = r.element(int64(k))
	}
	fixed.elements[i] = r.among(twin.Value)
	fixed.elements[j] = fixed.elements[i]
	return fixed.plain()
}
