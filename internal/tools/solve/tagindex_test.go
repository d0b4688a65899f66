package solve

import (
	"fmt"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/schema/catalog/catalogtest"
	"github.com/protogen/protogen/internal/schema/check"
)

func union(n int, more string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(`{type: object, required: [t], properties: {t: {const: k%d}}}`, i)
	}
	return `{oneOf: [` + strings.Join(parts, ", ") + more + `]}`
}

func TestArrangingASampleDoesNotLookAtEveryVariant(t *testing.T) {
	c := catalogtest.Parse(t, union(2000, ""))
	s := New(c.All...)
	variants := s.Variants(c.Root, false)
	s.steps = 0
	if s.Arrange(container(variants[7].Value.kind, variants[7].Value.keys, variants[7].Value.children), c.Root); len(variants) != 2000 || s.steps > 100 {
		t.Errorf("%d variants, and %d steps for one", len(variants), s.steps)
	}
}

func TestALargeUnionKeepsItsVerdicts(t *testing.T) {
	c := catalogtest.Parse(t, union(50, `, {type: object, required: [t], properties: {t: {enum: [k3, z]}}}, {type: object, required: [u]}, {type: string}`))
	s := New(c.All...)
	for text, want := range map[string]bool{
		`{"t":"k1"}`: true, `{"t":"z"}`: true, `{"u":1}`: true, `"a"`: true, `{"t":"y","u":1}`: true,
		`{"t":"k3"}`: false, `{"t":"k1","u":1}`: false, `{"t":"y"}`: false, `{"t":1}`: false, `{}`: false, `1`: false,
	} {
		message, err := Parse([]byte(text))
		if err != nil || s.Holds(s.Of(c.Root), ValueOf(message)) != want || check.Accepts(c.Root, message) != want {
			t.Errorf("%s: the solver or the checker does not say %t (%v)", text, want, err)
		}
	}
}
