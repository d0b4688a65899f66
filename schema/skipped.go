package schema

import (
	"reflect"
	"slices"
)

// validateTags returns f's validate tags, and whether they keep the validator out of the structs that f holds.
func (r *reflector) validateTags(f reflect.StructField) (tags []string, skipsMembers bool) {
	if r.skipping || f.Tag.Get("validate") == "-" {
		return nil, true
	}
	tags = r.splitTags(f.Tag.Get("validate"))
	at := slices.IndexFunc(tags, func(tag string) bool { return tag == "structonly" || tag == "nostructlevel" })
	switch {
	case at < 0:
		return tags, false
	case at == 0 && f.Type.Kind() == reflect.Pointer:
		return []string{"required"}, true // any first tag that omits nothing refuses nil
	}
	return tags[:at], true
}

// withoutValidation runs build, which then heeds no validate tag.
func (r *reflector) withoutValidation(build func()) {
	defer func(outer bool) { r.skipping = outer }(r.skipping)
	r.skipping = true
	build()
}

// hasValidateTags reports whether the schema of t could differ without validate tags.
func (r *reflector) hasValidateTags(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || hasMethod[customSchema](t) {
		return false
	}
	seen[t] = true
	inner := slices.Clone(r.unions[t].variants)
	if alias, ok := method[aliasSchema](t); ok && alias.JSONSchemaAlias() != nil {
		return r.hasValidateTags(reflect.TypeOf(alias.JSONSchemaAlias()), seen)
	}
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		inner = append(inner, t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			tag := f.Tag.Get("validate")
			if tag == "-" || f.Tag.Get("json") == "-" || !f.IsExported() && !f.Anonymous {
				continue
			}
			if len(r.splitTags(tag)) > 0 {
				return true
			}
			inner = append(inner, f.Type)
		}
	}
	return slices.ContainsFunc(inner, func(t reflect.Type) bool { return r.hasValidateTags(t, seen) })
}

// onlyUnvalidated returns the types that are defined without their validate tags, and not with them too.
func (r *reflector) onlyUnvalidated() map[reflect.Type]bool {
	types := map[reflect.Type]bool{}
	for _, d := range r.owners {
		if d.unvalidated {
			types[d.Type] = true
		}
	}
	for _, d := range r.owners {
		if !d.unvalidated {
			delete(types, d.Type)
		}
	}
	return types
}

// skipsZeroStruct reports whether tags keep the validator out of a zero struct of type t, which it would refuse.
func (r *reflector) skipsZeroStruct(t reflect.Type, tags []string) (skips bool) {
	if (use{t: t}).kind() != reflect.Struct || len(tags) == 0 {
		return false
	}
	if tags[0] != "omitzero" && (tags[0] != "omitempty" || t.Kind() == reflect.Pointer) {
		return false
	}
	defer func() {
		skips = recover() != nil || skips // it panics on a tag of the user's own
	}()
	return r.validate.Struct(reflect.New(indirect(t)).Interface()) != nil
}

// exemptZeroStruct makes s, the schema of t, take the zero struct too where tags have the validator skip that.
func (r *reflector) exemptZeroStruct(s *node, t reflect.Type, tags []string) {
	if !r.skipsZeroStruct(t, tags) {
		return
	}
	r.withoutValidation(func() {
		plain := r.reference(indirect(t))
		s.Ref, s.Properties, s.Required, s.AllOf = plain.Ref, plain.Properties, plain.Required, plain.AllOf
	})
	narrow(s, &node{If: use{t: t}.zero(), Else: r.reference(indirect(t))})
}
