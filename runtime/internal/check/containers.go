package check

import (
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// count returns the number of children where a rule limits that, and otherwise 0.
func (c *Checker) count(start int, least int64, most *int64) int64 {
	if least == 0 && most == nil {
		return 0
	}
	n := c.Doc.Len(start)
	if c.Doc.IsJSON {
		c.steps += n
	}
	return int64(n)
}

// next is Doc.Next, and counts passing over the last child as work.
func (c *Checker) next(child *tree.Child) bool {
	from := child.At
	more := c.Doc.Next(child)
	if more && child.Index > 0 {
		c.steps += 1 + (child.At-from)/64
	}
	return more
}

func (c *Checker) array(r *Rule, start int) violation {
	switch n := c.count(start, r.MinItems, r.MaxItems); {
	case n < r.MinItems:
		return broken(r, badMinItems, start)
	case r.MaxItems != nil && n > *r.MaxItems:
		return broken(r, badMaxItems, start)
	case r.PrefixItems == nil && r.Items == nil && r.Contains == nil && !r.UniqueItems:
		return violation{}
	}
	var (
		contained int64
		seen      = map[uint64]element{}
	)
	for child := c.Doc.Children(start); c.next(&child); {
		i, pos, item := child.Index, child.At, r.Items
		if i < len(r.PrefixItems) {
			item = r.PrefixItems[i]
		}
		if b := c.check(item, pos); b.keyword != holds {
			return b
		}
		if r.Contains != nil && c.holds(r.Contains, pos) {
			contained++
		}
		if r.UniqueItems {
			if earlier, ok := c.repeats(seen, element{i, pos}); ok {
				return violation{rule: r, keyword: badUnique, pos: pos, repeated: earlier}
			}
		}
	}
	switch {
	case r.Contains == nil:
	case contained < r.MinContains:
		return broken(r, badMinContains, start)
	case r.MaxContains != nil && contained > *r.MaxContains:
		return broken(r, badMaxContains, start)
	}
	return violation{}
}

// skip passes over an item and counts that as work.
func (c *Checker) skip(pos int) int {
	end := c.Doc.End(pos)
	c.steps += 1 + (end-pos)/64
	return end
}

func (c *Checker) object(r *Rule, start int) violation {
	switch n := c.count(start, r.MinProperties, r.MaxProperties); {
	case n < r.MinProperties:
		return broken(r, badMinProperties, start)
	case r.MaxProperties != nil && n > *r.MaxProperties:
		return broken(r, badMaxProperties, start)
	}
	if r.Properties != nil || r.PatternProperties != nil || r.AdditionalProperties != nil || r.PropertyNames != nil {
		if b := c.entries(r, start); b.keyword != holds {
			return b
		}
	}
	c.steps += 4 * (len(r.Required) + len(r.Dependents))
	if _, missing := c.missingKey(r, start); missing {
		return broken(r, badRequired, start)
	}
	for _, dependent := range r.Dependents {
		if c.Doc.Find(start, dependent.Key) < 0 {
			continue
		}
		if b := c.check(dependent.Rule, start); b.keyword != holds {
			return b
		}
	}
	return violation{}
}

// missingKey returns the first key that r requires and the object at start lacks.
func (c *Checker) missingKey(r *Rule, start int) (key string, missing bool) {
	for _, key := range r.Required {
		if c.Doc.Find(start, key) < 0 {
			return key, true
		}
	}
	return "", false
}

// entries looks at constants first, so that the wrong variant of a union fails on its tag.
func (c *Checker) entries(r *Rule, start int) violation {
	for _, constants := range [2]bool{true, false} {
		if constants && !r.parsed().hasConstants {
			continue
		}
		for child := c.Doc.Children(start); c.next(&child); {
			declared := r.Properties[child.Key]
			if constants == declared.isConstant() {
				if b := c.entry(r, declared, child.Key, child.KeyAt, child.At); b.keyword != holds {
					return b
				}
			}
		}
	}
	return violation{}
}

func (c *Checker) entry(r, declared *Rule, key string, pos, value int) violation {
	if !c.holds(r.PropertyNames, pos) {
		return broken(r, badKeyName, pos)
	}
	if b := c.check(declared, value); b.keyword != holds {
		return b
	}
	additional := declared == nil
	for _, each := range r.PatternProperties {
		if !c.Matches(each.Pattern, key, pos) {
			continue
		}
		additional = false
		if b := c.check(each.Rule, value); b.keyword != holds {
			return b
		}
	}
	switch {
	case !additional || r.AdditionalProperties == nil:
		return violation{}
	case r.AdditionalProperties.Except == syntax.AnyKind:
		return broken(r, badKey, pos)
	}
	return c.check(r.AdditionalProperties, value)
}
