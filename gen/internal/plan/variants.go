package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/protogen/protogen/gen/internal/naming"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// usualTags orders the keys whose values make a name. Other keys follow by their spelling.
var usualTags = []string{"type", "kind", "role", "op", "method", "command", "event", "action", "tag"}

// marks is what all the leaves under a type have in common: the keys they require, with
// the value where that is fixed too.
type marks struct {
	required map[string]bool
	fixed    map[string]wire.Value
}

func (p *planner) marksOf(t *Type) marks {
	m, ok := p.marks[t]
	if ok {
		return m
	}
	m = marks{map[string]bool{}, map[string]wire.Value{}}
	for _, f := range t.Fields {
		if f.Required && t.Form == Struct {
			m.required[f.Key] = true
		}
		if f.Ref.Type.HasOneValue() && (f.Required || f.Doc.Default != "") {
			m.fixed[f.Key] = f.Ref.Type.Value
		}
	}
	first := true
	for _, member := range t.Members {
		if member.Kinds&containers == 0 {
			continue
		}
		other := p.marksOf(member)
		if first {
			m, first = marks{maps.Clone(other.required), maps.Clone(other.fixed)}, false
		}
		maps.DeleteFunc(m.required, func(key string, _ bool) bool { return !other.required[key] })
		maps.DeleteFunc(m.fixed, func(key string, v wire.Value) bool { w, ok := other.fixed[key]; return !ok || v != w })
	}
	p.marks[t] = m
	return m
}

// variantSegments names a variant by what it is, never by where it stands: its tags, its
// title, the definition it extends, its keys, or its kind. It also returns those in words.
func (p *planner) variantSegments(union *Type, b branch) (segments []string, words string) {
	own, common := p.marksOf(b.typ), p.marksOf(union)
	if !slices.ContainsFunc(union.Members, func(m *Type) bool { return m != b.typ && m.Kinds&containers != 0 }) {
		common = marks{}
	}
	texts, others, words := tagParts(own, common)
	keys := keyParts(own, common)
	var title, extends string
	if b.schema != nil {
		if title = usableTitle(b.schema.Title); referent(b.schema) != nil {
			extends = naming.Part(referent(b.schema).Name)
		}
	}
	kind := kindSegment(b.typ)
	switch {
	case b.typ.Form == Unit:
		segments = []string{valuePart(b.typ.Value), title, spelledValue(b.typ.Value)}
	case union.byKind || b.typ.Form == Box:
		segments = []string{kind}
	case b.typ.Kinds&containers == 0:
		segments = []string{title, extends, kind}
	case texts != "":
		segments = []string{texts, texts + others, texts + title, texts + extends, texts + strings.Join(keys, "")}
	default:
		segments = []string{title, extends, others, strings.Join(keys[:min(2, len(keys))], ""), strings.Join(keys, ""), kind}
	}
	if b.typ.Form == Slice && segments[0] == "" {
		elem := b.typ.Elem.Type
		segments = append(segments, cmp.Or(elem.Name, kindSegment(elem))+kind)
	}
	return slices.Compact(slices.DeleteFunc(segments, func(s string) bool { return s == "" })), words
}

// tagParts joins the string tags that set a variant apart, and its other constants.
func tagParts(own, common marks) (texts, others, words string) {
	rank := func(key string) int {
		return (slices.Index(usualTags, key) + len(usualTags) + 1) % (len(usualTags) + 1)
	}
	var said, parts []string
	for _, key := range slices.SortedFunc(maps.Keys(own.fixed), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	}) {
		v := own.fixed[key]
		if _, shared := common.fixed[key]; shared {
			continue
		}
		said = append(said, TextValue(key).String()+" is "+v.String())
		flag := naming.Part(key)
		if rest := strings.TrimPrefix(flag, "Is"); len(naming.Words(key)) > 1 && strings.EqualFold(naming.Words(key)[0], "is") {
			flag = rest
		}
		switch part := valuePart(v); {
		case v.Kind() == wire.KindString && !slices.Contains(parts, part):
			parts = append(parts, part)
		case v.Kind() == wire.KindString:
		case part == "True":
			others += flag
		case part == "False":
			others += "Not" + flag
		default:
			others += flag + part
		}
	}
	return strings.Join(parts, ""), others, strings.Join(said, " and ")
}

// keyParts returns the keys that a variant requires and not all others do, or else all it requires.
func keyParts(own, common marks) []string {
	keys := slices.Sorted(maps.Keys(own.required))
	if apart := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return common.required[key] }); len(apart) > 0 {
		keys = apart
	}
	parts := make([]string, min(len(keys), 6))
	for i := range parts {
		part := naming.Part(keys[i])
		parts[i] = cmp.Or(strings.TrimSuffix(part, "ID"), part)
	}
	return parts
}

func kindSegment(t *Type) string {
	switch {
	case t.Form == Tuple:
		return "Tuple"
	case t.Form == Box || t.Form == Opaque:
		return "Other"
	case t.Kinds == impl.Integer:
		return "Integer"
	case t.Kinds&^impl.Number == 0:
		return "Number"
	}
	return cmp.Or(map[impl.Kind]string{impl.Boolean: "Bool", impl.String: "String", impl.Array: "Array", impl.Object: "Object"}[t.Kinds], "Value")
}

func valueText(v wire.Value) string {
	if text, ok := v.Text(); ok {
		return text
	}
	return v.String()
}

func valuePart(v wire.Value) string { return naming.Value(valueText(v)) }

func spelledValue(v wire.Value) string { return naming.Spelled(valueText(v)) }
