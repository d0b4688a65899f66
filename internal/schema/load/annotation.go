package load

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// notes reports whether an annotation has the right kind of value. One that does not changes
// no verdict, so it is only warned of.
func (r *reader) notes(v *doc.Node, kind doc.Kind) bool {
	if v.Kind != kind {
		r.Warnings.Addf(v.Pos, "%q needs %s here, not %s, and is ignored", r.member.Key, kind, v.Kind)
	}
	return v.Kind == kind
}

func (r *reader) note(v *doc.Node) string {
	r.notes(v, doc.String)
	return v.Content()
}

// keep adds the keyword to the schema's annotations as it is written.
func (r *reader) keep(*doc.Node) { r.s.Annotations = append(r.s.Annotations, r.member) }

func (r *reader) keepFlag(v *doc.Node) {
	if r.notes(v, doc.Bool) {
		r.keep(v)
	}
}

func (r *reader) examples(v *doc.Node) {
	if r.notes(v, doc.Array) {
		r.s.Examples = v
	}
}

// deprecated also takes the reason for a deprecation, which some write in place of true.
func (r *reader) deprecated(v *doc.Node) {
	denials := []string{"", "false", "no", "n", "off"}
	switch {
	case v.Kind != doc.String:
		r.s.Deprecated = r.notes(v, doc.Bool) && v.IsTrue()
	case slices.Contains(denials, strings.ToLower(v.Text)):
		r.Warnings.Addf(v.Pos, `"deprecated" needs a boolean here, and the string %q is taken for false`, v.Text)
	default:
		r.s.Deprecated = true
	}
}

func (r *reader) goName(v *doc.Node) string {
	if r.is(v, doc.String) && !model.IsGoName(v.Text) {
		r.Problems.Addf(v.Pos, "%s %q is not an exported Go identifier", r.member.Key, v.Text)
	}
	return v.Text
}

func (r *reader) enumNames(v *doc.Node) {
	values := r.node.Get("enum")
	if values == nil || len(values.Items) != len(v.Items) {
		r.Warnings.Addf(v.Pos, `"x-enum-varnames" has no effect unless it has one name for each value of "enum"`)
		return
	}
	r.s.EnumNames = map[wire.Value]string{}
	for i, name := range v.Items {
		if value, ok := r.value(values.Items[i]); ok {
			r.s.EnumNames[value] = r.note(name)
		}
	}
}

// discriminator reads one that decides in an API document, and elsewhere one that only informs.
// It comes after the other keywords.
func (r *reader) discriminator(v *doc.Node) {
	d := &model.Discriminator{Property: v.Get("propertyName").Content(), Decides: r.at.api}
	if v.Kind == doc.String { // as AsyncAPI writes it
		d.Property = v.Text
	}
	var mapping []doc.Member
	if table := v.Get("mapping"); table != nil {
		mapping = table.Members
	}
	switch {
	case d.Property == "" && d.Decides:
		r.Warnings.Addf(v.Pos, `a discriminator needs a "propertyName", and this one is ignored`)
	case d.Decides:
		for _, m := range mapping {
			if target := r.mappedSchema(m.Value); target != nil {
				d.Mapping = append(d.Mapping, model.Mapping{Value: m.Key, Schema: target})
			}
		}
		if r.Pending(r.s).Discriminator = d; v.Get("defaultMapping") != nil {
			r.Pending(r.s).DefaultVariant = r.mappedSchema(v.Get("defaultMapping"))
		}
	case d.Property != "" && r.s.Has(model.KeyOneOf|model.KeyAnyOf) != 0:
		d.Mapping, r.s.Discriminator = r.mappedMembers(mapping), d
	}
}

// mappedSchema loads what a value of a mapping names: a component by its name, or a reference.
func (r *reader) mappedSchema(v *doc.Node) *model.Schema {
	for _, f := range []*file{r.at.file, r.main} {
		table := "/components/schemas/"
		if f.format != nil && f.format.Name == "Swagger" {
			table = "/definitions/"
		}
		if node, err := r.follow(f.root, table+model.Token(v.Text)); err == nil {
			return r.schema(node)
		}
	}
	node, err := r.resolve(v.Text, r.at, true)
	if err != nil && strings.HasPrefix(v.Text, "#") {
		// A schema in a file of its own often keeps the pointers of the document that it was cut from.
		node, err = r.resolve(v.Text, r.places[r.main.root], true)
	}
	if err != nil || v.Content() == "" {
		r.Warnings.Addf(v.Pos, "the discriminator's mapping to %q names no schema, and is ignored", v.Text)
		return nil
	}
	return r.schema(node)
}

// mappedMembers matches a mapping with the references in the union beside it, and loads nothing.
func (r *reader) mappedMembers(mapping []doc.Member) []model.Mapping {
	members := map[string]*model.Schema{}
	for _, key := range []string{"anyOf", "oneOf"} {
		if union := r.get(key); union != nil {
			for _, item := range union.Items {
				if ref := item.Get("$ref").Content(); ref != "" {
					members[ref], members[lastToken(ref)] = r.schema(item), r.schema(item)
				}
			}
		}
	}
	var resolved []model.Mapping
	for _, m := range mapping {
		if member := members[m.Value.Content()]; member != nil && m.Value.Content() != "" {
			resolved = append(resolved, model.Mapping{Value: m.Key, Schema: member})
		}
	}
	return resolved
}
