package model

import (
	"slices"

	"github.com/protogen/protogen/internal/diag"
)

// A Document is a loaded file with everything it refers to.
type Document struct {
	File string
	// Root is the file's own schema, or the one that Options.Pointer names. It is nil
	// where Options.Select is used without "#". That of an API document has only a title
	// and a description.
	Root *Schema
	// Defs holds the file's definitions, nested ones too, in the order written; or the selected
	// ones. Those of an API document are its components, and then what its operations name.
	Defs []*Schema
	// All holds every schema loaded, in the order met.
	All []*Schema
	// Services holds x-services.
	Services []*Service
	// RPC is the method table, or nil. An OpenRPC document is its own.
	RPC *RPC
	// API is nil for a plain schema, and where only schemas of a document are loaded.
	API *API
	// Bodies holds the way that each body travels which an HTTP operation spells out: Received for a request.
	Bodies   map[*Schema]Direction
	Warnings diag.Warnings
}

// Roots returns the schemas that d names directly. Some may be nil.
func (d *Document) Roots() []*Schema {
	roots := slices.Concat([]*Schema{d.Root}, d.Defs, d.RPC.Schemas())
	for _, service := range d.Services {
		slots := slices.Clone(service.States)
		for _, m := range service.Methods {
			slots, roots = append(slots, m.Args...), append(roots, m.Result)
		}
		for _, slot := range slots {
			roots = append(roots, slot.Schema)
		}
	}
	if d.API != nil {
		for _, op := range d.API.Operations {
			roots = append(roots, op.Schemas()...)
		}
	}
	return roots
}

// An API is what an OpenAPI, AsyncAPI or OpenRPC document says besides its schemas.
type API struct {
	// Format is the kind of document and its version, such as "OpenAPI 3.1".
	Format string
	// Operations is empty for OpenRPC, whose methods are in Document.RPC.
	Operations []*Operation
	// Servers holds the URLs of an HTTP API, with the defaults of their variables filled in.
	Servers []string
	// Incomplete is set where a payload was skipped, since it is not JSON.
	Incomplete bool
}

// An Operation is an exchange of messages with the application that a document describes.
type Operation struct {
	// The Name is how the wire knows it, such as "POST /loads" or "send orders".
	// No other operation has it.
	Label
	Messages []*Message
	// HTTP is nil for an operation of AsyncAPI.
	HTTP *Endpoint
}

// Schemas returns all that op has. Some may be nil.
func (op *Operation) Schemas() []*Schema {
	schemas := op.HTTP.Schemas()
	for _, m := range op.Messages {
		schemas = append(schemas, m.Schema)
	}
	return schemas
}

// A Message is a body, or the payloads that an operation may carry.
type Message struct {
	Pos diag.Pos
	// Role tells it from the operation's other messages: "request", "response 200", "message"
	// or "reply", and then the media type where one role has several.
	Role      string
	Direction Direction
	// Optional is set on a request's body that may be left out.
	Optional bool
	// Schema may be one of Defs, or a bare reference to one.
	Schema *Schema
}

// A Direction is the way that a message travels, as the described application sees it.
type Direction uint8

// The directions. A request is Received, and that of a webhook or a callback is Sent.
const (
	Received Direction = 1 << iota
	Sent
)
