package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// rules returns an allOf of n conditions on one tag. The longest text of rule i has length(i) characters.
func rules(n int, length func(i int) int) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = fmt.Sprintf(`{if: {required: [t], properties: {t: {const: k%d}}}, then: {required: [v%[1]d], properties: {v%[1]d: {maxLength: %d}}}}`, i, length(i))
	}
	return `{type: object, required: [t], allOf: [` + strings.Join(parts, ", ") + `]}`
}

func TestOneChangeAmongAThousandRulesIsDecided(t *testing.T) {
	t.Parallel()
	got := summary(t, rules(1000, func(int) int { return 2 }), rules(1000, func(i int) int { return min(2, max(i-700, 700-i)+1) }))
	if want := []string{`max-length-tightened #/v700 {"t":"k700","v700":"aa"}`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
