package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// conditionalTags make a field required or excluded by the state of others.
var conditionalTags = []string{
	"required_if", "required_with", "required_with_all", "required_without", "required_without_all",
	"excluded_with", "excluded_with_all", "excluded_without", "excluded_without_all",
}

// conditions adds an if/then to the object s for each conditional tag at the start of tags, and returns the rest.
func (r *reflector) conditions(s *node, f field, siblings []field, tags []string) []string {
	for ; len(tags) > 0; tags = tags[1:] {
		name, param := cutParam(tags[0])
		if !slices.Contains(conditionalTags, name) || strings.Contains(tags[0], "|") {
			break
		}
		when, err := condition(name, words(param), f, siblings)
		var then *node
		if err == nil {
			then, err = f.isSet()
		}
		if err != nil {
			r.reportTag(tags[0], err)
			continue
		}
		if strings.HasPrefix(name, "excluded") {
			then = &node{Not: then}
		}
		s.AllOf = append(s.AllOf, &node{If: when, Then: then})
	}
	return tags
}

// condition returns the schema of the objects in which a conditional tag on f applies.
func condition(name string, params []string, f field, siblings []field) (*node, error) {
	step := 1
	if name == "required_if" {
		step = 2
	}
	if len(params) == 0 || len(params)%step != 0 {
		return nil, errBadParam
	}
	var parts []*node
	for group := range slices.Chunk(params, step) {
		at := slices.IndexFunc(siblings, func(s field) bool { return s.Name == group[0] && s.Owner == f.Owner })
		if at < 0 {
			return nil, fmt.Errorf("%s is not a field of the same struct that JSON holds", group[0])
		}
		part, err := siblings[at].isSet()
		if err == nil && step == 2 {
			part, err = siblings[at].equals(group[1])
		}
		if err != nil {
			return nil, err
		}
		if strings.Contains(name, "without") {
			part = &node{Not: part}
		}
		parts = append(parts, part)
	}
	switch {
	case len(parts) == 1:
		return parts[0], nil
	case step == 2 || strings.HasSuffix(name, "_all"):
		return &node{AllOf: parts}, nil
	}
	return &node{AnyOf: parts}, nil
}

// having returns the schema of objects whose f, where it is present, fits value.
func (f field) having(value *node, required bool) *node {
	s := &node{Properties: jsonschema.NewProperties()}
	s.Properties.Set(f.Key, value)
	if required {
		s.Required = []string{f.Key}
	}
	return s
}

// isSet returns the schema of objects whose f is not nil or zero.
func (f field) isSet() (*node, error) {
	switch u := (use{t: f.Type, quoted: f.quoted}); {
	case u.nilable():
		return f.having(&node{Not: &node{Type: "null"}}, true), nil
	case u.scalar():
		return f.having(&node{Not: u.zero()}, true), nil
	}
	return nil, fmt.Errorf("a schema cannot tell whether the %s in %s is zero", f.Type, f.Name)
}

// equals returns the schema of objects whose f is the value that text spells.
func (f field) equals(text string) (*node, error) {
	u := use{t: f.Type, quoted: f.quoted}
	if !u.scalar() || text == "nil" && u.nilable() {
		return nil, errNoEquivalent
	}
	value, err := u.parse(text)
	absentToo := !u.nilable() && value == u.zero().Const
	return f.having(&node{Const: value}, !absentToo), err
}
