package model

import (
	"reflect"
	"slices"
	"testing"

	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/internal/schema/ecma"
	"github.com/protogen/protogen/runtime/impl"
)

// notKeywords holds the fields of Schema that say where it stands, or cache what was made of it.
var notKeywords = []string{"Pos", "File", "Pointer", "Name", "Scope", "Compiled"}

// fill sets v, and all that it holds, to something other than its zero value.
func fill(v reflect.Value) {
	switch v.Interface().(type) {
	case *Schema:
		v.Set(reflect.ValueOf(&Schema{}))
		return
	case *doc.Node:
		v.Set(reflect.ValueOf(&doc.Node{Kind: doc.Number, Text: "1"}))
		return
	case *ecma.Pattern:
		v.Set(reflect.ValueOf(&ecma.Pattern{Source: "a"}))
		return
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString("1")
	case reflect.Int, reflect.Int64:
		v.SetInt(1)
	case reflect.Uint8:
		v.SetUint(1)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.Zero(v.Type().Elem()))
	default:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value)
			}
		}
	}
}

func everyKeyword() *Schema {
	s := new(Schema)
	for field, value := range reflect.ValueOf(s).Elem().Fields() {
		if !slices.Contains(notKeywords, field.Name) {
			fill(value)
		}
	}
	return s
}

func TestEachFieldOfSchemaIsDescribed(t *testing.T) {
	full := everyKeyword()
	content := func(s *Schema) string { return s.Content(AllKeywords, func(Keywords, *Schema) string { return "" }) }
	for field, value := range reflect.ValueOf(full.Only(AllKeywords)).Elem().Fields() {
		if slices.Contains(notKeywords, field.Name) {
			continue
		}
		if !reflect.DeepEqual(value.Interface(), reflect.ValueOf(*full).FieldByIndex(field.Index).Interface()) {
			t.Errorf("Schema.%s has no description in keyword.go", field.Name)
		}
		lacking := *full
		if reflect.ValueOf(&lacking).Elem().FieldByIndex(field.Index).SetZero(); content(&lacking) == content(full) {
			t.Errorf("Schema.%s is no part of a schema's content", field.Name)
		}
	}
}

func TestKeywordsStandInTheOrderOfTheirIDs(t *testing.T) {
	if AllKeywords != 1<<len(keywords)-1 {
		t.Fatalf("%d keywords are described, for the set %b", len(keywords), AllKeywords)
	}
	full := everyKeyword()
	for i, k := range keywords {
		if k.id != 1<<i {
			t.Errorf("%s is out of order", k.name)
		}
		if holds := k.fields[0].appendSchemas(nil, full) != nil; holds != (k.reach != noSchemas) {
			t.Errorf("%s holds schemas: %t, and its reach says otherwise", k.name, holds)
		}
	}
}

func TestReplaceLeavesCopiesAlone(t *testing.T) {
	s, other := everyKeyword(), &Schema{}
	kept := *s
	s.Replace(AllKeywords, func(*Schema) *Schema { return other })
	if parts := slices.Compact(s.Subschemas()); len(parts) != 1 || parts[0] != other || s.Discriminator.Mapping[0].Schema != other {
		t.Errorf("not all were replaced: %v", parts)
	}
	if slices.Contains(kept.Subschemas(), other) || kept.Discriminator.Mapping[0].Schema == other {
		t.Error("the copy has changed")
	}
}

func TestBindingLeavesOutWhatAsksNothing(t *testing.T) {
	anything, texts := &Schema{Kinds: impl.AnyKind}, &Schema{Kinds: impl.String}
	s := &Schema{
		Kinds: impl.AnyKind, Title: "a", Properties: []Property{{"a", anything}}, PropertyNames: texts,
		Items: texts, Contains: anything, MinContains: 1, MinProperties: 1,
	}
	got := s.Binding(func(part *Schema) impl.Kind { return part.Kinds })
	if want := KeyItems | KeyContains | KeyMinProperties; got != want || got.Kinds() != impl.Array|impl.Object {
		t.Errorf("got %v, want %v", got.Names(), want.Names())
	}
}
