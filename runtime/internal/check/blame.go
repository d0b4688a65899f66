package check

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// alternatives returns the rules of which none holds, where b is a union's violation.
func (b violation) alternatives() []*Rule {
	switch b.keyword {
	case noneOfAnyOf:
		return b.rule.AnyOf
	case noneOfOneOf:
		return b.rule.OneOf
	}
	return nil
}

// A suspect is an alternative that failed, with how well the item suits it.
type suspect struct {
	violation violation
	// rules apply to the item if this alternative was meant.
	rules []*Rule
	// declared counts the item's keys that rules have a property for.
	declared int
	// refusedTags has the places of the item's values that an enum of those properties refuses.
	refusedTags []int
}

// nearest returns the violation of the alternative that the sender most likely meant. That is, in
// this order: one of the item's kind; one that no tag rules out; the one that declares most of
// the item's keys; and the one that holds for longest.
func (c *Checker) nearest(union violation) violation {
	suspects := c.appendSuspects(nil, union, nil, map[violation]bool{})
	if len(suspects) == 0 { // a pattern has reached the limit of work
		return violation{}
	}
	accepted := map[int]bool{}
	for i := range suspects {
		c.compareKeys(&suspects[i], union.pos, accepted)
	}
	rank := func(s suspect) int {
		switch {
		case s.violation.pos == union.pos && s.violation.keyword == badKind:
			return 0
		case s.violation.pos == union.pos && s.violation.keyword == badEnum:
			return 1
		case slices.ContainsFunc(s.refusedTags, func(pos int) bool { return accepted[pos] }):
			return 2 // a tag that no alternative takes is a typo, and rules out none
		}
		return 3
	}
	return slices.MaxFunc(suspects, func(a, b suspect) int {
		return cmp.Or(rank(a)-rank(b), a.declared-b.declared, a.violation.pos-b.violation.pos)
	}).violation
}

// appendSuspects adds a union's alternatives, and in place of one that is a union itself, those of that.
func (c *Checker) appendSuspects(suspects []suspect, union violation, outer []*Rule, seen map[violation]bool) []suspect {
	for _, each := range union.alternatives() {
		b, rules := c.check(each, union.pos), appendConjuncts(slices.Clone(outer), each)
		switch {
		case b.keyword == holds:
		case b.pos != union.pos || b.alternatives() == nil:
			suspects = append(suspects, suspect{violation: b, rules: rules})
		case !seen[b]:
			seen[b] = true
			suspects = c.appendSuspects(suspects, b, rules, seen)
		}
	}
	return suspects
}

// appendConjuncts adds r and the rules under its AllOf, as far as is worth it for a message.
func appendConjuncts(rules []*Rule, r *Rule) []*Rule {
	const enough = 64
	if r == nil || len(rules) >= enough || slices.Contains(rules, r) {
		return rules
	}
	rules = append(rules, r)
	for _, each := range r.AllOf {
		rules = appendConjuncts(rules, each)
	}
	return rules
}

// compareKeys fills in s from the item at start, and notes in accepted the places of the tags that s takes.
func (c *Checker) compareKeys(s *suspect, start int, accepted map[int]bool) {
	const mostKeys, longestTag = 256, 128
	if c.Doc.Kind(start) != syntax.Object {
		return
	}
	for child := c.Doc.Children(start); child.Index+1 < mostKeys && c.Doc.Next(&child); {
		key, value := child.Key, child.At
		child.End = c.Doc.End(value)
		declared, taken := false, child.End-value <= longestTag
		for _, r := range s.rules {
			property, ok := r.Properties[key]
			if declared = declared || ok; !ok || !taken {
				continue
			}
			b := c.check(property, value)
			if taken = b.keyword == holds; !taken && b.pos == value && (b.rule.Enum != nil || b.alternatives() != nil) {
				s.refusedTags = append(s.refusedTags, value)
			}
		}
		if declared {
			s.declared++
			accepted[value] = accepted[value] || taken
		}
	}
}

// wanted is the kinds and values that the alternatives of a union would have taken at pos.
type wanted struct {
	pos    int
	kinds  syntax.Kind
	values []string
	seen   map[violation]bool
}

func (c *Checker) gather(w *wanted, b violation) {
	const enough = 1000
	if w.seen[b] || b.pos > w.pos || len(w.values) > enough {
		return
	}
	w.seen[b] = true
	for _, each := range b.alternatives() {
		c.gather(w, c.check(each, b.pos))
	}
	switch {
	case b.pos != w.pos:
	case b.keyword == badKind && b.rule.Enum == nil:
		w.kinds |= syntax.AnyKind &^ b.rule.Except
	case b.keyword == badKind || b.keyword == badEnum:
		for _, value := range b.rule.Enum[:min(len(b.rule.Enum), enough)] {
			if !slices.Contains(w.values, value) {
				w.values = append(w.values, value)
			}
		}
	}
}
