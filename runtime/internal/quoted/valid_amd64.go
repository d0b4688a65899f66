//go:build !purego

package quoted

import "unicode/utf8"

// A byte is judged by so many before it, and a vector's worth of bytes at a time.
const (
	before       = utf8.UTFMax - 1
	leastVectors = before + 32
)

// Valid reports whether s is UTF-8.
func Valid(s string) bool {
	if !vectors || len(s) < leastVectors {
		return utf8.ValidString(s)
	}
	return (endsInASCII(s) || endsWell(s)) && followsWell(s)
}

// CopyValid reports whether s is UTF-8, and if so has copied it to dst, which must have room.
// The check costs little here, since it runs while the copy waits for memory.
func CopyValid(dst []byte, s string) bool {
	if dst = dst[:len(s)]; !vectors || len(s) < leastVectors {
		copy(dst, s)
		return utf8.ValidString(s)
	}
	return (endsInASCII(s) || endsWell(s)) && copyFollowing(dst, s)
}

// endsInASCII is the common case of endsWell, and is inlined.
func endsInASCII(s string) bool {
	first, last := s[:4], s[len(s)-4:]
	return (first[0] | first[1] | first[2] | last[1] | last[2] | last[3]) < utf8.RuneSelf
}

// endsWell checks what followsWell does not: the first bytes of s, and that its last character is whole.
func endsWell(s string) bool {
	if s[0]|s[1]|s[2] >= utf8.RuneSelf {
		start := before
		for start < before+utf8.UTFMax && !utf8.RuneStart(s[start]) {
			start++
		}
		if !utf8.ValidString(s[:start]) {
			return false
		}
	}
	n := len(s)
	return s[n-1] < 0xc0 && s[n-2] < 0xe0 && s[n-3] < 0xf0
}

// followsWell reports whether each byte of s from the fourth on may follow the three before it.
//
//go:noescape
func followsWell(s string) bool

// copyFollowing is followsWell, and copies s to dst.
//
//go:noescape
func copyFollowing(dst []byte, s string) bool
