package diff

import (
	"slices"
	"testing"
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

func TestRangesOfTypedFormats(t *testing.T) {
	const document = `properties:
  n: {type: integer, format: int32}
  x: {type: [number, "null"], format: double}
  at: {type: string, format: day}
  raw: {type: string, contentEncoding: base64}`
	typed := Reader{TypedFormats: true}
	checkEdits(t, document, Options{Old: typed, New: typed}, []edit{
		{"int32", "int16", []string{"new-readers range-narrowed #/n"}},
		{"int32", "int64", []string{"old-readers range-widened #/n"}},
		{"double", "float", []string{"new-readers range-narrowed #/x"}},
		{"day", "date-time", []string{"new-readers range-narrowed #/at"}},
		{"day", "week", nil},
		{"base64", "base64url", []string{"new-readers range-narrowed #/raw", "old-readers range-widened #/raw"}},
	})
	checkEdits(t, document, Options{New: typed}, []edit{{"n:", "n:", []string{"new-readers range-narrowed #/n", "new-readers range-narrowed #/raw"}}})
}
