package wire

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// The causes that an [Error] wraps, for [errors.Is].
var (
	// ErrMalformed is for what is not strict CBOR or JSON, or cannot be written as that.
	ErrMalformed = syntax.ErrMalformed
	// ErrSchema is for a well-formed value that the schema or Go type does not accept.
	ErrSchema = syntax.ErrSchema
	// ErrLimit is for input past a limit, and for a limit set out of range.
	ErrLimit = syntax.ErrLimit
	// ErrTruncated is for a stream that ends inside a frame.
	ErrTruncated = errors.New("wire: truncated frame")
	// ErrEnded is for use of a decoder after its End.
	ErrEnded = errors.New("wire: stream has ended")
)

// An Error says where and why encoding or decoding failed. Errors of an underlying
// reader or writer are returned as they are instead.
type Error struct {
	// Path is the JSON Pointer of the value at fault. It is empty for the whole message.
	Path string
	// Offset is where that value starts in the payload, or in the JSON text.
	Offset int64
	// Frame counts frames from 1. It is 0 outside a stream.
	Frame int64
	// FrameOffset is where that frame's header starts in the stream.
	FrameOffset int64
	// Message is the cause in words.
	Message string
	// Err is one of this package's Err values.
	Err error

	_ struct{} // forces keyed literals, so that fields can be added
}

// Error returns "path: message", in at most 500 printable characters.
func (e *Error) Error() string {
	if e.Path == "" {
		return printable(e.Message, 500)
	}
	return printable(e.Path, 198) + ": " + printable(e.Message, 300)
}

// Unwrap returns Err.
func (e *Error) Unwrap() error { return e.Err }

// printable escapes what a terminal would act on, and cuts s to most characters.
func printable(s string, most int) string {
	var b strings.Builder
	for _, r := range s {
		if strconv.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
		if b.Len() > most*utf8.UTFMax {
			break
		}
	}
	if runes := []rune(b.String()); len(runes) > most {
		return string(runes[:most-3]) + "..."
	}
	return b.String()
}

//go:noinline
func newError(f *syntax.Fault) *Error {
	return &Error{Path: syntax.Pointer(f.Path...), Offset: int64(f.Offset), Message: f.Message, Err: f.Cause.Err()}
}

// errorOf is newError for a fault that may be nil.
func errorOf(f *syntax.Fault) error {
	if f == nil {
		return nil
	}
	return newError(f)
}

func errorf(cause error, format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...), Err: cause}
}
