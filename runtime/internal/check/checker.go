// Package check holds a message to the keywords of JSON Schema that have no Go shape, such as "not" and "uniqueItems".
package check

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// A Checker holds the values of one valid message to rules. The zero Checker needs only its Doc to be opened.
type Checker struct {
	Doc tree.Doc
	// Fatal is set once a pattern has reached the limit of work. Every later check passes.
	Fatal *syntax.Fault
	// AllowOverlap lets a value match several alternatives of a "oneOf", unless each of two requires a key that the other does not.
	AllowOverlap bool
	// steps counts the work that has not been remembered.
	steps int
	// spent is how much of patternReserve is gone.
	spent int64
	// known holds the outcome of each costly check, so that rules which share parts
	// take time in proportion to their size, not to the number of routes through them.
	known map[checkKey]violation
	// digests holds the digest of each costly value, by where it starts.
	digests map[int]digest
}

type checkKey struct {
	rule *Rule
	pos  int
}

// costlyCheck is the number of steps from which an outcome is remembered.
const costlyCheck = 64

// Reset lets go of the message, and forgets all about it.
func (c *Checker) Reset() {
	c.Doc.Close()
	c.Fatal, c.AllowOverlap, c.steps, c.spent, c.known, c.digests = nil, false, 0, 0, nil, nil
}

// Reopen goes on with a message whose values have moved.
func (c *Checker) Reopen(src string) {
	c.Doc.Open(src, c.Doc.IsJSON)
	c.known, c.digests = nil, nil
}

// Accepts reports whether the value at pos passes r. The caller must also look at Fatal.
func (c *Checker) Accepts(r *Rule, pos int) bool { return c.holds(r, pos) }

// Explain returns why the value at pos does not pass r, without a path.
func (c *Checker) Explain(r *Rule, pos int) *syntax.Fault {
	b := c.check(r, pos)
	if c.Fatal != nil {
		return c.Fatal
	}
	f := c.explain(b)
	return cmp.Or(c.Fatal, f)
}

func (c *Checker) holds(r *Rule, pos int) bool { return c.check(r, pos).keyword == holds }

func (c *Checker) check(r *Rule, pos int) violation {
	if r == nil || c.Fatal != nil {
		return violation{}
	}
	c.steps++
	kind := c.Doc.Kind(pos)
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
			c.known = map[checkKey]violation{}
		}
		c.known[checkKey{r, pos}], c.steps = b, before
	}
	return b
}

// own checks the keywords that depend on the item's kind.
func (c *Checker) own(r *Rule, pos int, kind syntax.Kind) violation {
	if r.Enum != nil && !c.listed(r.parsed(), pos, kind) {
		return broken(r, badEnum, pos)
	}
	switch kind {
	case syntax.Integer, syntax.Fraction:
		return c.number(r, pos)
	case syntax.String:
		return c.text(r, pos)
	case syntax.Array:
		return c.array(r, pos)
	case syntax.Object:
		return c.object(r, pos)
	}
	return violation{}
}

// listed reports whether the item at pos is one of a rule's Enum.
func (c *Checker) listed(p *prepared, pos int, kind syntax.Kind) bool {
	if p.enumKinds&kind == 0 {
		return false
	}
	if kind == syntax.Array || kind == syntax.Object {
		c.skip(pos) // which counts the work
		return slices.ContainsFunc(p.enumContainers, func(member string) bool {
			var doc tree.Doc
			doc.Open(member, true)
			same, _, _ := tree.Equal(&doc, 0, &c.Doc, pos)
			return same
		})
	}
	if kind&syntax.Numeric != 0 {
		return p.enumNumbers[c.Doc.Number(pos)]
	}
	return p.enumTags[c.Doc.Tag(pos)]
}

func (c *Checker) combined(r *Rule, pos int) violation {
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
		return violation{}
	case c.holds(r.If, pos):
		return c.check(r.Then, pos)
	}
	return c.check(r.Else, pos)
}

// alternatives counts matches up to enough, of which a second is a violation.
func (c *Checker) alternatives(r *Rule, rules []*Rule, none keyword, pos, enough int) violation {
	var narrowest *Rule
	matches, candidates := 0, rules
	if len(rules) >= largeUnion {
		candidates = r.parsed().unions[enough-1].candidates(rules, &c.Doc, pos)
	}
	for _, each := range candidates {
		if !c.holds(each, pos) {
			continue
		}
		switch overlaps := matches > 0 && c.AllowOverlap; {
		case overlaps && each.requiresAllOf(narrowest):
			narrowest = each
		case !overlaps || !narrowest.requiresAllOf(each):
			narrowest, matches = each, matches+1
		}
		if matches == enough {
			break
		}
	}
	switch {
	case matches > 1:
		return broken(r, badOneOf, pos)
	case matches == 0 && len(rules) > 0:
		return broken(r, none, pos)
	}
	return violation{}
}

func (c *Checker) number(r *Rule, pos int) violation {
	if r.Minimum == "" && r.Maximum == "" && r.ExclusiveMinimum == "" && r.ExclusiveMaximum == "" && r.MultipleOf == "" {
		return violation{}
	}
	p, n := r.parsed(), c.Doc.Number(pos)
	if p.brokenBound(n) != nil {
		return broken(r, badBound, pos)
	}
	if r.MultipleOf != "" && !n.MultipleOf(p.multipleOf) {
		return broken(r, badMultiple, pos)
	}
	return violation{}
}

func (c *Checker) text(r *Rule, pos int) violation {
	s, _ := c.Doc.Text(pos)
	switch {
	case syntax.Shorter(s, r.MinLength):
		return broken(r, badMinLength, pos)
	case r.MaxLength != nil && syntax.Longer(s, *r.MaxLength):
		return broken(r, badMaxLength, pos)
	case r.Pattern != nil && !c.Matches(r.Pattern, s, pos):
		return broken(r, badPattern, pos)
	case r.Format != nil && !r.Format.Valid(s):
		return broken(r, badFormat, pos)
	}
	return violation{}
}

// Matches reports whether s, which is at pos, matches p. The caller must also look at Fatal.
func (c *Checker) Matches(p *Pattern, s string, pos int) bool {
	ok, spent, f := p.match(s, c.spent)
	if spent > c.spent {
		c.spent, c.steps = spent, c.steps+costlyCheck
	}
	if f != nil && c.Fatal == nil {
		f.Offset, c.Fatal = pos, f
	}
	return ok
}
