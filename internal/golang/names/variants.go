package names

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// guarantees is what all the leaves under a type have in common: the keys they require, with
// the value where that is fixed too.
type guarantees struct {
	required map[string]bool
	fixed    map[string]wire.Value
}

func (p *Namer) guaranteesOf(t *plan.Type) guarantees {
	m, ok := p.guarantees[t]
	if ok {
		return m
	}
	m = guarantees{map[string]bool{}, map[string]wire.Value{}}
	for _, f := range t.Fields {
		if f.Required && t.Form == plan.Struct {
			m.required[f.Key] = true
		}
		if f.Ref.Type.HasOneValue() && (f.Always() || f.Doc.Default != "") {
			m.fixed[f.Key] = f.Ref.Type.Value
		}
	}
	first := true
	for _, member := range t.Members {
		if member.Kinds&plan.Containers == 0 {
			continue
		}
		other := p.guaranteesOf(member)
		if first {
			m, first = guarantees{maps.Clone(other.required), maps.Clone(other.fixed)}, false
		}
		maps.DeleteFunc(m.required, func(key string, _ bool) bool { return !other.required[key] })
		maps.DeleteFunc(m.fixed, func(key string, v wire.Value) bool { w, ok := other.fixed[key]; return !ok || v != w })
	}
	p.guarantees[t] = m
	return m
}

// sharedByVariants returns the guarantees that say nothing of a variant. As far as it can, it goes by
// what stands beside the variants and not by what they share, which a new one may lack.
func (p *Namer) sharedByVariants(union *plan.Type) guarantees {
	common := p.guaranteesOf(union)
	if !union.Defined && union.Unions != nil { // its own name is made of what they share
		return common
	}
	m := guarantees{map[string]bool{}, map[string]wire.Value{}}
	for _, a := range union.Shape.Atoms {
		for _, key := range a.Required {
			m.required[key] = true
		}
	}
	for key, v := range common.fixed {
		inherited := slices.ContainsFunc(union.Shape.Atoms, func(a *plan.Atom) bool { return a.ByKey[key] != nil && len(a.ByKey[key].Enum) == 1 })
		if inherited || (len(union.Members) > 1 && strings.HasSuffix(union.Name, valuePart(v))) {
			m.fixed[key] = v
		}
	}
	versions, differ := map[string]wire.Value{}, map[string]bool{}
	for _, member := range union.Members {
		for key, v := range p.guaranteesOf(member).fixed {
			if seen, ok := versions[key]; ok && seen != v {
				differ[key] = true
			} else if shapes.IsVersionKey(key) {
				versions[key] = v
			}
		}
	}
	maps.DeleteFunc(versions, func(key string, _ wire.Value) bool { return differ[key] })
	maps.Copy(m.fixed, versions)
	return m
}

// variantSegments names a variant by what it is, never by where it stands: its tags, its
// title, the definition it extends, its keys, or its kind. It also returns those in words.
// Only the choices after the first, which are for a clash, depend on the other variants.
func (p *Namer) variantSegments(union *plan.Type, shared guarantees, b plan.Branch) (segments []string, words string) {
	own := p.guaranteesOf(b.Type)
	texts, others, words := tagParts(own, shared)
	keys, apart := keyParts(own, shared), strings.Join(keyParts(own, p.guaranteesOf(union)), "")
	var title, extends string
	if b.Schema != nil {
		if title = shapes.UsableTitle(b.Schema.Title); Referent(b.Schema) != nil {
			extends = naming.Part(Referent(b.Schema).Name)
		}
		if status := b.Schema.Annotation(model.ByStatusKey).Content(); status != "" {
			title = naming.Part(status)
		}
	}
	kind := kindSegment(b.Type)
	switch {
	case b.Type.Form == plan.Unit:
		segments = []string{valuePart(b.Type.Value), title, spelledValue(b.Type.Value)}
	case b.Type.Binding != nil && !union.ByKind:
		segments = []string{title, extends, kind}
	case union.ByKind || b.Type.Form == plan.Box:
		segments = []string{kind}
	case b.Type.Kinds&plan.Containers == 0:
		segments = []string{title, extends, kind}
	case b.Type.Form == plan.Slice:
		segments = append([]string{title, extends}, arraySegments(union, b.Type.Elem.Type)...)
	case texts != "":
		segments = []string{texts, texts + others, texts + title, texts + extends, texts + apart}
	default:
		segments = []string{title, extends, others, fewKeys(keys), strings.Join(keys[:min(3, len(keys))], ""), apart, kind, optionalPart(b.Type)}
	}
	return slices.Compact(slices.DeleteFunc(segments, func(s string) bool { return s == "" })), words
}

