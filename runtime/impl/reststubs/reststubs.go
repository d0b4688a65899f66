// Package reststubs is for generated HTTP code only. Programs use package rest.
//
// It holds the descriptions of an API's operations, which are plain data. Generated code writes
// them as literals, so they cost nothing at start-up and the linker drops those that are not used.
package reststubs

import (
	"context"
	"iter"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/wire"
)

// An API is what all the operations of a document share.
type API struct {
	// Server is the document's first URL, or is empty.
	Server string
	// Schemes holds those that some operation asks for.
	Schemes []*Scheme
}

// A Scheme is a way to send a credential.
type Scheme struct {
	// Type is "bearer", "basic", "apiKey", "mutualTLS", or another scheme of HTTP in lower case.
	Name, Type string
	// In and Key say where an API key travels. For another scheme of HTTP, Key is how the document spells it.
	In, Key string
}

// A SchemeUse is a scheme and the scopes that it must grant.
type SchemeUse struct {
	Scheme *Scheme
	Scopes []string
}

// Security holds alternatives, of which a request must meet one by meeting all of its schemes.
type Security [][]SchemeUse

// An Operation describes one.
type Operation struct {
	ID, Method, Path string
	// Server is set where the operation has a URL of its own.
	Server   string
	Security Security

	// Params is the table of the struct that holds Parameters.
	Params     *impl.Table
	Parameters []Parameter

	// Bodies holds the media types of the request's body, which all have one Go type. A client sends the first.
	Bodies       []Body
	BodyRequired bool
	// OptionalBody and OptionalResult are set where the Go type is in a wire.Optional.
	OptionalBody, OptionalResult bool

	// Successes and Failures hold the responses, with single statuses before ranges and the default.
	Successes, Failures []Response
	// Union is the table of the result where the successes have different types.
	Union *impl.Table
	// Stream is the success that is a series of items, if there is one.
	Stream *Response
	// StreamKey and StreamParam name the boolean, in the body or among the parameters, that asks for Stream.
	StreamKey, StreamParam string
	Paging                 *Paging
}

// A Parameter is one of a request, or a field of a form.
type Parameter = params.Parameter

// Where a parameter is.
const (
	Path        = params.Path
	Query       = params.Query
	Header      = params.Header
	Cookie      = params.Cookie
	QueryString = params.QueryString
)

// A Body is that of a request or a response in one media type. The zero Body is none.
type Body struct {
	Encoding Encoding
	// MediaType is empty for application/json.
	MediaType string
	// Table is nil for a file.
	Table *impl.Table
	// Fields holds the fields of a form that are not written in the usual way.
	Fields []Parameter
}

// An Encoding is a way to write a body.
type Encoding uint8

// The encodings.
const (
	JSON Encoding = iota
	CBOR
	Form
	Multipart
	Text
	File
	// Events has the data of server-sent events for items, and WholeEvents objects with their fields.
	Events
	WholeEvents
	Lines
)

// Exists reports whether b is a body at all.
func (b *Body) Exists() bool { return b.Table != nil || b.Encoding == File }

// A Response is one of an operation's.
type Response struct {
	// Status is such as 404, or 4 for the whole class, or 0 for the default.
	Status int
	Body   Body
}

// Paging says how a page leads to the next one. Its pointers are JSON Pointers into a page.
type Paging struct {
	Items string
	// Link is set where the Link header has the next URL, and Next is the pointer to that otherwise.
	Link bool
	Next string
	// Param is the key that takes the cursor, among the parameters or, with InBody, in the request's body.
	Param  string
	InBody bool
	// The cursor is at the pointer Cursor, or else in the header CursorHeader, or else at the pointer ItemCursor into the last item.
	Cursor, CursorHeader, ItemCursor string
	// Count is "page" or "offset" where the cursor is instead a number that counts those.
	Count string
	// FromZero is set where the first page has the number 0.
	FromZero bool
	// More is the pointer to a boolean that says whether another page follows.
	More string
}

// An ArgumentError is about a value that its schema allows and a request cannot carry, such as ".." in a path.
type ArgumentError struct{ Err error }

func (e *ArgumentError) Error() string { return e.Err.Error() }
func (e *ArgumentError) Unwrap() error { return e.Err }

// Input holds pointers to the arguments of a handler's method. Each is nil where the operation has none.
type Input struct{ Params, Body any }

// A Route is an operation and the methods that handle it. Handle returns a pointer to the result, or nil.
// Stream yields a pointer to each item. An operation may lack either.
type Route struct {
	Operation *Operation
	Handle    func(context.Context, Input) (any, error)
	Stream    func(context.Context, Input) iter.Seq2[any, error]
}

// OptionalBody returns the body of in, which may be absent.
//
//go:noinline
func OptionalBody[T any](in Input) (body wire.Optional[T]) {
	if p, ok := in.Body.(*T); ok {
		body.Value, body.Present = *p, true
	}
	return body
}

// Pointers yields a pointer to each of items, which may be nil.
//
//go:noinline
func Pointers[T any](items iter.Seq2[T, error]) iter.Seq2[any, error] {
	return func(yield func(any, error) bool) {
		if items != nil {
			items(func(item T, err error) bool { return yield(&item, err) })
		}
	}
}

// Items turns a function that decodes items into a variable, and calls next after each, into an iterator.
//
//go:noinline
func Items[T any](read func(item any, next func() bool) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var item, zero T
		goOn := true
		if err := read(&item, func() bool { goOn = yield(item, nil); return goOn }); err != nil && goOn {
			yield(zero, err)
		}
	}
}

// Elements yields what is in each of pages.
//
//go:noinline
func Elements[P, T any](pages iter.Seq2[P, error], elements func(*P) []T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		pages(func(page P, err error) bool {
			if err != nil {
				var zero T
				return yield(zero, err)
			}
			for _, element := range elements(&page) {
				if !yield(element, nil) {
					return false
				}
			}
			return true
		})
	}
}

// Failure returns an iterator that yields only err.
//
//go:noinline
func Failure[T any](err error) iter.Seq2[T, error] {
	return Items[T](func(any, func() bool) error { return err })
}
