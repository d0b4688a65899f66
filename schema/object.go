package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/invopop/jsonschema"
)

// A field is one that encoding/json writes.
type field struct {
	reflect.StructField
	owner   reflect.Type // the struct that declares it, which may be embedded
	key     string
	keyed   bool // its tag gives the key
	depth   int  // of embedding
	omitted bool // when it is empty
	quoted  bool // by the "string" option
	mayLack bool // it is embedded through a pointer
}

// jsonFields lists t's fields by the rules of encoding/json: of several with one key
// the least deep wins, then the one whose tag gives the key, and otherwise none.
func jsonFields(t reflect.Type) []field {
	all := appendFields(nil, []reflect.Type{t}, false)
	var fields []field
	for i, f := range all {
		hidden := false
		for j, rival := range all {
			hidden = hidden || j != i && rival.key == f.key && (rival.depth < f.depth || rival.depth == f.depth && (rival.keyed || !f.keyed))
		}
		if !hidden {
			fields = append(fields, f)
		}
	}
	return fields
}

// appendFields appends those of the last struct in path, each of which embeds the next.
func appendFields(fields []field, path []reflect.Type, mayLack bool) []field {
	owner := path[len(path)-1]
	for f := range owner.Fields() {
		tag := strings.Split(f.Tag.Get("json"), ",")
		key, options := tag[0], tag[1:]
		if strings.ContainsFunc(key, func(r rune) bool {
			return notInName(r) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^{|}~ ", r)
		}) {
			key = "" // encoding/json passes over such a name
		}
		t := indirect(f.Type)
		embedsStruct := f.Anonymous && t.Kind() == reflect.Struct
		switch {
		case f.Tag.Get("json") == "-" || !f.IsExported() && !embedsStruct:
		case embedsStruct && key == "":
			if !slices.Contains(path, t) {
				fields = appendFields(fields, append(slices.Clip(path), t), mayLack || t != f.Type)
			}
		default:
			fields = append(fields, field{
				StructField: f, owner: owner, key: cmp.Or(key, f.Name), keyed: key != "", depth: len(path), mayLack: mayLack,
				omitted: slices.Contains(options, "omitempty") || slices.Contains(options, "omitzero"),
				quoted:  slices.Contains(options, "string") && !marshals(t) && (t.Kind() == reflect.String || quotedPattern(t) != ""),
			})
		}
	}
	return fields
}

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
	fields := jsonFields(t)
	for _, f := range fields {
		r.place = place + "." + f.Name
		if _, isTag := s.Properties.Get(f.key); !isTag {
			r.property(s, f, fields)
		} else if indirect(f.Type).Kind() != reflect.String {
			r.problemf(r.place, "it holds the tag of a TaggedUnion, so it must be a string")
		}
	}
	return s
}

// property adds f to the object s.
func (r *reflector) property(s *node, f field, siblings []field) {
	inner, optional := wrapped(f.Type, "Optional")
	if !optional {
		inner = f.Type
	}
	p, required, null := r.reflectField(f, indirect(inner))
	if p == nil {
		return
	}
	if f.quoted {
		p = &node{Type: "string", Pattern: cmp.Or(quotedPattern(indirect(inner)), `^"[\s\S]*"$`), Description: p.Description}
	}
	p.Description = cmp.Or(p.Description, r.comment(f.owner, f.Name))

	tags := r.conditions(s, f, siblings, r.splitTags(f.Tag.Get("validate")))
	zeroAllowed := r.constrain(p, use{t: f.Type, omitted: f.omitted, quoted: f.quoted}, tags)
	if null || inner != indirect(inner) && zeroAllowed && (!f.omitted || optional) {
		p = nullable(p)
	}
	if letters(f.key) != letters(f.Name) {
		if p.Extras == nil {
			p.Extras = map[string]any{}
		}
		p.Extras["x-go-name"] = f.Name
	}
	s.Properties.Set(f.key, p)
	if required || !f.mayLack && (!f.omitted && !optional || !zeroAllowed) {
		s.Required = append(s.Required, f.key)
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

// reflectField has invopop/jsonschema reflect one field of type t, which applies its "jsonschema" tags.
// It returns nil for a field that they leave out.
func (r *reflector) reflectField(f field, t reflect.Type) (p *node, required, null bool) {
	tag := f.Tag.Get("jsonschema")
	if first, _, _ := strings.Cut(tag, ","); first == "-" {
		return nil, false, false
	}
	p = r.reference(t)
	if strings.Contains(tag, "of_required=") {
		r.problemf(r.place, "oneof_required and anyof_required are not supported; use the validate tag required_without")
	}
	if def := r.definitions[strings.TrimPrefix(p.Ref, "#/$defs/")]; def != nil && tag != "" && def.Type != "object" {
		// The library applies keywords by type, and so none to a bare $ref.
		if p.Type = def.Type; t.Kind() == reflect.Slice || t.Kind() == reflect.Array {
			p.Items = r.kind(t).Items
		}
	}
	defer func() {
		if fault := recover(); fault != nil {
			r.problemf(r.place, "the jsonschema tag %q does not suit the type %s: %v", tag, t, fault)
			p = nil
		}
	}()
	holder := reflect.StructOf([]reflect.StructField{{Name: "F", Type: reflect.TypeFor[bool](), Tag: `json:"f" ` + f.Tag}})
	library := jsonschema.Reflector{RequiredFromJSONSchemaTags: true, Anonymous: true, Mapper: func(t reflect.Type) *node {
		if t == holder {
			return nil
		}
		return p
	}}
	object := library.ReflectFromType(holder)
	return p, len(object.Required) > 0, object.Properties.Value("f") != p // it wraps p only to allow null
}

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
		at := slices.IndexFunc(siblings, func(s field) bool { return s.Name == group[0] && s.owner == f.owner })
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
	s.Properties.Set(f.key, value)
	if required {
		s.Required = []string{f.key}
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
