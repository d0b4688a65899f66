package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// maxCases is the most cases that the conditions on one value may multiply out to. The
// compiler gives up on a type of 100,000, and is slow long before.
const maxCases = 1024

// A condition is an if with its then and else, or a dependent schema in that form. Both branches may be nil.
type condition struct{ test, then, otherwise *model.Schema }

func conditionsOf(p *model.Schema) (conditions []condition) {
	if p.If != nil {
		conditions = append(conditions, condition{p.If.Target(), p.Then, p.Else})
	}
	for _, d := range p.Dependents {
		conditions = append(conditions, condition{test: &model.Schema{Kinds: impl.Object, Required: []string{d.Key}}, then: d.Schema})
	}
	return conditions
}

// tag returns the key of which the test asks only that it have a listed value.
func (c condition) tag() (key string, values []wire.Value, ok bool) {
	test := c.test
	if test.Has(model.Constraints&^(model.KeyType|model.KeyRequired)) != model.KeyProperties || len(test.Properties) != 1 || test.Kinds&impl.Object == 0 {
		return "", nil, false
	}
	key, value := test.Properties[0].Key, test.Properties[0].Schema.Target()
	return key, allowed(value), value.Enum != nil && !slices.ContainsFunc(test.Required, func(other string) bool { return other != key })
}

// conditionals returns a union for each of the conditions that p, a schema of the given kinds, holds.
// Those that look at one tag make a single discriminated union.
func (w typeWriter) conditionals(p *model.Schema, conditions []condition, kinds impl.Kind) (factors []union) {
	byTag := map[string][]condition{}
	for _, c := range conditions {
		if key, _, ok := c.tag(); ok {
			byTag[key] = append(byTag[key], c)
		}
	}
	cases, left := 1, 0
	for _, c := range conditions {
		var u union
		switch key, _, tagged := c.tag(); {
		case !tagged || kinds&impl.Object == 0:
			u = w.eitherWay(c, kinds)
		case byTag[key][0] == c:
			u = w.byTag(p, key, byTag[key], kinds)
		default:
			continue
		}
		if cases == 1 || cases*len(u) <= maxCases {
			factors, cases = append(factors, u), cases*max(1, len(u))
		} else {
			left++
		}
	}
	if left > 0 {
		factors = append(factors, union{fmt.Sprintf("unknown /* and %d more conditions, which are too many for one type */", left)})
	}
	return factors
}

// eitherWay returns the values that pass a test and meet its then, and those that may fail it and meet its else.
func (w typeWriter) eitherWay(c condition, kinds impl.Kind) union {
	then, otherwise := w.use(c.then, kinds&c.test.Kinds), w.use(c.otherwise, kinds)
	if slices.Equal(then, unknown) && slices.Equal(otherwise, unknown) {
		return unknown
	}
	failing := w.own(&model.Schema{}, kinds) // types cannot say that a value fails the other keywords
	if c.test.Has(model.Constraints&^(model.KeyType|model.KeyRequired)) == 0 {
		others := kinds &^ c.test.Kinds
		if others&impl.Fraction != 0 {
			others |= impl.Integer
		}
		failing = w.own(&model.Schema{}, others)
		for _, key := range c.test.Required {
			failing = append(failing, lacking(key))
		}
	}
	return intersection(w.use(c.test, kinds), then).with(intersection(failing, otherwise)...)
}

// lacking returns the type of the objects without key.
func lacking(key string) string {
	if slices.Contains(inherited, key) {
		return anyObject
	}
	return "{ " + propertyName(key) + "?: undefined }"
}

// byTag returns a case for each value that the tests or p list for key, for its other values, and for its absence.
func (w typeWriter) byTag(p *model.Schema, key string, conditions []condition, kinds impl.Kind) (cases union) {
	var (
		values         []wire.Value
		listed, needed bool
	)
	for _, part := range catalog.Conjunction(p) {
		if declared := part.Declared(key); declared != nil && declared.Target().Enum != nil {
			values, listed = allowed(declared.Target()), true
		}
		needed = needed || slices.Contains(part.Required, key)
	}
	if !listed {
		values = testedValues(key, conditions)
	}
	// Values that lead to the same type share a case.
	var outcomes []union
	literals := map[string]union{}
	for _, v := range values {
		outcome := w.outcome(key, conditions, func(_ condition, tested []wire.Value) bool { return slices.ContainsFunc(tested, v.Equal) })
		if literals[outcome.String()] == nil {
			outcomes = append(outcomes, outcome)
		}
		literals[outcome.String()] = literals[outcome.String()].with(literalType(v))
	}
	add := func(tag string, outcome union) { cases = append(cases, intersection(union{tag}, outcome)...) }
	for _, outcome := range outcomes {
		add("{ "+propertyName(key)+": "+literals[outcome.String()].String()+" }", outcome)
	}
	if !listed {
		add("{ "+propertyName(key)+": unknown }", w.outcome(key, conditions, func(condition, []wire.Value) bool { return false }))
	}
	if !needed {
		add(lacking(key), w.outcome(key, conditions, func(c condition, _ []wire.Value) bool { return len(c.test.Required) == 0 }))
	}
	return append(cases, w.own(&model.Schema{}, kinds&^impl.Object)...)
}

// testedValues returns the values of key that the conditions, and those chained to them, look for.
func testedValues(key string, conditions []condition) (values []wire.Value) {
	for _, c := range conditions {
		_, tested, _ := c.tag()
		values = slices.Concat(values, tested, testedValues(key, chained(key, c.then)), testedValues(key, chained(key, c.otherwise)))
	}
	return values
}

// chained returns the condition on key that is all of a branch, which may be nil, as in "else if".
func chained(key string, branch *model.Schema) []condition {
	if branch == nil || branch.Has(model.Constraints) != model.KeyIf {
		return nil
	}
	conditions := conditionsOf(branch)
	if tag, _, ok := conditions[0].tag(); !ok || tag != key {
		return nil
	}
	return conditions
}

// outcome returns the type of the branches that an object takes, where passes says which tests of key it passes.
func (w typeWriter) outcome(key string, conditions []condition, passes func(c condition, tested []wire.Value) bool) union {
	var taken []union
	for _, c := range conditions {
		branch := c.otherwise
		if _, tested, _ := c.tag(); passes(c, tested) {
			branch = c.then
		}
		if next := chained(key, branch); next != nil {
			taken = append(taken, w.outcome(key, next, passes))
		} else {
			taken = append(taken, w.use(branch, impl.Object))
		}
	}
	return intersection(taken...)
}

// intersection returns the values that have all the types.
func intersection(types ...union) union {
	types = slices.DeleteFunc(types, func(u union) bool { return slices.Equal(u, unknown) })
	switch {
	case len(types) == 0:
		return unknown
	case len(types) == 1:
		return types[0]
	case slices.ContainsFunc(types, func(u union) bool { return len(u) == 0 }):
		return nil
	}
	factors := make([]string, len(types))
	for i, u := range types {
		if factors[i] = u.String(); len(u) > 1 {
			factors[i] = "(" + factors[i] + ")"
		}
	}
	return union{strings.Join(factors, " & ")}
}
