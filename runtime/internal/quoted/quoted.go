// Package quoted reads and writes the inside of JSON strings, checking UTF-8 as it copies.
//
// Most strings take one run, which goes by vector instructions where the processor has them, and otherwise a
// word at a time. A run copies from the start of src, and may write to any of dst. It stops at a quote, a
// backslash or a control character that it does not deal with itself, at the end of src, or anywhere once less
// than Slack is left of dst. valid is false where it has met bad UTF-8; a character that is cut for lack of
// room is not yet that.
package quoted

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Slack is the room that a copy needs beyond what it writes.
const Slack = 40

// A Stop is why [Unquote] returned.
type Stop uint8

// The stops. Each but Closed is at the first byte that was not read.
const (
	Closed        Stop = iota // after the closing quote
	Full                      // there is no more room
	Cut                       // the text ends, perhaps inside an escape or a character
	Control                   // a control character that is not escaped
	BadEscape                 // a backslash that starts no escape
	HalfSurrogate             // an escape for half a surrogate pair, without the other half
	BadUTF8
)

// unescaped maps the letter of a short escape to its byte, and escaped does the reverse.
var (
	unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}
	escaped   = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}
)

// Unquote copies to dst the string that src is the rest of, from after its opening quote.
func Unquote(dst []byte, src string) (read, written int, stop Stop) {
	for {
		r, w, valid := UnquoteRun(dst[written:], src[read:])
		if !valid {
			read = firstBadUTF8(src, read)
			return read, written, badOrCut(src[read:])
		}
		if read, written = read+r, written+w; len(dst)-written < Slack {
			part := openCharacter(src[read-r : read])
			return read - part, written - part, Full
		}
		switch {
		case read == len(src):
			return read, written, Cut
		case src[read] == '"':
			return read + 1, written, Closed
		case src[read] < ' ':
			return read, written, Control
		}
		for read < len(src) && src[read] == '\\' && len(dst)-written >= Slack {
			if r, w := plainUnits(dst[written:], src[read:]); r > 0 {
				read, written = read+r, written+w
				continue
			}
			c, size, stop := escapeAt(src[read:])
			if size == 0 {
				return read, written, stop
			}
			read, written = read+size, written+utf8.EncodeRune(dst[written:], c)
		}
	}
}

// AppendUnquoted is [Unquote] for a dst that grows.
func AppendUnquoted(dst []byte, src string) (_ []byte, read int, stop Stop) {
	for {
		r, w, stop := Unquote(dst[len(dst):cap(dst)], src[read:])
		if dst, read = dst[:len(dst)+w], read+r; stop != Full {
			return dst, read, stop
		}
		// The string goes on at least to the next quote.
		dst = slices.Grow(dst, max(len(dst), strings.IndexByte(src[read:], '"'))+4*Slack)
	}
}

// openCharacter returns the length of the last character of s if that is not ASCII, as it may be unfinished.
func openCharacter(s string) int {
	n := 0
	for n < len(s) && s[len(s)-1-n] >= utf8.RuneSelf {
		if n++; utf8.RuneStart(s[len(s)-n]) {
			break
		}
	}
	return n
}

func firstBadUTF8(s string, from int) int {
	for {
		c, size := utf8.DecodeRuneInString(s[from:])
		if c == utf8.RuneError && size <= 1 {
			return from
		}
		from += size
	}
}

func badOrCut(s string) Stop {
	if utf8.FullRuneInString(s) {
		return BadUTF8
	}
	return Cut
}

// plainUnits reads the \u escapes that src starts with, as far as each is a whole character of
// two or three bytes. Python writes all that is not ASCII so.
func plainUnits(dst []byte, src string) (read, written int) {
	rest, free := src, dst
	for len(rest) > UnitSize && len(free) >= Slack && rest[:2] == `\u` {
		c := hexDigit(rest[2])<<12 | hexDigit(rest[3])<<8 | hexDigit(rest[4])<<4 | hexDigit(rest[5])
		if c < utf8.RuneSelf || utf16.IsSurrogate(c) {
			break
		}
		if rest = rest[UnitSize:]; c < 0x800 {
			free[0], free[1] = 0xc0|byte(c>>6), 0x80|byte(c)&0x3f
			free = free[2:]
		} else {
			free[0], free[1], free[2] = 0xe0|byte(c>>12), 0x80|byte(c>>6)&0x3f, 0x80|byte(c)&0x3f
			free = free[3:]
		}
	}
	return len(src) - len(rest), len(dst) - len(free)
}

// escapeAt reads the escape that s starts with. size is 0 where there is none.
func escapeAt(s string) (c rune, size int, stop Stop) {
	if len(s) > 1 && unescaped[s[1]] != 0 {
		return rune(unescaped[s[1]]), 2, Closed
	}
	c, stop = codeUnit(s)
	switch {
	case c < 0:
		return 0, 0, stop
	case !utf16.IsSurrogate(c):
		return c, UnitSize, Closed
	}
	low, stop := codeUnit(s[UnitSize:])
	if c = utf16.DecodeRune(c, low); c != utf8.RuneError {
		return c, 2 * UnitSize, Closed
	}
	if stop != Cut {
		stop = HalfSurrogate
	}
	return 0, 0, stop
}

// UnitSize is the length of an escape such as \u00e9.
const UnitSize = 6

// codeUnit reads the \u escape that s starts with, or returns a negative number and why.
func codeUnit(s string) (rune, Stop) {
	if len(s) >= UnitSize && s[0] == '\\' && s[1] == 'u' {
		return hexDigit(s[2])<<12 | hexDigit(s[3])<<8 | hexDigit(s[4])<<4 | hexDigit(s[5]), BadEscape
	}
	for i := range len(s) {
		if (i < 2 && s[i] != `\u`[i]) || (i >= 2 && hexDigit(s[i]) < 0) {
			return -1, BadEscape
		}
	}
	return -1, Cut
}

// hexDigit returns -1 for a byte that is none.
func hexDigit(c byte) rune { return rune(hexDigits[c]) - 1 }

var hexDigits = [256]int8{
	'0': 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
	'A': 11, 12, 13, 14, 15, 16,
	'a': 11, 12, 13, 14, 15, 16,
}

// Append appends s without quotes, escaping only what JSON requires. It reports whether s is UTF-8.
func Append(dst []byte, s string) ([]byte, bool) {
	const hex = "0123456789abcdef"
	for {
		if cap(dst)-len(dst) < len(s)+Slack {
			dst = slices.Grow(dst, len(s)+len(s)/8+2*Slack)
		}
		read, written, valid := QuoteRun(dst[len(dst):cap(dst)], s)
		if !valid {
			return dst, false
		}
		if cap(dst)-len(dst)-written < Slack {
			part := openCharacter(s[:read])
			dst, s = dst[:len(dst)+written-part], s[read-part:]
			dst = slices.Grow(dst, len(s)+2*Slack)
			continue
		}
		if dst, s = dst[:len(dst)+written], s[read:]; s == "" {
			return dst, true
		}
		if c := s[0]; escaped[c] != 0 {
			dst = append(dst, '\\', escaped[c])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		s = s[1:]
	}
}
