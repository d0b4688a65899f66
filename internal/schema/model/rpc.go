package model

import (
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/doc"
)

// An RPC is a method table: what the two sides of a connection may send each other.
type RPC struct {
	Pos      diag.Pos
	Envelope envelope.Format
	// Sides holds two different names.
	Sides [2]string
	// Cancel is nil where the protocol has no way to cancel a call.
	Cancel *Cancel
	// Sequential has requests wait for each other, and Concurrent ends the turn of each as it starts.
	Sequential, Concurrent bool
	// RequestsNeedID refuses a request whose id is null or absent.
	RequestsNeedID bool
	// IgnoreInvalid holds the sides that do not answer input that is no message.
	IgnoreInvalid []string
	// Methods is in the order written. Two have one name only where they have no sender
	// in common, or where one is a notification and the other is not.
	Methods []*RPCMethod
}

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

	// Concurrent ends the handler's turn as it starts.
	Concurrent bool
	// Uncancellable is "cancellable: false". ReceiverCancels lets the side that receives the request end it with the table's cancel.
	Uncancellable, ReceiverCancels bool
	// DefaultResult, if set, answers the request where no handler does.
	DefaultResult *doc.Node
	// Cancels is set on a method that ends earlier calls.
	Cancels *Cancels
	Errors  []*RPCError
}

// Cancels is a method's "cancels".
type Cancels struct {
	Pos    diag.Pos
	Method string
	// Key is a JSON Pointer into the parameters of both methods, or empty.
	Key string
	// Result, if set, answers for a call that has ended so.
	Result *doc.Node
}

// An RPCError is a failure that a method declares.
type RPCError struct {
	Label
	Code int
	// Message is sent where a handler gives none.
	Message string
	// Data is nil where the error has none.
	Data *Schema
}

// KeyPointers returns the places of a key in m's parameters as they may travel: pointer itself, and its form for an array.
func (m *RPCMethod) KeyPointers(pointer string) []string {
	if pointer == "" {
		return nil
	}
	first, _, _ := strings.Cut(pointer[1:], "/")
	i := slices.IndexFunc(m.Positional, func(key string) bool { return Token(key) == first })
	if i < 0 {
		return []string{pointer}
	}
	inArray := "/" + strconv.Itoa(i) + pointer[1+len(first):]
	if m.ByName {
		return []string{pointer, inArray}
	}
	return []string{inArray}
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

// Schemas returns the schemas of all parameters, results and errors. r may be nil.
func (r *RPC) Schemas() []*Schema {
	if r == nil {
		return nil
	}
	var schemas []*Schema
	for _, m := range r.Methods {
		schemas = append(schemas, m.Params, m.Result)
		for _, e := range m.Errors {
			schemas = append(schemas, e.Data)
		}
	}
	return slices.DeleteFunc(schemas, func(s *Schema) bool { return s == nil })
}
