package layout

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/names"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// addGetters gives each optional field with a default that the schema and its type accept a method that applies it.
func (p *step) addGetters() {
	for _, t := range p.Used {
		for _, f := range t.Fields {
			var written *doc.Node
			for _, s := range f.Sources {
				written = cmp.Or(s.Default, s.Target().Default, written)
			}
			if t.Form != plan.Struct || f.Always() || f.Name == "" || written == nil {
				continue
			}
			v, err := model.ParseValue(written.AppendJSON(nil))
			if name := f.Name + "OrDefault"; err == nil && v.Kind() != wire.KindNull && p.Admits(f.Shape, v) && shapes.CanHold(f.Ref.Type, v) && !t.HasField(name) {
				f.Getter, f.Default, f.Doc.Getter = name, v, name
				f.PlainDefault = f.Ref.Type.Form.IsScalar()
			}
		}
	}
}

// secretTag is the struct tag by which package show knows the fields that it must not print.
const secretTag = "secret"

// plainKey matches the keys that a struct tag can show.
var plainKey = regexp.MustCompile(`^[\w$][\w$.-]*$`)

// tagKey matches the key of a struct tag, and tagFlag a -tag for one field.
var (
	tagKey  = regexp.MustCompile(`^[\w.-]+$`)
	tagFlag = regexp.MustCompile(`^([^.=]+\.[^.=]+)=([\w.-]+):"?([^"]*)"?$`)
)

// tagFields gives each field its struct tags. Those for json are for readers and for tools that
// reflect; the marshalling methods do not use them.
func (p *step) tagFields() {
	var (
		everywhere []string
		byField    = map[string]map[string]string{}
		top        = diag.Pos{File: p.Doc.File, Line: 1, Col: 1}
	)
	for _, flag := range p.Tags {
		switch parts := tagFlag.FindStringSubmatch(flag); {
		case tagKey.MatchString(flag):
			everywhere, p.Plan.YAML = append(everywhere, flag), p.Plan.YAML || flag == shapes.YamlTag
		case parts == nil:
			p.Problems.Addf(top, "cannot use the tag %q: it must be KEY or Type.Field=KEY:VALUE", flag)
		case byField[parts[1]] == nil:
			byField[parts[1]] = map[string]string{parts[2]: parts[3]}
		default:
			byField[parts[1]][parts[2]] = parts[3]
		}
	}
	var known []string
	for _, t := range p.Used {
		for _, f := range t.Fields {
			if f.Name == "" {
				continue
			}
			f.Tags = map[string]string{}
			if t.Form == plan.Struct && plainKey.MatchString(f.Key) {
				for _, key := range everywhere {
					if f.Tags[key] = f.Key; key == shapes.YamlTag && !f.Always() {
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
		p.Problems.Addf(top, "cannot tag %q: no generated field has that name%s", name, diag.Suggest(name, known))
	}
}

func (p *step) readTags(f *plan.Field) {
	for _, key := range shapes.TagAnnotations {
		table := f.Annotation(key)
		if table == nil {
			continue
		}
		if table.Kind != doc.Object {
			p.Plan.Warnings.Addf(table.Pos, "%q needs an object here, such as {db: user_id}", key)
		}
		for _, m := range table.Members {
			if !tagKey.MatchString(m.Key) || m.Value.Kind != doc.String {
				p.Plan.Warnings.Addf(m.Pos, "a struct tag needs a word for its key and a string for its value")
			} else {
				f.Tags[m.Key] = m.Value.Text
			}
		}
	}
}

// findReused declares a variant that is a definition plus a tag as that definition's struct.
func (p *step) findReused() {
	defined := map[*model.Schema]*plan.Type{}
	for _, d := range p.Plan.Decls {
		if d.Schema != nil && d.Ref.Type.Defined && d.Ref.Type.Form == plan.Struct {
			defined[d.Schema] = d.Ref.Type
		}
	}
	for _, union := range p.Used {
		for _, b := range union.Branches {
			if t := b.Type; b.Schema != nil && t.Form == plan.Struct && !t.Defined {
				if base := defined[names.Referent(b.Schema)]; base != nil && sameFields(t, base) {
					t.Reuses = base
				}
			}
		}
	}
}

// sameFields reports whether two structs are the same to Go.
func sameFields(a, b *plan.Type) bool {
	fields := func(t *plan.Type) []*plan.Field {
		return slices.DeleteFunc(slices.Clone(t.Fields), func(f *plan.Field) bool { return f.Name == "" })
	}
	return slices.EqualFunc(fields(a), fields(b), func(f, g *plan.Field) bool {
		return f.Name == g.Name && f.Ref.Spelling() == g.Ref.Spelling() && f.Always() == g.Always() && maps.Equal(f.Tags, g.Tags)
	}) && slices.EqualFunc(a.Groups, b.Groups, func(g, h *plan.Group) bool {
		return g.Name == h.Name && g.Ref.Spelling() == h.Ref.Spelling()
	})
}
