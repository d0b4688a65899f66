package plan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// findDiscriminators marks the properties that a discriminator names in its variants.
func (p *planner) findDiscriminators() {
	for _, s := range p.doc.All {
		if s.Discriminator == nil {
			continue
		}
		seen := map[*model.Schema]bool{}
		for queue := s.Under(model.KeyAnyOf | model.KeyOneOf); len(queue) > 0 && p.spend(1); queue = queue[1:] {
			if variant := queue[0]; !seen[variant] {
				seen[variant], queue = true, append(queue, variant.Under(model.Combinators)...)
				if tag := variant.Declared(s.Discriminator.Property); tag != nil {
					p.discriminating[tag] = true
				}
			}
		}
	}
}

// discriminates reports whether a discriminator names the field.
func (p *planner) discriminates(f *Field) bool {
	return slices.ContainsFunc(f.sources, func(s *model.Schema) bool { return p.discriminating[s] })
}

// settleFields decides which tags need no field and which fields are a wire.Maybe, once the struct's Check is known.
func (p *planner) settleFields(t *Type) {
	for _, f := range t.Fields {
		if alias := f.annotation(model.TagAliasKey); alias != nil && (f.Required || t.Check == nil) && !f.Conditional && !f.Ref.Nullable && len(f.Ref.Type.values) == 2 {
			if mapped := f.Ref.Type.values[0].value; mapped.Kind() == wire.KindString && valueText(mapped) != alias.Text {
				f.Ref = p.refOf(p.both(f.shape, p.shapeOf(&model.Schema{Kinds: impl.String, Enum: []wire.Value{mapped}, Const: true})))
				f.Fixed, f.Alias = true, alias.Text
			}
		}
		p.settleDirection(t, f)
		// A check might refuse the key that was not there.
		if t.Check == nil && !f.Conditional && !f.Ref.Nullable && f.Ref.Type.HasOneValue() && p.discriminates(f) {
			f.Fixed = true
		}
		f.Flat = !f.Required && f.Ref.Nullable
		if f.annotation(model.FillDefaultKey).IsTrue() && f.Ref.Type.Form == String && !f.Ref.Nullable && !f.Conditional {
			for _, s := range f.sources {
				if s.Default != nil && s.Default.Kind == doc.String && p.admits(f.shape, TextValue(s.Default.Text)) {
					f.Fill, f.Fixed = s.Default.Text, false
				}
			}
		}
	}
}

// settleDirection notes what a request and a response ask of a field.
func (p *planner) settleDirection(t *Type, f *Field) {
	if f.Forbidden || f.Conditional || f.Fixed {
		return
	}
	f.WriteOnly = slices.ContainsFunc(f.sources, func(s *model.Schema) bool { return s.IsMarked("writeOnly") })
	for _, a := range t.shape.atoms {
		if keys := a.Annotation(model.OneWayKey); keys != nil && !f.Required && slices.ContainsFunc(keys.Items, func(key *doc.Node) bool { return key.Text == f.Key }) {
			if f.RequiredIn = model.Sent; f.WriteOnly {
				f.RequiredIn = model.Received
			}
		}
	}
}

// Always reports whether the key is in every message that is written.
func (f *Field) Always() bool { return f.Required || f.Fixed || f.Fill != "" }

// annotation returns the last value that the field's schemas have for key, or nil.
func (f *Field) annotation(key string) *doc.Node {
	var found *doc.Node
	for _, s := range f.sources {
		found = cmp.Or(s.Annotation(key), found)
	}
	return found
}

// addGetters gives each optional field with a default that the schema and its type accept a method that applies it.
func (p *planner) addGetters() {
	for _, t := range p.types {
		for _, f := range t.Fields {
			var written *doc.Node
			for _, s := range f.sources {
				written = cmp.Or(s.Default, s.Target().Default, written)
			}
			if t.Form != Struct || f.Always() || f.Name == "" || written == nil {
				continue
			}
			v, err := model.ParseValue(written.AppendJSON(nil))
			if name := f.Name + "OrDefault"; err == nil && v.Kind() != wire.KindNull && p.admits(f.shape, v) && f.Ref.Type.canHold(v) && !t.hasField(name) {
				f.Getter, f.Default, f.Doc.Getter = name, v, name
				f.PlainDefault = f.Ref.Type.Form.IsScalar()
			}
		}
	}
}

func (t *Type) hasField(name string) bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Name == name }) ||
		slices.ContainsFunc(t.Groups, func(g *Group) bool { return g.Name == name })
}

// secretTag is the struct tag by which package show knows the fields that it must not print.
const secretTag = "secret"

// yamlTag is the struct tag that also asks for the methods by which a YAML library reads and writes a type.
const yamlTag = "yaml"

// plainKey matches the keys that a struct tag can show.
var plainKey = regexp.MustCompile(`^[\w$][\w$.-]*$`)

// tagKey matches the key of a struct tag, and tagFlag a -tag for one field.
var (
	tagKey  = regexp.MustCompile(`^[\w.-]+$`)
	tagFlag = regexp.MustCompile(`^([^.=]+\.[^.=]+)=([\w.-]+):"?([^"]*)"?$`)
)

