package regex

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A tree is a parsed expression.
type tree struct {
	root   *node
	nodes  int
	groups int
	// references is set where the expression has a backreference. Without one, captures have no effect.
	references bool
}

type nodeKind uint8

const (
	nodeClass nodeKind = iota
	nodeBegin
	nodeEnd
	nodeSequence
	nodeChoice
	nodeRepeat
	nodeCapture
	nodeLook
	nodeReference
)

// unbounded is the upper count of a repetition that has none.
const unbounded = math.MaxInt64

type node struct {
	kind     nodeKind
	children []*node
	class    *class
	// group counts from 0, in a capture or a reference.
	group int

	// A repetition holds the captures from firstGroup up to endGroup.
	min, max             int64
	lazy                 bool
	firstGroup, endGroup int

	// These describe a lookaround.
	direction direction
	negated   bool
}

// anchored reports whether n can match only at the start of the text.
func (n *node) anchored() bool {
	switch n.kind {
	case nodeSequence, nodeCapture:
		return len(n.children) > 0 && n.children[0].anchored()
	case nodeChoice:
		for _, each := range n.children {
			if !each.anchored() {
				return false
			}
		}
		return true
	}
	return n.kind == nodeBegin
}

// A parser reads the part of ECMA-262 into which the generator rewrites every pattern: no ".",
// shorthand classes or named groups; \u{...} for a character that is not plain; general categories
// as the only properties; and a backreference by number. Users have committed such
// expressions, so the form may grow but never shrink.
type parser struct {
	tree
	rest string
	// referred is the highest group that a backreference names.
	referred int
	err      error
}

func parse(expr string) (*tree, error) {
	p := parser{rest: expr}
	p.root = p.choice()
	if p.rest != "" || p.referred > p.groups {
		p.fail()
	}
	p.references = p.referred > 0
	return &p.tree, p.err
}

func (p *parser) fail() {
	if p.err == nil {
		p.err = fmt.Errorf("regex: cannot read the expression from %.20q", p.rest)
	}
	p.rest = ""
}

func (p *parser) eat(prefix string) bool {
	rest, ok := strings.CutPrefix(p.rest, prefix)
	p.rest = rest
	return ok
}

func (p *parser) expect(prefix string) {
	if !p.eat(prefix) {
		p.fail()
	}
}

func (p *parser) add(n node) *node {
	p.nodes++
	return &n
}

// join makes a sequence or a choice, unless it would have one child.
func (p *parser) join(kind nodeKind, children []*node) *node {
	if len(children) == 1 {
		return children[0]
	}
	return p.add(node{kind: kind, children: children})
}

func (p *parser) choice() *node {
	choices := []*node{p.sequence()}
	for p.eat("|") {
		choices = append(choices, p.sequence())
	}
	return p.join(nodeChoice, choices)
}

func (p *parser) sequence() *node {
	var terms []*node
	for p.rest != "" && p.rest[0] != '|' && p.rest[0] != ')' {
		terms = append(terms, p.term())
	}
	return p.join(nodeSequence, terms)
}

func (p *parser) term() *node {
	repeat := node{kind: nodeRepeat, max: unbounded, firstGroup: p.groups}
	atom := p.atom()
	switch {
	case p.eat("*"):
	case p.eat("+"):
		repeat.min = 1
	case p.eat("?"):
		repeat.max = 1
	case p.eat("{"):
		if repeat.min = p.number(10); !p.eat(",") {
			repeat.max = repeat.min
		} else if !strings.HasPrefix(p.rest, "}") {
			repeat.max = p.number(10)
		}
		if p.expect("}"); repeat.max < repeat.min {
			p.fail()
		}
	default:
		return atom
	}
	repeat.children, repeat.lazy, repeat.endGroup = []*node{atom}, p.eat("?"), p.groups
	return p.add(repeat)
}

func (p *parser) number(base int) int64 {
	rest := strings.TrimLeft(p.rest, "0123456789ABCDEF"[:base])
	n, err := strconv.ParseInt(strings.TrimSuffix(p.rest, rest), base, 32)
	if p.rest = rest; err != nil {
		p.fail()
	}
	return n
}

func (p *parser) atom() *node {
	switch {
	case p.eat("^"):
		return p.add(node{kind: nodeBegin})
	case p.eat("$"):
		return p.add(node{kind: nodeEnd})
	case p.eat("("):
		return p.group()
	case p.eat("["):
		return p.add(node{class: p.class()})
	case len(p.rest) > 1 && p.rest[0] == '\\' && '1' <= p.rest[1] && p.rest[1] <= '9':
		p.eat(`\`)
		number := int(p.number(10))
		p.referred = max(p.referred, number)
		return p.add(node{kind: nodeReference, group: number - 1})
	}
	r := p.character()
	return p.add(node{class: (&class{ranges: []runeRange{{r, r}}}).finish()})
}

func (p *parser) group() *node {
	defer p.expect(")")
	n := node{kind: nodeLook}
	switch {
	case p.eat("?:"):
		return p.choice()
	case p.eat("?="):
	case p.eat("?!"):
		n.negated = true
	case p.eat("?<="):
		n.direction = backward
	case p.eat("?<!"):
		n.direction, n.negated = backward, true
	default:
		n.kind, n.group = nodeCapture, p.groups
		p.groups++
	}
	n.children = []*node{p.choice()}
	return p.add(n)
}

func (p *parser) class() *class {
	c := &class{negated: p.eat("^")}
	for p.err == nil && !p.eat("]") {
		if negated := p.eat(`\P{`); negated || p.eat(`\p{`) {
			c.categories = append(c.categories, category{p.category(), negated})
			continue
		}
		r := runeRange{first: p.character()}
		if r.last = r.first; p.eat("-") {
			r.last = p.character()
		}
		c.ranges = append(c.ranges, r)
	}
	if p.err != nil {
		return nil
	}
	return c.finish()
}

func (p *parser) category() *unicode.RangeTable {
	name, rest, _ := strings.Cut(p.rest, "}")
	if unicode.Categories[name] == nil {
		p.fail()
		return nil
	}
	p.rest = rest
	return unicode.Categories[name]
}

func (p *parser) character() rune {
	if p.eat(`\u{`) {
		defer p.expect("}")
		return rune(p.number(16))
	}
	escaped := p.eat(`\`)
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 || escaped != strings.ContainsRune(`\.+*?()|[]{}^$`, r) {
		p.fail()
		return 0
	}
	p.rest = p.rest[size:]
	return r
}
