package solve

import (
	"encoding/binary"
	"math/rand/v2"
	"regexp/syntax"
	"slices"

	"github.com/protogen/protogen/runtime/impl"
)

// A product walks several machines at once, to find a string that some accept and the rest do not.
type product struct {
	*Solver
	automata []*machine
	// wanted holds the state that each machine should end in.
	wanted  []int32
	classes [][]rune
	states  []*productState
	ids     map[string]int32
}

type productState struct {
	parts []int32
	// next holds the state after each class, or failed. It is nil until the state is explored.
	next    []int32
	accepts bool
}

// product returns the automaton for atoms, which are regular patterns and enums.
func (s *Solver) product(atoms []Term) (*product, error) {
	key := s.And(atoms...) // equal keys are the same set of strings
	if p := s.products[key]; p != nil {
		return p, nil
	}
	p := &product{Solver: s, ids: map[string]int32{}}
	for _, t := range atoms {
		m, err := s.machine(s.node(t))
		if err != nil {
			return nil, err
		}
		wanted := matched
		if t.negated() {
			wanted = failed
		}
		p.automata, p.wanted = append(p.automata, m), append(p.wanted, wanted)
	}
	var work int
	p.classes, work = alphabet(p.automata)
	s.steps += work + 500
	p.state(make([]int32, len(atoms)))
	s.products[key] = p
	return p, nil
}

func (s *Solver) machine(n *node) (m *machine, err error) {
	if m = s.machines[n]; m != nil {
		return m, nil
	}
	var re *syntax.Regexp
	if n.op == opEnum {
		words := &syntax.Regexp{Op: syntax.OpAlternate, Sub: []*syntax.Regexp{{Op: syntax.OpNoMatch}}}
		for _, v := range n.values {
			if v.kind == impl.String {
				words.Sub = append(words.Sub, &syntax.Regexp{Op: syntax.OpLiteral, Rune: []rune(v.text)})
			}
		}
		re = &syntax.Regexp{Op: syntax.OpConcat, Sub: []*syntax.Regexp{{Op: syntax.OpBeginText}, words, {Op: syntax.OpEndText}}}
	} else if re, err = syntax.Parse(n.pattern.Expr, syntax.Perl); err != nil {
		return nil, err
	}
	if m, err = newMachine(re); err == nil {
		s.machines[n] = m
	}
	return m, err
}

func (p *product) state(parts []int32) int32 {
	key := make([]byte, 0, 4*len(parts))
	for i, part := range parts {
		if part < 0 && part != p.wanted[i] {
			return failed
		}
		key = binary.LittleEndian.AppendUint32(key, uint32(part))
	}
	id, ok := p.ids[string(key)]
	if !ok {
		id = int32(len(p.states))
		p.ids[string(key)], p.states = id, append(p.states, &productState{parts: parts})
	}
	return id
}

func (p *product) move(from *productState, r rune) []int32 {
	parts := make([]int32, len(p.automata))
	for i, m := range p.automata {
		var work int
		parts[i], work = m.move(from.parts[i], r)
		p.steps += 4 + work
	}
	return parts
}

func (p *product) explore(id int32) *productState {
	state := p.states[id]
	if state.next == nil {
		state.accepts = slices.Equal(p.move(state, endOfText), p.wanted)
		for _, class := range p.classes {
			state.next = append(state.next, p.state(p.move(state, class[0])))
		}
	}
	return state
}

// shortest returns the shortest accepted string that starts with prefix, which leads
// to the state start, and has from least to most characters.
func (p *product) shortest(prefix []rune, start int32, least, most int64) Answer {
	type visit struct{ state, parent, class, length int32 }
	queue := []visit{{start, -1, 0, int32(len(prefix))}}
	// reached holds one more than the length at which a state was last queued. Lengths
	// from least on count as one.
	reached := map[int32]int64{}
	for i := 0; i < len(queue); i++ {
		at := queue[i]
		if p.steps += 4 + len(p.classes)/4; p.outOfSteps() {
			return Answer{Undecided: tooHard}
		}
		state := p.explore(at.state)
		if state.accepts && int64(at.length) >= least {
			text := make([]rune, at.length)
			for copy(text, prefix); at.parent >= 0; at = queue[at.parent] {
				text[at.length-1] = p.classes[at.class][0]
			}
			return found(stringValue(string(text)))
		}
		mark := min(int64(at.length)+1, least) + 1
		for class, next := range state.next {
			if next != failed && int64(at.length) < most && reached[next] != mark {
				reached[next], queue = mark, append(queue, visit{next, int32(i), int32(class), at.length + 1})
			}
		}
	}
	return Answer{}
}

// wander returns an accepted string with a random start, if that start has one.
func (p *product) wander(random *rand.Rand, least, most int64) *Value {
	var (
		prefix []rune
		at     int32
	)
	const longest = 128
	for wanted := least + random.Int64N(6<<random.IntN(3)); int64(len(prefix)) < min(most, longest); {
		state, to, chosen, weights := p.explore(at), failed, rune(0), 0
		for class, next := range state.next {
			members := p.classes[class]
			if weights += len(members); next == failed {
				weights -= len(members)
			} else if random.IntN(weights) < len(members) {
				to, chosen = next, members[random.IntN(1+random.IntN(len(members)))]
			}
		}
		if to == failed || (state.accepts && int64(len(prefix)) >= wanted) {
			break
		}
		prefix, at = append(prefix, chosen), to
	}
	return p.shortest(prefix, at, least, most).Value
}
