package plan

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
)

// schemasForKey returns what applies to the value of key, and the first atom that declares it.
func (p *planner) schemasForKey(s shape, key string) (schemas []*model.Schema, origin *atom) {
	for _, a := range s.atoms {
		p.spend(1 + 10*len(a.PatternProperties))
		declared := a.properties[key]
		if schemas = a.AppendForKey(schemas, key, declared); origin == nil && declared != nil {
			origin = a
		}
	}
	return schemas, origin
}

func (p *planner) newField(key string, sources []*model.Schema, origin *atom, required bool) *Field {
	f := &Field{Key: key, Required: required, shape: p.shapeOfAll(sources), origin: origin, sources: sources}
	f.Ref = p.refOf(f.shape)
	f.Fixed = required && !f.Ref.Nullable && f.Ref.Type.HasOneValue()
	for _, source := range sources {
		if d := docOf(source); d != (Doc{}) && (d.Description != "" || f.Doc.Description == "") {
			f.Doc = d
		}
	}
	return f
}

func (p *planner) fillObject(t *Type) {
	s := t.shape
	var keys []string
	required := map[string]bool{}
	for _, a := range s.atoms {
		for _, property := range a.Properties {
			keys = append(keys, property.Key)
		}
	}
	for _, a := range s.atoms {
		for _, key := range a.Required {
			keys, required[key] = append(keys, key), true
		}
	}
	var overlapping []*model.Schema
	if !p.namesOnly(s, keys) {
		overlapping = p.fillGroups(t)
	}
	seen := map[string]bool{}
	for _, key := range keys {
		if seen[key] {
			continue
		}
		seen[key] = true
		sources, origin := p.schemasForKey(s, key)
		f := p.newField(key, sources, origin, required[key])
		if f.Forbidden = f.Ref.Type == p.never && !f.Required; !f.Forbidden || t.Groups != nil {
			t.Fields = append(t.Fields, f)
		}
		if f.Forbidden {
			p.warnOfClosedOut(s, f)
		}
	}
	p.addConditionalFields(t, seen)
	if t.Form = Struct; t.Fields == nil && len(t.Groups) == 1 {
		t.Form = Map
	}
	t.Check = p.checkFor(s, Struct, overlapping...)
	p.settleFields(t)
}

// namesOnly reports whether a propertyNames of s allows nothing but some of keys.
func (p *planner) namesOnly(s shape, keys []string) bool {
	return keys != nil && slices.ContainsFunc(s.atoms, func(a *atom) bool {
		if a.PropertyNames == nil {
			return false
		}
		names := p.listed(a.PropertyNames)
		return names.complete && p.spend(len(keys)*len(names.values)/8) &&
			!slices.ContainsFunc(names.values, func(l listed) bool { return !slices.Contains(keys, valueText(l.value)) })
	})
}

// fillGroups plans the maps for keys that are no field. A key goes to the first pattern
// it matches, so with several patterns the atoms that have them are returned, to be checked.
func (p *planner) fillGroups(t *Type) (overlapping []*model.Schema) {
	var patterns []*ecma.Pattern
	for _, a := range t.shape.atoms {
		for _, each := range a.PatternProperties {
			if !each.Pattern.Everything && !slices.Contains(patterns, each.Pattern) {
				patterns = append(patterns, each.Pattern)
			}
		}
	}
	var record *ecma.Pattern
	if len(patterns) == 1 && p.isRecord(t.shape, patterns[0]) {
		record, patterns = patterns[0], nil
	}
	for _, pattern := range append(patterns, nil) {
		g := &Group{Pattern: pattern}
		for _, a := range t.shape.atoms {
			p.spend(len(a.PatternProperties))
			schemas := schemasForGroup(a, cmp.Or(pattern, record))
			if g.sources = append(g.sources, schemas...); g.origin == nil && schemas != nil {
				g.origin = a
			}
			if len(patterns) > 1 && pattern == nil && a.PatternProperties != nil {
				overlapping = append(overlapping, a.Schema)
			}
		}
		g.Ref = p.refOf(p.shapeOfAll(g.sources))
		g.Forbidden = g.Ref.Type == p.never
		t.Groups = append(t.Groups, g)
	}
	for len(t.Groups) > 0 && t.Groups[len(t.Groups)-1].Forbidden {
		t.Groups = t.Groups[:len(t.Groups)-1]
	}
	if len(t.Groups) == 0 {
		t.Groups = nil
	}
	return overlapping
}

