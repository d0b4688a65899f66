package rpc

import (
	"context"
	"encoding/json"
)

// Call calls a method with JSON text, or nil for no parameters, and returns the result's text. It is for
// methods outside the table: a generated caller also checks both. A failure at the peer is an [*Error].
//
// When ctx ends first, Call sends the protocol's cancel and returns ctx.Err().
func (c *Conn) Call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	return c.send(ctx, &Request{Method: method, Params: params, Outgoing: true})
}

// Notify is [Conn.Call] for a notification. It returns once that is queued, which
// takes time only where the peer is behind. [Conn.Close] writes what is queued.
func (c *Conn) Notify(ctx context.Context, method string, params json.RawMessage) error {
	_, err := c.send(ctx, &Request{Method: method, Params: params, Notification: true, Outgoing: true})
	return err
}

// An outcome is what a call waits for.
type outcome struct {
	result []byte
	err    error
	// after is closed when the notifications before the response are handled.
	after <-chan struct{}
}

// transmit is the Handler inside the interceptors, for what is outgoing.
func (c *Conn) transmit(ctx context.Context, r *Request) (json.RawMessage, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	params, err := oneLine("the parameters", r.Params)
	if err != nil {
		return nil, err
	}
	m := message{kind: request, method: r.Method, body: params}
	if len(params) > c.set.MaxMessageBytes {
		return nil, tooLarge(c.set.MaxMessageBytes)
	}
	by := incomingFrom(ctx)
	if by != nil && by.conn != c {
		by = nil
	}
	if !r.Notification {
		return c.call(ctx, &m, by)
	}
	m.kind = notification
	if err := c.out.reserve(ctx, &m, senderOf(by)); err != nil {
		return nil, err
	}
	return nil, c.out.put(&m, false, nil)
}

// call makes a call for the handler of by, which may be nil.
func (c *Conn) call(ctx context.Context, m *message, by *incoming) ([]byte, error) {
	if by != nil {
		return c.callBack(ctx, m, by)
	}
	if !c.window.Take(ctx, m.cost(), c.unanswerable) {
		return nil, c.whyCut(ctx)
	}
	defer c.window.Give(m.cost())
	return c.exchange(ctx, m, nil)
}

// callBack makes a handler's call. The peer may be waiting for that handler, and may need
// another to answer, so the call waits behind no other and the handler holds none back.
func (c *Conn) callBack(ctx context.Context, m *message, by *incoming) ([]byte, error) {
	c.callbacks.Add(1)
	defer c.callbacks.Add(-1)
	signal(c.calledBack)
	switch {
	case senderOf(by) == notificationHandler:
		c.lane.yield()
	case by.handled == nil && by.ctx.Err() == nil && by.aside.CompareAndSwap(false, true):
		defer by.aside.Store(false)
		defer c.calls.StepAside()()
	}
	return c.exchange(ctx, m, by)
}

// exchange sends a request and waits for its response.
func (c *Conn) exchange(ctx context.Context, m *message, by *incoming) ([]byte, error) {
	if err := c.out.reserve(ctx, m, senderOf(by)); err != nil {
		return nil, err
	}
	var id int64
	done := make(chan outcome, 1)
	err := c.out.put(m, c.quiet(), func(seq int64) error {
		id = seq
		return c.expect(id, done)
	})
	if err != nil {
		return nil, err
	}
	select {
	case o := <-done:
		return c.deliver(ctx, o, by)
	case <-ctx.Done():
		if c.claim(id) != nil {
			c.cancelOutgoing(id)
		}
		return nil, ctx.Err()
	}
}

// deliver returns o once the notifications before it are handled. A handler that is one
// of those, or has started ahead of one, does not wait: they might be waiting for it.
func (c *Conn) deliver(ctx context.Context, o outcome, by *incoming) ([]byte, error) {
	if isClosed(o.after) || (by != nil && !isClosed(by.after)) {
		return o.result, o.err
	}
	select {
	case <-o.after:
	case <-c.ctx.Done():
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	return o.result, o.err
}

// quiet reports whether no call waits for a response, and at most one for its handler.
func (c *Conn) quiet() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.waiting) == 0 && len(c.open) <= 1
}

func (c *Conn) whyCut(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.cut
}

// expect sends the response with id to done.
func (c *Conn) expect(id int64, done chan<- outcome) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cut == nil {
		c.waiting[id] = done
	}
	return c.cut
}

// claim ends the wait for the response with id. It returns nil where there is none.
func (c *Conn) claim(id int64) chan<- outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	done := c.waiting[id]
	delete(c.waiting, id)
	return done
}

// cutCalls fails the calls that wait for a response, and all later ones.
func (c *Conn) cutCalls(cause error, after <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cut != nil {
		return
	}
	c.cut = closedBy(cause)
	close(c.unanswerable)
	for _, done := range c.waiting {
		done <- outcome{err: c.cut, after: after}
	}
	clear(c.waiting)
}
