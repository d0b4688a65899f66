package pi

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/flow"
)

// A Code says for programs why a call or a handshake failed. The set is open.
// A Code is an error, so errors.Is(err, CodeWrongServer) tests for one.
type Code string

// The codes of the protocol.
const (
	CodeVersion            Code = "version"              // the server does not speak the client's version
	CodeInvalidRequest     Code = "invalid_request"      // a bad frame or call, an id in use, or a late handshake
	CodeWrongServer        Code = "wrong_server"         // another server than the one meant
	CodeSessionNotFound    Code = "session_not_found"    // no session has that id
	CodeSessionAmbiguous   Code = "session_ambiguous"    // several sessions match that id
	CodeSessionNotAttached Code = "session_not_attached" // the route is not the current attachment
	CodeServerDraining     Code = "server_draining"      // shutdown has begun
	CodeCancelled          Code = "cancelled"            // the call failed after a cancel
	CodeInternal           Code = "internal_error"       // the cause is in the server's log alone
)

// The codes that this package's server adds.
const (
	CodeUnauthenticated  Code = "unauthenticated"    // ServerConfig.Authenticate refused the connection
	CodeOverloaded       Code = "overloaded"         // one of the server's Limits is reached
	CodeSnapshotTooLarge Code = "snapshot_too_large" // no frame can hold the answer to a call that subscribes
)

// Error returns the code.
func (c Code) Error() string { return printable(string(c)) }

// An Error is a failure as it travels between peers.
//
// Where a handler or hook returns an error that wraps an Error or a [Code], the client gets
// that alone. For any other error it gets [CodeInternal] with a fixed message.
type Error struct {
	Code    Code
	Message string
}

// Errorf returns an [*Error] with a formatted message.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Error returns "code: message", quoting what a terminal would not show as text.
func (e *Error) Error() string { return e.Code.Error() + ": " + printable(e.Message) }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }

var (
	// ErrClosed is matched by every error that the end of a connection or subscription causes.
	// Such an error also wraps the reason, if there is one.
	ErrClosed = errors.New("pi: closed")
	// ErrDetached is why a session's [Route] ended while its connection lives.
	ErrDetached = errors.New("pi: attachment ended")
	// ErrProtocol is why a client left a server that broke the protocol.
	ErrProtocol = errors.New("protocol violation")
	// ErrServerClosed is what [Server.Serve] returns after [Server.Shutdown] or [Server.Close].
	ErrServerClosed = errors.New("pi: server closed")
	// ErrStalled is why a connection ended whose peer had stopped reading.
	ErrStalled = flow.ErrStalled
	// ErrOutputLost is matched by the error of a [Server.Shutdown] that had to cut output off.
	ErrOutputLost = errors.New("pi: output was lost")
)

// The failures whose words never vary.
var (
	internalError   = piv8.Error{Code: string(CodeInternal), Message: "Internal server error"}
	cancelledError  = piv8.Error{Code: string(CodeCancelled), Message: "The call was cancelled"}
	unauthenticated = piv8.Error{Code: string(CodeUnauthenticated), Message: "The connection was refused"}
)

func draining() error { return &Error{CodeServerDraining, "The server is shutting down"} }

// public returns the part of err that is meant for the peer, if it has one.
func public(err error) (piv8.Error, bool) {
	if e, ok := errors.AsType[*Error](err); ok {
		if e == nil || e.Code == "" {
			return piv8.Error{}, false
		}
		return piv8.Error{Code: string(e.Code), Message: strings.ToValidUTF8(e.Message, "\uFFFD")}, true
	}
	code, _ := errors.AsType[Code](err)
	return piv8.Error{Code: string(code), Message: string(code)}, code != ""
}

func received(e piv8.Error) error { return &Error{Code: Code(e.Code), Message: e.Message} }

func closedBy(cause error) error {
	if cause == nil {
		return ErrClosed
	}
	return fmt.Errorf("%w: %w", ErrClosed, cause)
}

func printable(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}

// A panicError stands for a panic in the application's code. It hides the value from errors.As.
type panicError string

func (p panicError) Error() string { return string(p) }

func panicked(value any) error {
	return panicError(fmt.Sprintf("panic: %v\n%s", value, debug.Stack()))
}

// guard runs the application's code and makes an error of its panic.
func guard(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = panicked(value)
		}
	}()
	err = f()
	tryMethods(err)
	return err
}

// tryMethods runs the methods of an application's error while a panic can still be recovered,
// as that of a nil pointer in an error would be.
func tryMethods(err error) {
	if err != nil && !errors.Is(err, errGoexit) {
		public(err)
	}
}
