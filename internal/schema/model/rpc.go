package model

import (
	"slices"

	"github.com/protogen/protogen/internal/diag"
)

// An RPC is a method table: what the two sides of a connection may send each other.
type RPC struct {
	Pos      diag.Pos
	Envelope Envelope
	// Sides holds two different names.
	Sides [2]string
	// Cancel is nil where the protocol has no way to cancel a call.
	Cancel *Cancel
	// Methods is in the order written. Two have one name only where they have no sender
	// in common, or where one is a notification and the other is not.
	Methods []*RPCMethod
}

// An Envelope is what a protocol puts around parameters and results. Its value is the table's word for it.
type Envelope string

// The envelopes.
const (
	EnvelopeJSONRPC Envelope = "jsonrpc"
	EnvelopeBare    Envelope = "bare"
	EnvelopeDAP     Envelope = "dap"
)

// Both is the sender of a method that either side may send.
const Both = "both"

// Cancel is the table's "cancel".
type Cancel struct {
	Method string
	// Declared is the table's entry for Method, which a selection may have left without its schemas.
	// Where it is nil, the method is a notification from both sides.
	Declared *RPCMethod
	// ID is the JSON Pointer at which its parameters hold the id of the call.
	ID string
	// Unanswered is "answer: false": a call that was cancelled gets no response.
	Unanswered bool
}

// An RPCMethod is an entry of a method table.
type RPCMethod struct {
	Label
	// Stem is the name that the protocol's own types give the method, such as CallTool for
	// tools/call, or empty. Unlike GoName, it gives way where it is taken.
	Stem string
	// From is the side that sends the method, or Both. The result travels the other way.
	From string
	// Params is nil for a method that takes none.
	Params *Schema
	// Notification is set where nothing comes back. A table says so by having no "result".
	Notification bool
	// Result is nil for a notification, and where the response holds nothing: "result: null".
	Result *Schema
	// Positional holds the keys of Params, an object, in the order in which their values
	// travel as an array. It is nil where Params travels as it is.
	Positional []string
	// ByName is "byName: true": beside Positional, the object may travel too.
	ByName bool
}

// SentBy reports whether side may send m.
func (m *RPCMethod) SentBy(side string) bool { return m.From == side || m.From == Both }

// Other returns the side that is not side.
func (r *RPC) Other(side string) string {
	if side == r.Sides[0] {
		return r.Sides[1]
	}
	return r.Sides[0]
}

// Schemas returns the schemas of all parameters and results. r may be nil.
func (r *RPC) Schemas() []*Schema {
	if r == nil {
		return nil
	}
	var schemas []*Schema
	for _, m := range r.Methods {
		schemas = append(schemas, m.Params, m.Result)
	}
	return slices.DeleteFunc(schemas, func(s *Schema) bool { return s == nil })
}
