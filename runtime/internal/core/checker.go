package core

import (
	"cmp"
	"time"
)

// A checker holds well-formed CBOR to rules.
type checker struct {
	src   string
	steps int
	// visits counts checks as steps does, but never goes back.
	visits int
	spent  time.Duration
	// known holds the outcome of each costly check, so that rules which share parts
	// take time in proportion to their size, not to the number of routes through them.
	known map[checkKey]breach
	fatal *Fault
}

type checkKey struct {
	rule *Rule
	pos  int
}

// costlyCheck is the number of steps from which an outcome is remembered.
const costlyCheck = 64

// A breach is a broken keyword. Its message is made only if it is reported.
type breach struct {
	rule    *Rule
	keyword keyword
	pos     int
	n       int
	// union and unionAt are the outermost alternatives that this was the closest of.
	union   *Rule
	unionAt int
}

func broken(r *Rule, k keyword, pos, n int) breach {
	return breach{rule: r, keyword: k, pos: pos, n: n}
}

type keyword uint8

const (
	holds keyword = iota
	badKind
	badEnum
	badBound
	badMultiple
	badMinLength
	badMaxLength
	badPattern
	badFormat
	badMinItems
	badMaxItems
	badUnique
	badMinContains
	badMaxContains
	badKey
	badKeyName
	badRequired
	badMinProperties
	badMaxProperties
	badNot
	badOneOf
)

func (c *checker) run(rule *Rule, pos int) *Fault {
	b := c.check(rule, pos)
	if c.fatal != nil {
		return c.fatal
	}
	if b.keyword == holds {
		return nil
	}
	return &Fault{Cause: Schema, Offset: b.pos, Message: c.describe(b)}
}

func (c *checker) holds(r *Rule, pos int) bool { return c.check(r, pos).keyword == holds }

func (c *checker) check(r *Rule, pos int) breach {
	if r == nil || c.fatal != nil {
		return breach{}
	}
	c.steps++
	c.visits++
	kind := KindAt(c.src, pos)
	if kind&r.Except != 0 {
		return broken(r, badKind, pos, 0)
	}
	if b, ok := c.known[checkKey{r, pos}]; ok {
		return b
	}
	before := c.steps
	b := c.own(r, pos, kind)
	if b.keyword == holds {
		b = c.combined(r, pos)
	}
	if c.steps-before >= costlyCheck {
		if c.known == nil {
			c.known = map[checkKey]breach{}
		}
		c.known[checkKey{r, pos}], c.steps = b, before
	}
	return b
}

// own checks the keywords that depend on the item's kind.
func (c *checker) own(r *Rule, pos int, kind Kind) breach {
	if r.Enum != nil {
		p := r.parsed()
		if p.enumKinds&kind == 0 {
			return broken(r, badEnum, pos, 0)
		}
		var scratch [64]byte
		if identity, _ := appendIdentity(scratch[:0], c.src, pos); !p.enum[string(identity)] {
			return broken(r, badEnum, pos, 0)
		}
	}
	switch kind {
	case Integer, Fraction:
		return c.number(r, pos)
	case String:
		return c.text(r, pos)
	case Array:
		return c.array(r, pos)
	case Object:
		return c.object(r, pos)
	}
	return breach{}
}

func (c *checker) combined(r *Rule, pos int) breach {
	for _, each := range r.AllOf {
		if b := c.check(each, pos); b.keyword != holds {
			return b
		}
	}
	if b := c.alternatives(r, r.AnyOf, pos, 1); b.keyword != holds {
		return b
	}
	if b := c.alternatives(r, r.OneOf, pos, 2); b.keyword != holds {
		return b
	}
	if r.Not != nil && c.holds(r.Not, pos) {
		return broken(r, badNot, pos, 0)
	}
	switch {
	case r.If == nil:
		return breach{}
	case c.holds(r.If, pos):
		return c.check(r.Then, pos)
	}
	return c.check(r.Else, pos)
}

// alternatives counts matches up to enough, of which a second is a breach. Where
// there is none, it reports the alternative that came closest.
func (c *checker) alternatives(r *Rule, rules []*Rule, pos, enough int) breach {
	var closest breach
	matches, most := 0, 0
	for _, each := range rules {
		before := c.visits
		b := c.check(each, pos)
		if b.keyword != holds {
			// Of two that fail at one place, the one that had more to say about the rest is closer.
			if visits := c.visits - before; closest.keyword == holds || cmp.Or(b.closeness(pos)-closest.closeness(pos), visits-most) > 0 {
				closest, most = b, visits
			}
		} else if matches++; matches == enough {
			break
		}
	}
	switch matches {
	case 0:
		if rules != nil {
			closest.union, closest.unionAt = r, pos
		}
		return closest
	case 1:
		return breach{}
	}
	return broken(r, badOneOf, pos, 0)
}

// closeness ranks how nearly the item at pos matched. A wrong kind or a wrong tag says
// that another alternative was meant.
func (b breach) closeness(pos int) int {
	switch {
	case b.keyword == badKind && b.pos == pos:
		return 0
	case b.keyword == badEnum && b.n == pos+1:
		return 1
	}
	return 2 + b.pos - pos
}

func (c *checker) number(r *Rule, pos int) breach {
	if r.Minimum == "" && r.Maximum == "" && r.ExclusiveMinimum == "" && r.ExclusiveMaximum == "" && r.MultipleOf == "" {
		return breach{}
	}
	p, n := r.parsed(), numberAt(c.src, pos)
	for i, limit := range p.bounds {
		if side := n.compare(limit.number); side == limit.side || (side == 0 && limit.exclusive) {
			return broken(r, badBound, pos, i)
		}
	}
	if r.MultipleOf != "" && !n.multipleOf(p.multipleOf) {
		return broken(r, badMultiple, pos, 0)
	}
	return breach{}
}

func (c *checker) text(r *Rule, pos int) breach {
	s, _ := textAt(c.src, pos)
	switch {
	case Shorter(s, r.MinLength):
		return broken(r, badMinLength, pos, 0)
	case r.MaxLength != nil && Longer(s, *r.MaxLength):
		return broken(r, badMaxLength, pos, 0)
	case r.Pattern != nil && !c.matches(r.Pattern, s, pos):
		return broken(r, badPattern, pos, 0)
	case r.Format != nil && !r.Format.Valid(s):
		return broken(r, badFormat, pos, 0)
	}
	return breach{}
}

func (c *checker) matches(p *Pattern, s string, pos int) bool {
	spent := c.spent
	ok, f := p.match(s, &spent)
	if c.spent = spent; f != nil && c.fatal == nil {
		f.Offset, c.fatal = pos, f
	}
	return ok
}
