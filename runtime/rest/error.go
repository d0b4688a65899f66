package rest

import (
	"cmp"
	"fmt"
	"net/http"
	"reflect"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

// An Error is a response that is no success, or a success that cannot be read. A client
// returns one, and a handler returns one to answer with a status of its choice.
type Error struct {
	Status int
	Header http.Header
	// Body is the bytes that came, up to [Limits.MaxErrorBytes]. A server sends it where Value is nil.
	Body []byte
	// Value is the body that the document declares for the status, by value. It is nil where there is none, or Body is not that.
	Value any

	// operation and cause are set by a client, and secrets holds its credentials, which a server may have quoted.
	operation string
	cause     error
	secrets   []string
}

// Error gives the status, and what the body says if that has a usual form.
func (e *Error) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("%d %s", e.Status, http.StatusText(e.Status)))
	if e.operation != "" {
		text = e.operation + ": " + text
	}
	if e.cause != nil {
		return scrub(text+": "+e.cause.Error(), e.secrets)
	}
	message := messageIn(e.Body, 0)
	if strings.HasPrefix(e.Header.Get("Content-Type"), "text/plain") && message == "" {
		message = strings.TrimSpace(string(e.Body))
	}
	if message == "" {
		return text
	}
	return text + ": " + (&wire.Error{Message: scrub(message, e.secrets)}).Error() // which escapes and shortens it
}

// Unwrap returns why a success could not be read, which may be a [*wire.Error], or nil.
func (e *Error) Unwrap() error { return e.cause }

// Format prints e as its text with every verb, so that %+v and %#v show no header.
func (e *Error) Format(f fmt.State, verb rune) {
	if verb != 'q' {
		verb = 's'
	}
	fmt.Fprintf(f, "%"+string(verb), e.Error())
}

// messageIn returns the message of an error body in JSON, or "".
func messageIn(body []byte, depth int) (message string) {
	if rawjson.IsString(body) && rawjson.Valid(body) {
		return string(rawjson.Unquote(rawjson.Trim(body)))
	}
	for _, key := range []string{"detail", "message", "error_description", "error", "title"} {
		if depth < 2 && message == "" {
			message = messageIn(rawjson.Get(body, key), depth+1)
		}
	}
	return message
}

func scrub(text string, secrets []string) string {
	for _, secret := range secrets {
		if len(secret) >= 4 { // a shorter one would be found in any text
			text = strings.ReplaceAll(text, secret, "<redacted>")
		}
	}
	return text
}

// A Problem is a failure that a server finds by itself, in the form of RFC 9457.
type Problem struct {
	Status int    `json:"status"`
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	// Parameter names the one at fault, and In says where that is: "path", "query", "header" or "cookie".
	Parameter string `json:"parameter,omitempty"`
	In        string `json:"in,omitempty"`
	// Pointer is the JSON Pointer of the value at fault, in the body or in that parameter.
	Pointer string `json:"pointer,omitempty"`
}

// Error returns the detail.
func (p *Problem) Error() string { return cmp.Or(p.Detail, p.Title) }

func problemf(status int, format string, args ...any) *Problem {
	return &Problem{Status: status, Title: http.StatusText(status), Detail: fmt.Sprintf(format, args...)}
}

// ErrNotImplemented is what the methods of a generated Unimplemented return. A server answers it with 501.
var ErrNotImplemented error = problemf(http.StatusNotImplemented, "the operation is not implemented")

// Describe returns the text of e, and then its Value as JSON where op, which may be nil, declares that
// for the status. It shows no credential of a client's and no writeOnly property. It is for package mcptools.
func Describe(e *Error, op *reststubs.Operation) string {
	if op == nil || e.Value == nil {
		return e.Error()
	}
	declared := responseFor(op.Failures, e.Status)
	source, err := e.declaredValue(declared)
	if err != nil {
		return e.Error()
	}
	options := (&settings{limits: defaultLimits, codec: []wire.Option{wire.Forward()}}).codecOptions(engine.Response, engine.Lenient)
	value, err := encode(nil, declared.Body.Table, reststubs.JSON, source, &options)
	if err != nil || e.Body != nil && rawjson.IsString(value) { // the text has that already
		return e.Error()
	}
	return e.Error() + "\n" + scrub(string(value), e.secrets)
}

// declaredValue returns a pointer to e.Value as the type that a response, which may be nil, declares.
func (e *Error) declaredValue(declared *reststubs.Response) (any, error) {
	if declared == nil || declared.Body.Table == nil {
		return nil, fmt.Errorf("the operation declares no body for the status %d, and the error has a %T", e.Status, e.Value)
	}
	value, goType := reflect.ValueOf(e.Value), goTypeOf(declared.Body.Table)
	if value.Type() == reflect.PointerTo(goType) && !value.IsNil() {
		value = value.Elem()
	}
	if !value.Type().AssignableTo(goType) {
		return nil, fmt.Errorf("the body for the status %d is a %s, and the error has a %T", e.Status, goType, e.Value)
	}
	source := reflect.New(goType)
	source.Elem().Set(value)
	return source.Interface(), nil
}
