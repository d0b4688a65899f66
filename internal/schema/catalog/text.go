package catalog

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
)

// PrintableJSON returns the same JSON with escapes for the characters that a terminal would not show as text.
func PrintableJSON(json string) string {
	var b strings.Builder
	for _, r := range json {
		if r < ' ' || strconv.IsGraphic(r) { // JSON has no raw control character but white space
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
