package diff

import (
	"slices"
	"testing"

	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
)

func TestRangesOfGoIntegers(t *testing.T) {
	const big = "18446744073709551614"
	for _, c := range []struct {
		before, after string
		want          []string
	}{
		{`{type: integer}`, `{type: integer, format: uint64}`, []string{"range-narrowed # -1", "range-widened # " + big}},
		{`{type: integer, minimum: 0, format: uint64}`, `{type: integer, minimum: 0}`, []string{"range-narrowed # " + big}},
		{`{type: integer}`, `{type: integer, minimum: 0, format: uint64}`, []string{"minimum-tightened # -1", "range-widened # " + big}},
		{`{type: integer, minimum: 0, maximum: 9}`, `{type: integer, minimum: 0, maximum: 9, format: uint64}`, nil},
		{`{type: integer, minimum: 0, format: uint64}`, `{allOf: [{type: integer}], minimum: 0, format: uint64}`, nil},
		{`{type: integer, format: int32}`, `{type: integer, format: int64}`, nil},
		{
			`{items: {properties: {n: {type: [integer, "null"], maximum: 5}, next: {$ref: "#"}}}}`,
			`{items: {properties: {n: {type: [integer, "null"], maximum: 5, format: uint64}, next: {$ref: "#"}}}}`,
			[]string{`range-narrowed #/0/n [{"n":-1}]`},
		},
	} {
		if got := summary(t, c.before, c.after); !slices.Equal(got, c.want) {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestIntegerTypesAreThePlans(t *testing.T) {
	for _, keywords := range []string{
		`minimum: 0`, `format: uint64`, `format: uint`, `format: uint, minimum: 0`, `format: uint32`, `format: int32`, `allOf: [{format: uint64}]`, `allOf: [{minimum: 1, format: uint64}]`,
		`minimum: 0, maximum: 1e19`, `maximum: 1e19`, `exclusiveMinimum: 0, allOf: [{exclusiveMaximum: 1e19}]`,
	} {
		c := catalogtest.Parse(t, `{type: integer, `+keywords+`}`)
		p, err := plan.Make(c.Document, plan.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := newIntegerView(newSide(c, "", Reader{})).integerType(c.Root); !ok || got.String() != p.Symbols()[0].Type {
			t.Errorf("%s: got %s, and the plan has %s", keywords, got, p.Symbols()[0].Type)
		}
	}
}
