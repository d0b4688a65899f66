package schema

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/go-playground/validator/v10"
	"github.com/invopop/jsonschema"

	"github.com/protogen/protogen/runtime/wire"
)

type node = jsonschema.Schema

// A reflector holds the options and the results of one Reflect.
type reflector struct {
	included []reflect.Type
	names    map[reflect.Type]string
	enums    map[reflect.Type][]any
	unions   map[reflect.Type]union
	tags     map[reflect.Type][]unionTag
	ignored  []string
	comments map[string]map[string]string // by package, then Type or Type.Field; nil unless asked for

	validate    *validator.Validate
	definitions jsonschema.Definitions
	owners      map[string]definition // by name
	skipping    bool                  // the validator does not reach the type at hand
	// neverValidated holds the types that the validator skips wherever they stand.
	neverValidated map[reflect.Type]bool
	place          string // the field at hand, for problems
	problems       []error
}

// A definition is a type, with its validate tags or without.
type definition struct {
	reflect.Type
	unvalidated bool
}

type union struct {
	variants []reflect.Type
	tagged   bool
}

type unionTag struct{ key, value string }

func newReflector() *reflector {
	return &reflector{
		names:       map[reflect.Type]string{},
		enums:       map[reflect.Type][]any{},
		unions:      map[reflect.Type]union{},
		tags:        map[reflect.Type][]unionTag{},
		validate:    validator.New(),
		definitions: jsonschema.Definitions{},
		owners:      map[string]definition{},
		place:       "root",
	}
}

func (r *reflector) problemf(place, format string, args ...any) {
	err := fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
	if !slices.ContainsFunc(r.problems, func(e error) bool { return e.Error() == err.Error() }) {
		r.problems = append(r.problems, err)
	}
}

func (r *reflector) declareUnion(t reflect.Type, u union) {
	_, again := r.unions[t]
	switch {
	case t.Kind() != reflect.Interface || t.Name() == "":
		r.problemf(t.String(), "a union must be a named interface type")
	case len(u.variants) == 0 || slices.Contains(u.variants, nil):
		r.problemf(t.String(), "a union needs at least one variant, and none may be nil")
	case again:
		r.problemf(t.String(), "the union is declared twice")
	default:
		r.unions[t] = u
	}
}

func (r *reflector) declareTag(t reflect.Type, tag unionTag) {
	at := slices.IndexFunc(r.tags[t], func(other unionTag) bool { return other.key == tag.key })
	switch {
	case t.Kind() != reflect.Struct || hasMethod[customSchema](t) || hasMethod[aliasSchema](t):
		r.problemf(t.String(), "a variant of a TaggedUnion must be a struct without a schema of its own")
	case at < 0:
		r.tags[t] = append(r.tags[t], tag)
	case r.tags[t][at] != tag:
		r.problemf(t.String(), "its %q cannot be both %q and %q; give each tag a type of its own", tag.key, r.tags[t][at].value, tag.value)
	}
}

// The methods by which invopop/jsonschema lets a type describe itself.
type (
	customSchema interface{ JSONSchema() *jsonschema.Schema }
	aliasSchema  interface{ JSONSchemaAlias() any }
	extendSchema interface{ JSONSchemaExtend(*jsonschema.Schema) }
)

// method returns a new t as an M, if it is one.
func method[M any](t reflect.Type) (M, bool) {
	m, ok := reflect.New(t).Interface().(M)
	return m, ok
}

func hasMethod[M any](t reflect.Type) bool {
	_, ok := method[M](t)
	return ok
}

func indirect(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer && t.Name() == "" {
		t = t.Elem()
	}
	return t
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8 && !marshals(t.Elem())
}

// marshals reports whether t chooses its own JSON.
func marshals(t reflect.Type) bool {
	return hasMethod[json.Marshaler](t) || hasMethod[encoding.TextMarshaler](t)
}

// wrapped returns the T of a wire.Optional[T], Nullable[T] or Maybe[T], whichever is named.
func wrapped(t reflect.Type, name string) (reflect.Type, bool) {
	if t.PkgPath() != reflect.TypeFor[wire.Value]().PkgPath() || !strings.HasPrefix(t.Name(), name+"[") {
		return nil, false
	}
	return t.Field(0).Type, true
}

