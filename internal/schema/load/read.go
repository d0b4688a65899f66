package load

import (
	"math"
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
	at     *place
	member doc.Member // the keyword being read
	// onlyRef is set where a $ref hides the keywords beside it.
	onlyRef bool
}

func (l *loader) read(s *model.Schema, node *doc.Node) {
	switch {
	case node.Kind == doc.Bool && node.Text == "false":
		s.Kinds = 0
	case !isSchema(node) && l.places[node].api:
		l.Warnings.Addf(node.Pos, "a schema must be an object or a boolean, not %s, so any value is accepted here", node.Kind)
	case !isSchema(node):
		l.Problems.Addf(node.Pos, "a schema must be an object or a boolean, not %s", node.Kind)
	}
	at := l.places[node]
	r := &reader{loader: l, s: s, node: node, at: at, onlyRef: at.refAlone && node.Get("$ref") != nil}
	for _, r.member = range node.Members {
		key := r.member.Key
		switch k, known := keywords[key]; {
		case !known && (strings.HasPrefix(key, "x-") || (at.api && key == "xml")):
			r.keep(r.member.Value)
		case !known:
			l.Warnings.Addf(r.member.Pos, "unknown keyword %q%s", key, suggestKeyword(key))
			r.keep(r.member.Value)
		case r.get(key) == nil && vocabularyOf(key)&at.without == 0:
			l.Warnings.Addf(r.member.Pos, "%q has no effect beside $ref in this draft; put the $ref in an allOf", key)
		case r.get(key) != nil && k.read != nil && at.api && !strings.HasPrefix(key, "$"):
			r.readOrIgnore(k)
		case r.get(key) != nil && k.read != nil:
			k.read(r, r.member.Value)
		}
	}
	r.finish()
}

// get returns the value of a keyword, or nil where it is absent or has no effect.
func (r *reader) get(key string) *doc.Node {
	hidden := r.onlyRef && !keywords[key].annotation && key != "$ref" && (key != "nullable" || !r.at.api)
	if hidden || (r.at.without != 0 && vocabularyOf(key)&r.at.without != 0) {
		return nil
	}
	return r.node.Get(key)
}

// finish settles the keywords that depend on each other.
func (r *reader) finish() {
	s := r.s
	values := r.get("enum")
	if r.at.api {
		values = r.fitEnum(values)
		r.inferKinds()
	}
	if nullable := r.get("nullable"); r.at.api && (nullable.IsTrue() || r.node.Get("x-nullable").IsTrue()) {
		r.Pending(s).Nullable = true
	} else if nullable.IsTrue() {
		if s.Kinds |= impl.Null; r.get("type") == nil {
			r.Warnings.Addf(nullable.Pos, `"nullable" has no effect without "type"; use anyOf with {"type": "null"}`)
		}
	}
	if s.Contains == nil {
		s.MinContains, s.MaxContains = 0, nil
	} else if r.get("minContains") == nil {
		s.MinContains = 1
	}
	if s.If != nil && s.Then == nil && s.Else == nil {
		r.Pending(s).LoneIf = s.If
	}
	if s.If == nil || (s.Then == nil && s.Else == nil) {
		s.If, s.Then, s.Else = nil, nil, nil
	}
	if (r.AssertFormats || r.at.assertFormats || r.node.Get(model.AssertFormatKey).IsTrue()) && s.Format != "" && s.Kinds&impl.String != 0 && !r.onlyRef {
		if s.AssertFormat = formats.Named(s.Format) != nil; !s.AssertFormat && s.Format != "password" {
			r.Warnings.Addf(r.get("format").Pos, "format %q has no check and stays an annotation", s.Format)
		}
	}
	r.dynamicRefs()
	r.warnOfLostValues(values)
	if v := r.get("discriminator"); v != nil {
		r.discriminator(v)
	}
}

func (r *reader) is(v *doc.Node, kind doc.Kind) bool {
	if v.Kind != kind {
		r.Problems.Addf(v.Pos, "%q needs %s here, not %s", r.member.Key, kind, v.Kind)
	}
	return v.Kind == kind
}

