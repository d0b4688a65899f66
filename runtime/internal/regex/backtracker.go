package regex

import (
	"slices"
	"sync"
)

// A backtracker runs a program as ECMA-262 describes matching: it takes the first of
// each choice, and returns for the others when what follows fails.
type backtracker struct {
	code      []instruction
	text      string
	registers []int
	trail     []crumb
	maxTrail  int
	// steps is how many more may be taken. It is negative once the match is given up.
	steps int64
}

// A crumb is a way to go on after a failure, or a change to undo on the way there.
type crumb struct {
	kind crumbKind
	// index is that of an instruction, or of the register to restore.
	index int32
	// value is a place in the text, or what the register held.
	value int
	// bound is the place where a greedy run is shortest, or how many characters a lazy one may gain.
	bound int64
}

type crumbKind uint8

const (
	crumbResume crumbKind = iota
	crumbRestore
	crumbShorten
	crumbLengthen
)

const (
	crumbBytes = 24
	// keptTrail is the longest trail that stays in the pool.
	keptTrail = 4 << 10
	// unset is the start of a group that has captured nothing.
	unset = -1
)

var backtrackers = sync.Pool{New: func() any { return new(backtracker) }}

// match searches s within the given steps and bytes. It returns the steps left: fewer than none where it gave up.
func (p *program) match(s string, steps int64, memory int) (matched bool, left int64) {
	b := backtrackers.Get().(*backtracker) //nolint:errcheck // the pool holds nothing else
	b.code, b.text, b.steps, b.trail, b.maxTrail = p.code, s, steps, b.trail[:0], memory/crumbBytes
	b.registers = slices.Grow(b.registers[:0], p.registers)[:p.registers]
	for i := range b.registers {
		b.registers[i] = unset
	}
	for pos := 0; b.steps >= 0; _, pos = forward.read(s, pos) {
		if matched = b.run(0, pos); matched || p.anchored || pos == len(s) {
			break
		}
	}
	left, b.code, b.text = b.steps, nil, ""
	if cap(b.trail) <= keptTrail {
		backtrackers.Put(b)
	}
	return matched && left >= 0, left
}

// run reports whether an opMatch can be reached from instruction pc at pos. If not, it has undone all that it did.
func (b *backtracker) run(pc, pos int) bool {
	base := len(b.trail)
	for b.steps--; b.steps >= 0; b.steps-- {
		in, ok := &b.code[pc], true
		pc++
		switch in.op {
		case opMatch:
			return true
		case opBegin:
			ok = pos == 0
		case opEnd:
			ok = pos == len(b.text)
		case opRun:
			pos, ok = b.startRun(in, pc-1, pos)
		case opFork:
			b.drop(crumbResume, in.target, pos, 0)
		case opJump:
			pc = in.target
		case opOpen:
			b.set(in.register, pos)
		case opClose:
			b.set(2*in.group, min(pos, b.registers[in.register]))
			b.set(2*in.group+1, max(pos, b.registers[in.register]))
		case opReference:
			pos, ok = b.reference(in, pos)
		case opLook:
			pc, ok = in.target, b.look(pc, pos) != in.negated
		case opEnter:
			b.set(in.register, 0)
		case opLoop:
			pc = b.loop(in, pc, pos)
		case opIterate:
			b.iterate(in, pos)
		case opRepeat:
			// An iteration that is not required must read something.
			pc, ok = in.target, pos != b.registers[in.register+1] || int64(b.registers[in.register]) <= in.min
		}
		if !ok {
			if pc, pos, ok = b.retreat(base); !ok {
				break
			}
		}
	}
	return false
}

func (b *backtracker) drop(kind crumbKind, index, value int, bound int64) {
	if len(b.trail) == b.maxTrail {
		b.steps = -1
		return
	}
	b.trail = append(b.trail, crumb{kind, int32(index), value, bound})
}

func (b *backtracker) set(register, value int) {
	if b.registers[register] != value {
		b.drop(crumbRestore, register, b.registers[register], 0)
		b.registers[register] = value
	}
}

