package rpc

import (
	"context"
	"encoding/json"
)

// A Service is one side of a protocol: how it speaks, and the methods that it answers. Generated
// Serve functions make one. It may be changed until its first [NewConn], and then serve many.
type Service struct {
	Envelope Envelope
	Cancel   Cancel
	// Requests and Notifications hold the handlers by method.
	Requests, Notifications map[string]Handler
	// RequestRules and NotificationRules hold what is special about a method, whichever side sends it.
	RequestRules, NotificationRules map[string]Rules

	// Sequential has each request wait for the turns of the requests before it.
	Sequential bool
	// Concurrent ends the turn of every request as it starts.
	Concurrent bool
	// RequestsNeedID refuses a request whose id is null or absent. Otherwise, as JSON-RPC
	// has it, one without an id runs and gets no answer.
	RequestsNeedID bool
	// IgnoreInvalid sends no response to input that is no message and has no id. It is only logged.
	IgnoreInvalid bool
	// Tolerant passes on parameters that are not UTF-8, for codecs that mend them.
	Tolerant bool
	// Secrets keeps the text of an invalid message out of the log where that looks like JSON, since it may hold a password.
	Secrets bool

	_ struct{} // forces keyed literals, so that fields can be added
}

// Rules are what a method table says of a method's behaviour.
type Rules struct {
	// Concurrent ends the turn of its handler as that starts.
	Concurrent bool
	// Uncancellable is set on a request for which no cancel is sent or heeded.
	Uncancellable bool
	// ReceiverCancels is set on a request that its receiver may end by sending the protocol's cancel.
	ReceiverCancels bool
	// DefaultResult is the JSON that answers a request for which there is no handler, or is empty.
	DefaultResult string
	// Cancels is set on a method that ends earlier calls.
	Cancels *Cancels

	_ struct{}
}

// Cancels says which earlier calls a method ends: those of Method whose parameters have the same key as its own.
type Cancels struct {
	Method string
	// Key holds JSON Pointers into the cancelling method's parameters, of which the first that leads to a value counts.
	// TargetKey is the same for those of Method. Without them, all calls of Method end.
	Key, TargetKey []string
	// Result is the JSON that answers for a handler that then returns its context's error. Without it, that is [CodeCancelled].
	Result string

	_ struct{}
}

// A Request is a call or a notification, with its parameters as JSON text.
type Request struct {
	Method string
	// Params is nil where there are none.
	Params json.RawMessage
	// ID is the id of an incoming call, as it was sent.
	ID           json.RawMessage
	Notification bool
	// Outgoing is set on what this side sends. Only an [Interceptor] sees that.
	Outgoing bool

	_ struct{}
}

// A Handler answers a request with JSON text, or nil for nothing. An [*Error] in what it returns
// is sent to the peer. Any other error, or a panic, is logged and sent as a bare [CodeInternal].
//
// A call's context ends when the peer cancels it, when it is answered (but see [AfterReply]), and with the connection.
// A notification's ends with the connection.
type Handler func(ctx context.Context, r *Request) (json.RawMessage, error)

// An Interceptor stands around every request, in both directions. It calls next to go on,
// and may change the context, the parameters and the outcome.
type Interceptor func(ctx context.Context, r *Request, next Handler) (json.RawMessage, error)

// ConnFrom returns the connection of the handler that was given ctx, or nil.
func ConnFrom(ctx context.Context) *Conn {
	if in := incomingFrom(ctx); in != nil {
		return in.conn
	}
	return nil
}

// RequestFrom returns the request of the handler that was given ctx, or nil.
func RequestFrom(ctx context.Context) *Request {
	if in := incomingFrom(ctx); in != nil {
		return &in.Request
	}
	return nil
}

// handlerFor returns nil where s does not know r's method.
func (s *Service) handlerFor(r *Request) Handler {
	if !r.Notification {
		return s.Requests[r.Method]
	}
	if h := s.Notifications[r.Method]; h != nil || s.Envelope.layout().Kind != "" {
		return h
	}
	return s.Requests[r.Method]
}
