package core

import "cmp"

// A checker holds well-formed CBOR to rules.
type checker struct {
	src string
	// steps counts the work that has not been remembered.
	steps int
	// spent is how much of patternReserve is gone.
	spent int64
	// known holds the outcome of each costly check, so that rules which share parts
	// take time in proportion to their size, not to the number of routes through them.
	known map[checkKey]breach
	// digests holds the digest of each costly item, by where it starts.
	digests map[int]digest
	fatal   *Fault
}

type checkKey struct {
	rule *Rule
	pos  int
}

// costlyCheck is the number of steps from which an outcome is remembered.
const costlyCheck = 64

func (c *checker) run(rule *Rule, pos int) *Fault {
	b := c.check(rule, pos)
	if b.keyword == holds || c.fatal != nil {
		return c.fatal
	}
	at, message := c.explain(b)
	return cmp.Or(c.fatal, &Fault{Cause: Schema, Offset: at, Message: message})
}

func (c *checker) holds(r *Rule, pos int) bool { return c.check(r, pos).keyword == holds }

func (c *checker) check(r *Rule, pos int) breach {
	if r == nil || c.fatal != nil {
		return breach{}
	}
	c.steps++
	kind := KindAt(c.src, pos)
	if kind&r.Except != 0 {
		return broken(r, badKind, pos)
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
	if r.Enum != nil && !c.listed(r.parsed(), pos, kind) {
		return broken(r, badEnum, pos)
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

// listed reports whether the item at pos is one of a rule's Enum.
func (c *checker) listed(p *prepared, pos int, kind Kind) bool {
	// An item takes at most this many times the bytes of its identity, so a longer one need not be copied.
	const longhand = 9
	if p.enumKinds&kind == 0 || c.skip(pos)-pos > longhand*p.longestEnum {
		return false
	}
	var scratch [64]byte
	identity, _ := appendIdentity(scratch[:0], c.src, pos)
	return p.enum[string(identity)]
}

func (c *checker) combined(r *Rule, pos int) breach {
	for _, each := range r.AllOf {
		if b := c.check(each, pos); b.keyword != holds {
			return b
		}
	}
	if b := c.alternatives(r, r.AnyOf, noneOfAnyOf, pos, 1); b.keyword != holds {
		return b
	}
	if b := c.alternatives(r, r.OneOf, noneOfOneOf, pos, 2); b.keyword != holds {
		return b
	}
	if r.Not != nil && c.holds(r.Not, pos) {
		return broken(r, badNot, pos)
	}
	switch {
	case r.If == nil:
		return breach{}
	case c.holds(r.If, pos):
		return c.check(r.Then, pos)
	}
	return c.check(r.Else, pos)
}

// alternatives counts matches up to enough, of which a second is a breach.
func (c *checker) alternatives(r *Rule, rules []*Rule, none keyword, pos, enough int) breach {
	matches, candidates := 0, rules
	if len(rules) >= largeUnion {
		candidates = r.parsed().unions[enough-1].candidates(rules, c.src, pos)
	}
	for _, each := range candidates {
		if !c.holds(each, pos) {
			continue
		}
		if matches++; matches == enough {
			break
		}
	}
	switch {
	case matches > 1:
		return broken(r, badOneOf, pos)
	case matches == 0 && len(rules) > 0:
		return broken(r, none, pos)
	}
	return breach{}
}

func (c *checker) number(r *Rule, pos int) breach {
	if r.Minimum == "" && r.Maximum == "" && r.ExclusiveMinimum == "" && r.ExclusiveMaximum == "" && r.MultipleOf == "" {
		return breach{}
	}
	p, n := r.parsed(), numberAt(c.src, pos)
	if p.brokenBound(n) != nil {
		return broken(r, badBound, pos)
	}
	if r.MultipleOf != "" && !n.multipleOf(p.multipleOf) {
		return broken(r, badMultiple, pos)
	}
	return breach{}
}

func (c *checker) text(r *Rule, pos int) breach {
	s, _ := textAt(c.src, pos)
	switch {
	case Shorter(s, r.MinLength):
		return broken(r, badMinLength, pos)
	case r.MaxLength != nil && Longer(s, *r.MaxLength):
		return broken(r, badMaxLength, pos)
	case r.Pattern != nil && !c.matches(r.Pattern, s, pos):
		return broken(r, badPattern, pos)
	case r.Format != nil && !r.Format.Valid(s):
		return broken(r, badFormat, pos)
	}
	return breach{}
}

func (c *checker) matches(p *Pattern, s string, pos int) bool {
	ok, spent, f := p.match(s, c.spent)
	if spent > c.spent {
		c.spent, c.steps = spent, c.steps+costlyCheck
	}
	if f != nil && c.fatal == nil {
		f.Offset, c.fatal = pos, f
	}
	return ok
}
