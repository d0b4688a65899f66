package lower

import (
	"slices"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// closeObject lowers unevaluatedProperties in s, where the schemas beside it always apply too.
//
//	{allOf: [{properties: {a: A}}], if: C, then: {properties: {b: B}}, unevaluatedProperties: false}
//
// gains properties: {a: true, b: B} and additionalProperties: false, which make it a closed struct,
// and for the key that is evaluated only at times the check {if: C, else: {properties: {b: false}}}.
func (c closer) closeObject(s *model.Schema, beside []*model.Schema) {
	evaluators := c.evaluators(impl.Object, append(slices.Clip(beside), s)...)
	sure, optional := bySureness(evaluators)
	if !c.going() || slices.ContainsFunc(sure, evaluatesAll) || c.closeVariants(s, beside, coverageOf(sure)) {
		return
	}
	keys := keysOf(evaluators)
	addsPattern := func(e evaluator, counted []evaluator) bool {
		return e.all || (e.PatternProperties != nil && !coverageOf(counted).hasPatterns(e))
	}
	var checks []*model.Schema
	if slices.ContainsFunc(optional, func(e evaluator) bool { return addsPattern(e, sure) }) {
		checks = append(checks, c.cases(sure, optional, addsPattern, func(counted []evaluator) *model.Schema {
			return c.admit(c.anything(), keys, nil, counted)
		}))
	}
	more, types := c.checkKeys(keys, evaluators)
	if !slices.ContainsFunc(optional, evaluatesAll) {
		c.admit(s, keys, types, evaluators)
	}
	for _, check := range append(checks, more...) {
		c.demand(s, check)
	}
}

// keysOf returns the keys that evaluators declare, each once.
func keysOf(evaluators []evaluator) []string {
	var keys []string
	seen := map[string]bool{}
	for _, e := range evaluators {
		for _, p := range e.Properties {
			if !seen[p.Key] {
				seen[p.Key], keys = true, append(keys, p.Key)
			}
		}
	}
	return keys
}

// admit makes s pass keys and the patterns of evaluators, and hold all other keys to the
// keyword's schema. types holds what is known of the values of some keys.
func (c closer) admit(s *model.Schema, keys []string, types map[string]*model.Schema, evaluators []evaluator) *model.Schema {
	own := coverageOf([]evaluator{{Schema: s}})
	s.Properties, s.PatternProperties = slices.Clip(s.Properties), slices.Clip(s.PatternProperties)
	for _, key := range keys {
		if value := types[key]; !own.keys[key] {
			if value == nil {
				value = c.anything()
			}
			s.Properties = append(s.Properties, model.Property{Key: key, Schema: value})
		}
	}
	for _, pattern := range coverageOf(evaluators).patterns {
		if !slices.Contains(own.patterns, pattern) {
			s.PatternProperties = append(s.PatternProperties, model.PatternProperty{Pattern: pattern, Schema: c.anything()})
		}
	}
	s.AdditionalProperties = c.others()
	return s
}

// checkKeys returns the checks for those of keys that are evaluated only at times. Where such a
// key can be present only under one declaration, types holds that.
func (c closer) checkKeys(keys []string, evaluators []evaluator) (checks []*model.Schema, types map[string]*model.Schema) {
	ways, types := map[string][]*condition{}, map[string]*model.Schema{}
	for _, e := range evaluators {
		for _, p := range e.Properties {
			ways[p.Key], types[p.Key] = append(ways[p.Key], e.when), p.Schema
		}
		if e.all || e.PatternProperties != nil {
			c.work += len(keys) * (1 + 10*len(e.PatternProperties))
			own := coverageOf([]evaluator{e})
			for _, key := range keys {
				if e.all || own.matches(key) {
					ways[key] = append(ways[key], e.when)
				}
			}
		}
	}
	unless := map[*condition]*model.Schema{}
	for _, key := range keys {
		when := either(ways[key])
		if when == nil || len(ways[key]) > 1 || c.rest.Kinds != 0 {
			delete(types, key)
		}
		if when == nil {
			continue
		}
		if unless[when] == nil {
			unless[when] = c.anything()
			checks = append(checks, c.choose(when, nil, unless[when]))
		}
		unless[when].Properties = append(unless[when].Properties, model.Property{Key: key, Schema: c.others()})
	}
	return checks, types
}

// A coverage is the keys that some schemas evaluate between them.
type coverage struct {
	all      bool
	keys     map[string]bool
	patterns []*ecma.Pattern
}

func coverageOf(evaluators []evaluator) coverage {
	c := coverage{keys: setOf(keysOf(evaluators))}
	for _, e := range evaluators {
		c.all = c.all || e.all
		for _, each := range e.PatternProperties {
			if !slices.Contains(c.patterns, each.Pattern) {
				c.patterns = append(c.patterns, each.Pattern)
			}
		}
	}
	return c
}

func (c coverage) matches(key string) bool {
	return slices.ContainsFunc(c.patterns, func(p *ecma.Pattern) bool { return p.MatchString(key) })
}

func (c coverage) has(key string) bool { return c.all || c.keys[key] || c.matches(key) }

func (c coverage) hasPatterns(e evaluator) bool {
	return !slices.ContainsFunc(e.PatternProperties, func(each model.PatternProperty) bool { return !slices.Contains(c.patterns, each.Pattern) })
}

// lacks reports whether e evaluates a key that c may not.
func (c coverage) lacks(e evaluator) bool {
	return e.all || !c.hasPatterns(e) || slices.ContainsFunc(e.Properties, func(p model.Property) bool { return !c.has(p.Key) })
}
