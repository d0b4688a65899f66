package reconnect

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/service"
)

// ErrOutcomeUnknown is matched by the error of a call whose connection ended before
// its answer came. The server may have run it, or may not. The call is not repeated.
var ErrOutcomeUnknown = errors.New("the outcome of the call is unknown")

// A Route leads to the server's own services, or to those of one session, on whichever connection
// the client has. It is a service.Caller, and safe for concurrent use.
type Route struct {
	client    *Client
	sessionID string // empty for the server's route

	// Guarded by client.mu.
	live    *link // on the latest connection
	refusal error // of the latest try to attach
	ended   error
}

var _ service.Caller = (*Route)(nil)

// A link is a Route on one connection.
type link struct {
	route    *pi.Route
	consumer *consumer.Consumer
}

func newLink(route *pi.Route) *link { return &link{route, consumer.New(route)} }

// usable reports whether l is there and has not ended.
func (l *link) usable() bool { return l != nil && l.route.Context().Err() == nil }

// await waits until r has a link.
func (r *Route) await(ctx context.Context) (*link, error) {
	for c := r.client; ; {
		c.mu.Lock()
		l, ended, cause, changed := r.live, cmp.Or(c.Err(), r.ended), cmp.Or(c.state.Err, r.refusal), c.changed
		c.mu.Unlock()
		switch {
		case ended != nil:
			return nil, ended
		case l.usable():
			return l, nil
		case ctx.Err() != nil && cause != nil:
			// Not %w: the cause must not pass for the client's end, or for an answer to a call.
			return nil, fmt.Errorf("%w, while reconnecting after: %s", ctx.Err(), cause.Error())
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		select {
		case <-changed:
		case <-c.Done():
		case <-ctx.Done():
		}
	}
}

// Call runs a method, at most once. While the client is not connected it waits, with nothing sent.
// A refusal is a *pi.Error. If the connection ends before the answer, the error matches [ErrOutcomeUnknown].
func (r *Route) Call(ctx context.Context, call service.Call) (service.Result, error) {
	l, err := r.await(ctx)
	if err != nil {
		return service.Result{}, err
	}
	result, err := l.consumer.Call(ctx, call)
	if errors.Is(err, pi.ErrClosed) {
		err = fmt.Errorf("%s.%s: %w: %w", call.Service, call.Method, ErrOutcomeUnknown, err)
	}
	return result, err
}

// Catalogue lists the services, in the order they were registered. It waits for a connection that answers.
func (r *Route) Catalogue(ctx context.Context) ([]consumer.Entry, error) {
	for {
		l, err := r.await(ctx)
		if err != nil {
			return nil, err
		}
		if entries, err := l.consumer.Catalogue(ctx); !errors.Is(err, pi.ErrClosed) {
			return entries, err
		}
	}
}
