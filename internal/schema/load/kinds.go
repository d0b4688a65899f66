package load

import (
	"math"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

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
		case name.Kind == doc.Null && r.at.api && v.Kind == doc.Array: // as YAML reads [string, null]
			r.s.Kinds |= impl.Null
		case name.Kind == doc.Null:
			r.Problems.Addf(name.Pos, `the type "null" needs its quotes`)
		case !r.is(name, doc.String):
		case name.Text == "file" && r.at.api: // as Swagger has it
			r.s.Kinds, r.s.Format = r.s.Kinds|impl.String, "binary"
		case i < 0:
			r.Problems.Addf(name.Pos, "unknown type %q%s", name.Text, diag.Suggest(name.Text, typeNames))
		default:
			r.s.Kinds |= typeKinds[i]
		}
	}
	if r.s.Kinds&impl.Fraction != 0 && slices.ContainsFunc(names, func(name *doc.Node) bool { return name.Text == "integer" }) {
		r.s.Annotations = append(r.s.Annotations, doc.Member{Key: model.ExactIntegersKey, Pos: v.Pos, Value: &doc.Node{Kind: doc.Bool, Text: "true", Pos: v.Pos}})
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

// kindOf returns the kinds of which "type" must allow one for v to pass.
func kindOf(v *doc.Node) impl.Kind {
	if f, err := strconv.ParseFloat(v.Text, 64); v.Kind == doc.Number && err == nil && f != math.Trunc(f) {
		return impl.Fraction
	}
	return [...]impl.Kind{doc.Null: impl.Null, doc.Bool: impl.Boolean, doc.Number: impl.Number, doc.String: impl.String, doc.Array: impl.Array, doc.Object: impl.Object}[v.Kind]
}

// warnOfLostValues reports the members of "enum" that "type" refuses. In YAML a version such as 1.0 is a number.
func (r *reader) warnOfLostValues(values *doc.Node) {
	kinds := r.s.Kinds
	if values != nil && values.Kind == doc.Array && len(values.Items) == 0 {
		r.Warnings.Addf(values.Pos, `"enum" lists no value, so nothing is accepted here and a property gets no field; remove it to accept any value`)
	}
	if values == nil || kinds == impl.AnyKind || kinds == 0 {
		return
	}
	if r.get("nullable").IsTrue() || r.node.Get("x-nullable").IsTrue() {
		kinds |= impl.Null
	}
	for _, v := range values.Items {
		if kindOf(v)&kinds != 0 {
			continue
		}
		hint := ""
		if kinds&impl.String != 0 && v.Kind < doc.String {
			hint = "; put it in quotes if it is meant as a string"
		}
		r.Warnings.Addf(v.Pos, `the value %.60s of "enum" is never accepted: it is %s, which "type" does not allow%s`, v.AppendJSON(nil), v.Kind, hint)
	}
}
