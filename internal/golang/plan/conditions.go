package plan

import (
	"cmp"
	"slices"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// maxChain is the most values of a tag that a chain of "if" becomes a union of.
const maxChain = 256

// A tagTest is an "if" that asks only whether one key has one of some values.
type tagTest struct {
	key    string
	values []wire.Value
}

func (p *planner) tagTestOf(a *atom) (test tagTest, ok bool) {
	if a.If == nil || a.checkOnly {
		return test, false
	}
	s := p.shapeOf(a.If)
	if len(s.atoms) != 1 || s.kinds&impl.Object == 0 {
		return test, false
	}
	only := s.atoms[0]
	if only.Has(model.Constraints&^(model.KeyType|model.KeyProperties|model.KeyRequired)) != 0 || len(only.Properties) != 1 {
		return test, false
	}
	tag := only.Properties[0]
	values, complete := p.listing(p.shapeOf(tag.Schema))
	return tagTest{tag.Key, valuesOf(values)},
		complete && taggable(values) && !slices.ContainsFunc(only.Required, func(key string) bool { return key != tag.Key })
}

// chainIn returns the first key that several conditions of s test, side by side or each in the
// "else" of the last, with all the values that they name.
func (p *planner) chainIn(s shape) (chain tagTest, ok bool) {
	var tests []tagTest
	for queue := slices.Clone(s.atoms); len(queue) > 0 && p.spend(1); queue = queue[1:] {
		if test, ok := p.tagTestOf(queue[0]); ok {
			tests, queue = append(tests, test), append(queue, p.shapeOf(queue[0].Else).atoms...)
		}
	}
	for _, first := range tests {
		chain, links := tagTest{key: first.key}, 0
		for _, test := range tests {
			if test.key == first.key {
				chain.values, links = append(chain.values, test.values...), links+1
			}
		}
		if links > 1 {
			return chain, true
		}
	}
	return chain, false
}

// splitByCondition makes a union of a chain of "if" on one tag, or returns nil. It has a variant
// for each value of the tag, and one for the rest where there is any.
func (p *planner) splitByCondition(s shape) *Type {
	chain, ok := p.chainIn(s)
	if !ok {
		return nil
	}
	sources, _ := p.schemasForKey(s, chain.key)
	values := chain.values
	if listed, complete := p.listing(p.shapeOfAll(sources)); complete && taggable(listed) {
		values = append(valuesOf(listed), values...)
	}
	values = distinctBy(values, func(v wire.Value) wire.Value { return v })
	if len(values) > maxChain {
		return nil
	}
	// Conditions on other keys stay checks, or their unions would multiply.
	base := p.asChecks(s, func(key string) bool { return key != chain.key })
	t, at := &Type{Form: Union, Kinds: s.kinds, shape: s}, s.atoms[len(s.atoms)-1].source
	add := func(variant shape, about *model.Schema) {
		if member := p.core(variant); member != p.never {
			t.branches = append(t.branches, branch{member, about})
		}
	}
	for _, v := range values {
		variant, then := p.decide(base, chain.key, &v)
		add(p.both(variant, p.tagShape(at, chain.key, &model.Schema{Kinds: impl.AnyKind, Enum: []wire.Value{v}, Const: true}, true)), cmp.Or(then, &model.Schema{Pos: at.Pos}))
	}
	rest := p.asChecks(base, func(key string) bool { return key == chain.key })
	if slices.ContainsFunc(s.atoms, func(a *atom) bool { return slices.Contains(a.Required, chain.key) }) {
		rest, _ = p.decide(base, chain.key, nil)
	}
	unlisted := &model.Schema{Kinds: impl.AnyKind, Not: &model.Schema{Kinds: impl.AnyKind, Enum: values}}
	add(p.both(rest, p.tagShape(at, chain.key, unlisted, false)), &model.Schema{Pos: at.Pos, Title: "Other"})
	return p.collapsed(t)
}

// decide replaces each condition on key by its outcome for the value v, or for one that none
// names where v is nil. It also returns the last "then" that applies.
func (p *planner) decide(s shape, key string, v *wire.Value) (_ shape, then *model.Schema) {
	for i := 0; i < len(s.atoms) && p.spend(1); i++ {
		a := s.atoms[i]
		test, ok := p.tagTestOf(a)
		if !ok || test.key != key {
			continue
		}
		outcome := a.Else
		if v != nil && slices.Contains(test.values, *v) {
			outcome, then = a.Then, cmp.Or(a.Then, then)
		}
		s, i = p.both(s.without(func(other *atom) bool { return other == a }), p.shapeOf(outcome)), i-1
	}
	return s, then
}

// asChecks keeps the conditions on the chosen keys from becoming a union.
func (p *planner) asChecks(s shape, chosen func(key string) bool) shape {
	s.atoms = slices.Clone(s.atoms)
	for i, a := range s.atoms {
		if test, ok := p.tagTestOf(a); ok && chosen(test.key) {
			s.atoms[i] = p.asCheck(a)
		}
	}
	return s
}

// tagShape returns the objects whose key fits value. Equal calls give one shape, which ends recursion.
func (p *planner) tagShape(at *model.Schema, key string, value *model.Schema, required bool) shape {
	value.Pos = at.Pos
	s := &model.Schema{Pos: at.Pos, Pointer: at.Pointer, Kinds: impl.Object, Properties: []model.Property{{Key: key, Schema: value}}}
	if required {
		s.Required = []string{key}
	}
	return p.shapeOf(s)
}

// untold reports whether union is an anyOf of open objects that neither a required key nor a value tells apart.
func (p *planner) untold(s shape, union *atom) bool {
	if union.AnyOf == nil || s.kinds&impl.Object == 0 || len(union.AnyOf) < 2 || len(union.AnyOf) > maxRivals {
		return false
	}
	const plain = model.KeyType | model.KeyProperties | model.KeyRequired | model.KeyAdditionalProperties
	var (
		required []string
		declared = map[string][]shape{}
	)
	for i, each := range p.alternatives(s, union) {
		own := p.shapeOf(each.schema)
		if each.shape.kinds != s.kinds || slices.ContainsFunc(own.atoms, func(a *atom) bool {
			return a.Has(model.Constraints&^plain) != 0 || !p.acceptsAll(a.AdditionalProperties) || a.binding != nil
		}) || p.imported[own.key()] != nil {
			return false
		}
		var keys []string
		for _, a := range each.shape.atoms {
			keys = append(keys, a.Required...)
		}
		if keys = slices.Compact(slices.Sorted(slices.Values(keys))); i > 0 && !slices.Equal(keys, required) {
			return false
		}
		required = keys
		for _, a := range own.atoms {
			for _, property := range a.Properties {
				value := p.shapeOf(property.Schema)
				if slices.ContainsFunc(declared[property.Key], func(other shape) bool { return !p.meet(value, other) }) {
					return false
				}
				declared[property.Key] = append(declared[property.Key], value)
			}
		}
	}
	return len(declared) > 0
}

// conditionalKeys returns the properties that s declares only for some of its values: under
// then, else, dependentSchemas, or a union that has no variants. conditions holds the objects for which each does.
func (p *planner) conditionalKeys(s shape) (keys []string, sources, conditions map[string][]*model.Schema) {
	sources, conditions = map[string][]*model.Schema{}, map[string][]*model.Schema{}
	seen, applies := map[*atom]bool{}, map[*atom][]*model.Schema{}
	for queue := slices.Clone(s.atoms); len(queue) > 0 && p.spend(1); queue = queue[1:] {
		a := queue[0]
		if seen[a] {
			continue
		}
		seen[a] = true
		add := func(part, condition *model.Schema) {
			if inner := p.shapeOf(part); inner.kinds&impl.Object != 0 {
				for _, each := range inner.atoms {
					if queue = append(queue, each); applies[each] == nil {
						applies[each] = append(slices.Clip(applies[a]), condition)
					}
				}
			}
		}
		for _, dependent := range a.Dependents {
			add(dependent.Schema, &model.Schema{Kinds: impl.AnyKind, Required: []string{dependent.Key}})
		}
		for _, branch := range a.Under(model.KeyAnyOf | model.KeyOneOf) {
			add(branch, branch)
		}
		add(a.Then, a.If)
		add(a.Else, &model.Schema{Kinds: impl.AnyKind, Not: a.If})
		for _, property := range a.Properties {
			if p.kinds(property.Schema) == 0 {
				continue
			}
			if sources[property.Key] == nil {
				keys = append(keys, property.Key)
			}
			sources[property.Key] = append(sources[property.Key], property.Schema)
			conditions[property.Key] = append(conditions[property.Key], cmp.Or(allOf(applies[a]), &model.Schema{Kinds: impl.AnyKind}))
		}
	}
	return keys, sources, conditions
}

// addConditionalFields gives a field to each conditional property that t has none for. Where the
// condition does not hold the key may have any value, and one that does not fit the field goes to Extra.
func (p *planner) addConditionalFields(t *Type, has map[string]bool) {
	keys, declared, conditions := p.conditionalKeys(t.shape)
	for _, key := range keys {
		if has[key] || t.Groups == nil {
			continue
		}
		sources, origin := p.schemasForKey(t.shape, key)
		group := t.Groups[0]
		conditional := len(t.Groups) == 1 && group.Pattern == nil && group.Ref.Type == p.opaque
		if conditional {
			sources = []*model.Schema{p.anyOf(declared[key])}
		}
		f := p.newField(key, sources, origin, false)
		f.Conditional = conditional && f.Ref.Type != p.opaque
		// A string, a boolean or an integer is always written back as it came.
		if form := f.Ref.Type.Form; f.Conditional && (!form.IsScalar() || form == Float) {
			if f.When = conditions[key][0]; len(conditions[key]) > 1 {
				f.When = &model.Schema{Kinds: impl.AnyKind, AnyOf: conditions[key]}
			}
		}
		if f.Doc = docOf(declared[key][0]); f.Ref.Type != p.never {
			t.Fields = append(t.Fields, f)
		}
	}
}

// anyOf returns a schema for the values of any of schemas.
func (p *planner) anyOf(schemas []*model.Schema) *model.Schema {
	schemas = distinctBy(slices.Clone(schemas), func(s *model.Schema) string { return p.shapeOf(s).key() })
	// One that only repeats the key, as {} does beside "required", says nothing of its type.
	if typed := slices.DeleteFunc(slices.Clone(schemas), p.acceptsAll); len(typed) > 0 {
		schemas = typed
	}
	if len(schemas) == 1 {
		return schemas[0]
	}
	return &model.Schema{Pos: schemas[0].Pos, Pointer: schemas[0].Pointer, Kinds: impl.AnyKind, AnyOf: schemas}
}
