package plan

import (
	"cmp"
	"slices"
)

// Views returns the types that say what a variant's values are like: its own, unless it is bound.
func (t *Type) Views() []*Type {
	if t.View != nil {
		return t.View.Views()
	}
	if t.Form != Union {
		return []*Type{t}
	}
	var views []*Type
	for _, b := range t.Branches {
		views = append(views, b.Type.Views()...)
	}
	return views
}

// Boxed returns what a Box holds.
func (t *Type) Boxed() Ref {
	if t.Binding != nil {
		return Ref{Type: t.Wraps}
	}
	return Ref{Type: &Type{Form: Opaque, Kinds: t.Kinds}}
}

// IsPlainBox reports whether t holds a scalar of a bound type that is no slice, map or pointer.
func (t *Type) IsPlainBox() bool {
	return t.Form == Box && t.Binding != nil && t.Binding.Prefix == "" && t.Kinds&Containers == 0
}

// Refs returns the uses of other types by t, besides a union's members.
func (t *Type) Refs() []*Ref {
	var refs []*Ref
	for _, f := range t.Fields {
		if !f.Fixed && !f.Forbidden {
			refs = append(refs, &f.Ref)
		}
	}
	for _, g := range t.Groups {
		if !g.Forbidden {
			refs = append(refs, &g.Ref)
		}
	}
	if t.Elem.Type != nil {
		refs = append(refs, &t.Elem)
	}
	return refs
}

// IsConstant reports whether t has one value, which the schema gives as "const".
func (t *Type) IsConstant() bool {
	return t.HasOneValue() && slices.ContainsFunc(t.Shape.Atoms, func(a *Atom) bool { return a.Const })
}

// IsEnum reports whether t has listed values that get constants.
func (t *Type) IsEnum() bool { return len(t.Values) > 0 && t.Form != Bool && !t.IsConstant() }

// ChosenName is the x-go-type-name of the schema that t was made from.
func (t *Type) ChosenName() string {
	if source := t.Source(); source != nil {
		return source.GoTypeName
	}
	return ""
}

// Unwrapped returns the type that a variant is a declared copy of, or else t.
func (t *Type) Unwrapped() *Type { return cmp.Or(t.Wraps, t) }

// Innermost returns the elements' type where t spells out slices and maps, and otherwise t, which may be nil.
func (t *Type) Innermost() *Type {
	for t != nil && !t.Declared && (t.Form == Slice || t.Form == Map) {
		t = t.Refs()[0].Type
	}
	return t
}

// IsWrapper reports whether t is an object that always has one key and no other, as Rust writes a variant.
func (t *Type) IsWrapper() bool {
	return t.Form == Struct && t.Groups == nil && len(t.Fields) == 1 && t.Fields[0].Required
}

// HasField reports whether a struct has a field or a map with a Go name.
func (t *Type) HasField(name string) bool {
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Name == name }) ||
		slices.ContainsFunc(t.Groups, func(g *Group) bool { return g.Name == name })
}

// Field returns that of a struct for a key, or nil.
func (t *Type) Field(key string) *Field {
	if i := slices.IndexFunc(t.Fields, func(f *Field) bool { return f.Key == key && !f.Forbidden }); i >= 0 && t.Form == Struct {
		return t.Fields[i]
	}
	return nil
}

// IsClosed reports whether t is an enum that allows no value besides its constants.
func (t *Type) IsClosed() bool { return t.Closed }

// HasOneValue reports whether t allows only t.Value.
func (t *Type) HasOneValue() bool { return t.Form == Null || (t.Closed && len(t.Values) == 1) }

// ShowsSecret reports whether printing t's Go value field by field would show a secret that no inner type hides.
func (t *Type) ShowsSecret() bool {
	return t.Secret || slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Secret }) ||
		slices.ContainsFunc(t.Groups, func(g *Group) bool { return g.Secret })
}

// Table names the table of a declared type.
func (t *Type) Table() string { return "tableOf" + t.Name }
