package load

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// This file reads the schemas of API documents as their authors mean them, where a validator would not.

// readOrIgnore reads a keyword. One that is malformed is left out with a warning, so that it does not stop the whole document.
func (r *reader) readOrIgnore(k keyword) {
	before, problems := *r.s, len(r.Problems)
	if k.read(r, r.member.Value); len(r.Problems) > problems {
		fault := r.Problems[problems]
		*r.s, r.Problems = before, r.Problems[:problems]
		r.Warnings.Addf(fault.Pos, "%s; the keyword is ignored", fault.Message)
	}
}

// fitEnum reads an "enum", which may be nil, whose values "type" refuses. It returns the values that are left.
func (r *reader) fitEnum(values *doc.Node) *doc.Node {
	s := r.s
	if values == nil || len(s.Enum) == 0 || r.get("const") != nil {
		return values
	}
	if s.Kinds&^impl.Null == impl.Array {
		if slices.ContainsFunc(values.Items, func(v *doc.Node) bool { return v.Kind == doc.Array }) {
			return values
		}
		if r.get("items").Get("enum") == nil {
			r.Pending(s).ItemValues = s.Enum
		}
		s.Enum, s.EnumNames = nil, nil
		return nil
	}
	fitted := &doc.Node{Kind: doc.Array, Pos: values.Pos, Items: slices.Clone(values.Items)}
	for i, v := range values.Items {
		if kindOf(v)&s.Kinds != 0 {
			continue
		}
		if meant := requoted(v); meant != nil && kindOf(meant)&s.Kinds != 0 {
			r.Warnings.Addf(v.Pos, `the value %.60s of "enum" is read as %.60s, to fit "type"`, v.AppendJSON(nil), meant.AppendJSON(nil))
			fitted.Items[i] = meant
		}
	}
	if !slices.Equal(fitted.Items, values.Items) {
		s.Enum = nil
		r.enum(fitted.Items)
	}
	return fitted
}

// requoted returns a number or boolean as a string, and a string that spells one as that. For other values it returns nil.
func requoted(v *doc.Node) *doc.Node {
	switch {
	case v.Kind == doc.Number || v.Kind == doc.Bool:
		return &doc.Node{Kind: doc.String, Pos: v.Pos, Text: v.Text}
	case v.Kind != doc.String || v.Text != strings.TrimSpace(v.Text):
		return nil
	case v.Text == "true" || v.Text == "false":
		return &doc.Node{Kind: doc.Bool, Pos: v.Pos, Text: v.Text}
	}
	if parsed, err := model.ParseValue([]byte(v.Text)); err == nil && parsed.Kind() == wire.KindNumber {
		return &doc.Node{Kind: doc.Number, Pos: v.Pos, Text: v.Text}
	}
	return nil
}

var formatKinds = map[string]impl.Kind{
	"int8": impl.Integer, "int16": impl.Integer, "int32": impl.Integer, "int64": impl.Integer,
	"uint8": impl.Integer, "uint16": impl.Integer, "uint32": impl.Integer, "uint64": impl.Integer,
	"float": impl.Number, "double": impl.Number, "decimal": impl.Number,
	"binary": impl.String, "byte": impl.String, "date": impl.String, "date-time": impl.String,
}

// inferKinds notes the type that a schema without one is meant to have.
func (r *reader) inferKinds() {
	s := r.s
	var kinds impl.Kind
	switch {
	case s.Kinds != impl.AnyKind || s.Enum != nil || r.onlyRef:
	case r.get("properties") != nil || (s.AdditionalProperties != nil && s.Items == nil):
		kinds = impl.Object
	case s.Items != nil || s.PrefixItems != nil:
		kinds = impl.Array
	case s.Pattern != nil && formatKinds[s.Format] != 0: // .NET's number or its text
		kinds = formatKinds[s.Format] | impl.String
	default:
		kinds = formatKinds[s.Format]
	}
	if kinds != 0 || slices.ContainsFunc([]string{"allOf", "$ref"}, func(key string) bool { return r.get(key) != nil }) && len(r.node.Members) > 1 || s.AllOf != nil {
		p := r.Pending(s)
		p.InAPI, p.LikelyKinds = true, kinds
	}
}
