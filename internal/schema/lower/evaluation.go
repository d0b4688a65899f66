package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// A condition says for which values a schema's annotations count. The nil condition is always met.
type condition struct {
	// One of these is set: the value fits a schema, fails one, has a key, or meets one of some conditions.
	fits, fails *model.Schema
	key         *string
	anyOf       []*condition
	// within must be met too.
	within *condition

	schema *model.Schema // made when first asked for
}

// either returns the condition that one of some is met. There is at least one.
func either(some []*condition) *condition {
	if slices.Contains(some, nil) {
		return nil
	}
	if some = slices.Compact(slices.Clone(some)); len(some) == 1 {
		return some[0]
	}
	return &condition{anyOf: some}
}

// An evaluator is a schema that applies to a value, where a condition is met, and so may
// evaluate its keys or elements.
type evaluator struct {
	*model.Schema
	when *condition
	// all is set where it evaluates every key or element.
	all bool
}

// evaluators returns the schemas that apply in place by way of roots to a value of a kind,
// each after those that it brings.
func (g *Graph) evaluators(kind impl.Kind, roots ...*model.Schema) []evaluator {
	var (
		found []evaluator
		seen  = map[*model.Schema]bool{}
		visit func(s *model.Schema)
	)
	visit = func(s *model.Schema) {
		if seen[s] || g.checks[s] {
			return
		}
		seen[s] = true
		e := evaluator{Schema: s, all: s.AdditionalProperties != nil || g.noted(s).UnevaluatedProperties != nil}
		if kind == impl.Array {
			e.all = s.Items != nil || g.noted(s).UnevaluatedItems != nil
		}
		g.eachApplied(e, kind, func(next *model.Schema, _ *condition) { visit(next) })
		found, g.work = append(found, e), g.work+10+len(s.Properties)
	}
	ways := map[*model.Schema][]*condition{}
	for _, s := range roots {
		visit(s)
		ways[s] = []*condition{nil}
	}
	for i := range slices.Backward(found) {
		found[i].when = either(ways[found[i].Schema])
		g.eachApplied(found[i], kind, func(next *model.Schema, when *condition) { ways[next] = append(ways[next], when) })
	}
	return found
}

// eachApplied calls f for the schemas that e applies in place, unless they can add nothing to what e evaluates.
func (g *Graph) eachApplied(e evaluator, kind impl.Kind, f func(*model.Schema, *condition)) {
	if e.all {
		return
	}
	for _, s := range e.Conjuncts() {
		f(s, e.when)
	}
	for _, s := range slices.Concat(e.AnyOf, e.OneOf) {
		f(s, &condition{fits: s, within: e.when})
	}
	if lone := g.noted(e.Schema).LoneIf; lone != nil {
		f(lone, &condition{fits: lone, within: e.when})
	}
	if e.If != nil {
		fits := &condition{fits: e.If, within: e.when}
		if f(e.If, fits); e.Then != nil {
			f(e.Then, fits)
		}
		if e.Else != nil {
			f(e.Else, &condition{fails: e.If, within: e.when})
		}
	}
	if kind == impl.Object {
		for _, d := range e.Dependents {
			f(d.Schema, &condition{key: &d.Key, within: e.when})
		}
	}
}

// A closer holds the keys or elements that are not evaluated to a schema.
type closer struct {
	*Graph
	keyword string
	// rest is the keyword's value.
	rest *model.Schema
}

func (c closer) going() bool { return c.spend(1, c.rest, c.keyword) && len(c.Problems) == 0 }

// anything adds the schema true.
func (c closer) anything() *model.Schema { return c.derive(c.rest, c.keyword) }

// others returns the schema for what is not evaluated.
func (c closer) others() *model.Schema {
	if c.rest.Kinds == 0 {
		return c.copy(c.rest) // shared, it would be taken for a definition
	}
	return c.rest
}

// test returns the schema of the values that meet a condition.
func (c closer) test(when *condition) *model.Schema {
	if when.schema != nil {
		return when.schema
	}
	if when.fits != nil && when.within == nil {
		return when.fits
	}
	s := c.anything()
	if when.schema, s.Ref, s.Not = s, when.fits, when.fails; when.key != nil {
		s.Required = []string{*when.key}
	}
	for _, each := range when.anyOf {
		s.AnyOf = append(s.AnyOf, c.test(each))
	}
	if when.within != nil {
		s.AllOf = []*model.Schema{c.test(when.within)}
	}
	return s
}

// choose returns a schema that applies then where a condition is met, and otherwise other. Either may be nil.
func (c closer) choose(when *condition, then, other *model.Schema) *model.Schema {
	if then == nil && other == nil {
		return nil
	}
	s := c.anything()
	s.If, s.Then, s.Else = c.test(when), then, other
	return s
}

// demand adds a check to s. It may be nil.
func (c closer) demand(s, check *model.Schema) {
	if check != nil {
		s.AllOf, c.checks[check] = append(slices.Clip(s.AllOf), check), true
	}
}

// maxCases is the most combinations of conditions that one keyword is spelled out for.
const maxCases = 1024

// cases spells out a schema for each combination of the optional evaluators that makes a difference.
// adds reports whether e evaluates more than those that count already, and closed returns the
// schema for what those leave.
func (c closer) cases(sure, optional []evaluator, adds func(e evaluator, counted []evaluator) bool, closed func([]evaluator) *model.Schema) *model.Schema {
	count := 0
	var spell func(counted, optional []evaluator) *model.Schema
	spell = func(counted, optional []evaluator) *model.Schema {
		for i, e := range optional {
			switch {
			case !c.going():
				return nil
			case e.all:
				return c.choose(e.when, nil, spell(counted, optional[i+1:]))
			case adds(e, counted):
				return c.choose(e.when, spell(append(slices.Clip(counted), e), optional[i+1:]), spell(counted, optional[i+1:]))
			}
		}
		if count++; count > maxCases {
			c.Problems.Addf(c.rest.Pos, `%q depends on more than the limit of %d combinations of "patternProperties" or "contains" that may or may not apply`, c.keyword, maxCases)
		}
		return closed(counted)
	}
	return spell(sure, optional)
}

// bySureness parts evaluators into those that always count and the others.
func bySureness(evaluators []evaluator) (sure, optional []evaluator) {
	for _, e := range evaluators {
		if e.when == nil {
			sure = append(sure, e)
		} else {
			optional = append(optional, e)
		}
	}
	return sure, optional
}

func evaluatesAll(e evaluator) bool { return e.all }

// closeUnevaluated lowers unevaluatedProperties and unevaluatedItems of s. They stay in its
// notes, where the schemas around it see that it evaluates everything.
func (g *Graph) closeUnevaluated(s *model.Schema) {
	p := g.pending[s]
	if p == nil {
		return
	}
	refuses := func(rest *model.Schema) bool {
		return rest != nil && (rest.Constrains() || len(g.parts(rest)) > 0)
	}
	if rest := p.UnevaluatedProperties; refuses(rest) {
		p.UnevaluatedProperties = nil
		closer{g, "unevaluatedProperties", rest}.closeObject(s, nil)
		p.UnevaluatedProperties = rest
	}
	if rest := p.UnevaluatedItems; refuses(rest) {
		p.UnevaluatedItems = nil
		closer{g, "unevaluatedItems", rest}.closeArray(s)
		p.UnevaluatedItems = rest
	}
}
