package load

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/formats"
	"github.com/protogen/protogen/runtime/wire"
)

// A reader fills one Schema from the keywords of its node.
type reader struct {
	*loader
	s      *model.Schema
	node   *doc.Node
	member doc.Member // the keyword being read
}

func (l *loader) read(s *model.Schema, node *doc.Node) {
	switch {
	case node.Kind == doc.Bool && node.Text == "false":
		s.Kinds = 0
	case node.Kind != doc.Bool && node.Kind != doc.Object:
		l.problems.Addf(node.Pos, "a schema must be an object or a boolean, not %s", node.Kind)
	}
	r := &reader{loader: l, s: s, node: node}
	onlyRef := l.places[node].draft != draft2020 && node.Get("$ref") != nil
	for _, r.member = range node.Members {
		key := r.member.Key
		switch k, known := keywords[key]; {
		case !known && !strings.HasPrefix(key, "x-"):
			l.warnings.Addf(diag.Edition1, r.member.Pos, "unknown keyword %q%s", key, suggestKeyword(key))
		case known && onlyRef && !k.annotation && key != "$ref":
			l.warnings.Addf(diag.Edition1, r.member.Pos, "%q has no effect beside $ref in this draft; put the $ref in an allOf", key)
		case k.read != nil:
			k.read(r, r.member.Value)
		case !strings.HasPrefix(key, "$") && key != "id":
			s.Annotations = append(s.Annotations, r.member)
		}
	}
	r.finish(onlyRef)
}

// finish settles the keywords that depend on each other.
func (r *reader) finish(onlyRef bool) {
	s := r.s
	if nullable := r.node.Get("nullable"); nullable != nil && nullable.Text == "true" && !onlyRef {
		if s.Kinds |= impl.Null; r.node.Get("type") == nil {
			r.warnings.Addf(diag.Edition1, nullable.Pos, `"nullable" has no effect without "type"; use anyOf with {"type": "null"}`)
		}
	}
	if s.Contains == nil {
		s.MinContains, s.MaxContains = 0, nil
	} else if r.node.Get("minContains") == nil {
		s.MinContains = 1
	}
	if s.If == nil || (s.Then == nil && s.Else == nil) {
		s.If, s.Then, s.Else = nil, nil, nil
	}
	if r.AssertFormats && s.Format != "" && s.Kinds&impl.String != 0 && !onlyRef {
		if s.AssertFormat = formats.Named(s.Format) != nil; !s.AssertFormat {
			r.warnings.Addf(diag.Edition1, r.node.Get("format").Pos, "format %q has no check and stays an annotation", s.Format)
		}
	}
}

func (r *reader) is(v *doc.Node, kind doc.Kind) bool {
	if v.Kind != kind {
		r.problems.Addf(v.Pos, "%q needs %s here, not %s", r.member.Key, kind, v.Kind)
	}
	return v.Kind == kind
}

func (r *reader) text(v *doc.Node) string {
	if !r.is(v, doc.String) {
		return ""
	}
	return v.Text
}

func (r *reader) boolean(v *doc.Node) bool { return r.is(v, doc.Bool) && v.Text == "true" }

func (r *reader) table(v *doc.Node) { r.is(v, doc.Object) }

func (r *reader) array(v *doc.Node) []*doc.Node {
	r.is(v, doc.Array)
	return v.Items
}

func (r *reader) value(v *doc.Node) (wire.Value, bool) {
	value, err := wire.ParseJSON(v.AppendJSON(nil), wire.RoundNumbers(true))
	if err != nil {
		r.problems.Addf(v.Pos, "%q cannot hold this value: %v", r.member.Key, err)
	}
	return value, err == nil
}

// number rounds as a decoder would, so that a bound equals the same digits in a message.
func (r *reader) number(v *doc.Node) model.Number {
	if r.is(v, doc.Number) {
		if value, ok := r.value(v); ok {
			return model.Number(value.String())
		}
	}
	return ""
}

