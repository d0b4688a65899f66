package regex

import "slices"

// A simulation follows every way through an automaton at once, reading each character once for each scan.
type simulation struct {
	*automaton
	text string
	// holds has, for each lookaround scanned so far, a bit for each place where its body matches.
	holds [][]uint64
	// now has the states that the text so far leads to, and before those of a character earlier.
	now, before stateSet
	pending     []int
	scratch     [2]counts
	// steps is how many more may be taken. It is negative once the match is given up.
	steps int64
}

// counts is a set of numbers as ranges, apart and in rising order. Inside a loop, a state has
// the numbers of further iterations after which the loop may end. So however many ways lead
// to a state of (a+ ?){1,2000}, it has one range.
type counts []countRange

type countRange struct{ first, last int64 }

// uncounted is what a state outside loops has.
var uncounted = counts{{0, 0}}

// appendUnion appends the numbers that are in a or b.
func appendUnion(dst, a, b counts) counts {
	for len(a)+len(b) > 0 {
		if len(a) == 0 || (len(b) > 0 && b[0].first < a[0].first) {
			a, b = b, a
		}
		if n := len(dst); n > 0 && a[0].first-1 <= dst[n-1].last {
			dst[n-1].last = max(dst[n-1].last, a[0].last)
		} else {
			dst = append(dst, a[0])
		}
		a = a[1:]
	}
	return dst
}

// appendLowered appends what is left of c after one more iteration.
func appendLowered(dst, c counts) counts {
	for _, r := range c {
		if r.last > 0 {
			dst = append(dst, countRange{max(r.first-1, 0), r.last - 1})
		}
	}
	return dst
}

type stateSet struct {
	members []int
	// counts is by state, and empty for one that is no member.
	counts []counts
}

func (set *stateSet) clear() {
	for _, member := range set.members {
		set.counts[member] = set.counts[member][:0]
	}
	set.members = set.members[:0]
}

// match searches text within the given steps. It returns the steps left: fewer than none where it gave up.
func (a *automaton) match(text string, steps int64) (matched bool, left int64) {
	words := len(text)/64 + 1
	if len(a.looks) > maxMemory/8/words {
		return false, -1
	}
	s := simulation{automaton: a, text: text, steps: steps - int64(len(a.states))}
	s.now.counts, s.before.counts = make([]counts, len(a.states)), make([]counts, len(a.states))
	for _, look := range a.looks {
		holds := make([]uint64, words)
		s.run(look, func(pos int) bool {
			holds[pos/64] |= 1 << (pos % 64)
			return true
		})
		s.holds = append(s.holds, holds)
	}
	s.run(a.whole, func(int) bool {
		matched = true
		return false
	})
	return matched && s.steps >= 0, s.steps
}

// run calls found with each place where the scan's part ends, until it returns false.
func (s *simulation) run(pass scan, found func(pos int) bool) {
	pos := 0
	if pass.direction == backward {
		pos = len(s.text)
	}
	s.now.clear()
	s.reach(pass.start, uncounted)
	for s.steps >= 0 && len(s.now.members) > 0 {
		if s.spread(pos) && !found(pos) {
			return
		}
		r, next := pass.direction.read(s.text, pos)
		if next == pos {
			return
		}
		pos, s.now, s.before = next, s.before, s.now
		s.now.clear()
		for _, member := range s.before.members {
			if at := &s.states[member]; at.kind == stateClass && at.class.has(r) {
				s.reach(at.next, s.before.counts[member])
			}
		}
		if !pass.anchored {
			s.reach(pass.start, uncounted)
		}
	}
}

// reach adds a way to a state, to be spread from if it is a new one.
func (s *simulation) reach(state int, c counts) {
	known := s.now.counts[state]
	s.steps -= int64(len(c) + len(known))
	if len(known) == 0 {
		s.now.members = append(s.now.members, state)
	} else {
		s.scratch[0] = appendUnion(s.scratch[0][:0], known, c)
		if c = s.scratch[0]; slices.Equal(c, known) {
			return
		}
	}
	s.now.counts[state] = append(known[:0], c...)
	s.pending = append(s.pending, state)
}

// spread takes every way that reads nothing at pos, and reports whether one ends the scan's part.
func (s *simulation) spread(pos int) (ended bool) {
	for len(s.pending) > 0 && s.steps >= 0 {
		state := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		at, c, passes := &s.states[state], s.now.counts[state], true
		switch at.kind {
		case stateMatch:
			ended, passes = true, false
		case stateClass:
			passes = false
		case stateBegin:
			passes = pos == 0
		case stateEnd:
			passes = pos == len(s.text)
		case stateLook:
			passes = (s.holds[at.other][pos/64]&(1<<(pos%64)) != 0) != at.negated
		case stateFork:
			s.reach(at.other, c)
		case stateEnter:
			c = counts{{at.min, at.max}}
		case stateLoop:
			passes, s.scratch[1] = c[0].first == 0, appendLowered(s.scratch[1][:0], c)
			if c = uncounted; len(s.scratch[1]) > 0 {
				s.reach(at.other, s.scratch[1])
			}
		}
		if passes {
			s.reach(at.next, c)
		}
	}
	return ended
}
