package shapes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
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

func (p *Graph) tagTestOf(a *plan.Atom) (test tagTest, ok bool) {
	if a.If == nil || a.CheckOnly {
		return test, false
	}
	s := p.ShapeOf(a.If)
	if len(s.Atoms) != 1 || s.Kinds&impl.Object == 0 {
		return test, false
	}
	only := s.Atoms[0]
	if only.Has(model.Constraints&^(model.KeyType|model.KeyProperties|model.KeyRequired)) != 0 || len(only.Properties) != 1 {
		return test, false
	}
	tag := only.Properties[0]
	values, complete := p.Listing(p.ShapeOf(tag.Schema))
	return tagTest{tag.Key, plan.ValuesOf(values)},
		complete && Taggable(values) && !slices.ContainsFunc(only.Required, func(key string) bool { return key != tag.Key })
}

// chainIn returns the first key that several conditions of s test, side by side or each in the
// "else" of the last, with all the values that they name.
func (p *Graph) chainIn(s plan.Shape) (chain tagTest, ok bool) {
	var tests []tagTest
	for queue := slices.Clone(s.Atoms); len(queue) > 0 && p.Spend(1); queue = queue[1:] {
		if test, ok := p.tagTestOf(queue[0]); ok {
			tests, queue = append(tests, test), append(queue, p.ShapeOf(queue[0].Else).Atoms...)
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
func (p *Graph) splitByCondition(s plan.Shape) *plan.Type {
	chain, ok := p.chainIn(s)
	if !ok {
		return nil
	}
	sources, _ := p.schemasForKey(s, chain.key)
	values := chain.values
	if listed, complete := p.Listing(p.shapeOfAll(sources)); complete && Taggable(listed) {
		values = append(plan.ValuesOf(listed), values...)
	}
	values = distinctBy(values, func(v wire.Value) wire.Value { return v })
	if len(values) > maxChain {
		return nil
	}
	// Conditions on other keys stay checks, or their unions would multiply.
	base := p.asChecks(s, func(key string) bool { return key != chain.key })
	t, at := &plan.Type{Form: plan.Union, Kinds: s.Kinds, Shape: s}, s.Atoms[len(s.Atoms)-1].Source
	add := func(variant plan.Shape, about *model.Schema) {
		if member := p.core(variant); member != p.never {
			t.Branches = append(t.Branches, plan.Branch{Type: member, Schema: about})
		}
	}
	for _, v := range values {
		variant, then := p.decide(base, chain.key, &v)
		add(p.both(variant, p.tagShape(at, chain.key, &model.Schema{Kinds: impl.AnyKind, Enum: []wire.Value{v}, Const: true}, true)), cmp.Or(then, &model.Schema{Pos: at.Pos}))
	}
	rest := p.asChecks(base, func(key string) bool { return key == chain.key })
	if slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return slices.Contains(a.Required, chain.key) }) {
		rest, _ = p.decide(base, chain.key, nil)
	}
	unlisted := &model.Schema{Kinds: impl.AnyKind, Not: &model.Schema{Kinds: impl.AnyKind, Enum: values}}
	add(p.both(rest, p.tagShape(at, chain.key, unlisted, false)), &model.Schema{Pos: at.Pos, Title: "Other"})
	return p.collapsed(t)
}

// decide replaces each condition on key by its outcome for the value v, or for one that none
// names where v is nil. It also returns the last "then" that applies.
func (p *Graph) decide(s plan.Shape, key string, v *wire.Value) (_ plan.Shape, then *model.Schema) {
	for i := 0; i < len(s.Atoms) && p.Spend(1); i++ {
		a := s.Atoms[i]
		test, ok := p.tagTestOf(a)
		if !ok || test.key != key {
			continue
		}
		outcome := a.Else
		if v != nil && slices.Contains(test.values, *v) {
			outcome, then = a.Then, cmp.Or(a.Then, then)
		}
		s, i = p.both(s.Without(func(other *plan.Atom) bool { return other == a }), p.ShapeOf(outcome)), i-1
	}
	return s, then
}

// asChecks keeps the conditions on the chosen keys from becoming a union.
func (p *Graph) asChecks(s plan.Shape, chosen func(key string) bool) plan.Shape {
	s.Atoms = slices.Clone(s.Atoms)
	for i, a := range s.Atoms {
		if test, ok := p.tagTestOf(a); ok && chosen(test.key) {
			s.Atoms[i] = p.asCheck(a)
		}
	}
	return s
}

// tagShape returns the objects whose key fits value. Equal calls give one shape, which ends recursion.
func (p *Graph) tagShape(at *model.Schema, key string, value *model.Schema, required bool) plan.Shape {
	value.Pos = at.Pos
	s := &model.Schema{Pos: at.Pos, Pointer: at.Pointer, Kinds: impl.Object, Properties: []model.Property{{Key: key, Schema: value}}}
	if required {
		s.Required = []string{key}
	}
	return p.ShapeOf(s)
}

// untold reports whether union is an anyOf of open objects that neither a required key nor a value tells apart.
func (p *Graph) untold(s plan.Shape, union *plan.Atom) bool {
	if union.AnyOf == nil || union.Source.Annotation(model.ByStatusKey) != nil || s.Kinds&impl.Object == 0 || len(union.AnyOf) < 2 || len(union.AnyOf) > MaxRivals {
		return false
	}
	const plain = model.KeyType | model.KeyProperties | model.KeyRequired | model.KeyAdditionalProperties
	var (
		required []string
		declared = map[string][]plan.Shape{}
	)
	for i, each := range p.alternatives(s, union) {
		own := p.ShapeOf(each.schema)
		if each.shape.Kinds != s.Kinds || slices.ContainsFunc(own.Atoms, func(a *plan.Atom) bool {
			return a.Has(model.Constraints&^plain) != 0 || !p.acceptsAll(a.AdditionalProperties) || a.Bound != nil
		}) || p.imported[own.Key()] != nil {
			return false
		}
		var keys []string
		for _, a := range each.shape.Atoms {
			keys = append(keys, a.Required...)
		}
		if keys = slices.Compact(slices.Sorted(slices.Values(keys))); i > 0 && !slices.Equal(keys, required) {
			return false
		}
		required = keys
		for _, a := range own.Atoms {
			for _, property := range a.Properties {
				value := p.ShapeOf(property.Schema)
				if slices.ContainsFunc(declared[property.Key], func(other plan.Shape) bool { return !p.Meet(value, other) }) {
					return false
				}
				declared[property.Key] = append(declared[property.Key], value)
			}
		}
	}
	return len(declared) > 0
}

// ConditionalKeys returns the properties that s declares only for some of its values: under
// then, else, dependentSchemas, or a union that has no variants. conditions holds the objects for which each does.
func (p *Graph) ConditionalKeys(s plan.Shape) (keys []string, sources, conditions map[string][]*model.Schema) {
	sources, conditions = map[string][]*model.Schema{}, map[string][]*model.Schema{}
	seen, applies := map[*plan.Atom]bool{}, map[*plan.Atom][]*model.Schema{}
	for queue := slices.Clone(s.Atoms); len(queue) > 0 && p.Spend(1); queue = queue[1:] {
		a := queue[0]
		if seen[a] {
			continue
		}
		seen[a] = true
		add := func(part, condition *model.Schema) {
			if inner := p.ShapeOf(part); inner.Kinds&impl.Object != 0 {
				for _, each := range inner.Atoms {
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
			conditions[property.Key] = append(conditions[property.Key], cmp.Or(AllOf(applies[a]), &model.Schema{Kinds: impl.AnyKind}))
		}
	}
	return keys, sources, conditions
}

// addConditionalFields gives a field to each conditional property that t has none for. Where the
// condition does not hold the key may have any value, and one that does not fit the field goes to Extra.
func (p *Graph) addConditionalFields(t *plan.Type, has map[string]bool) {
	keys, declared, conditions := p.ConditionalKeys(t.Shape)
	for _, key := range keys {
		if has[key] || t.Groups == nil {
			continue
		}
		sources, origin := p.schemasForKey(t.Shape, key)
		group := t.Groups[0]
		conditional := len(t.Groups) == 1 && group.Pattern == nil && group.Ref.Type == p.Opaque
		if conditional {
			sources = []*model.Schema{p.anyOf(declared[key])}
		}
		f := p.newField(key, sources, origin, false)
		f.Conditional, f.WriteOnly = conditional && f.Ref.Type != p.Opaque, slices.ContainsFunc(declared[key], (*model.Schema).IsWriteOnly)
		// A string, a boolean or an integer is always written back as it came.
		if form := f.Ref.Type.Form; f.Conditional && (!form.IsScalar() || form == plan.Float) {
			if f.When = conditions[key][0]; len(conditions[key]) > 1 {
				f.When = &model.Schema{Kinds: impl.AnyKind, AnyOf: conditions[key]}
			}
		}
		if f.Doc = plan.DocOf(declared[key][0]); f.Ref.Type != p.never {
			t.Fields = append(t.Fields, f)
		}
	}
}

// anyOf returns a schema for the values of any of schemas.
func (p *Graph) anyOf(schemas []*model.Schema) *model.Schema {
	schemas = distinctBy(slices.Clone(schemas), func(s *model.Schema) string { return p.ShapeOf(s).Key() })
	// One that only repeats the key, as {} does beside "required", says nothing of its type.
	if typed := slices.DeleteFunc(slices.Clone(schemas), p.acceptsAll); len(typed) > 0 {
		schemas = typed
	}
	if len(schemas) == 1 {
		return schemas[0]
	}
	return &model.Schema{Pos: schemas[0].Pos, Pointer: schemas[0].Pointer, Kinds: impl.AnyKind, AnyOf: schemas}
}

// Taggable reports whether the decoder's look-ahead spells each value as its JSON does.
func Taggable(values []plan.Listed) bool {
	return !slices.ContainsFunc(values, func(l plan.Listed) bool {
		kind := plan.KindOf(l.Value)
		return kind&(plan.Containers|impl.Fraction) != 0 || (kind == impl.Integer && !holds(plan.Int, l.Value))
	})
}

// IsVersionKey reports whether a key names a version, and so says nothing of which variant a value is.
func IsVersionKey(key string) bool {
	key = strings.ToLower(strings.TrimLeft(key, "$_"))
	return strings.HasSuffix(key, "version") || slices.Contains([]string{"v", "jsonrpc", "protocol", "schema"}, key)
}
