//go:build !purego

package quoted

import "unicode/utf8"

// Valid reports whether s is UTF-8.
func Valid(s string) bool {
	const before, vector = utf8.UTFMax - 1, 32
	n := len(s)
	if !vectors || n < before+vector {
		return utf8.ValidString(s)
	}
	if s[0]|s[1]|s[2] >= utf8.RuneSelf {
		start := before
		for start < before+utf8.UTFMax && !utf8.RuneStart(s[start]) {
			start++
		}
		if !utf8.ValidString(s[:start]) {
			return false
		}
	}
	return s[n-1] < 0xc0 && s[n-2] < 0xe0 && s[n-3] < 0xf0 && followsWell(s)
}

// followsWell reports whether each byte of s from the fourth on may follow the three before it.
//
//go:noescape
func followsWell(s string) bool