// isRecord reports whether pattern, the only one of s, is how TypeBox says "every key". It leaves out the
// keys with a line break, whose values are held to the same type, so that the object can be a map.
func (p *planner) isRecord(s shape, pattern *ecma.Pattern) bool {
	return (pattern.Source == "^.*$" || pattern.Source == "^(.*)$") &&
		!slices.ContainsFunc(s.atoms, func(a *atom) bool { return a.PatternProperties != nil && !p.acceptsAll(a.AdditionalProperties) })
}

// schemasForGroup returns what of a surely applies to a key that matches pattern, or to one
// that matches none where pattern is nil.
func schemasForGroup(a *atom, pattern *ecma.Pattern) []*model.Schema {
	var schemas []*model.Schema
	for _, each := range a.PatternProperties {
		if each.Pattern == pattern || each.Pattern.Everything {
			schemas = append(schemas, each.Schema)
		}
	}
	if schemas == nil && a.AdditionalProperties != nil && (pattern == nil || a.PatternProperties == nil) {
		schemas = append(schemas, a.AdditionalProperties)
	}
	return schemas
}

// lengthsOf returns the bounds on an array's length, and how many elements have schemas of their own.
func lengthsOf(s shape) (least int64, most *int64, prefix int) {
	for _, a := range s.atoms {
		prefix, least = max(prefix, len(a.PrefixItems)), max(least, a.MinItems)
		if a.MaxItems != nil && (most == nil || *a.MaxItems < *most) {
			most = a.MaxItems
		}
	}
	return least, most, prefix
}

func (p *planner) fillArray(t *Type) {
	s := t.shape
	least, most, prefix := lengthsOf(s)
	t.Form, t.Check = Slice, p.checkFor(s, Slice)
	for i := 0; i <= prefix && (most == nil || int64(i) < *most || prefix == 0); i++ {
		sources, origin := schemasForIndex(s, i)
		f := p.newField(strconv.Itoa(i), sources, origin, int64(i) < least)
		switch {
		case f.Ref.Type == p.never && prefix > 0:
			most = new(int64(i))
		case i < prefix:
			t.Fields = append(t.Fields, f)
		case f.Ref.Type == p.never:
			t.Elem, most = Ref{Type: p.opaque}, new(int64(0))
		default:
			t.Elem = f.Ref
		}
	}
	if prefix > 0 {
		t.Form, t.SureLength = Tuple, t.Elem.Type == nil && least <= int64(len(t.Fields))
	}
	t.Tests = lengthTests(least, most)
}

func schemasForIndex(s shape, i int) (schemas []*model.Schema, origin *atom) {
	for _, a := range s.atoms {
		item := a.ForIndex(i)
		if item == nil {
			continue
		}
		if schemas = append(schemas, item); origin == nil {
			origin = a
		}
	}
	return schemas, origin
}

// refs returns the uses of other types by t, besides a union's members.
func (t *Type) refs() []*Ref {
	var refs []*Ref
	for _, f := range t.Fields {
		if !f.Fixed && !f.Forbidden {
			refs = append(refs, &f.Ref)
		}
	}
	for _, g := range t.Groups {
		if !g.Forbidden {
			refs = append(refs, &g.Ref)
		}
	}
	if t.Elem.Type != nil {
		refs = append(refs, &t.Elem)
	}
	return refs
}

// givesShape reports whether a says something about what an object or array holds.
func (a *atom) givesShape() bool {
	return a.Properties != nil || a.PatternProperties != nil || a.PrefixItems != nil || a.Items != nil ||
		(a.AdditionalProperties != nil && a.AdditionalProperties.Kinds&impl.AnyKind != 0)
}
