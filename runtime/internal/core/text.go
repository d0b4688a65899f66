package core

import (
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

// shortText is the longest text that is checked and copied a word at a time. Past it,
// vector validation and memmove repay their set-up.
const shortText = 96

// highBits is set in a word of text that is not all ASCII.
const highBits = 0x8080808080808080

// validText reports whether s is UTF-8. Most text is short and ASCII, so that is tried first.
func validText(s string) bool {
	var bits uint64
	switch n := len(s); {
	case n > shortText:
		return quoted.Valid(s)
	case n >= 16:
		first, second := loadPair(s, n-16)
		bits = first | second
		for i := 0; i < n-16; i += 16 {
			first, second = loadPair(s, i)
			bits |= first | second
		}
	case n >= 8:
		bits = load64(s, 0) | load64(s, n-8)
	case n >= 4:
		bits = uint64(load32(s, 0) | load32(s, n-4))
	case n > 0:
		bits = uint64(s[0] | s[n/2] | s[n-1])
	}
	return bits&highBits == 0 || quoted.Valid(s)
}

// copyWords copies s, of eight to sixteen bytes, to dst from at on, where there is room in its
// capacity. It returns all the words ORed together.
func copyWords(dst []byte, at int, s string) uint64 {
	first, last := load64(s, 0), load64(s, len(s)-8)
	store64(dst, at, first)
	store64(dst, at+len(s)-8, last)
	return first | last
}

// copyHalves is copyWords for four to eight bytes.
func copyHalves(dst []byte, at int, s string) uint64 {
	first, last := load32(s, 0), load32(s, len(s)-4)
	store32(dst, at, first)
	store32(dst, at+len(s)-4, last)
	return uint64(first | last)
}

// copyBytes is copyWords for a few bytes.
func copyBytes(dst []byte, at int, s string) (bits uint64) {
	for i := range len(s) {
		putByte(dst, at+i, s[i])
		bits |= uint64(s[i])
	}
	return bits
}

// prefixMasks keeps the first n bytes of two words.
var prefixMasks = func() (masks [17][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// itemMasks keeps, of two words, a head and the n bytes after it.
var itemMasks = [16][2]uint64(prefixMasks[1:])

// Shorter reports whether s has fewer than n code points.
func Shorter(s string, n int64) bool {
	return int64(len(s)) < n || (int64(len(s))/utf8.UTFMax < n && int64(utf8.RuneCountInString(s)) < n)
}

// Longer reports whether s has more than n code points.
func Longer(s string, n int64) bool {
	return int64(len(s)) > n && int64(utf8.RuneCountInString(s)) > n
}
