package core

import (
	"fmt"
	"strings"
	"time"
)

// A checker holds well-formed CBOR to rules.
type checker struct {
	src   string
	steps int
	spent time.Duration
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
	kind := KindAt(c.src, pos)
	if kind&r.Except != 0 {
		return breach{r, badKind, pos, 0}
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
			return breach{r, badEnum, pos, 0}
		}
		var scratch [64]byte
		if identity, _ := appendIdentity(scratch[:0], c.src, pos); !p.enum[string(identity)] {
			return breach{r, badEnum, pos, 0}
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
		return breach{r, badNot, pos, 0}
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
	matches := 0
	for _, each := range rules {
		b := c.check(each, pos)
		if b.keyword != holds {
			if closest.keyword == holds || b.closeness(pos) > closest.closeness(pos) {
				closest = b
			}
		} else if matches++; matches == enough {
			break
		}
	}
	switch matches {
	case 0:
		return closest
	case 1:
		return breach{}
	}
	return breach{r, badOneOf, pos, 0}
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
			return breach{r, badBound, pos, i}
		}
	}
	if r.MultipleOf != "" && !n.multipleOf(p.multipleOf) {
		return breach{r, badMultiple, pos, 0}
	}
	return breach{}
}

func (c *checker) text(r *Rule, pos int) breach {
	s, _ := textAt(c.src, pos)
	switch {
	case Shorter(s, r.MinLength):
		return breach{r, badMinLength, pos, 0}
	case r.MaxLength != nil && Longer(s, *r.MaxLength):
		return breach{r, badMaxLength, pos, 0}
	case r.Pattern != nil && !c.matches(r.Pattern, s, pos):
		return breach{r, badPattern, pos, 0}
	case r.Format != nil && !r.Format.Valid(s):
		return breach{r, badFormat, pos, 0}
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

func (c *checker) describe(b breach) string {
	r := b.rule
	switch b.keyword {
	case badKind:
		return wrongKind(AnyKind&^r.Except, KindAt(c.src, b.pos))
	case badEnum:
		return OneOfMessage(r.Enum)
	case badBound:
		return r.parsed().bounds[b.n].message
	case badMultiple:
		return "must be a multiple of " + r.MultipleOf
	case badMinLength:
		return CountMessage("at least", r.MinLength, "character")
	case badMaxLength:
		return CountMessage("at most", *r.MaxLength, "character")
	case badPattern:
		return "does not match pattern"
	case badFormat:
		return "is not a valid " + r.Format.Name
	case badMinItems:
		return CountMessage("at least", r.MinItems, "element")
	case badMaxItems:
		return CountMessage("at most", *r.MaxItems, "element")
	case badUnique:
		return fmt.Sprintf("repeats element %d", b.n)
	case badMinContains:
		return CountMessage("at least", r.MinContains, "element") + ` matching "contains"`
	case badMaxContains:
		return CountMessage("at most", *r.MaxContains, "element") + ` matching "contains"`
	case badKey:
		return "unknown key"
	case badKeyName:
		return "key " + c.describe(c.check(r.PropertyNames, b.pos))
	case badRequired:
		return "missing key " + quote(r.Required[b.n])
	case badMinProperties:
		return CountMessage("at least", r.MinProperties, "key")
	case badMaxProperties:
		return CountMessage("at most", *r.MaxProperties, "key")
	case badNot:
		return `matches the schema under "not"`
	}
	return `matches more than one alternative of "oneOf"`
}

// CountMessage words a limit on a length: "must have at least 2 elements".
func CountMessage(relation string, n int64, noun string) string {
	if n == 1 && relation == "at least" && noun == "character" {
		return "must not be empty"
	}
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("must have %s %d %s", relation, n, noun)
}

// OneOfMessage words the failure to be one of values, which are JSON.
func OneOfMessage(values []string) string {
	const most = 12
	switch {
	case len(values) == 0:
		return wrongKind(0, 0)
	case len(values) == 1:
		return "must be " + values[0]
	case len(values) > most:
		return fmt.Sprintf("must be one of %s and %d more", strings.Join(values[:most], ", "), len(values)-most)
	}
	return "must be one of " + strings.Join(values, ", ")
}