// fewKeys joins the first three keys, or fewer where those would make a long name.
func fewKeys(keys []string) (joined string) {
	for i, key := range keys[:min(3, len(keys))] {
		if i > 0 && len(joined+key) > MostAdded {
			break
		}
		joined += key
	}
	return joined
}

// arraySegments names an array by its element where that is a short word, and otherwise only in a clash.
func arraySegments(union, elem *plan.Type) []string {
	word := cmp.Or(elem.Name, kindSegment(elem))
	if elem.Name == "" && elem.Form.IsScalar() && !strings.HasSuffix(union.Name, word) {
		return []string{word + "Array"}
	}
	return []string{"Array", word + "Array"}
}

// optionalPart names a struct by the first of the fields that it does not require.
func optionalPart(t *plan.Type) string {
	var names []string
	for _, f := range t.Fields {
		if !f.Required && f.Name != "" {
			names = append(names, f.Name)
		}
	}
	slices.Sort(names)
	return strings.Join(names[:min(2, len(names))], "")
}

// tagParts joins the string tags that set a variant apart, and its other constants.
func tagParts(own, common guarantees) (texts, others, words string) {
	rank := func(key string) int {
		return (slices.Index(model.UsualTags, key) + len(model.UsualTags) + 1) % (len(model.UsualTags) + 1)
	}
	var said, parts []string
	for _, key := range slices.SortedFunc(maps.Keys(own.fixed), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	}) {
		v := own.fixed[key]
		if _, ok := common.fixed[key]; ok {
			continue
		}
		said = append(said, plan.TextValue(key).String()+" is "+v.String())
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

// keyParts returns the keys that a variant requires, if it can without id, constants and common ones.
func keyParts(own, common guarantees) []string {
	keys := slices.Sorted(maps.Keys(own.required))
	for _, dull := range []func(string) bool{
		func(key string) bool { _, fixed := own.fixed[key]; return fixed },
		func(key string) bool { return common.required[key] },
		func(key string) bool { return strings.EqualFold(key, "id") },
	} {
		if rest := slices.DeleteFunc(slices.Clone(keys), dull); len(rest) > 0 {
			keys = rest
		}
	}
	parts := make([]string, min(len(keys), 6))
	for i := range parts {
		part := naming.Part(keys[i])
		parts[i] = cmp.Or(strings.TrimSuffix(part, "ID"), part)
	}
	return parts
}

func kindSegment(t *plan.Type) string {
	switch {
	case t.Binding != nil && t.Binding.String() == "[]byte":
		return "Bytes"
	case t.Binding != nil:
		return naming.Part(t.Binding.Name)
	case t.Form == plan.Tuple:
		return "Tuple"
	case t.Form == plan.Box || t.Form == plan.Opaque:
		return "Other"
	case t.Kinds == impl.Integer:
		return "Integer"
	case t.Kinds&^impl.Number == 0:
		return "Number"
	}
	return cmp.Or(map[impl.Kind]string{impl.Boolean: "Bool", impl.String: "String", impl.Array: "Array", impl.Object: "Object"}[t.Kinds], "Value")
}

func valuePart(v wire.Value) string { return naming.Value(plan.ValueText(v)) }

func spelledValue(v wire.Value) string { return naming.Spelled(plan.ValueText(v)) }
