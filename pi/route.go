package pi

import (
	"context"
	"fmt"
	"strconv"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// A Result is what a call answers. The zero Result is void, which differs from null.
type Result = wire.Optional[wire.Value]

// A Route leads from a client to the server's own services, or to those of one attachment.
// It never moves to another attachment, so a call cannot reach a session it was not meant for.
type Route struct {
	client *Client
	target piv8.Target
	ctx    context.Context
	cancel context.CancelCauseFunc // nil for the server's route
}

type listener struct {
	route   *Route
	receive func(wire.Value)
}

// An exchange is what a call needs while it waits, and can leave to the next.
type exchange struct {
	request piv8.Request
	answer  chan piv8.Response
}

// Client returns the connection that r belongs to.
func (r *Route) Client() *Client { return r.client }

// Target returns a copy of the target that r's requests carry.
func (r *Route) Target() piv8.Target {
	if session, ok := r.target.(*piv8.SessionTarget); ok {
		return new(*session)
	}
	return &piv8.ServerTarget{ServerID: r.client.id}
}

// Context returns a context that ends with the attachment or the connection.
// Its context.Cause matches [ErrDetached] or [ErrClosed].
func (r *Route) Context() context.Context { return r.ctx }

// Call sends call and waits for its answer. The server's refusal is an [*Error].
// A call that is invalid or too large fails with a [*wire.Error] and is not sent.
// When ctx ends first, Call asks the server to cancel and returns ctx.Err() at once.
func (r *Route) Call(ctx context.Context, call chord.Call) (Result, error) {
	c := r.client
	payload, err := chord.CallCodec.EncodeValue(call, c.settings.options...)
	if err != nil {
		return Result{}, err
	}
	x, ok := c.exchanges.Get().(*exchange)
	if !ok {
		x = &exchange{answer: make(chan piv8.Response, 1)}
	}
	request, answer := &x.request, x.answer
	request.Target, request.Call = r.target, payload
	if err := c.send(ctx, request, answer); err != nil {
		return Result{}, err
	}
	select {
	case response := <-answer:
		switch response := response.(type) {
		case *piv8.ResponseOK:
			x.request = piv8.Request{}
			c.exchanges.Put(x)
			return response.Result, nil
		case *piv8.ResponseError:
			return Result{}, received(response.Error)
		}
		return Result{}, c.Err()
	case <-ctx.Done():
		// A cancel is shorter than its request, so it can be encoded and its memory is bounded.
		_ = c.sendNow(&piv8.Cancel{ID: request.ID, Target: r.target})
		return Result{}, ctx.Err()
	}
}

// send gives request the next id and queues it, once there is room.
func (c *Client) send(ctx context.Context, request *piv8.Request, answer chan piv8.Response) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	room := c.settings.roomFor(request.Call.Size())
	if room > 0 {
		room += targetSize
	}
	if c.out.Reserve(ctx, room) != nil {
		return c.awaitEnd(ctx)
	}
	c.mu.Lock()
	if c.ended {
		c.mu.Unlock()
		c.out.Unreserve(room)
		return c.Err()
	}
	request.ID = numbered("request-", c.requests+1)
	err := unfit(c.out.Fill(room, c.frame(request)))
	if err == nil {
		c.requests++
		c.pending[request.ID] = answer
	}
	alone := len(c.pending) == 1
	c.mu.Unlock()
	c.out.Flush(alone)
	return err
}

// targetSize is about the most that a request's id and target take.
const targetSize = 192

// awaitEnd is for a call that could not be queued: either ctx has ended, or the connection is about to.
func (c *Client) awaitEnd(ctx context.Context) error {
	if err := await(ctx, c.Done()); err != nil {
		return err
	}
	return c.Err()
}

func numbered(prefix string, n uint64) string {
	return string(strconv.AppendUint(append(make([]byte, 0, 32), prefix...), n, 10))
}

// NewSubscriptionID returns an id that it has not returned before on this connection.
func (r *Route) NewSubscriptionID() string {
	c := r.client
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscriptions++
	return numbered("service-", c.subscriptions)
}

// Listen passes the updates of subscription id to receive, until stop is called or r ends.
// It sends nothing: call it before the call that subscribes. It fails where r has ended or
// the connection already listens for id.
//
// receive runs on the connection's reader, in wire order, perhaps before that call has
// returned. It must not block or wait for a call. An update that was on its way to receive
// may still arrive just after stop has returned.
func (r *Route) Listen(id string, receive func(update wire.Value)) (stop func(), err error) {
	c, l := r.client, &listener{r, receive}
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := context.Cause(r.ctx); err != nil {
		return nil, err
	}
	if c.listeners[id] != nil {
		return nil, fmt.Errorf("pi: subscription id %q is in use", id)
	}
	c.listeners[id] = l
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.listeners[id] == l {
			delete(c.listeners, id)
		}
	}, nil
}

func sameTarget(a, b piv8.Target) bool {
	switch a := a.(type) {
	case *piv8.ServerTarget:
		b, ok := b.(*piv8.ServerTarget)
		return ok && *a == *b
	case *piv8.SessionTarget:
		b, ok := b.(*piv8.SessionTarget)
		return ok && *a == *b
	}
	return false
}
