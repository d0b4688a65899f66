package model

import (
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/doc"
)

// An Endpoint is what an operation is over HTTP.
type Endpoint struct {
	// ID is the operationId, which may be empty. Method is in upper case.
	ID, Method, Path string
	// Stem is the name that the operation's types start with. No other operation has it.
	Stem, GoName string
	Tags         []string
	// Served is set where the described application answers the operation, which it does not for a webhook or a callback.
	Served bool
	// FromHost is set where the described application makes the request.
	FromHost bool
	// Servers holds the operation's own URLs, with the defaults of their variables filled in. It is nil where those of the API apply.
	Servers []string
	// Security holds the alternatives, of which a request must meet one. It is empty where anyone may call.
	Security []Requirement
	// Pagination is the value of x-pagination, and Pageable that of x-ms-pageable. Each may be nil.
	Pagination, Pageable *doc.Node

	// The rest is complete only where the document was loaded with its whole operations.

	Parameters []*Parameter
	// Params is a closed object with a property for each of Parameters, or nil where there are none.
	Params *Schema
	// Bodies holds the request's body in each media type, the preferred one first.
	Bodies       []*Body
	BodyRequired bool
	Responses    []*Response
	// Result is a union of the successes' preferred bodies where those differ, and otherwise nil.
	Result *Schema
}

// A Requirement is some schemes that a request must all meet. An empty one lets anyone call.
type Requirement []SchemeUse

// A SchemeUse is a security scheme and the scopes that it must grant.
type SchemeUse struct {
	*Scheme
	Scopes []string
}

// A Scheme is a way to send a credential.
type Scheme struct {
	Name string
	// Type is "bearer", which OAuth and OpenID Connect are too, "basic", "apiKey", "mutualTLS", or another scheme of HTTP in lower case.
	Type string
	// In and Key say where an API key travels. For another scheme of HTTP, Key is how the document spells it.
	In, Key string
}

// A Parameter is one of a request, or a header of a response.
type Parameter struct {
	Label
	// Key is the parameter's property in the endpoint's Params.
	Key string
	// In is "path", "query", "header", "cookie" or "querystring".
	In string
	Serialization
	Required bool
	Schema   *Schema
}

// A Serialization is how a parameter, or a field of a form, is written.
type Serialization struct {
	// Style is one of OpenAPI's, or "tabDelimited". It is empty for a field of a form that names none.
	Style                  string
	Explode, AllowReserved bool
	// MediaType is set on a parameter that has "content", and on a field of a form that has a "contentType".
	MediaType string
}

// A Body is that of a request or a response in one media type.
type Body struct {
	Pos       diag.Pos
	MediaType string
	Encoding  Encoding
	// Schema describes the value, or one item of a stream. It is nil for a file.
	Schema *Schema
	// WholeEvents is set where Schema describes a server-sent event with its name, and not only its data.
	WholeEvents bool
	// Fields holds what the document says of a form's single fields.
	Fields map[string]Serialization
}

// An Encoding is a way to write a body. The lower ones are preferred.
type Encoding uint8

// The encodings.
const (
	JSON Encoding = iota
	CBOR
	Form
	Multipart
	Text
	// File is for the media types that we do not read.
	File
	Events
	Lines
)

// IsStream reports whether a body is a series of items.
func (e Encoding) IsStream() bool { return e >= Events }

// A Response is one of an operation's.
type Response struct {
	Label // its Name is a status such as "200", "4XX" or "default"
	// Success is set for a status of 2xx, and for the one that stands in for those where there is none.
	Success bool
	Headers []*Parameter
	// Bodies has the preferred one first.
	Bodies []*Body
}

// Body returns the preferred body that is a stream, or that is none. It returns nil where there is no such body.
func (r *Response) Body(stream bool) *Body {
	if i := slices.IndexFunc(r.Bodies, func(b *Body) bool { return b.Encoding.IsStream() == stream }); i >= 0 {
		return r.Bodies[i]
	}
	return nil
}

// HasHeader reports whether r declares a header.
func (r *Response) HasHeader(name string) bool {
	return slices.ContainsFunc(r.Headers, func(h *Parameter) bool { return strings.EqualFold(h.Name, name) })
}

// Schemas returns all that e has. Some may be nil.
func (e *Endpoint) Schemas() []*Schema {
	if e == nil {
		return nil
	}
	schemas, bodies := []*Schema{e.Params, e.Result}, slices.Clone(e.Bodies)
	for _, r := range e.Responses {
		bodies = append(bodies, r.Bodies...)
		for _, h := range r.Headers {
			schemas = append(schemas, h.Schema)
		}
	}
	for _, b := range bodies {
		schemas = append(schemas, b.Schema)
	}
	return schemas
}

// Annotations that the loader gives to schemas of API documents.
const (
	// OneWayKey lists the keys that were taken out of "required" since they are readOnly or writeOnly. They are still required in one direction.
	OneWayKey = "x-required-one-way"
	// TagAliasKey is the value of an enum that only the name of a discriminator's variant has put there. It is read, and never written.
	TagAliasKey = "x-tag-alias"
	// ByStatusKey marks the union of an operation's successes, whose variants the status tells apart however alike they are. On a variant it has that status.
	ByStatusKey = "x-by-status"
)
