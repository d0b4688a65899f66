package schema

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/invopop/jsonschema"
	"github.com/protogen/protogen/internal/diag"
)

// A libraryTag is one part of a "jsonschema" tag, such as minLength=2. invopop/jsonschema gives
// them their meaning. It goes by a schema's own "type", so it must be shown the schema that each is for.
type libraryTag string

var libraryTagPattern = regexp.MustCompile(`(?s)(?:\\,|[^,])+`)

func libraryTags(f reflect.StructField) (tags []libraryTag) {
	for _, part := range libraryTagPattern.FindAllString(f.Tag.Get("jsonschema"), -1) {
		tags = append(tags, libraryTag(part))
	}
	return tags
}

// hidden reports whether f's jsonschema tag leaves it out of the schema.
func hidden(f reflect.StructField) bool {
	first, _, _ := strings.Cut(f.Tag.Get("jsonschema"), ",")
	return first == "-"
}

// is reports whether tag gives a value to one of the keywords, which stand apart by spaces.
func (tag libraryTag) is(keywords string) bool {
	keyword, _, hasValue := strings.Cut(string(tag), "=")
	return hasValue && slices.Contains(strings.Fields(keywords), keyword)
}

const (
	typeKeywords  = "type oneof_type anyof_type "
	arrayKeywords = "minItems maxItems uniqueItems "
	boundKeywords = "minimum maximum exclusiveMinimum exclusiveMaximum "
	// On an array, these are for its elements.
	scalarKeywords  = boundKeywords + "multipleOf minLength maxLength pattern enum "
	elementKeywords = scalarKeywords + "format example readOnly writeOnly "
	// The library knows none of these.
	unknownKeywords = "const minProperties maxProperties minContains maxContains "
)

// Besides the keywords of a value, the library has these for a field, and the words in bareTags.
const fieldKeywords = "title description anchor oneof_required anyof_required "

var (
	knownKeywords = typeKeywords + arrayKeywords + elementKeywords + unknownKeywords + fieldKeywords + "default oneof_ref anyof_ref"
	bareTags      = []string{"required", "nullable", "-"}
)

// usable returns the tags that the library understands, and reports the others, which it would pass over in silence.
func (r *reflector) usable(tags []libraryTag) []libraryTag {
	return slices.DeleteFunc(tags, func(tag libraryTag) bool {
		keyword, value, hasValue := strings.Cut(string(tag), "=")
		_, notFlag := strconv.ParseBool(value)
		switch known := strings.Fields(knownKeywords); {
		case !hasValue && slices.Contains(known, keyword):
			r.problemf(r.place, "the jsonschema tag %q needs a value, as in %[1]s=true or %[1]s=1", tag)
		case !tag.is(knownKeywords) && !slices.Contains(bareTags, string(tag)):
			r.problemf(r.place, "unknown jsonschema tag %q%s", tag, diag.Suggest(keyword, append(known, bareTags...)))
		case tag.is("uniqueItems readOnly writeOnly") && notFlag != nil:
			r.problemf(r.place, "the jsonschema tag %q needs true or false", tag)
		case tag.is("type") && !slices.Contains(strings.Fields("null boolean integer number string array object"), value):
			r.problemf(r.place, "the jsonschema tag %q names no JSON type", tag)
		default:
			return tag == "uniqueItems=false" // the library takes any value for true
		}
		return true
	})
}

// constrains reports whether tag is meant to change which values fit.
func (tag libraryTag) constrains() bool {
	return tag.is(arrayKeywords + scalarKeywords + unknownKeywords)
}

// partition returns the tags that give one of the keywords, and the others.
func partition(tags []libraryTag, keywords string) (with, without []libraryTag) {
	for _, tag := range tags {
		if tag.is(keywords) {
			with = append(with, tag)
		} else {
			without = append(without, tag)
		}
	}
	return with, without
}

// fieldFacts is what jsonschema tags say of a field, besides the keywords of its schema.
type fieldFacts struct {
	required, nullable bool
	// otherType is set where they give it a type that encoding/json does not write for it.
	otherType bool
}

// applyLibraryTags changes p, the schema of f, by f's jsonschema tags.
func (r *reflector) applyLibraryTags(p *node, f field) (said fieldFacts) {
	text := f.Tag.Get("jsonschema")
	if strings.Contains(text, "of_required=") {
		r.problemf(r.place, "oneof_required and anyof_required are not supported; use the validate tag required_without")
	}
	defer func() {
		if fault := recover(); fault != nil {
			r.problemf(r.place, "the jsonschema tag %q does not suit the type %s: %v", text, f.Type, fault)
		}
	}()
	tags := r.usable(libraryTags(f.StructField))
	ofValue, ofField := partition(tags, typeKeywords+arrayKeywords+elementKeywords+unknownKeywords+"default oneof_ref anyof_ref")
	types, keywords := partition(ofValue, typeKeywords)
	value := nonNull(p)
	if text != "" {
		r.spellType(value)
	}
	if len(types) > 0 {
		said.otherType = r.retype(r.retyped(value, types), types)
	}
	if f.quoted && value.Type == "string" {
		r.applyToQuoted(value, indirect(f.Type), keywords)
	} else {
		r.applyKeywords(value, keywords)
	}
	runLibrary(p, ofField, f.Tag)
	said.required, said.nullable = slices.Contains(tags, "required"), slices.Contains(tags, "nullable")
	return said
}