func (r *reader) count(v *doc.Node) int64 {
	text := r.number(v)
	if text == "" {
		return 0
	}
	n := text.Rat()
	switch {
	case !n.IsInt() || n.Sign() < 0:
		r.problems.Addf(v.Pos, "%q must be a whole number that is not negative", r.member.Key)
		return 0
	case !n.Num().IsInt64():
		return math.MaxInt64
	}
	return n.Num().Int64()
}

// bound reads minimum or maximum, which draft 04 makes exclusive by a boolean beside it.
func (r *reader) bound(v *doc.Node, flag string, inclusive, exclusive *model.Number) {
	if f := r.node.Get(flag); f != nil && f.Kind == doc.Bool && f.Text == "true" {
		inclusive = exclusive
	}
	*inclusive = r.number(v)
}

func (r *reader) exclusive(v *doc.Node, bound string, exclusive *model.Number) {
	if v.Kind != doc.Bool || (v.Text == "true" && r.node.Get(bound) == nil) {
		*exclusive = r.number(v)
	}
}

func (r *reader) multipleOf(v *doc.Node) {
	if r.s.MultipleOf = r.number(v); r.s.MultipleOf != "" && r.s.MultipleOf.Rat().Sign() <= 0 {
		r.problems.Addf(v.Pos, `"multipleOf" must be greater than 0`)
	}
}

func (r *reader) keys(v *doc.Node) []string {
	var keys []string
	seen := map[string]bool{}
	for _, item := range r.array(v) {
		if key := r.text(item); !seen[key] {
			keys, seen[key] = append(keys, key), true
		}
	}
	return keys
}

func (r *reader) list(v *doc.Node) []*model.Schema {
	var list []*model.Schema
	for _, item := range r.array(v) {
		list = append(list, r.schema(item))
	}
	return list
}

func (r *reader) alternatives(v *doc.Node) []*model.Schema {
	if v.Kind == doc.Array && len(v.Items) == 0 {
		r.problems.Addf(v.Pos, "%q must not be empty", r.member.Key)
	}
	return r.list(v)
}

func (r *reader) dialect(v *doc.Node) {
	if _, ok := draftOf(r.text(v)); !ok && v.Kind == doc.String {
		r.problems.Addf(v.Pos, "unsupported $schema %q; drafts 04, 06, 07, 2019-09 and 2020-12 are supported", v.Text)
	}
}

func (r *reader) goName(v *doc.Node) string {
	if r.is(v, doc.String) && !model.IsGoName(v.Text) {
		r.problems.Addf(v.Pos, "%s %q is not an exported Go identifier", r.member.Key, v.Text)
	}
	return v.Text
}

func (r *reader) enumNames(v *doc.Node) {
	values := r.node.Get("enum")
	if values == nil || len(values.Items) != len(v.Items) {
		r.warnings.Addf(diag.Edition1, v.Pos, `"x-enum-varnames" has no effect unless it has one name for each value of "enum"`)
		return
	}
	r.s.EnumNames = map[wire.Value]string{}
	for i, name := range v.Items {
		if value, ok := r.value(values.Items[i]); ok {
			r.s.EnumNames[value] = r.text(name)
		}
	}
}

func (r *reader) ref(v *doc.Node) {
	if !r.is(v, doc.String) {
		return
	}
	target, err := r.resolve(v.Text, r.places[r.node])
	if problem, ok := errors.AsType[diag.Problem](err); ok {
		r.problems = append(r.problems, problem)
	} else if err != nil {
		r.problems.Addf(v.Pos, "cannot resolve $ref %q: %v", v.Text, err)
	} else {
		r.s.Ref = r.schema(target)
	}
}

var (
	typeNames = []string{"null", "boolean", "integer", "number", "string", "array", "object"}
	typeKinds = []impl.Kind{impl.Null, impl.Boolean, impl.Integer, impl.Number, impl.String, impl.Array, impl.Object}
)

