package layout

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/golang/shapes"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// tolerateRest opens the enums and closed structs, honours the x-deserialize annotations, and
// finds what of each check still holds for a value in which something was tolerated.
func (p *typeStep) tolerateRest() {
	for _, t := range p.Used {
		if !p.Tolerates(t) {
			continue
		}
		if t.Form.IsScalar() && t.IsEnum() && t.Closed && t.Check == nil {
			t.Tests[0].Tolerated = true
		}
		if t.Form == plan.Struct {
			p.tolerateKeys(t)
		}
		if t.Form == plan.Map {
			p.tolerateNames(t)
		}
		p.loosenCheck(t)
	}
}

// tolerateNames lets a map whose keys are an enum have others. Its check then gives way.
func (p *typeStep) tolerateNames(t *plan.Type) {
	for _, a := range t.Shape.Atoms {
		if names, complete := p.Listing(p.ShapeOf(a.PropertyNames)); complete {
			values := slices.DeleteFunc(plan.ValuesOf(names), func(v wire.Value) bool { return v.Kind() != wire.KindString })
			if len(values) > 0 {
				t.Groups[0].Names = &plan.Type{Form: plan.String, Tests: []plan.Test{{Op: plan.Unlisted, Values: values, Tolerated: true}}}
			}
		}
	}
}

func (p *typeStep) loosenCheck(t *plan.Type) {
	if t.Check != nil && slices.Contains([]plan.Form{plan.Slice, plan.Map, plan.Struct, plan.Tuple, plan.Union}, t.Form) {
		t.Loosens, t.FirmCheck = p.loosens(t.Check), p.firmPart(t.Check)
	}
}

func (p *typeStep) tolerateKeys(t *plan.Type) {
	if n := len(t.Groups); n == 0 || t.Groups[n-1].Pattern != nil {
		t.Groups = append(slices.Clip(t.Groups), &plan.Group{Ref: plan.Ref{Type: p.Opaque}, Tolerated: true})
	}
	for _, f := range t.Fields {
		if f.Fixed || f.Forbidden || f.Conditional {
			continue
		}
		says := func(key string) bool { v := f.Annotation(key); return v != nil && v.Text == "true" }
		f.DropInvalid = says(shapes.DefaultOnError) && (!f.Required || p.zeroFits(f))
		if list := *f.Ref.Type; says(shapes.SkipInvalidItems) && list.Form == plan.Slice {
			if list.Declared {
				list.Narrows = f.Ref.Type
			}
			list.SkipInvalid, list.Declared, list.Defined, list.Unions = true, false, false, nil
			p.loosenCheck(&list)
			f.Ref.Type = &list
		}
	}
}

// zeroFits reports whether the zero value of a field can be written.
func (p *typeStep) zeroFits(f *plan.Field) bool {
	t := f.Ref.Type
	text := map[plan.Form]string{plan.Opaque: "null", plan.Bool: "false", plan.Int: "0", plan.Uint: "0", plan.Float: "0", plan.String: `""`, plan.Slice: "[]", plan.Map: "{}", plan.Struct: "{}"}[t.Form]
	if t.Binding != nil {
		text = map[plan.Via]string{plan.ViaTime: `"0001-01-01T00:00:00Z"`, plan.ViaBase64: `""`, plan.ViaBase64URL: `""`}[t.Binding.Via]
	}
	zero, err := model.ParseValue([]byte(text))
	return f.Ref.Nullable || (err == nil && p.Admits(f.Shape, zero))
}

// childKeywords holds the keywords that between them say which schema a child gets.
const childKeywords = model.KeyProperties | model.KeyPatternProperties | model.KeyAdditionalProperties | model.KeyPrefixItems | model.KeyItems

// loosens reports whether a check asks for something that a tolerant decoder lets pass.
func (p *typeStep) loosens(check *model.Schema) bool {
	seen := map[*model.Schema]bool{}
	for queue := []*model.Schema{check}; len(queue) > 0 && p.Spend(1); queue = queue[1:] {
		s := queue[0]
		if s == nil || seen[s] {
			continue
		}
		if s.Enum != nil || s.Closed() || shapes.AnnotationsText(s, shapes.DefaultOnError, shapes.SkipInvalidItems) != "" {
			return true
		}
		seen[s], queue = true, append(append(queue, s.Then, s.Else), s.Under(model.AllKeywords&^(model.KeyNot|model.KeyIf))...)
	}
	return false
}

// firmPart returns the keywords of a check that nothing tolerated can fail, or nil.
func (p *typeStep) firmPart(check *model.Schema) *model.Schema {
	if !p.loosens(check) {
		return check
	}
	firm := model.Constraints &^ (model.KeyAllOf | childKeywords)
	for keyword := model.Keywords(1); keyword <= firm; keyword <<= 1 {
		if check.Has(keyword&firm) != 0 && p.loosens(check.Only(keyword)) {
			firm &^= keyword
		}
	}
	var parts []*model.Schema
	if own := check.Only(firm &^ model.KeyType); own.Constrains() {
		parts = append(parts, own)
	}
	for _, each := range check.AllOf {
		if part := p.firmPart(each); part != nil {
			parts = append(parts, part)
		}
	}
	return shapes.AllOf(parts)
}
