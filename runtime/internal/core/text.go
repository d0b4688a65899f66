package core

import (
	"encoding/binary"
	"unicode/utf8"

	vector "github.com/segmentio/asm/utf8"
)

// vectorFrom is the length from which vector validation repays its set-up.
const vectorFrom = 96

// validText reports whether s is UTF-8. Most text is short and ASCII, so that is tried first.
func validText(s string) bool {
	const high = 0x8080808080808080
	b, n := Lend(s), len(s)
	var bits uint64
	switch {
	case n >= vectorFrom:
		return vector.Valid(b)
	case n >= 8:
		bits = binary.LittleEndian.Uint64(b[n-8:])
		for ; len(b) > 8; b = b[8:] {
			bits |= binary.LittleEndian.Uint64(b)
		}
	case n >= 4:
		bits = uint64(binary.LittleEndian.Uint32(b) | binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		bits = uint64(b[0] | b[n/2] | b[n-1])
	}
	return bits&high == 0 || utf8.ValidString(s)
}

// Shorter reports whether s has fewer than n code points.
func Shorter(s string, n int64) bool {
	return int64(len(s)) < n || (int64(len(s))/utf8.UTFMax < n && int64(utf8.RuneCountInString(s)) < n)
}

// Longer reports whether s has more than n code points.
func Longer(s string, n int64) bool {
	return int64(len(s)) > n && int64(utf8.RuneCountInString(s)) > n
}
