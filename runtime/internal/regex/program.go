package regex

import "slices"

// A program is an expression as instructions for a [backtracker].
type program struct {
	code []instruction
	// registers counts the backtracker's registers. The first two for each group are where its
	// capture starts and ends. After them each group and loop has its own.
	registers int
	anchored  bool
}

type opcode uint8

const (
	opMatch opcode = iota
	opBegin
	opEnd
	// opRun reads from min to max characters of class.
	opRun
	// opFork goes on, and to target if that fails.
	opFork
	opJump
	// opOpen notes the place in register, and opClose captures the text since then.
	opOpen
	opClose
	opReference
	// opLook tries the instructions that follow, up to an opMatch, and goes on at target.
	opLook
	// A loop is opEnter, opLoop, opIterate, its body and opRepeat. opLoop chooses between an
	// iteration and target. register counts iterations, and the next holds where the latest began.
	opEnter
	opLoop
	opIterate
	opRepeat
)

type instruction struct {
	op        opcode
	direction direction
	target    int
	register  int
	// node has the operands that come straight from the expression.
	*node
}

type programCompiler struct {
	program
	captures bool
}

func compileProgram(t *tree) *program {
	c := programCompiler{program: program{anchored: t.root.anchored()}, captures: t.references}
	if c.captures {
		c.registers = 2 * t.groups
	}
	c.node(t.root, forward)
	c.emit(instruction{op: opMatch})
	return &c.program
}

func (c *programCompiler) emit(in instruction) (at int) {
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// land points the instruction at the given place to the next one to be emitted.
func (c *programCompiler) land(at int) { c.code[at].target = len(c.code) }

func (c *programCompiler) allocate(registers int) (first int) {
	c.registers += registers
	return c.registers - registers
}

func (c *programCompiler) node(n *node, d direction) {
	switch n.kind {
	case nodeClass:
		c.emit(instruction{op: opRun, direction: d, node: &node{class: n.class, min: 1, max: 1}})
	case nodeBegin:
		c.emit(instruction{op: opBegin})
	case nodeEnd:
		c.emit(instruction{op: opEnd})
	case nodeSequence:
		for _, each := range inOrder(n.children, d) {
			c.node(each, d)
		}
	case nodeChoice:
		c.choice(n.children, d)
	case nodeRepeat:
		c.repeat(*n, d)
	case nodeCapture:
		c.capture(n, d)
	case nodeLook:
		look := c.emit(instruction{op: opLook, node: n})
		c.node(n.children[0], n.direction)
		c.emit(instruction{op: opMatch})
		c.land(look)
	case nodeReference:
		c.emit(instruction{op: opReference, direction: d, node: n})
	}
}

// inOrder returns the terms of a sequence as they are met in the given direction.
func inOrder(terms []*node, d direction) []*node {
	if d == backward {
		terms = slices.Clone(terms)
		slices.Reverse(terms)
	}
	return terms
}

func (c *programCompiler) choice(choices []*node, d direction) {
	var jumps []int
	for _, each := range choices[:len(choices)-1] {
		fork := c.emit(instruction{op: opFork})
		c.node(each, d)
		jumps = append(jumps, c.emit(instruction{op: opJump}))
		c.land(fork)
	}
	c.node(choices[len(choices)-1], d)
	for _, jump := range jumps {
		c.land(jump)
	}
}

func (c *programCompiler) capture(n *node, d direction) {
	if !c.captures {
		c.node(n.children[0], d)
		return
	}
	register := c.allocate(1)
	c.emit(instruction{op: opOpen, register: register})
	c.node(n.children[0], d)
	c.emit(instruction{op: opClose, register: register, node: n})
}

func (c *programCompiler) repeat(n node, d direction) {
	body := n.children[0]
	if body.kind == nodeClass {
		n.class = body.class
		c.emit(instruction{op: opRun, direction: d, node: &n})
		return
	}
	if !c.captures {
		n.endGroup = n.firstGroup
	}
	register := c.allocate(2)
	c.emit(instruction{op: opEnter, register: register})
	loop := c.emit(instruction{op: opLoop, register: register, node: &n})
	c.emit(instruction{op: opIterate, register: register, node: &n})
	c.node(body, d)
	c.emit(instruction{op: opRepeat, register: register, node: &n, target: loop})
	c.land(loop)
}
