package syntax

import (
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/quoted"
)

// ShortText is the longest text that is checked and copied a word at a time. Past it,
// vector instructions and memmove repay their set-up.
const ShortText = 96

// ValidText reports whether s is UTF-8. Most text is short and ASCII, so that is tried first.
func ValidText(s string) bool {
	var bits uint64
	switch n := len(s); {
	case n > ShortText:
		return quoted.Valid(s)
	case n >= 16:
		first, second := mem.Load128(s, n-16)
		bits = first | second
		for i := 0; i < n-16; i += 16 {
			first, second = mem.Load128(s, i)
			bits |= first | second
		}
	case n >= 8:
		bits = mem.Load64(s, 0) | mem.Load64(s, n-8)
	case n >= 4:
		bits = uint64(mem.Load32(s, 0) | mem.Load32(s, n-4))
	case n > 0:
		bits = uint64(s[0] | s[n/2] | s[n-1])
	}
	return bits&mem.HighBits == 0 || quoted.Valid(s)
}

// Shorter reports whether s has fewer than n code points.
func Shorter(s string, n int64) bool {
	return int64(len(s)) < n || (int64(len(s))/utf8.UTFMax < n && int64(utf8.RuneCountInString(s)) < n)
}

// Longer reports whether s has more than n code points.
func Longer(s string, n int64) bool {
	return int64(len(s)) > n && int64(utf8.RuneCountInString(s)) > n
}
