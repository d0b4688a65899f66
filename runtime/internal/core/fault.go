package core

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Cause is the class of a fault.
type Cause uint8

// The causes. None means that nothing has failed.
const (
	None Cause = iota
	Malformed
	Limit
	Schema
)

// The errors that package wire exports for the causes.
var (
	ErrMalformed = errors.New("wire: malformed")
	ErrSchema    = errors.New("wire: does not match the schema")
	ErrLimit     = errors.New("wire: limit exceeded")
)

// Err returns the error that stands for c.
func (c Cause) Err() error {
	switch c {
	case Limit:
		return ErrLimit
	case Schema:
		return ErrSchema
	}
	return ErrMalformed
}

// A Fault is a failure at one offset. It holds no path: Locate finds that from the
// offset afterwards, so code that succeeds pays nothing for it.
type Fault struct {
	Cause   Cause
	Offset  int
	Path    string
	Message string
}

func faultf(cause Cause, offset int, format string, args ...any) *Fault {
	return &Fault{Cause: cause, Offset: offset, Message: fmt.Sprintf(format, args...)}
}

func tooDeep(offset int, limit int32) *Fault {
	return faultf(Limit, offset, "nested deeper than the limit of %d", limit)
}

func tooMany(offset int, n uint64, limit uint32) *Fault {
	return faultf(Limit, offset, "%d elements exceed the limit of %d", n, limit)
}

func tooLong(n int, limit uint32) *Fault {
	return faultf(Limit, 0, "%d bytes exceed the limit of %d", n, limit)
}

const (
	msgTruncated = "CBOR item is cut short"
	msgUTF8      = "text is not valid UTF-8"
	msgUnsafe    = "number is outside ±(2^53-1)"
	msgNotFinite = "number is not finite"
)

// quote shows a peer's text in a message: escaped, and cut to a readable length.
func quote(s string) string {
	const most = 60
	if len(s) <= most {
		return strconv.Quote(s)
	}
	end := most
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return strconv.Quote(s[:end]) + "..."
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Token escapes a key for a JSON Pointer.
func Token(key string) string { return pointerEscaper.Replace(key) }

// Locate sets f's path to the JSON Pointer of the item of src at f's offset. A key
// counts as its value. Only the bytes before the offset need be well formed.
func Locate(f *Fault, src string) *Fault {
	var path strings.Builder
	for pos := 0; pos < f.Offset; {
		major, n, next := head(src, pos)
		if next < 0 || (major != majorArray && major != majorMap) {
			break
		}
		token, at := childAt(src, next, n, major == majorMap, f.Offset)
		if at < 0 {
			break
		}
		path.WriteByte('/')
		path.WriteString(Token(strings.ToValidUTF8(token, "\ufffd")))
		pos = at
	}
	f.Path = path.String()
	return f
}

// childAt finds which of a container's n children holds offset, and where its value starts.
func childAt(src string, pos int, n uint64, isMap bool, offset int) (token string, at int) {
	for i := uint64(0); i < n && pos <= offset; i++ {
		if isMap {
			if token, pos = textAt(src, pos); pos < 0 {
				return "", -1
			}
		}
		end := skip(src, pos)
		if end < 0 || end > offset {
			if !isMap {
				token = strconv.FormatUint(i, 10)
			}
			return token, pos
		}
		pos = end
	}
	return "", -1
}
