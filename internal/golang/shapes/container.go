package shapes

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
)

// schemasForKey returns what applies to the value of key, and the first atom that declares it.
func (p *Graph) schemasForKey(s plan.Shape, key string) (schemas []*model.Schema, origin *plan.Atom) {
	for _, a := range s.Atoms {
		p.Spend(1 + 10*len(a.PatternProperties))
		declared := a.ByKey[key]
		if schemas = a.AppendForKey(schemas, key, declared); origin == nil && declared != nil {
			origin = a
		}
	}
	return schemas, origin
}

func (p *Graph) newField(key string, sources []*model.Schema, origin *plan.Atom, required bool) *plan.Field {
	f := &plan.Field{Key: key, Required: required, Shape: p.shapeOfAll(sources), Origin: origin, Sources: sources}
	f.Ref = p.refOf(f.Shape)
	f.Fixed = required && !f.Ref.Nullable && f.Ref.Type.HasOneValue()
	for _, source := range sources {
		if d := plan.DocOf(source); d != (plan.Doc{}) && (d.Description != "" || f.Doc.Description == "") {
			f.Doc = d
		}
	}
	return f
}

func (p *Graph) fillObject(t *plan.Type) {
	s := t.Shape
	var keys []string
	required := map[string]bool{}
	for _, a := range s.Atoms {
		for _, property := range a.Properties {
			keys = append(keys, property.Key)
		}
	}
	for _, a := range s.Atoms {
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
	if t.Form = plan.Struct; t.Fields == nil && len(t.Groups) == 1 {
		t.Form = plan.Map
	}
	t.Check = p.checkFor(s, plan.Struct, overlapping...)
	p.settleFields(t)
}

// namesOnly reports whether a propertyNames of s allows nothing but some of keys.
func (p *Graph) namesOnly(s plan.Shape, keys []string) bool {
	return keys != nil && slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool {
		if a.PropertyNames == nil {
			return false
		}
		names := p.listed(a.PropertyNames)
		return names.complete && p.Spend(len(keys)*len(names.values)/8) &&
			!slices.ContainsFunc(names.values, func(l plan.Listed) bool { return !slices.Contains(keys, plan.ValueText(l.Value)) })
	})
}

// fillGroups plans the maps for keys that are no field. A key goes to the first pattern
// it matches, so with several patterns the atoms that have them are returned, to be checked.
func (p *Graph) fillGroups(t *plan.Type) (overlapping []*model.Schema) {
	var patterns []*ecma.Pattern
	for _, a := range t.Shape.Atoms {
		for _, each := range a.PatternProperties {
			if !each.Pattern.Everything && !slices.Contains(patterns, each.Pattern) {
				patterns = append(patterns, each.Pattern)
			}
		}
	}
	var record *ecma.Pattern
	if len(patterns) == 1 && p.isRecord(t.Shape, patterns[0]) {
		record, patterns = patterns[0], nil
	}
	for _, pattern := range append(patterns, nil) {
		g := &plan.Group{Pattern: pattern}
		for _, a := range t.Shape.Atoms {
			p.Spend(len(a.PatternProperties))
			schemas := schemasForGroup(a, cmp.Or(pattern, record))
			if g.Sources = append(g.Sources, schemas...); g.Origin == nil && schemas != nil {
				g.Origin = a
			}
			if len(patterns) > 1 && pattern == nil && a.PatternProperties != nil {
				overlapping = append(overlapping, a.Schema)
			}
		}
		g.Ref = p.refOf(p.shapeOfAll(g.Sources))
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
func (p *Graph) isRecord(s plan.Shape, pattern *ecma.Pattern) bool {
	return (pattern.Source == "^.*$" || pattern.Source == "^(.*)$") &&
		!slices.ContainsFunc(s.Atoms, func(a *plan.Atom) bool { return a.PatternProperties != nil && !p.acceptsAll(a.AdditionalProperties) })
}

// schemasForGroup returns what of a surely applies to a key that matches pattern, or to one
// that matches none where pattern is nil.
func schemasForGroup(a *plan.Atom, pattern *ecma.Pattern) []*model.Schema {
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
func lengthsOf(s plan.Shape) (least int64, most *int64, prefix int) {
	for _, a := range s.Atoms {
		prefix, least = max(prefix, len(a.PrefixItems)), max(least, a.MinItems)
		if a.MaxItems != nil && (most == nil || *a.MaxItems < *most) {
			most = a.MaxItems
		}
	}
	return least, most, prefix
}

func (p *Graph) fillArray(t *plan.Type) {
	s := t.Shape
	least, most, prefix := lengthsOf(s)
	t.Form, t.Check = plan.Slice, p.checkFor(s, plan.Slice)
	for i := 0; i <= prefix && (most == nil || int64(i) < *most || prefix == 0); i++ {
		sources, origin := SchemasForIndex(s, i)
		f := p.newField(strconv.Itoa(i), sources, origin, int64(i) < least)
		switch {
		case f.Ref.Type == p.never && prefix > 0:
			most = new(int64(i))
		case i < prefix:
			t.Fields = append(t.Fields, f)
		case f.Ref.Type == p.never:
			t.Elem, most = plan.Ref{Type: p.Opaque}, new(int64(0))
		default:
			t.Elem = f.Ref
		}
	}
	if prefix > 0 {
		t.Form, t.SureLength = plan.Tuple, t.Elem.Type == nil && least <= int64(len(t.Fields))
	}
	t.Tests = lengthTests(least, most)
}

// SchemasForIndex returns what applies to element i of an array, and the first atom that has any.
func SchemasForIndex(s plan.Shape, i int) (schemas []*model.Schema, origin *plan.Atom) {
	for _, a := range s.Atoms {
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

// CloserOf returns an atom of s whose additionalProperties forbids key, or nil.
func CloserOf(s plan.Shape, key string) *plan.Atom {
	for _, a := range s.Atoms {
		if a.Closed() && a.ByKey[key] == nil &&
			!slices.ContainsFunc(a.PatternProperties, func(each model.PatternProperty) bool { return each.Pattern.MatchString(key) }) {
			return a
		}
	}
	return nil
}

// warnOfClosedOut reports a property that one part of an allOf declares and another forbids.
func (p *Graph) warnOfClosedOut(s plan.Shape, f *plan.Field) {
	closed := CloserOf(s, f.Key)
	// A variant may well close out a key that stands beside its union.
	if closed != nil && f.Origin != nil && slices.Index(s.Atoms, closed) < slices.Index(s.Atoms, f.Origin) && f.Origin.ByKey[f.Key].Kinds != 0 {
		p.Plan.Warnings.AddAbout(f.Origin.Source.Pos, f.Origin.ByKey[f.Key].Pos, "the key %q can never be present: additionalProperties on line %d forbids it",
			f.Key, closed.AdditionalProperties.Pos.Line)
	}
}
