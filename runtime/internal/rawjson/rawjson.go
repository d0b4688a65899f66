// Package rawjson takes JSON text apart without decoding it. It checks the grammar of RFC 8259
// and no more: duplicate keys, bad Unicode and limits are for whoever decodes the parts.
package rawjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/go-json-experiment/json/jsontext"
)

// bad stands for the offset after something that is not JSON.
const bad = -1

// Trim returns text without the white space around it.
func Trim(text []byte) []byte {
	text = text[space(text, 0):]
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

// Valid reports whether text is exactly one value.
func Valid(text []byte) bool { return atEnd(text, value(text, space(text, 0))) }

// Members calls visit with each key of an object, unquoted, and its value's text.
// It reports whether text is exactly one object, which is known only after the last visit.
func Members(text []byte, visit func(key, value []byte)) bool {
	return children(text, '{', func(i int) int {
		keyEnd := str(text, i)
		start := colon(text, keyEnd)
		end := value(text, start)
		if end != bad {
			visit(Unquote(text[i:keyEnd]), text[start:end])
		}
		return end
	})
}

// Elements is Members for an array.
func Elements(text []byte, visit func(value []byte)) bool {
	return children(text, '[', func(start int) int {
		end := value(text, start)
		if end != bad {
			visit(text[start:end])
		}
		return end
	})
}

// Get returns the text of key's value, or nil where text is no object or has no such key.
func Get(text []byte, key string) (found []byte) {
	Members(text, func(k, v []byte) {
		if string(k) == key {
			found = v
		}
	})
	return found
}

// IsString reports whether a value, which may be nil, is a string.
func IsString(value []byte) bool { return len(value) > 0 && value[0] == '"' }

// IsNumber reports whether a value, which may be nil, is a number.
func IsNumber(value []byte) bool { return len(value) > 0 && (value[0] == '-' || isDigit(value[0])) }

// IsNothing reports whether a value is nil or null.
func IsNothing(value []byte) bool { return len(value) == 0 || value[0] == 'n' }

// Unquote returns the content of a string, which may be a part of it. Half a surrogate pair becomes U+FFFD.
func Unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // the error only reports a replacement
	return text
}

// AppendQuote appends s as a string. Bad UTF-8 becomes U+FFFD.
func AppendQuote(dst []byte, s string) []byte {
	dst, _ = jsontext.AppendQuote(dst, s) // the error only reports a replacement
	return dst
}

// children walks a container, with child to skip each member or element.
func children(text []byte, opener byte, child func(i int) int) bool {
	i := space(text, 0)
	if !is(text, i, opener) {
		return false
	}
	if i = space(text, i+1); !is(text, i, closerOf(opener)) {
		for i = space(text, child(i)); is(text, i, ','); {
			i = space(text, child(space(text, i+1)))
		}
	}
	return is(text, i, closerOf(opener)) && atEnd(text, i+1)
}

func closerOf(opener byte) byte { return opener + '}' - '{' }

// The functions below take the offset of something and return the offset after it. They pass bad on.

func is(text []byte, i int, c byte) bool { return uint(i) < uint(len(text)) && text[i] == c }

func atEnd(text []byte, i int) bool { return space(text, i) == len(text) }

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }

func isDigit(c byte) bool { return c-'0' <= 9 }

func space(text []byte, i int) int {
	for uint(i) < uint(len(text)) && isSpace(text[i]) {
		i++
	}
	return i
}

func colon(text []byte, i int) int {
	if i = space(text, i); !is(text, i, ':') {
		return bad
	}
	return space(text, i+1)
}

// value keeps its own stack, so that any depth costs a byte a level.
func value(text []byte, i int) int {
	closers := make([]byte, 0, 64)
	for uint(i) < uint(len(text)) {
		if c := text[i]; c != '{' && c != '[' {
			i = scalar(text, i)
		} else if i = space(text, i+1); is(text, i, closerOf(c)) {
			i++
		} else {
			closers = append(closers, closerOf(c))
			i = toValue(text, i, closerOf(c))
			continue
		}
		for ; len(closers) > 0; i++ {
			if i = space(text, i); !is(text, i, closers[len(closers)-1]) {
				break
			}
			closers = closers[:len(closers)-1]
		}
		if len(closers) == 0 {
			return i
		}
		if !is(text, i, ',') {
			return bad
		}
		i = toValue(text, space(text, i+1), closers[len(closers)-1])
	}
	return bad
}

// toValue goes from the start of a member or element to that of its value.
func toValue(text []byte, i int, closer byte) int {
	if closer == '}' {
		return colon(text, str(text, i))
	}
	return i
}

func scalar(text []byte, i int) int {
	switch text[i] {
	case '"':
		return str(text, i)
	case 't':
		return word(text, i, "true")
	case 'f':
		return word(text, i, "false")
	case 'n':
		return word(text, i, "null")
	}
	return number(text, i)
}

func word(text []byte, i int, want string) int {
	if end := i + len(want); end <= len(text) && string(text[i:end]) == want {
		return end
	}
	return bad
}

func number(text []byte, i int) int {
	if is(text, i, '-') {
		i++
	}
	if is(text, i, '0') {
		i++
	} else {
		i = digits(text, i)
	}
	if is(text, i, '.') {
		i = digits(text, i+1)
	}
	if is(text, i, 'e') || is(text, i, 'E') {
		if i++; is(text, i, '+') || is(text, i, '-') {
			i++
		}
		i = digits(text, i)
	}
	return i
}

func digits(text []byte, i int) int {
	start := i
	for uint(i) < uint(len(text)) && isDigit(text[i]) {
		i++
	}
	if i == start {
		return bad
	}
	return i
}

func str(text []byte, i int) int {
	if !is(text, i, '"') {
		return bad
	}
	for i = plain(text, i+1); is(text, i, '\\'); {
		if i = escape(text, i+1); i == bad {
			return bad
		}
		i = plain(text, i)
	}
	if !is(text, i, '"') {
		return bad
	}
	return i + 1
}

// plain skips to the next quote, backslash or control character, eight bytes at a time.
func plain(text []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(text); i += 8 {
		w := binary.LittleEndian.Uint64(text[i:])
		// Only a byte below what is taken from it borrows, and the first to do so is marked exactly.
		if marks := ((w - ' '*ones) | ((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones)) &^ w & highs; marks != 0 {
			return i + bits.TrailingZeros64(marks)/8
		}
	}
	for i < len(text) && text[i] >= ' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

func escape(text []byte, i int) int {
	if i == len(text) {
		return bad
	}
	switch text[i] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		if end := i + 5; end <= len(text) && len(bytes.Trim(text[i+1:end], "0123456789abcdefABCDEF")) == 0 {
			return end
		}
	}
	return bad
}
