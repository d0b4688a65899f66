package rpc

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/protogen/protogen/runtime/wire"
)

// The codes of JSON-RPC 2.0, and the one that LSP and ACP give a cancelled call.
const (
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeMethodNotFound = -32601
	CodeInvalidParams  = -32602
	CodeInternal       = -32603
	CodeCancelled      = -32800
)

// ErrClosed is wrapped by the error of a call that the end of its connection has cut off.
// The peer may have run it all the same.
var ErrClosed = errors.New("rpc: the connection is closed")

// An Error is a failure as it travels between peers.
//
// In [DAP] it is a response without success. Message is its "message", Code the "id" of its body's
// "error", and Data its body. Data that is no object travels under the body's key "data".
type Error struct {
	Code    int
	Message string
	// Data is null where there is none. For [CodeInvalidParams] this package sends
	// {"pointer": P}, with the JSON Pointer of the fault in the parameters.
	Data wire.Value

	detail  string // a longer text for the user to read, in an envelope that has one
	uncoded bool   // its envelope has no codes
	// from is the connection whose peer has answered a call of method with it. It is nil for an error of this program's.
	from   *Conn
	method string
}

// Error returns the message and the code, in one printable line.
func (e *Error) Error() string {
	text := e.Message
	if e.detail != "" {
		text = e.detail
	}
	if text = (&wire.Error{Message: text}).Error(); e.uncoded {
		return text
	}
	return text + " (code " + strconv.Itoa(e.Code) + ")"
}

// MethodNotFound returns the error for a method that is unknown or not implemented.
func MethodNotFound(method string) *Error {
	return &Error{Code: CodeMethodNotFound, Message: fmt.Sprintf("method not found: %.200s", method)}
}

// blamesOwnCall reports whether e says that a call which the handler of in has made was malformed. Its own caller has made
// no such mistake. A proxy that sends the same method on to another connection does pass the verdict back.
func (e *Error) blamesOwnCall(in *incoming) bool {
	return e.from != nil && (e.from == in.conn || e.method != in.method) &&
		slices.Contains([]int{CodeParse, CodeInvalidRequest, CodeMethodNotFound, CodeInvalidParams}, e.Code)
}

// travelling returns the *Error in err, or nil.
func travelling(err error) *Error {
	e, _ := errors.AsType[*Error](err)
	return e
}

func invalidRequest(why string) *Error {
	return &Error{Code: CodeInvalidRequest, Message: "invalid request: " + why}
}

func parseError(why string) *Error { return &Error{Code: CodeParse, Message: "parse error: " + why} }

func malformed(format string, args ...any) error {
	return &wire.Error{Message: fmt.Sprintf(format, args...), Err: wire.ErrMalformed}
}

func tooLarge(limit int) error {
	return &wire.Error{Message: fmt.Sprintf("message is larger than the limit of %d bytes", limit), Err: wire.ErrLimit}
}

// closedBy returns ErrClosed with its cause, which may be nil.
func closedBy(cause error) error {
	if cause == nil {
		return ErrClosed
	}
	return fmt.Errorf("%w: %w", ErrClosed, cause)
}
