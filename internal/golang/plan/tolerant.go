package plan

import (
	"slices"

	"github.com/protogen/protogen/internal/golang/naming"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// The annotations by which a schema lets a reader pass over what it cannot use.
const (
	defaultOnError   = "x-deserialize-default-on-error"
	skipInvalidItems = "x-deserialize-skip-invalid-items"
)

// keepLoneEnums gives a field to a required enum of one value, unless it tags a variant, since a second value needs a place.
func (p *planner) keepLoneEnums() {
	if !p.Tolerant && !p.HTTPClient {
		return
	}
	p.collectTypes()
	variants := map[*Type]bool{}
	for _, t := range p.types {
		for _, b := range t.branches {
			variants[b.typ] = true
		}
	}
	for _, t := range p.types {
		for _, f := range t.Fields {
			if p.tolerates(t) && t.Form == Struct && f.Fixed && f.Required && !variants[t] && f.Ref.Type.isEnum() && f.Ref.Type.Form == String {
				if f.Fixed = false; p.HTTPClient { // nobody has to write it
					f.Fill = valueText(f.Ref.Type.Value)
				}
			}
		}
	}
}

// soleTag returns a decision on the tag of a union's only object variant, so that a second can be told from it, or nil.
func (d *dispatcher) soleTag(candidates []candidate) *Decision {
	if !d.tolerates(d.union) || d.union.byKind || len(candidates) != 1 || candidates[0].member.Form == Union {
		return nil
	}
	var tag *Field
	for _, f := range candidates[0].leaf.Fields {
		if f.Fixed && f.Required && f.Ref.Type.Form == String && !isVersionKey(f.Key) && (tag == nil || slices.Contains(model.UsualTags, f.Key)) {
			tag = f
		}
	}
	switch leaf := candidates[0].leaf; {
	case tag != nil:
		values := []wire.Value{tag.Ref.Type.Value}
		return &Decision{By: ByTag, Key: tag.Key, Cases: []Case{{Values: values, Then: d.trial(candidates)}}}
	case leaf.isWrapper() && !slices.ContainsFunc(d.union.Members, func(t *Type) bool { return t != leaf && !t.closed }):
		keys := []wire.Value{TextValue(leaf.Fields[0].Key)}
		return &Decision{By: ByFirstKey, Cases: []Case{{Values: keys, Then: d.trial(candidates)}}, candidates: candidates}
	}
	return nil
}

// claimOf says what speaks for key as the tag of candidates, of which untold members may lack its values.
// It reports false for a mere enum: one of several values, the same wherever it is listed, under a key that is no usual tag.
func (d *dispatcher) claimOf(key string, candidates []candidate, untold int) (model.TagClaim, bool) {
	claim := model.TagClaim{Key: key, Missing: untold, Constant: true, Switch: true}
	var first []wire.Value
	differs := false
	for _, c := range candidates {
		values := c.tags[key]
		if values == nil {
			continue
		}
		if first == nil {
			first = values
		}
		differs = differs || !slices.Equal(values, first)
		claim.Named = claim.Named || d.discriminates(c.fields[key])
		claim.Constant = claim.Constant && len(values) == 1
		claim.Switch = claim.Switch && kindOf(values[0]) == impl.Boolean
	}
	return claim, claim.Named || claim.Constant || differs || slices.Contains(model.UsualTags, key)
}

// tolerateUnions gives a variant for unknown tags to each union that has tags. It also turns the
// steps that rely on closed objects into trials, whose first round is strict.
func (p *planner) tolerateUnions() {
	for _, t := range p.types {
		if t.Form != Union || t.byKind || !p.tolerates(t) {
			continue
		}
		for queue := []*Decision{t.Dispatch}; len(queue) > 0; queue = append(queue[1:], queue[0].next()...) {
			d := queue[0]
			trial := Decision{By: ByTrial, Members: membersOf(d.candidates), candidates: d.candidates}
			switch d.By {
			case ByKey:
				*d = trial
			case ByFirstKey:
				d.Else = &trial
			}
			if d.TagKinds = d.unknownKinds(); d.TagKinds != 0 {
				d.Unknown = t.unknownVariant()
			}
		}
	}
}

// unknownKinds returns the kinds of value that d may find a new tag to have.
func (d *Decision) unknownKinds() impl.Kind {
	switch {
	case d.By == ByTag && slices.ContainsFunc(d.candidates, func(c candidate) bool { return c.fields[d.Key] != nil && c.tags[d.Key] == nil }):
		return 0 // the schema has a variant for other tags
	case d.By == ByTag, d.By == ByFirstKey, d.By == ByValue && d.Else == nil:
		var kinds impl.Kind
		for _, c := range d.Cases {
			for _, v := range c.Values {
				kinds |= kindOf(v)
			}
		}
		return kinds & (impl.String | impl.Integer)
	}
	return 0
}

func (t *Type) unknownVariant() *Type {
	if t.Unknown == nil {
		t.Unknown = &Type{Form: Unknown, declared: true, Unions: append(slices.Clone(t.Unions), t)}
		t.Members = append(t.Members, t.Unknown)
		for _, union := range t.Unknown.Unions {
			union.Leaves = append(union.Leaves, t.Unknown)
		}
	}
	return t.Unknown
}

// nameUnknowns names each variant for unknown tags, once those of the schema have their names.
func (p *planner) nameUnknowns() {
	var claims []naming.Claim
	for _, t := range p.types {
		if t.Unknown == nil {
			continue
		}
		claims = append(claims, p.overridable(naming.Claim{
			Source: t.Name, Choices: []string{t.Name + "Unknown", t.Name + "Unrecognized"},
			Grant: func(name string) {
				t.Unknown.Name = name
				p.plan.Unknowns = append(p.plan.Unknowns, t)
				slices.SortFunc(t.Unknown.Unions, byName)
			},
		}, "", "", p.working))
	}
	p.scope.Settle(claims)
}

// tolerateRest opens the enums and closed structs, honours the x-deserialize annotations, and
// finds what of each check still holds for a value in which something was tolerated.
func (p *planner) tolerateRest() {
	for _, t := range p.types {
		if !p.tolerates(t) {
			continue
		}
		if t.Form.IsScalar() && t.isEnum() && t.closed && t.Check == nil {
			t.Tests[0].Tolerated = true
		}
		if t.Form == Struct {
			p.tolerateKeys(t)
		}
		if t.Form == Map {
			p.tolerateNames(t)
		}
		p.loosenCheck(t)
	}
}

// tolerateNames lets a map whose keys are an enum have others. Its check then gives way.
func (p *planner) tolerateNames(t *Type) {
	for _, a := range t.shape.atoms {
		if names, complete := p.listing(p.shapeOf(a.PropertyNames)); complete {
			values := slices.DeleteFunc(valuesOf(names), func(v wire.Value) bool { return v.Kind() != wire.KindString })
			if len(values) > 0 {
				t.Groups[0].Names = &Type{Form: String, Tests: []Test{{Op: Unlisted, Values: values, Tolerated: true}}}
			}
		}
	}
}

func (p *planner) loosenCheck(t *Type) {
	if t.Check != nil && slices.Contains([]Form{Slice, Map, Struct, Tuple, Union}, t.Form) {
		t.Loosens, t.FirmCheck = p.loosens(t.Check), p.firmPart(t.Check)
	}
}

func (p *planner) tolerateKeys(t *Type) {
	if n := len(t.Groups); n == 0 || t.Groups[n-1].Pattern != nil {
		t.Groups = append(slices.Clip(t.Groups), &Group{Ref: Ref{Type: p.opaque}, Tolerated: true})
	}
	for _, f := range t.Fields {
		if f.Fixed || f.Forbidden || f.Conditional {
			continue
		}
		says := func(key string) bool { v := f.annotation(key); return v != nil && v.Text == "true" }
		f.DropInvalid = says(defaultOnError) && (!f.Required || p.zeroFits(f))
		if list := *f.Ref.Type; says(skipInvalidItems) && list.Form == Slice {
			if list.declared {
				list.Narrows = f.Ref.Type
			}
			list.SkipInvalid, list.declared, list.defined, list.Unions = true, false, false, nil
			p.loosenCheck(&list)
			f.Ref.Type = &list
		}
	}
}

// zeroFits reports whether the zero value of a field can be written.
func (p *planner) zeroFits(f *Field) bool {
	t := f.Ref.Type
	text := map[Form]string{Opaque: "null", Bool: "false", Int: "0", Uint: "0", Float: "0", String: `""`, Slice: "[]", Map: "{}", Struct: "{}"}[t.Form]
	if t.Binding != nil {
		text = map[Via]string{ViaTime: `"0001-01-01T00:00:00Z"`, ViaBase64: `""`, ViaBase64URL: `""`}[t.Binding.Via]
	}
	zero, err := model.ParseValue([]byte(text))
	return f.Ref.Nullable || (err == nil && p.admits(f.shape, zero))
}

// childKeywords holds the keywords that between them say which schema a child gets.
const childKeywords = model.KeyProperties | model.KeyPatternProperties | model.KeyAdditionalProperties | model.KeyPrefixItems | model.KeyItems

// loosens reports whether a check asks for something that a tolerant decoder lets pass.
func (p *planner) loosens(check *model.Schema) bool {
	seen := map[*model.Schema]bool{}
	for queue := []*model.Schema{check}; len(queue) > 0 && p.spend(1); queue = queue[1:] {
		s := queue[0]
		if s == nil || seen[s] {
			continue
		}
		if s.Enum != nil || s.Closed() || annotationsText(s, defaultOnError, skipInvalidItems) != "" {
			return true
		}
		seen[s], queue = true, append(append(queue, s.Then, s.Else), s.Under(model.AllKeywords&^(model.KeyNot|model.KeyIf))...)
	}
	return false
}

// firmPart returns the keywords of a check that nothing tolerated can fail, or nil.
func (p *planner) firmPart(check *model.Schema) *model.Schema {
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
	return allOf(parts)
}
