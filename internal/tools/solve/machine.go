package solve

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode"
)

// A machine is a pattern as a deterministic automaton, built as far as it is walked.
// It starts in state 0, and accepts the strings that hold a match.
type machine struct {
	prog   *syntax.Prog
	states []machineState
	ids    map[string]int32
	moves  map[[2]int32]int32
}

// The two states that a machine never leaves.
const (
	matched int32 = -1 - iota
	failed
)

// endOfText is the character before the first and after the last, as package syntax has it.
const endOfText rune = -1

type machineState struct {
	// threads holds the instructions that follow the last character, which was like previous.
	threads  []uint32
	previous rune
}

func newMachine(re *syntax.Regexp) (*machine, error) {
	prog, err := syntax.Compile(re.Simplify())
	return &machine{prog: prog, states: []machineState{{previous: endOfText}}, ids: map[string]int32{}, moves: map[[2]int32]int32{}}, err
}

// move returns the state after r, and the work that took.
func (m *machine) move(from int32, r rune) (to int32, work int) {
	if from < 0 {
		return from, 0
	}
	if to, ok := m.moves[[2]int32{from, r}]; ok {
		return to, 1
	}
	state := m.states[from]
	context := syntax.EmptyOpContext(state.previous, r)
	stack := append(slices.Clone(state.threads), uint32(m.prog.Start))
	seen := map[uint32]bool{}
	var threads []uint32
	for len(stack) > 0 && to != matched {
		pc := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[pc] {
			continue
		}
		seen[pc] = true
		switch inst := &m.prog.Inst[pc]; inst.Op {
		case syntax.InstMatch:
			to = matched
		case syntax.InstFail:
		case syntax.InstAlt, syntax.InstAltMatch:
			stack = append(stack, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			stack = append(stack, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				stack = append(stack, inst.Out)
			}
		default:
			if r != endOfText && inst.MatchRune(r) {
				threads = append(threads, inst.Out)
			}
		}
	}
	if to != matched {
		to = m.state(threads, r)
	}
	m.moves[[2]int32{from, r}] = to
	return to, 20 + 4*len(seen)
}

func (m *machine) state(threads []uint32, previous rune) int32 {
	switch {
	case previous == endOfText || (threads == nil && m.prog.StartCond()&syntax.EmptyBeginText != 0):
		return failed
	case syntax.IsWordChar(previous):
		previous = 'a'
	case previous != '\n':
		previous = ' '
	}
	slices.Sort(threads)
	threads = slices.Compact(threads)
	key := []byte{byte(previous)}
	for _, pc := range threads {
		key = binary.LittleEndian.AppendUint32(key, pc)
	}
	id, ok := m.ids[string(key)]
	if !ok {
		id = int32(len(m.states))
		m.ids[string(key)], m.states = id, append(m.states, machineState{threads, previous})
	}
	return id
}

// plainCharacters are those that examples are made of, the most readable first.
const plainCharacters = "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_./:@+ !#$%&'()*,;<=>?[]^`{|}~\"\\"

// alphabet sorts all characters into classes that no machine tells apart, and returns
// some members of each: the plain ones, or else one other.
func alphabet(machines []*machine) (classes [][]rune, work int) {
	// Every range of an instruction starts and ends at an edge.
	edges := []rune{0xe000}
	for r := range rune(0x81) {
		edges = append(edges, r)
	}
	var tests []*syntax.Inst
	seen := map[[2]string]bool{}
	for _, m := range machines {
		for i := range m.prog.Inst {
			inst := &m.prog.Inst[i]
			work += 1 + len(inst.Rune)/8
			if key, _ := binary.Append(nil, binary.LittleEndian, inst.Rune); inst.Rune != nil && !seen[[2]string{string(key), string(rune(inst.Arg))}] {
				seen[[2]string{string(key), string(rune(inst.Arg))}], tests = true, append(tests, inst)
			}
		}
	}
	for _, inst := range tests {
		for _, r := range inst.Rune {
			edges = append(edges, r, r+1)
			for other := unicode.SimpleFold(r); other != r && len(inst.Rune) == 1; other = unicode.SimpleFold(other) {
				edges = append(edges, other, other+1)
			}
		}
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	index := map[string]int{}
	for i, r := range slices.Concat([]rune(plainCharacters+"é\n"), edges) {
		if r > unicode.MaxRune || unicode.Is(unicode.Cs, r) {
			continue
		}
		signature := make([]byte, 0, len(tests)+1)
		signature = append(signature, byte(syntax.EmptyOpContext(r, 'a')))
		for _, inst := range tests {
			if inst.MatchRune(r) {
				signature = append(signature, 1)
			} else {
				signature = append(signature, 0)
			}
		}
		if class, ok := index[string(signature)]; !ok {
			index[string(signature)], classes = len(classes), append(classes, []rune{r})
		} else if i < len(plainCharacters) {
			classes[class] = append(classes[class], r)
		}
	}
	return classes, work + len(edges)*len(tests)/4
}
