package regex

import "slices"

// An automaton is an expression as states, for a [simulation] to be in several of at once.
type automaton struct {
	states []state
	// looks has the lookarounds, each after those inside it.
	looks []scan
	whole scan
}

// A scan is one pass over the text, which finds each place where a part of the expression ends.
//
// A lookahead is scanned backward, so it "ends" at the places where it holds, and one pass
// answers it for the whole text. Likewise a lookbehind is scanned forward.
type scan struct {
	start     int
	direction direction
	// anchored is set where the part can start only where the pass does.
	anchored bool
}

type stateKind uint8

const (
	stateMatch stateKind = iota
	stateBegin
	stateEnd
	stateClass
	// stateFork leads to both next and other.
	stateFork
	// stateLook leads to next where the lookaround numbered other holds.
	stateLook
	// stateEnter starts the count of a loop, whose stateLoop leads to its body at other or on to next.
	stateEnter
	stateLoop
)

type state struct {
	kind        stateKind
	next, other int
	*node
}

// maxStates bounds the states that unrolling adds.
const maxStates = 1 << 17

// An automatonCompiler builds states from the last to the first.
//
// A simulation keeps one count for each state. So of counted repetitions inside one another
// one is a loop, and the others are unrolled into copies of their bodies.
type automatonCompiler struct {
	automaton
	direction direction
	// counting is set inside a loop.
	counting bool
	sizes    map[*node]size
	numbers  map[*node]int // of lookarounds
}

// A size is a number of states: with every count unrolled, and with loops where they save most.
type size struct{ unrolled, least int64 }

// compileAutomaton returns nil where t has a backreference, or too many states.
func compileAutomaton(t *tree) *automaton {
	if t.references {
		return nil
	}
	c := automatonCompiler{sizes: map[*node]size{}, numbers: map[*node]int{}}
	total := c.measure(t.root).least
	for n := range c.sizes {
		if n.kind == nodeLook {
			total += c.sizes[n.children[0]].least
		}
	}
	if total >= maxStates {
		return nil
	}
	c.whole = c.scan(t.root, forward)
	c.whole.anchored = t.root.anchored()
	return &c.automaton
}

// measure notes the sizes of n and all below it, as far as maxStates.
func (c *automatonCompiler) measure(n *node) size {
	s := size{1, 1}
	for _, each := range n.children {
		child := c.measure(each)
		switch n.kind {
		case nodeLook: // its body is apart, and is never copied
		case nodeRepeat:
			s = size{copies(n) * (child.unrolled + 1), min(copies(n)*(child.least+1), child.unrolled+2)}
		default:
			s = size{s.unrolled + child.unrolled + 1, s.least + child.least + 1}
		}
	}
	c.sizes[n] = size{min(s.unrolled, maxStates), min(s.least, maxStates)}
	return c.sizes[n]
}

// copies returns how many times the body of a repetition stands in its unrolled form.
func copies(repeat *node) int64 {
	if repeat.max == unbounded {
		return max(repeat.min, 1)
	}
	return repeat.max
}

func (c *automatonCompiler) add(s state) int {
	c.states = append(c.states, s)
	return len(c.states) - 1
}

func (c *automatonCompiler) scan(n *node, d direction) scan {
	defer func(outer direction, counting bool) { c.direction, c.counting = outer, counting }(c.direction, c.counting)
	c.direction, c.counting = d, false
	return scan{start: c.node(n, c.add(state{kind: stateMatch})), direction: d}
}

// node returns the first of the states that match n and lead to next.
func (c *automatonCompiler) node(n *node, next int) int {
	switch n.kind {
	case nodeClass:
		return c.add(state{kind: stateClass, next: next, node: n})
	case nodeBegin:
		return c.add(state{kind: stateBegin, next: next})
	case nodeEnd:
		return c.add(state{kind: stateEnd, next: next})
	case nodeChoice:
		first := c.node(n.children[0], next)
		for _, each := range n.children[1:] {
			first = c.add(state{kind: stateFork, next: first, other: c.node(each, next)})
		}
		return first
	case nodeRepeat:
		return c.repeat(n, next)
	case nodeLook:
		return c.add(state{kind: stateLook, next: next, other: c.look(n), node: n})
	}
	for _, each := range slices.Backward(inOrder(n.children, c.direction)) {
		next = c.node(each, next)
	}
	return next
}

func (c *automatonCompiler) look(n *node) (number int) {
	if _, ok := c.numbers[n]; !ok {
		pass := c.scan(n.children[0], !n.direction)
		c.numbers[n], c.looks = len(c.looks), append(c.looks, pass)
	}
	return c.numbers[n]
}

func (c *automatonCompiler) repeat(n *node, next int) int {
	body := n.children[0]
	if sizes := c.sizes[body]; !c.counting && copies(n) > 1 && sizes.unrolled+2 <= copies(n)*(sizes.least+1) {
		return c.loop(n, next)
	}
	first, required := next, n.min
	if n.max == unbounded {
		first = c.add(state{kind: stateFork, next: next})
		last := c.node(body, first)
		if c.states[first].other = last; required > 0 {
			first, required = last, required-1
		}
	} else {
		for range n.max - n.min {
			first = c.add(state{kind: stateFork, next: next, other: c.node(body, first)})
		}
	}
	for range required {
		first = c.node(body, first)
	}
	return first
}

func (c *automatonCompiler) loop(n *node, next int) int {
	loop := c.add(state{kind: stateLoop, next: next})
	c.counting = true
	body := c.node(n.children[0], loop)
	c.counting, c.states[loop].other = false, body
	counts := *n
	if mayBeEmpty(n.children[0]) {
		counts.min = 0 // rather than count empty iterations at every place
	}
	return c.add(state{kind: stateEnter, next: loop, node: &counts})
}

// mayBeEmpty reports whether n matches the empty string wherever it stands.
func mayBeEmpty(n *node) bool {
	switch n.kind {
	case nodeSequence, nodeCapture:
		return !slices.ContainsFunc(n.children, func(each *node) bool { return !mayBeEmpty(each) })
	case nodeChoice:
		return slices.ContainsFunc(n.children, mayBeEmpty)
	case nodeRepeat:
		return n.min == 0 || mayBeEmpty(n.children[0])
	}
	return false
}