func nullable(s *node) *node {
	if reflect.DeepEqual(*s, node{Description: s.Description}) {
		return s // it allows anything already
	}
	outer := &node{Description: s.Description, AnyOf: []*node{s, {Type: "null"}}}
	s.Description = ""
	return outer
}

// element is reference for a type that may be a pointer, and then null.
func (r *reflector) element(t reflect.Type) *node {
	if t != indirect(t) {
		return nullable(r.reference(indirect(t)))
	}
	return r.reference(t)
}

// reference returns a new schema for a use of t: for most named types, a $ref.
func (r *reflector) reference(t reflect.Type) *node {
	for _, holder := range []string{"Nullable", "Maybe"} {
		if inner, ok := wrapped(t, holder); ok {
			return nullable(r.reference(indirect(inner)))
		}
	}
	switch t {
	case reflect.TypeFor[time.Time]():
		return &node{Type: "string", Format: "date-time"}
	case reflect.TypeFor[json.Number]():
		return &node{Type: "number"}
	case reflect.TypeFor[json.RawMessage](), reflect.TypeFor[wire.Value]():
		return &node{}
	}
	if t.PkgPath() == "" {
		return r.expand(t)
	}
	name, ok := r.names[t]
	if !ok {
		name = typeName(t)
	}
	wanted := definition{t, r.skipping && r.hasValidateTags(t, map[reflect.Type]bool{})}
	if wanted.unvalidated && !r.neverValidated[t] {
		name += "Unvalidated"
	}
	switch owner, taken := r.owners[name]; {
	case name == "" || strings.ContainsFunc(name, notInName):
		r.problemf(t.String(), "the name %q may have only letters, digits and _", name)
	case !taken:
		def := &node{}
		if t.Kind() == reflect.Slice {
			def.Type = "array" // for the tags of a field that refers back to it
		}
		r.owners[name], r.definitions[name] = wanted, def
		*def = *r.expand(t)
		if comment := r.comment(t, ""); def.Description == "" && comment != "" {
			def.Description = comment
		}
	case owner != wanted:
		r.problemf(r.place, "%s.%s and %s.%s are both named %s; rename one with schema.Name", owner.PkgPath(), owner.Name(), t.PkgPath(), t.Name(), name)
	}
	return &node{Ref: "#/$defs/" + name}
}

