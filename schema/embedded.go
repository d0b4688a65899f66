package schema

import (
	"reflect"
	"slices"

	"github.com/invopop/jsonschema"
)

// A fieldGroup is the fields that come from one embedded struct, and what that struct's own tags say of them.
type fieldGroup struct {
	embedding *reflect.StructField
	fields    []field
	// required is set for a pointer that may not be nil.
	required bool
	// skipped is set where the validator never enters the struct, and skipsZero where it enters no zero one.
	skipped, skipsZero bool
	// checks is what holds only where the validator enters the struct. It is nil where it always does.
	checks *node
}

func isPointer(f *reflect.StructField) bool { return f.Type.Kind() == reflect.Pointer }

func (f field) hiddenByEmbedding() bool {
	return slices.ContainsFunc(f.Via, func(e *reflect.StructField) bool { return hidden(*e) })
}

// groups returns the embedded structs that fields come from, each before those that it embeds.
func (r *reflector) groups(place string, fields []field) (groups []*fieldGroup) {
	for _, f := range fields {
		skipped := false
		for _, e := range f.Via {
			at := slices.IndexFunc(groups, func(g *fieldGroup) bool { return g.embedding == e })
			if at < 0 {
				r.place = place + "." + e.Name
				at, groups = len(groups), append(groups, r.newGroup(e, skipped))
			}
			groups[at].fields = append(groups[at].fields, f)
			skipped = groups[at].skipped
		}
	}
	return groups
}

// newGroup reads e's tags. skipped says that the validator does not come as far as e.
func (r *reflector) newGroup(e *reflect.StructField, skipped bool) *fieldGroup {
	g := &fieldGroup{embedding: e, skipped: skipped}
	for _, part := range libraryTags(*e) {
		if g.required = g.required || part == "required"; part.constrains() {
			r.problemf(r.place, "the jsonschema tag %q has no effect on an embedded struct; put it on a field", part)
		}
	}
	if skipped {
		return g
	}
	var tags []string
	tags, g.skipped = r.validateTags(*e)
	for _, tag := range tags {
		if !slices.Contains([]string{"required", "omitempty", "omitnil", "omitzero"}, tag) {
			r.reportTag(tag, errOnEmbedded)
		}
	}
	g.required = g.required || len(tags) > 0 && tags[0] == "required"
	g.skipsZero = r.skipsZeroStruct(e.Type, tags)
	if g.skipsZero || isPointer(e) && !g.required {
		g.checks = &node{Properties: jsonschema.NewProperties()}
	}
	return g
}

// addTo adds the conditions of g to the object s, which has its fields.
func (g *fieldGroup) addTo(s *node) {
	isRequired := func(f field) bool { return slices.Contains(s.Required, f.Key) }
	if isPointer(g.embedding) && g.required && !slices.ContainsFunc(g.fields, isRequired) && !g.insideOptional() {
		s.AllOf = append(s.AllOf, &node{Not: g.unset()})
	}
	if g.checks == nil {
		return
	}
	if g.checks.Properties.Len() == 0 {
		g.checks.Properties = nil
	}
	if !reflect.DeepEqual(g.checks, &node{}) {
		s.AllOf = append(s.AllOf, &node{If: g.unset(), Else: g.checks})
	}
}

// insideOptional reports whether another embedded pointer leads to g.
func (g *fieldGroup) insideOptional() bool {
	via := g.fields[0].Via
	return slices.ContainsFunc(via[:slices.Index(via, g.embedding)], isPointer)
}

// unset returns the schema of the objects that leave the embedded struct nil, or zero where that is what counts.
func (g *fieldGroup) unset() *node {
	s := &node{Properties: jsonschema.NewProperties()}
	for _, f := range g.fields {
		u, below := use{t: f.Type, quoted: f.quoted}, f.Via[slices.Index(f.Via, g.embedding)+1:]
		switch {
		case !g.skipsZero || slices.ContainsFunc(below, isPointer):
			s.Properties.Set(f.Key, jsonschema.FalseSchema)
		case u.nilable():
			s.Properties.Set(f.Key, &node{Type: "null"})
		default:
			s.Properties.Set(f.Key, u.zero())
		}
	}
	return s
}