// retreat follows the trail back, no further than base, to the latest way that is still open.
func (b *backtracker) retreat(base int) (pc, pos int, ok bool) {
	for len(b.trail) > base {
		c := b.trail[len(b.trail)-1]
		b.trail = b.trail[:len(b.trail)-1]
		switch pc = int(c.index); c.kind {
		case crumbRestore:
			b.registers[c.index] = c.value
		case crumbResume:
			return pc, c.value, true
		case crumbShorten:
			if pos = b.shorten(pc, c.value, int(c.bound)); int64(pos) != c.bound {
				b.drop(crumbShorten, pc, pos, c.bound)
			}
			return pc + 1, pos, true
		case crumbLengthen:
			in := &b.code[pc]
			if pos, _ = in.class.run(b.text, c.value, in.direction, min(c.bound, 1)); pos != c.value {
				b.drop(crumbLengthen, pc, pos, c.bound-1)
				return pc + 1, pos, true
			}
		}
	}
	return 0, 0, false
}

// startRun reads the run at pc, as short as it may be where it is lazy and else as long.
func (b *backtracker) startRun(in *instruction, pc, pos int) (end int, ok bool) {
	shortest, count := in.class.run(b.text, pos, in.direction, in.min)
	if b.steps -= count; count < in.min || in.min == in.max {
		return shortest, count == in.min
	}
	if in.lazy {
		b.drop(crumbLengthen, pc, shortest, in.max-in.min)
		return shortest, true
	}
	end, count = in.class.run(b.text, shortest, in.direction, in.max-in.min)
	if b.steps -= count; count > 0 {
		b.drop(crumbShorten, pc, end, int64(shortest))
	}
	return end, true
}

// shorten gives back a character of the run at pc, and all further ones that a run after it could not start with.
func (b *backtracker) shorten(pc, end, shortest int) int {
	back, next := !b.code[pc].direction, &b.code[pc+1]
	for {
		var r rune
		if r, end = back.read(b.text, end); end == shortest || next.op != opRun || next.min == 0 || next.class.has(r) {
			return end
		}
		b.steps--
	}
}

func (b *backtracker) reference(in *instruction, pos int) (end int, ok bool) {
	start := b.registers[2*in.group]
	if start == unset {
		return pos, true
	}
	captured := b.text[start:b.registers[2*in.group+1]]
	if end = pos + len(captured); in.direction == backward {
		end = pos - len(captured)
	}
	if end < 0 || end > len(b.text) {
		return pos, false
	}
	const bytesPerStep = 32
	text, head := b.text[min(pos, end):max(pos, end)], min(len(captured), bytesPerStep)
	if text[:head] != captured[:head] {
		return pos, false
	}
	b.steps -= int64(len(captured) / bytesPerStep)
	return end, text == captured
}

// look matches a lookaround's body. What that captures is kept, but its other ways are never tried.
func (b *backtracker) look(pc, pos int) bool {
	base := len(b.trail)
	if !b.run(pc, pos) {
		return false
	}
	b.steps -= int64(len(b.trail) - base)
	undo := slices.DeleteFunc(b.trail[base:], func(c crumb) bool { return c.kind != crumbRestore })
	b.trail = b.trail[:base+len(undo)]
	return true
}

// loop returns the instruction to go on with: body, or the one after the loop.
func (b *backtracker) loop(in *instruction, body, pos int) int {
	switch count := int64(b.registers[in.register]); {
	case count < in.min:
		return body
	case count == in.max:
		return in.target
	case in.lazy:
		b.drop(crumbResume, body, pos, 0)
		return in.target
	}
	b.drop(crumbResume, in.target, pos, 0)
	return body
}

// iterate starts an iteration, which forgets what the one before it captured.
func (b *backtracker) iterate(in *instruction, pos int) {
	// Without an upper count, all counts past the lower are alike, and need no crumb.
	if count := b.registers[in.register]; in.max != unbounded || int64(count) <= in.min {
		b.set(in.register, count+1)
	}
	b.set(in.register+1, pos)
	for group := in.firstGroup; group < in.endGroup; group++ {
		b.set(2*group, unset)
		b.steps--
	}
}
