package core

func (c *checker) array(r *Rule, start int) breach {
	_, count, pos := head(c.src, start)
	n := int64(count)
	switch {
	case n < r.MinItems:
		return broken(r, badMinItems, start, 0)
	case r.MaxItems != nil && n > *r.MaxItems:
		return broken(r, badMaxItems, start, 0)
	case r.PrefixItems == nil && r.Items == nil && r.Contains == nil && !r.UniqueItems:
		return breach{}
	}
	var (
		contained int64
		seen      = map[string]int{}
		identity  []byte
	)
	for i := range int(n) {
		item := r.Items
		if i < len(r.PrefixItems) {
			item = r.PrefixItems[i]
		}
		if b := c.check(item, pos); b.keyword != holds {
			return b.within(start)
		}
		if r.Contains != nil && c.holds(r.Contains, pos) {
			contained++
		}
		if r.UniqueItems && n > 1 {
			identity, _ = appendIdentity(identity[:0], c.src, pos)
			if first, ok := seen[string(identity)]; ok {
				return broken(r, badUnique, pos, first)
			}
			seen[string(identity)] = i
		}
		pos = c.skip(pos)
	}
	switch {
	case r.Contains == nil:
	case contained < r.MinContains:
		return broken(r, badMinContains, start, 0)
	case r.MaxContains != nil && contained > *r.MaxContains:
		return broken(r, badMaxContains, start, 0)
	}
	return breach{}
}

// within notes on a wrong constant which container it is a child of. See closeness.
func (b breach) within(start int) breach {
	if b.keyword == badEnum && b.n == 0 {
		b.n = start + 1
	}
	return b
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
		return broken(r, badMinProperties, start, 0)
	case r.MaxProperties != nil && n > *r.MaxProperties:
		return broken(r, badMaxProperties, start, 0)
	}
	if r.Properties != nil || r.PatternProperties != nil || r.AdditionalProperties != nil || r.PropertyNames != nil {
		if b := c.entries(r, start); b.keyword != holds {
			return b
		}
	}
	c.steps += int(n) * min(1, len(r.Required)+len(r.Dependents))
	for i, key := range r.Required {
		if find(c.src, start, key) < 0 {
			return broken(r, badRequired, start, i)
		}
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

// entries looks at constants first, so that the wrong variant of a union fails on its tag.
func (c *checker) entries(r *Rule, start int) breach {
	for _, constants := range [2]bool{true, false} {
		_, n, pos := head(c.src, start)
		for ; n > 0; n-- {
			key, value := textAt(c.src, pos)
			declared := r.Properties[key]
			if constants == (declared != nil && len(declared.Enum) == 1) {
				if b := c.entry(r, declared, key, pos, value); b.keyword != holds {
					return b.within(start)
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
		return broken(r, badKeyName, pos, 0)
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
		return broken(r, badKey, pos, 0)
	}
	return c.check(r.AdditionalProperties, value)
}
