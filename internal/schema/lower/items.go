package lower

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// closeArray lowers unevaluatedItems: to "items" where the same elements are always evaluated,
// and otherwise to a check with an "items" for each case.
func (c closer) closeArray(s *model.Schema) {
	sure, optional := bySureness(c.evaluators(impl.Array, s))
	if slices.ContainsFunc(sure, evaluatesAll) {
		return
	}
	contains := func(e evaluator) bool { return e.Contains != nil && !c.noted(s).IgnoreContains }
	adds := func(e evaluator, counted []evaluator) bool {
		return e.all || contains(e) || len(e.PrefixItems) > longestPrefix(counted)
	}
	closed := func(s *model.Schema, counted []evaluator) *model.Schema {
		for length := longestPrefix(counted); len(s.PrefixItems) < length; {
			s.PrefixItems = append(slices.Clip(s.PrefixItems), c.anything())
		}
		var fitting []*model.Schema
		for _, e := range counted {
			if contains(e) {
				fitting = append(fitting, e.Contains)
			}
		}
		if c.rest.Kinds != 0 || fitting == nil {
			fitting = append(fitting, c.others())
		}
		if s.Items = fitting[0]; len(fitting) > 1 {
			s.Items = c.anything()
			s.Items.AnyOf = fitting
		}
		return s
	}
	if optional = slices.DeleteFunc(optional, func(e evaluator) bool { return !adds(e, sure) }); len(optional) == 0 {
		closed(s, sure)
		return
	}
	// Once a long prefix counts, the shorter ones make no more cases.
	slices.SortStableFunc(optional, func(a, b evaluator) int { return cmp.Compare(len(b.PrefixItems), len(a.PrefixItems)) })
	c.demand(s, c.cases(sure, optional, adds, func(counted []evaluator) *model.Schema { return closed(c.anything(), counted) }))
}

func longestPrefix(evaluators []evaluator) int {
	longest := 0
	for _, e := range evaluators {
		longest = max(longest, len(e.PrefixItems))
	}
	return longest
}
