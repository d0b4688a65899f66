package check

import (
	"regexp"
	"strings"
	"testing"
)

func TestPairsMatchAsARegexpDoes(t *testing.T) {
	const hex = "0123456789abcdef"
	for _, size := range []int{16, 17, 31, 32, 36} {
		layout := strings.Repeat("0", size-3) + "120"
		p, re := &Pattern{Layout: layout, Classes: []string{hex, "-", "89ab"}}, regexp.MustCompile(`^[0-9a-f]*-[89ab][0-9a-f]$`)
		if matchesPairs && p.compile().fixed.pairs == nil {
			t.Fatalf("a pattern of %d bytes has no pairs", size)
		}
		for at := range size {
			for b := range 256 {
				text := []byte(strings.Repeat("f", size-3) + "-a0")
				if text[at] = byte(b); p.MatchString(string(text)) != re.Match(text) {
					t.Fatalf("%q: want %v", text, re.Match(text))
				}
			}
		}
	}
}