func (r *reader) text(v *doc.Node) string {
	if !r.is(v, doc.String) {
		return ""
	}
	return v.Text
}

func (r *reader) boolean(v *doc.Node) bool { return r.is(v, doc.Bool) && v.IsTrue() }

func (r *reader) table(v *doc.Node) { r.is(v, doc.Object) }

func (r *reader) array(v *doc.Node) []*doc.Node {
	r.is(v, doc.Array)
	return v.Items
}

func (r *reader) value(v *doc.Node) (wire.Value, bool) {
	value, err := model.ParseValue(v.AppendJSON(nil))
	if err != nil {
		r.Problems.Addf(v.Pos, "%q cannot hold this value: %v", r.member.Key, err)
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
		r.Problems.Addf(v.Pos, "%q must be a whole number that is not negative", r.member.Key)
		return 0
	case !n.Num().IsInt64():
		return math.MaxInt64
	}
	return n.Num().Int64()
}

// bound reads minimum or maximum, which draft 04 makes exclusive by a boolean beside it.
func (r *reader) bound(v *doc.Node, flag string, inclusive, exclusive *model.Number) {
	if r.node.Get(flag).IsTrue() {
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
		r.Problems.Addf(v.Pos, `"multipleOf" must be greater than 0`)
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
		r.Problems.Addf(v.Pos, "%q must not be empty", r.member.Key)
	}
	return r.list(v)
}

func (r *reader) dialect(v *doc.Node) {
	if !r.is(v, doc.String) {
		return
	}
	if err := r.dialectOf(v.Text, r.at).err; err != nil {
		r.Problems.Addf(v.Pos, "unsupported $schema %q: %v", v.Text, err)
	}
}

func (r *reader) pattern(source string, pos diag.Pos) *ecma.Pattern {
	if p := r.patterns[source]; p != nil {
		return p
	}
	p, err := ecma.Compile(source)
	if err != nil && r.at.api {
		if translated, javaErr := ecma.Compile(ecma.FromJava(source)); javaErr == nil {
			return translated
		}
	}
	if err != nil {
		r.Problems.Addf(pos, "cannot use pattern %s: %v", strconv.Quote(source[:min(len(source), 200)]), err)
	}
	r.patterns[source] = p
	return p
}

func (r *reader) items(v *doc.Node) {
	switch {
	case v.Kind != doc.Array:
		r.s.Items = r.schema(v)
	case r.node.Get("prefixItems") != nil:
		r.Problems.Addf(v.Pos, `"items" cannot be an array beside "prefixItems"`)
	default:
		r.s.PrefixItems = r.list(v)
	}
}

func (r *reader) additionalItems(v *doc.Node) {
	if items := r.node.Get("items"); items != nil && items.Kind == doc.Array {
		r.s.Items = r.schema(v)
	} else if v.Text != "true" {
		r.Warnings.Addf(r.member.Pos, `"additionalItems" has no effect unless "items" is an array`)
	}
}

func (r *reader) properties(v *doc.Node) {
	r.table(v)
	for _, m := range v.Members {
		if r.at.api && strings.HasPrefix(m.Key, "x-") && !isSchema(m.Value) {
			r.Warnings.Addf(m.Pos, "%q is no property, since its value is no schema, and is ignored", m.Key)
			continue
		}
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
			dependent = r.New(m.Value.Pos, r.s.File, r.at.child(key).child(m.Key).pointer)
			dependent.Required = r.keys(m.Value)
		} else {
			dependent = r.schema(m.Value)
		}
		r.s.Dependents = append(r.s.Dependents, model.Property{Key: m.Key, Schema: dependent})
	}
}

func (r *reader) unevaluatedItems(v *doc.Node) {
	p := r.Pending(r.s)
	p.UnevaluatedItems, p.IgnoreContains = r.schema(v), r.at.ignoreContains
}
