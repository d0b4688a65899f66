package load

import (
	"slices"

	"github.com/protogen/protogen/runtime/impl"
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
