package core

import (
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/quoted"
)

const (
	msgTextCut   = "the text ends too early"
	msgLastComma = "a comma has nothing after it"
)

var stringFaults = [...]string{
	quoted.Cut:           msgTextCut,
	quoted.Control:       "a control character in a string must be escaped",
	quoted.BadEscape:     "a backslash starts no valid escape",
	quoted.HalfSurrogate: "an escape is half a surrogate pair",
	quoted.BadUTF8:       msgUTF8,
}

// within notes that the fault lies in the child with this token.
func (c *converter) within(token string) int {
	c.inside = append(c.inside, token)
	return -1
}

func (c *converter) invalid(pos int, message string) int {
	c.fault = &Fault{Cause: Malformed, Offset: pos, Message: "invalid JSON: " + message}
	return -1
}

func (c *converter) unexpected(pos int, want string) int {
	got, size := utf8.DecodeRuneInString(c.src[pos:])
	switch {
	case size == 0:
		return c.invalid(pos, msgTextCut)
	case got == '\ufeff':
		return c.invalid(pos, "expected "+want+", not a byte order mark")
	}
	return c.invalid(pos, "expected "+want+", not "+quote(c.src[pos:pos+size]))
}

// InJSON moves f from its offset in cbor to the same item of text, which cbor was made from.
func InJSON(f *Fault, cbor string, text []byte) *Fault {
	const between = " \t\r\n,:]}"
	rest := strings.TrimLeft(Borrow(text), between)
	for pos := 0; pos >= 0 && pos < f.Offset && rest != ""; rest = strings.TrimLeft(rest, between) {
		major, n, next := head(cbor, pos)
		switch pos = next; major {
		case majorText:
			pos, rest = pos+int(n), rest[stringEnd(rest, 0):]
		case majorArray, majorMap:
			rest = rest[1:]
		default:
			rest = rest[scalarEnd(rest, 0):]
		}
	}
	f.Offset = len(text) - len(rest)
	return f
}
