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
	// Requests and Notifications hold the handlers by method. In JSON-RPC a peer may also send
	// a request's method without an id, and gets no answer.
	Requests, Notifications map[string]Handler

	_ struct{} // forces keyed literals, so that fields can be added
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
// A call's context ends when the peer cancels it, when it is answered, and with the connection.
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
	if h := s.Notifications[r.Method]; h != nil || s.Envelope == DAP {
		return h
	}
	return s.Requests[r.Method]
}