// runLibrary has the library apply tags to s, and the jsonschema_description and jsonschema_extras of others.
func runLibrary(s *node, tags []libraryTag, others reflect.StructTag) {
	parts := make([]string, len(tags))
	for i, tag := range tags {
		parts[i] = string(tag)
	}
	tag := reflect.StructTag(fmt.Sprintf(`json:"f" jsonschema:%q %s`, strings.Join(parts, ","), others))
	holder := reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeFor[bool](), Tag: tag}})
	library := jsonschema.Reflector{Anonymous: true, Mapper: func(t reflect.Type) *node {
		if t == holder {
			return nil
		}
		return s
	}}
	library.ReflectFromType(holder)
}

// nonNull returns what [nullable] made s of, or else s.
func nonNull(s *node) *node {
	if len(s.AnyOf) == 2 && reflect.DeepEqual(s.AnyOf[1], &node{Type: "null"}) {
		return s.AnyOf[0]
	}
	return s
}

// definitionOf returns the definition that gives a $ref its type, or else s.
func (r *reflector) definitionOf(s *node) *node {
	for range len(r.definitions) { // no chain is longer, unless it is a cycle
		if next := r.definitions[strings.TrimPrefix(s.Ref, "#/$defs/")]; next != nil && s.Type == "" {
			s = next
		}
	}
	return s
}

// spellType gives a $ref the type of its definition, unless that is an object, and an array's elements too.
func (r *reflector) spellType(s *node) {
	if def := r.definitionOf(s); def != s && def.Type != "object" {
		s.Type, s.Items = def.Type, copyOf(def.Items)
	}
}

// copyOf copies s as far as tags can change it.
func copyOf(s *node) *node {
	if s == nil {
		return nil
	}
	c := *s
	if c.Items, c.Enum = copyOf(s.Items), slices.Clip(s.Enum); nonNull(s) != s {
		c.AnyOf = []*node{copyOf(s.AnyOf[0]), s.AnyOf[1]}
	}
	return &c
}

// retyped returns the schema that tags name a type for. That is s, unless s is an array or
// a map and the type can only be meant for its elements, as "string" is for a []time.Duration.
func (r *reflector) retyped(s *node, tags []libraryTag) *node {
	names := func(typeName string) bool {
		return slices.ContainsFunc(tags, func(tag libraryTag) bool {
			_, list, _ := strings.Cut(string(tag), "=")
			return slices.Contains(strings.Split(list, ";"), typeName)
		})
	}
	inner := &s.Items
	if s.Type == "object" && s.Properties == nil {
		inner = &s.AdditionalProperties
	}
	switch {
	case *inner == nil || names(s.Type):
		return s
	case len(tags) == 1 && tags[0].is("type") && names(r.definitionOf(nonNull(*inner)).Type):
		*inner = nil // the elements have that type already, so it is meant for the whole
		return s
	}
	s.Ref, *inner = "", copyOf(*inner)
	r.spellType(nonNull(*inner))
	return r.retyped(nonNull(*inner), tags)
}

// retype applies tags that name types, and reports whether they exclude the type that s had.
// Where they allow another, a definition of the old type is no longer referred to.
func (r *reflector) retype(s *node, tags []libraryTag) (excluded bool) {
	had := r.definitionOf(s).Type
	runLibrary(s, tags, "")
	numeric := func(name string) bool { return name == "integer" || name == "number" }
	same := func(t *node) bool { return t.Type == had || numeric(t.Type) && numeric(had) }
	if had == "" || same(s) {
		return false
	}
	s.Ref = ""
	return !slices.ContainsFunc(slices.Concat(s.OneOf, s.AnyOf), same)
}

// applyKeywords applies tags to s, or to its innermost elements, and reports each that would be lost.
func (r *reflector) applyKeywords(s *node, tags []libraryTag) {
	if s.Type == "array" && s.Items != nil {
		var inner []libraryTag
		if inner, tags = partition(tags, elementKeywords); len(inner) > 0 {
			element := nonNull(s.Items)
			r.spellType(element)
			r.applyKeywords(element, inner)
		}
	}
	if r.definitionOf(s).Type == "" {
		tags = applyToUntyped(s, tags)
	}
	for _, tag := range tags {
		if tag.is("readOnly writeOnly") { // the library has them only for strings
			on, _ := strconv.ParseBool(string(tag[strings.IndexByte(string(tag), '=')+1:]))
			s.ReadOnly, s.WriteOnly = s.ReadOnly || on && tag.is("readOnly"), s.WriteOnly || on && tag.is("writeOnly")
		}
		if (tag.constrains() || tag.is("format")) && (s.Type == "array" && !tag.is(arrayKeywords) || reflect.DeepEqual(effect(s.Type, tag), &node{})) {
			r.reportLost(tag)
			return
		}
	}
	runLibrary(s, tags, "")
	if formatTags, _ := partition(tags, "format"); formatTags != nil {
		enforceFormat(s)
	}
}

// applyToUntyped applies the tags that are for one type of value, to a schema that allows several. It returns the others.
func applyToUntyped(s *node, tags []libraryTag) []libraryTag {
	for _, each := range [][2]string{
		{"string", "minLength maxLength pattern format"}, {"number", boundKeywords + "multipleOf"}, {"array", arrayKeywords},
	} {
		var typed []libraryTag
		typed, tags = partition(tags, each[1])
		narrow(s, effect(each[0], typed...))
	}
	return tags
}

// effect returns the keywords that tags give to a schema of the named type.
func effect(typeName string, tags ...libraryTag) *node {
	s := &node{Type: typeName, Items: &node{}}
	runLibrary(s, tags, "")
	s.Type, s.Items = "", nil
	return s
}

func (r *reflector) reportLost(tag libraryTag) {
	r.problemf(r.place, "the jsonschema tag %q would have no effect on this field's JSON; change it or remove it", tag)
}
