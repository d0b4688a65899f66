package pi

import (
	"context"
	"sync/atomic"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
)

// A Handler answers calls concurrently: one that blocks holds up no other.
//
// ctx ends when the client cancels the call, the connection ends, or ServeCall returns.
// See [Error] for what the client learns of an error. A panic fails that one call.
type Handler interface {
	ServeCall(ctx context.Context, req *Request) (Result, error)
}

// HandlerFunc makes a [Handler] of a function.
type HandlerFunc func(ctx context.Context, req *Request) (Result, error)

// ServeCall calls f.
func (f HandlerFunc) ServeCall(ctx context.Context, req *Request) (Result, error) { return f(ctx, req) }

// A Request is a call that a server has admitted.
type Request struct {
	// Call has its arguments still encoded, so passing it on costs a copy.
	Call chord.Call
	// Conn is the connection that the call came on.
	Conn *Conn
	// Attachment is the route of a session call, and nil for a server call.
	Attachment *Attachment

	id      string
	target  piv8.Target
	size    int64
	handler Handler
	ctx     callContext
	turn    chan struct{} // for an attach or detach: closed when those before it are answered
	skip    atomic.Bool   // it was cancelled while full output may have kept it from starting

	// Guarded by Conn.mu.
	answered      bool
	subscriptions []*Subscription // made by this call
}

type requestKey struct{}

// RequestFrom returns the request that a handler's context belongs to.
func RequestFrom(ctx context.Context) (*Request, bool) {
	req, ok := ctx.Value(requestKey{}).(*Request)
	return req, ok
}

// orNoServices puts a handler that knows no service in place of nil.
func orNoServices(h Handler) Handler {
	if h != nil {
		return h
	}
	return HandlerFunc(func(_ context.Context, req *Request) (Result, error) {
		return Result{}, Errorf(CodeServiceNotAllowed, "No service %.100q answers here", req.Call.ServiceID)
	})
}
