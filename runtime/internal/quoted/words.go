package quoted

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

const (
	ones     = 0x0101010101010101
	highBits = 0x80 * ones
)

// Special sets the high bit of the first byte of word that is a quote, a backslash, a control
// character or not ASCII, and of no byte before it. The first byte is the lowest.
func Special(word uint64) uint64 {
	// Flipping bit 1 moves the quote to just above the control characters.
	return (((word ^ 2*ones) - 0x21*ones) | ((word ^ '\\'*ones) - ones) | word) & highBits
}

// mustEscape is Special, but passes the bytes that are not ASCII.
func mustEscape(word uint64) uint64 {
	return (((word ^ 2*ones) - 0x21*ones) | ((word ^ '\\'*ones) - ones)) &^ word & highBits
}

// ShortSize is how far CopyShort looks.
const ShortSize = 48

func copyShort(dst, src *[ShortSize]byte) int {
	for at := 0; at < ShortSize; at += 8 {
		word := binary.LittleEndian.Uint64(src[at:])
		binary.LittleEndian.PutUint64(dst[at:], word)
		if found := Special(word); found != 0 {
			return at + bits.TrailingZeros64(found)/8
		}
	}
	return ShortSize
}

// PutShort takes a key and a string of less than putSize bytes each, and may write to all of PutRoom.
const (
	putSize = 64
	PutRoom = 2*putSize + 8
)

func putShort(dst *[PutRoom]byte, key, s string) bool {
	if len(key) >= putSize || len(s) >= putSize {
		return false
	}
	var found uint64
	if len(s) >= 8 {
		for rest := s; len(rest) > 8; rest = rest[8:] {
			found |= Special(binary.LittleEndian.Uint64([]byte(rest[:8])))
		}
		found |= Special(binary.LittleEndian.Uint64([]byte(s[len(s)-8:])))
	} else {
		word := uint64(' ' * ones)
		for i := range len(s) {
			word = word<<8 | uint64(s[i])
		}
		found = Special(word)
	}
	at := copy(dst[:], key)
	dst[at] = '"'
	at += 1 + copy(dst[at+1:], s)
	dst[at], dst[at+1] = '"', ','
	return found == 0
}

// copyPlain is a run in either direction, for any processor. It leaves every escape to its caller.
func copyPlain(dst []byte, src string) (read, written int, valid bool) {
	n, seen := 0, uint64(0)
	for s := src[:max(0, min(len(src), len(dst)-Slack+1))]; n < len(s); {
		if rest := s[n:]; len(rest) >= 8 {
			word := binary.LittleEndian.Uint64([]byte(rest[:8]))
			seen |= word
			if found := mustEscape(word); found != 0 {
				n += bits.TrailingZeros64(found) / 8
				break
			}
			n += 8
		} else if c := rest[0]; c >= ' ' && c != '"' && c != '\\' {
			n, seen = n+1, seen|uint64(c)
		} else {
			break
		}
	}
	whole := src[:copy(dst, src[:n])]
	if len(dst)-n < Slack {
		whole = whole[:n-openCharacter(whole)]
	}
	return n, n, seen&highBits == 0 || utf8.ValidString(whole)
}