func notInName(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

var (
	qualifier  = regexp.MustCompile(`[^\[\],* ]*\.|·\d+`)
	containers = strings.NewReplacer("[]", " List ", "*", " Nullable ", "interface {}", "Any")
)

// typeName makes PageUser of Page[example.com/api.User].
func typeName(t reflect.Type) string {
	name, args, _ := strings.Cut(t.Name(), "[")
	for _, word := range strings.FieldsFunc(containers.Replace(qualifier.ReplaceAllString(args, "")), notInName) {
		runes := []rune(word)
		name += string(unicode.ToUpper(runes[0])) + string(runes[1:])
	}
	return name
}

// expand returns a new schema that spells t out.
func (r *reflector) expand(t reflect.Type) *node {
	if alias, ok := method[aliasSchema](t); ok && alias.JSONSchemaAlias() != nil {
		return r.element(reflect.TypeOf(alias.JSONSchemaAlias()))
	}
	if custom, ok := method[customSchema](t); ok {
		if s := custom.JSONSchema(); s != nil {
			own := *s
			return &own
		}
	}
	s := r.shape(t)
	if extend, ok := method[extendSchema](t); ok {
		extend.JSONSchemaExtend(s)
	}
	return s
}

// enumNames gives numbers the names that their String method does, for generated constants.
func enumNames(t reflect.Type, values []any) map[string]any {
	if t.Kind() == reflect.String {
		return nil
	}
	var names []string
	for _, v := range values {
		named, ok := v.(fmt.Stringer)
		if !ok {
			return nil
		}
		names = append(names, named.String())
	}
	return map[string]any{"x-enum-varnames": names}
}

func (r *reflector) shape(t reflect.Type) *node {
	if values, ok := r.enums[t]; ok {
		if marshals(t) {
			return &node{Enum: values}
		}
		return &node{Type: r.kind(t).Type, Enum: values, Extras: enumNames(t, values)}
	}
	if u, ok := r.unions[t]; ok {
		var variants []*node
		for _, variant := range u.variants {
			variants = append(variants, r.reference(indirect(variant)))
		}
		if u.tagged {
			return &node{OneOf: variants}
		}
		return &node{AnyOf: variants}
	}
	switch {
	case len(r.tags[t]) > 0: // a variant's MarshalJSON is taken to add its tag
	case hasMethod[json.Marshaler](t):
		r.problemf(r.place, "%s has a MarshalJSON method, so its fields do not show its JSON; give it a JSONSchema or JSONSchemaAlias method", t)
		return &node{}
	case hasMethod[encoding.TextMarshaler](t):
		return &node{Type: "string"}
	}
	return r.kind(t)
}

// kind returns the schema that follows from t's kind.
func (r *reflector) kind(t reflect.Type) *node {
	switch t.Kind() {
	case reflect.Bool:
		return &node{Type: "boolean"}
	case reflect.String:
		return &node{Type: "string"}
	case reflect.Float32, reflect.Float64:
		return &node{Type: "number"}
	case reflect.Int, reflect.Int64:
		return &node{Type: "integer"}
	case reflect.Int8, reflect.Int16, reflect.Int32:
		return &node{Type: "integer", Minimum: integer(-1 << (t.Bits() - 1)), Maximum: integer(1<<(t.Bits()-1) - 1)}
	case reflect.Uint8, reflect.Uint16, reflect.Uint32:
		return &node{Type: "integer", Minimum: "0", Maximum: integer(1<<t.Bits() - 1)}
	case reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return &node{Type: "integer", Minimum: "0", Format: "uint64"}
	case reflect.Slice:
		if isBytes(t) {
			return &node{Type: "string", ContentEncoding: "base64", Pattern: paddedBase64("A-Za-z0-9+/")}
		}
		return &node{Type: "array", Items: r.element(t.Elem())}
	case reflect.Array:
		return &node{Type: "array", Items: r.element(t.Elem()), MinItems: new(uint64(t.Len())), MaxItems: new(uint64(t.Len()))}
	case reflect.Map:
		return &node{Type: "object", AdditionalProperties: r.element(t.Elem()), PropertyNames: r.mapKey(t.Key())}
	case reflect.Struct:
		return r.object(t)
	case reflect.Interface:
		if t.NumMethod() > 0 {
			r.problemf(r.place, "the variants of the interface %s are unknown; declare them with schema.Union or schema.TaggedUnion", t)
		}
	default:
		r.problemf(r.place, `%s has no JSON form; tag the field json:"-"`, t)
	}
	return &node{}
}

func integer(n int64) json.Number { return json.Number(strconv.FormatInt(n, 10)) }

// mapKey returns the schema of a map's keys, or nil where they are any text.
func (r *reflector) mapKey(t reflect.Type) *node {
	zero := reflect.Zero(t)
	switch {
	case t.Kind() == reflect.String && t.PkgPath() != "" && !marshals(t):
		return r.reference(t)
	case t.Kind() == reflect.String || hasMethod[encoding.TextMarshaler](t):
	case zero.CanInt() || zero.CanUint():
		return &node{Pattern: quotedPattern(t)}
	default:
		r.problemf(r.place, "%s cannot be the key of a JSON object", t)
	}
	return nil
}

// quotedPattern returns the pattern of a number or boolean that is written as text, and "" for other types.
func quotedPattern(t reflect.Type) string {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return `^-?(0|[1-9][0-9]*)$`
	case zero.CanUint():
		return `^(0|[1-9][0-9]*)$`
	case zero.CanFloat():
		return `^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$`
	case t.Kind() == reflect.Bool:
		return `^(true|false)$`
	}
	return ""
}
