package shapes

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// findDiscriminators marks the properties that a discriminator names in its variants.
func (p *Graph) findDiscriminators() {
	for _, s := range p.Doc.All {
		if s.Discriminator == nil {
			continue
		}
		seen := map[*model.Schema]bool{}
		for queue := s.Under(model.KeyAnyOf | model.KeyOneOf); len(queue) > 0 && p.Spend(1); queue = queue[1:] {
			if variant := queue[0]; !seen[variant] {
				seen[variant], queue = true, append(queue, variant.Under(model.Combinators)...)
				if tag := variant.Declared(s.Discriminator.Property); tag != nil {
					p.discriminating[tag] = true
				}
			}
		}
	}
}

// Discriminates reports whether a discriminator names the field.
func (p *Graph) Discriminates(f *plan.Field) bool {
	return slices.ContainsFunc(f.Sources, func(s *model.Schema) bool { return p.discriminating[s] })
}

// settleFields decides which tags need no field and which fields are a wire.Maybe, once the struct's Check is known.
func (p *Graph) settleFields(t *plan.Type) {
	for _, f := range t.Fields {
		if alias := f.Annotation(model.TagAliasKey); alias != nil && (f.Required || t.Check == nil) && !f.Conditional && !f.Ref.Nullable && len(f.Ref.Type.Values) == 2 {
			if mapped := f.Ref.Type.Values[0].Value; mapped.Kind() == wire.KindString && plan.ValueText(mapped) != alias.Text {
				f.Ref = p.refOf(p.both(f.Shape, p.ShapeOf(&model.Schema{Kinds: impl.String, Enum: []wire.Value{mapped}, Const: true})))
				f.Fixed, f.Alias = true, alias.Text
			}
		}
		p.settleDirection(t, f)
		// A check might refuse the key that was not there.
		if t.Check == nil && !f.Conditional && !f.Ref.Nullable && f.Ref.Type.HasOneValue() && p.Discriminates(f) {
			f.Fixed = true
		}
		f.Flat = !f.Required && f.Ref.Nullable
		if f.Annotation(model.FillDefaultKey).IsTrue() && f.Ref.Type.Form == plan.String && !f.Ref.Nullable && !f.Conditional {
			for _, s := range f.Sources {
				if s.Default != nil && s.Default.Kind == doc.String && p.Admits(f.Shape, plan.TextValue(s.Default.Text)) {
					f.Fill, f.Fixed = s.Default.Text, false
				}
			}
		}
	}
}

// settleDirection notes what a request and a response ask of a field.
func (p *Graph) settleDirection(t *plan.Type, f *plan.Field) {
	if f.Forbidden || f.Conditional || f.Fixed {
		return
	}
	f.WriteOnly = f.WriteOnly || slices.ContainsFunc(f.Sources, (*model.Schema).IsWriteOnly)
	for _, a := range t.Shape.Atoms {
		if keys := a.Annotation(model.OneWayKey); keys != nil && !f.Required && slices.ContainsFunc(keys.Items, func(key *doc.Node) bool { return key.Text == f.Key }) {
			if f.RequiredIn = model.Sent; f.WriteOnly {
				f.RequiredIn = model.Received
			}
		}
	}
}

// YamlTag is the struct tag that also asks for the methods by which a YAML library reads and writes a type.
const YamlTag = "yaml"

// TagAnnotations holds the keys under which a schema asks for struct tags. The second is oapi-codegen's.
var TagAnnotations = []string{"x-go-tags", "x-oapi-codegen-extra-tags"}

// fieldHints returns what of a property's annotations makes a difference to the struct that it is in.
func (p *Graph) fieldHints(s *model.Schema) string {
	keys := append(slices.Clip(TagAnnotations), model.FillDefaultKey)
	if p.Tolerant {
		keys = append(slices.Clip(keys), DefaultOnError, SkipInvalidItems)
	}
	hints := AnnotationsText(s, keys...)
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

// AnnotationsText returns a text that is the same for schemas that agree in the given annotations.
func AnnotationsText(s *model.Schema, keys ...string) string {
	var text strings.Builder
	for _, m := range s.Annotations {
		if slices.Contains(keys, m.Key) {
			text.WriteString(m.Key)
			text.Write(m.Value.AppendJSON(nil))
		}
	}
	return text.String()
}
