package syntax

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

// A Fault says where and why a message is refused. Its path is found from the
// offset once something has failed, so code that succeeds pays nothing for it.
type Fault struct {
	Cause  Cause
	Offset int
	// Path holds the keys and indices that lead to the value at fault.
	Path    []string
	Message string
	// Redacted replaces Message for a secret value. It is empty where Message quotes nothing of the value.
	Redacted string
}

// Faultf makes a fault whose message quotes nothing of the value.
func Faultf(cause Cause, offset int, format string, args ...any) *Fault {
	return &Fault{Cause: cause, Offset: offset, Message: fmt.Sprintf(format, args...)}
}

// Redact removes all that f tells of a secret value, which the first steps of its path lead to.
func (f *Fault) Redact(steps int) {
	if f.Path = f.Path[:steps]; f.Redacted != "" {
		f.Message = f.Redacted
	}
}

// TooDeep is the fault for nesting past the limit.
func TooDeep(offset int, limit int32) *Fault {
	return Faultf(Limit, offset, "nested deeper than the limit of %d", limit)
}

// TooMany is the fault for a container with more children than the limit.
func TooMany(offset int, n uint64, limit uint32) *Fault {
	return Faultf(Limit, offset, "%d elements exceed the limit of %d", n, limit)
}

// TooLong is the fault for a message of a known size past the limit.
func TooLong(n int, limit uint32) *Fault {
	return Faultf(Limit, 0, "%d bytes exceed the limit of %d", n, limit)
}

// GrewTooLong is the fault for a message that passes the limit at offset.
func GrewTooLong(offset int, limit uint32) *Fault {
	return Faultf(Limit, offset, "message exceeds the limit of %d bytes", limit)
}

// DuplicateKey is the fault for a key that its object has twice.
func DuplicateKey(offset int, key string) *Fault {
	return &Fault{Cause: Malformed, Offset: offset, Message: "duplicate key " + Quote(key), Redacted: "duplicate key"}
}

// Messages that both formats use.
const (
	BadUTF8      = "text is not valid UTF-8"
	UnsafeNumber = "number is outside ±(2^53-1)"
	NotFinite    = "number is not finite"
)

// Quote shows a peer's text in a message: escaped, and cut to a readable length.
func Quote(s string) string {
	if short, cut := cut(s, 60); cut {
		return strconv.Quote(short) + "..."
	}
	return strconv.Quote(s)
}

// Shorten cuts s to at most the given bytes, and marks the cut.
func Shorten(s string, most int) string {
	if short, cut := cut(s, most); cut {
		return short + "..."
	}
	return s
}

func cut(s string, most int) (string, bool) {
	if len(s) <= most {
		return s, false
	}
	for most > 0 && !utf8.RuneStart(s[most]) {
		most--
	}
	return s[:most], true
}

// Pointer returns the JSON Pointer for a path.
func Pointer(path ...string) string {
	var pointer strings.Builder
	for _, step := range path {
		pointer.WriteByte('/')
		pointer.WriteString(strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(step, "\ufffd"), "~", "~0"), "/", "~1"))
	}
	return pointer.String()
}
