package schema

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/invopop/jsonschema"
)

// object returns the schema of a struct.
func (r *reflector) object(t reflect.Type) *node {
	outer := r.place
	defer func() { r.place = outer }()
	place := outer
	if t.Name() != "" {
		place = t.String()
	}

	s := &node{Type: "object", Properties: jsonschema.NewProperties(), AdditionalProperties: jsonschema.FalseSchema}
	for _, tag := range r.tags[t] {
		s.Properties.Set(tag.key, &node{Type: "string", Const: tag.value})
		s.Required = append(s.Required, tag.key)
	}
	fields := slices.DeleteFunc(jsonFields(t), field.hiddenByEmbedding)
	groups := r.groups(place, fields)
	for _, f := range fields {
		r.place = place + "." + f.Name
		if _, isTag := s.Properties.Get(f.Key); !isTag {
			r.member(s, f, fields, groups)
		} else if indirect(f.Type).Kind() != reflect.String {
			r.problemf(r.place, "it holds the tag of a TaggedUnion, so it must be a string")
		}
	}
	for _, g := range groups {
		g.addTo(s)
	}
	return s
}

// member adds f to the object s, and what the validator asks of it only at times to the group that decides when.
func (r *reflector) member(s *node, f field, siblings []field, groups []*fieldGroup) {
	var gate *fieldGroup // the innermost, since the validator reaches that only through the others
	mayLack, skipped := false, false
	for _, g := range groups {
		if slices.Contains(f.Via, g.embedding) {
			mayLack, skipped = mayLack || isPointer(g.embedding) && !g.required, skipped || g.skipped
			if g.checks != nil {
				gate = g
			}
		}
	}
	plain := func() { r.property(s, s, f, siblings, mayLack) }
	switch {
	case skipped:
		r.withoutValidation(plain)
	case gate == nil:
		plain()
	case gate.skipsZero:
		r.withoutValidation(plain)
		r.property(gate.checks, gate.checks, f, siblings, true)
	default:
		r.property(s, gate.checks, f, siblings, mayLack)
	}
}

// property adds f to the object s, and what its validate tag says of the object as a whole to checks.
// mayLack is set where f is embedded through a pointer that may be nil.
func (r *reflector) property(s, checks *node, f field, siblings []field, mayLack bool) {
	inner, optional := wrapped(f.Type, "Optional")
	if !optional {
		inner = f.Type
		_, optional = wrapped(f.Type, "Maybe")
	}
	if hidden(f.StructField) {
		return
	}
	tags, skipsMembers := r.validateTags(f.StructField)
	var p *node
	if build := func() { p = r.reference(indirect(inner)) }; skipsMembers {
		r.withoutValidation(build)
	} else {
		build()
	}
	if f.quoted {
		p = &node{Type: "string", Pattern: cmp.Or(quotedPattern(indirect(inner)), `^"[\s\S]*"$`)}
	}
	said := r.applyLibraryTags(p, f)
	p.Description = cmp.Or(p.Description, r.comment(f.Owner, f.Name))

	tags = r.conditions(checks, f, siblings, tags)
	zeroAllowed := r.constrain(p, use{t: f.Type, omitted: f.omitsZero(), quoted: f.quoted || said.otherType}, tags)
	if said.nullable || inner != indirect(inner) && zeroAllowed && (!f.omitted || optional) {
		p = nullable(p)
	}
	if letters(f.Key) != letters(f.Name) {
		if p.Extras == nil {
			p.Extras = map[string]any{}
		}
		p.Extras["x-go-name"] = f.Name
	}
	s.Properties.Set(f.Key, p)
	switch {
	case said.required || !mayLack && !f.omitted && !optional:
		s.Required = append(s.Required, f.Key)
	case !zeroAllowed:
		checks.Required = append(checks.Required, f.Key)
	}
}

// letters reduces a name to what is left when its case and punctuation change.
func letters(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || notInName(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
