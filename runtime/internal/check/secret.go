package check

import (
	"cmp"
	"strconv"
)

// SecretAt returns how many steps of path lead to the first value that r says is
// secret, or -1. Where an alternative or a condition may make one secret, it is.
func (r *Rule) SecretAt(path []string) int {
	rules := []*Rule{r}
	for steps := 0; len(rules) > 0; steps++ {
		var inner []*Rule
		for seen := map[*Rule]bool{}; len(rules) > 0; rules = rules[1:] {
			each := rules[0]
			if each == nil || seen[each] {
				continue
			} else if each.Secret {
				return steps
			}
			seen[each] = true
			rules = append(append(append(append(rules, each.AllOf...), each.AnyOf...), each.OneOf...), each.Then, each.Else)
			for _, dependent := range each.Dependents {
				rules = append(rules, dependent.Rule)
			}
			if steps < len(path) {
				inner = each.appendForStep(inner, path[steps])
			}
		}
		rules = inner
	}
	return -1
}

// appendForStep adds the rules that may apply to a key or an index.
func (r *Rule) appendForStep(rules []*Rule, step string) []*Rule {
	if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(r.PrefixItems) {
		rules = append(rules, r.PrefixItems[i])
	} else if err == nil {
		rules = append(rules, r.Items)
	}
	for _, each := range r.PatternProperties {
		if each.Pattern.MatchString(step) {
			rules = append(rules, each.Rule)
		}
	}
	return append(rules, cmp.Or(r.Properties[step], r.AdditionalProperties))
}
