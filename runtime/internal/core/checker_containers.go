package core

func (c *checker) array(r *Rule, start int) breach {
	_, count, pos := head(c.src, start)
	n := int64(count)
	switch {
	case n < r.MinItems:
		return broken(r, badMinItems, start)
	case r.MaxItems != nil && n > *r.MaxItems:
		return broken(r, badMaxItems, start)
	case r.PrefixItems == nil && r.Items == nil && r.Contains == nil && !r.UniqueItems:
		return breach{}
	}
	var (
		contained int64
		seen      = map[uint64]element{}
	)
	for i := range int(n) {
		item := r.Items
		if i < len(r.PrefixItems) {
			item = r.PrefixItems[i]
		}
		if b := c.check(item, pos); b.keyword != holds {
			return b
		}
		if r.Contains != nil && c.holds(r.Contains, pos) {
			contained++
		}
		if r.UniqueItems && n > 1 {
			if earlier, ok := c.repeats(seen, element{i, pos}); ok {
				return breach{rule: r, keyword: badUnique, pos: pos, repeated: earlier}
			}
		}
		pos = c.skip(pos)
	}
	switch {
	case r.Contains == nil:
	case contained < r.MinContains:
		return broken(r, badMinContains, start)
	case r.MaxContains != nil && contained > *r.MaxContains:
		return broken(r, badMaxContains, start)
	}
	return breach{}
}

// skip passes over an item and counts that as work.
func (c *checker) skip(pos int) int {
	end := skip(c.src, pos)
	c.steps += 1 + (end-pos)/64
	return end
}

func (c *checker) object(r *Rule, start int) breach {
	_, count, _ := head(c.src, start)
	n := int64(count)
	switch {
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
	c.steps += int(n) * min(1, len(r.Required)+len(r.Dependents))
	if _, missing := c.missingKey(r, start); missing {
		return broken(r, badRequired, start)
	}
	for _, dependent := range r.Dependents {
		if find(c.src, start, dependent.Key) < 0 {
			continue
		}
		if b := c.check(dependent.Rule, start); b.keyword != holds {
			return b
		}
	}
	return breach{}
}

// missingKey returns the first key that r requires and the object at start lacks.
func (c *checker) missingKey(r *Rule, start int) (key string, missing bool) {
	for _, key := range r.Required {
		if find(c.src, start, key) < 0 {
			return key, true
		}
	}
	return "", false
}

// entries looks at constants first, so that the wrong variant of a union fails on its tag.
func (c *checker) entries(r *Rule, start int) breach {
	for _, constants := range [2]bool{true, false} {
		_, n, pos := head(c.src, start)
		for ; n > 0; n-- {
			key, value := textAt(c.src, pos)
			declared := r.Properties[key]
			if constants == (declared != nil && len(declared.Enum) == 1) {
				if b := c.entry(r, declared, key, pos, value); b.keyword != holds {
					return b
				}
			}
			if n > 1 {
				pos = c.skip(value)
			}
		}
	}
	return breach{}
}

func (c *checker) entry(r, declared *Rule, key string, pos, value int) breach {
	if !c.holds(r.PropertyNames, pos) {
		return broken(r, badKeyName, pos)
	}
	if b := c.check(declared, value); b.keyword != holds {
		return b
	}
	additional := declared == nil
	for _, each := range r.PatternProperties {
		if !c.matches(each.Pattern, key, pos) {
			continue
		}
		additional = false
		if b := c.check(each.Rule, value); b.keyword != holds {
			return b
		}
	}
	switch {
	case !additional || r.AdditionalProperties == nil:
		return breach{}
	case r.AdditionalProperties.Except == AnyKind:
		return broken(r, badKey, pos)
	}
	return c.check(r.AdditionalProperties, value)
}
