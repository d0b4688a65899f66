package json

import (
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/quoted"
	"github.com/protogen/protogen/runtime/internal/syntax"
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
	quoted.BadUTF8:       syntax.BadUTF8,
}

func (r *Reader) refuse(f *syntax.Fault) int {
	r.scan.fault = f
	return -1
}

// within notes that the fault lies in the child with this key or index. The path is built backwards.
func (r *Reader) within(step string) int {
	r.scan.fault.Path = append(r.scan.fault.Path, step)
	return -1
}

func (r *Reader) invalid(pos int, message string) int {
	return r.refuse(&syntax.Fault{Cause: syntax.Malformed, Offset: pos, Message: "invalid JSON: " + message})
}

func (r *Reader) unexpected(pos int, want string) int {
	got, size := utf8.DecodeRuneInString(r.src[pos:])
	switch {
	case size == 0:
		return r.invalid(pos, msgTextCut)
	case got == '\ufeff':
		return r.invalid(pos, "expected "+want+", not a byte order mark")
	}
	r.invalid(pos, "expected "+want)
	f := r.scan.fault
	f.Redacted, f.Message = f.Message, f.Message+", not "+syntax.Quote(r.src[pos:pos+size])
	return -1
}