func (r *reader) kinds(v *doc.Node) {
	names := []*doc.Node{v}
	if v.Kind == doc.Array {
		names = v.Items
	}
	r.s.Kinds = 0
	for _, name := range names {
		switch i := slices.Index(typeNames, name.Text); {
		case name.Kind == doc.Null:
			r.problems.Addf(name.Pos, `the type "null" needs its quotes`)
		case !r.is(name, doc.String):
		case i < 0:
			r.problems.Addf(name.Pos, "unknown type %q%s", name.Text, diag.Suggest(name.Text, typeNames))
		default:
			r.s.Kinds |= typeKinds[i]
		}
	}
}

// enum keeps the values that the other of "enum" and "const", if read before, also has.
func (r *reader) enum(nodes []*doc.Node) {
	values := []wire.Value{}
	seen := map[wire.Value]bool{}
	for _, node := range nodes {
		if v, ok := r.value(node); ok && !seen[v] && (r.s.Enum == nil || slices.ContainsFunc(r.s.Enum, v.Equal)) {
			values, seen[v] = append(values, v), true
		}
	}
	r.s.Enum = values
}

func (r *reader) pattern(source string, pos diag.Pos) *ecma.Pattern {
	if p := r.patterns[source]; p != nil {
		return p
	}
	p, err := ecma.Compile(source)
	if err != nil {
		r.problems.Addf(pos, "cannot use pattern %s: %v", strconv.Quote(source[:min(len(source), 200)]), err)
	}
	r.patterns[source] = p
	return p
}

func (r *reader) items(v *doc.Node) {
	switch {
	case v.Kind != doc.Array:
		r.s.Items = r.schema(v)
	case r.node.Get("prefixItems") != nil:
		r.problems.Addf(v.Pos, `"items" cannot be an array beside "prefixItems"`)
	default:
		r.s.PrefixItems = r.list(v)
	}
}

func (r *reader) additionalItems(v *doc.Node) {
	if items := r.node.Get("items"); items != nil && items.Kind == doc.Array {
		r.s.Items = r.schema(v)
	} else if v.Text != "true" {
		r.warnings.Addf(diag.Edition1, r.member.Pos, `"additionalItems" has no effect unless "items" is an array`)
	}
}

func (r *reader) properties(v *doc.Node) {
	r.table(v)
	for _, m := range v.Members {
		r.s.Properties = append(r.s.Properties, model.Property{Key: m.Key, Schema: r.schema(m.Value)})
	}
}

func (r *reader) patternProperties(v *doc.Node) {
	r.table(v)
	for _, m := range v.Members {
		r.s.PatternProperties = append(r.s.PatternProperties, model.PatternProperty{Pattern: r.pattern(m.Key, m.Pos), Schema: r.schema(m.Value)})
	}
}

func (r *reader) dependents(v *doc.Node) {
	r.table(v)
	for _, m := range v.Members {
		var dependent *model.Schema
		if key := r.member.Key; key == "dependentRequired" || (key == "dependencies" && m.Value.Kind == doc.Array) {
			dependent = r.newSchema(m.Value.Pos, r.places[r.node].child(key).child(m.Key).pointer)
			dependent.Required = r.keys(m.Value)
		} else {
			dependent = r.schema(m.Value)
		}
		r.s.Dependents = append(r.s.Dependents, model.Property{Key: m.Key, Schema: dependent})
	}
}

func (r *reader) unevaluated(v *doc.Node) {
	if (v.Kind != doc.Bool || v.Text != "true") && (v.Kind != doc.Object || len(v.Members) > 0) {
		r.unsupported(v)
	}
}

func (r *reader) unsupported(*doc.Node) {
	r.problems.Addf(r.member.Pos, "%q is not supported, and the schema would accept too much without it", r.member.Key)
}
