package schema

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

type (
	Address struct {
		City string `json:"city" validate:"required"`
		Zip  string `json:"zip,omitempty" validate:"omitempty,len=2"`
	}
	Contact struct {
		Mail  string `json:"mail,omitempty" validate:"required_without=Phone"`
		Phone string `json:"phone,omitempty"`
	}
	Person struct {
		Home Address `json:"home"`
	}
)

func TestNestedStructsAgreeWithValidator(t *testing.T) {
	addresses := []string{`{"city":""}`, `{"city":"a"}`, `{"city":"","zip":"ab"}`, `{"city":"a","zip":"abc"}`, `{"zip":"ab"}`}
	tags := []string{"", "-", "omitempty", "omitzero", "omitnil", "required", "structonly", "nostructlevel"}
	inline := struct {
		City string `json:"city" validate:"required"`
	}{}
	for _, c := range []struct {
		zero any
		form string
		tags []string
	}{
		{Address{}, `%s`, tags},
		{&Address{}, `%s`, tags},
		{inline, `%s`, tags},
		{Person{}, `{"home":%s}`, tags},
		{[]Address{}, `[%s]`, []string{"-", "dive", "dive,omitempty"}},
	} {
		var instances []string
		if reflect.TypeOf(c.zero).Kind() == reflect.Pointer {
			instances = []string{`{}`, `{"f":null}`}
		}
		for _, address := range addresses {
			instances = append(instances, fmt.Sprintf(`{"f":`+c.form+`}`, address))
		}
		for _, tag := range c.tags {
			for _, key := range []string{"f", "f,omitempty", "f,omitzero"} {
				agree(t, []reflect.StructField{{Name: "F", Type: reflect.TypeOf(c.zero), Tag: reflect.StructTag(fmt.Sprintf("json:%q validate:%q", key, tag))}}, instances)
			}
		}
	}
}

func TestEmbeddedStructsAgreeWithValidator(t *testing.T) {
	addresses := []string{`{}`, `{"city":""}`, `{"city":"a"}`, `{"city":"","zip":"ab"}`, `{"city":"a","zip":"abc"}`, `{"zip":"ab"}`}
	contacts := []string{`{}`, `{"mail":""}`, `{"mail":"a"}`, `{"phone":"1"}`}
	for typ, instances := range map[reflect.Type][]string{reflect.TypeFor[Address](): addresses, reflect.TypeFor[Contact](): contacts} {
		for _, embedded := range []reflect.Type{typ, reflect.PointerTo(typ)} {
			for _, tag := range []string{"", "-", "omitempty", "omitzero", "omitnil", "required", "structonly", "nostructlevel"} {
				agree(t, []reflect.StructField{{Name: typ.Name(), Anonymous: true, Type: embedded, Tag: reflect.StructTag(fmt.Sprintf("validate:%q", tag))}}, instances)
			}
		}
	}
}

func TestOtherTagsOnEmbeddedStructs(t *testing.T) {
	type message struct {
		Address  `jsonschema:"-"`
		*Contact `jsonschema:"required"`
	}
	verdicts[message](t, map[string]bool{`{"mail":"a"}`: true, `{}`: false, `{"mail":"a","city":"a"}`: false})

	type unsupported struct {
		Address `validate:"min=1" jsonschema:"minLength=1"`
	}
	if _, err := Reflect[unsupported](); err == nil || strings.Count(err.Error(), "schema.unsupported.Address: ") != 2 {
		t.Errorf("got %v", err)
	}
}

func TestASkippedTypeKeepsItsNameUnlessItIsValidatedToo(t *testing.T) {
	type skipped struct {
		Draft Person `json:"draft" validate:"-"`
	}
	if text := verdicts[skipped](t, map[string]bool{`{"draft":{"home":{"city":""}}}`: true}); strings.Contains(text, "Unvalidated") {
		t.Errorf("a type is renamed:\n%s", text)
	}
	type either struct {
		Draft Person  `json:"draft" validate:"-"`
		Old   Address `json:"old" validate:"omitempty"`
	}
	text := verdicts[either](t, map[string]bool{
		`{"draft":{"home":{"city":""}},"old":{"city":""}}`:            true,
		`{"draft":{"home":{"city":""}},"old":{"city":"","zip":"ab"}}`: false,
	})
	if !strings.Contains(text, `"AddressUnvalidated": {`) || strings.Contains(text, "PersonUnvalidated") {
		t.Errorf("the definitions are wrong:\n%s", text)
	}
}