// tagFields gives each field its struct tags. Those for json are for readers and for tools that
// reflect; the marshalling methods do not use them.
func (p *planner) tagFields() {
	var (
		everywhere []string
		byField    = map[string]map[string]string{}
		top        = diag.Pos{File: p.doc.File, Line: 1, Col: 1}
	)
	for _, flag := range p.Tags {
		switch parts := tagFlag.FindStringSubmatch(flag); {
		case tagKey.MatchString(flag):
			everywhere, p.plan.YAML = append(everywhere, flag), p.plan.YAML || flag == yamlTag
		case parts == nil:
			p.problems.Addf(top, "cannot use the tag %q: it must be KEY or Type.Field=KEY:VALUE", flag)
		case byField[parts[1]] == nil:
			byField[parts[1]] = map[string]string{parts[2]: parts[3]}
		default:
			byField[parts[1]][parts[2]] = parts[3]
		}
	}
	var known []string
	for _, t := range p.types {
		for _, f := range t.Fields {
			if f.Name == "" {
				continue
			}
			f.Tags = map[string]string{}
			if t.Form == Struct && plainKey.MatchString(f.Key) {
				for _, key := range everywhere {
					if f.Tags[key] = f.Key; key == yamlTag && !f.Always() {
						f.Tags[key] += ",omitempty"
					}
				}
				if f.Tags["json"] = f.Key; !f.Always() {
					f.Tags["json"] += ",omitzero"
				}
			}
			if f.Secret {
				f.Tags[secretTag] = "true"
			}
			p.readTags(f)
			name := t.Name + "." + f.Name
			maps.Copy(f.Tags, byField[name])
			delete(byField, name)
			known = append(known, name)
		}
		for _, g := range t.Groups {
			g.Tags = map[string]string{"json": "-"}
			for _, key := range everywhere {
				g.Tags[key] = "-"
			}
			if g.Secret {
				g.Tags[secretTag] = "true"
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byField)) {
		p.problems.Addf(top, "cannot tag %q: no generated field has that name%s", name, diag.Suggest(name, known))
	}
}

// tagAnnotations holds the keys under which a schema asks for struct tags. The second is oapi-codegen's.
var tagAnnotations = []string{"x-go-tags", "x-oapi-codegen-extra-tags"}

func (p *planner) readTags(f *Field) {
	for _, key := range tagAnnotations {
		table := f.annotation(key)
		if table == nil {
			continue
		}
		if table.Kind != doc.Object {
			p.plan.Warnings.Addf(table.Pos, "%q needs an object here, such as {db: user_id}", key)
		}
		for _, m := range table.Members {
			if !tagKey.MatchString(m.Key) || m.Value.Kind != doc.String {
				p.plan.Warnings.Addf(m.Pos, "a struct tag needs a word for its key and a string for its value")
			} else {
				f.Tags[m.Key] = m.Value.Text
			}
		}
	}
}

// fieldHints returns what of a property's annotations makes a difference to the struct that it is in.
func (p *planner) fieldHints(s *model.Schema) string {
	keys := append(slices.Clip(tagAnnotations), model.FillDefaultKey)
	if p.Tolerant {
		keys = append(slices.Clip(keys), defaultOnError, skipInvalidItems)
	}
	hints := annotationsText(s, keys...)
	if s.Annotation("writeOnly").IsTrue() {
		hints += "writeOnly"
	}
	if s.IsMarkedSecret() {
		hints += "secret"
	}
	if p.discriminating[s] {
		hints += "discriminator"
	}
	return hints
}

func annotationsText(s *model.Schema, keys ...string) string {
	var text strings.Builder
	for _, m := range s.Annotations {
		if slices.Contains(keys, m.Key) {
			text.WriteString(m.Key)
			text.Write(m.Value.AppendJSON(nil))
		}
	}
	return text.String()
}

// findReused declares a variant that is a definition plus a tag as that definition's struct.
func (p *planner) findReused() {
	defined := map[*model.Schema]*Type{}
	for _, d := range p.plan.Decls {
		if d.schema != nil && d.Ref.Type.defined && d.Ref.Type.Form == Struct {
			defined[d.schema] = d.Ref.Type
		}
	}
	for _, union := range p.types {
		for _, b := range union.branches {
			if t := b.typ; b.schema != nil && t.Form == Struct && !t.defined {
				if base := defined[referent(b.schema)]; base != nil && sameFields(t, base) {
					t.Reuses = base
				}
			}
		}
	}
}

// sameFields reports whether two structs are the same to Go.
func sameFields(a, b *Type) bool {
	fields := func(t *Type) []*Field {
		return slices.DeleteFunc(slices.Clone(t.Fields), func(f *Field) bool { return f.Name == "" })
	}
	return slices.EqualFunc(fields(a), fields(b), func(f, g *Field) bool {
		return f.Name == g.Name && f.Ref.Spelling() == g.Ref.Spelling() && f.Always() == g.Always() && maps.Equal(f.Tags, g.Tags)
	}) && slices.EqualFunc(a.Groups, b.Groups, func(g, h *Group) bool {
		return g.Name == h.Name && g.Ref.Spelling() == h.Ref.Spelling()
	})
}
