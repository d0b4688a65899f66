package rpc

import (
	"context"
	"encoding/json"
	"fmt"
)

// Call calls a method with JSON text, or nil for no parameters, and returns the result's text. It is for
// methods outside the table: a generated caller also checks both. A failure at the peer is an [*Error].
//
// When ctx ends first, Call sends the protocol's cancel and returns ctx.Err().
func (c *Conn) Call(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	if c == nil {
		return nil, noPeer(method)
	}
	return c.send(ctx, &Request{Method: method, Params: params, Outgoing: true})
}

// Notify is [Conn.Call] for a notification. It returns once that is queued, which
// takes time only where the peer is behind. [Conn.Close] writes what is queued.
func (c *Conn) Notify(ctx context.Context, method string, params json.RawMessage) error {
	if c == nil {
		return noPeer(method)
	}
	_, err := c.send(ctx, &Request{Method: method, Params: params, Notification: true, Outgoing: true})
	return err
}

// noPeer is the error of a call on the nil that [ConnFrom] returns outside a connection, as in a handler that serves an MCP tool.
func noPeer(method string) error {
	return fmt.Errorf("%s: there is no peer to call, since the context is not that of a connection's handler: %w", method, ErrClosed)
}

// An outcome is what a call waits for.
type outcome struct {
	result []byte
	err    error
}

// A waiter is a call that waits for its response.
type waiter struct {
	done   chan<- outcome
	method string
	// atOnce is set where a handler has made the call during its turn, which the notifications before the response may be waiting for.
	atOnce bool
	hold   *hold
}

// deliver hands o to w once the notifications before it have ended their turns.
func (c *Conn) deliver(w waiter, o outcome) {
	if w.atOnce {
		w.done <- o
	} else {
		c.turns.deliver(w.done, o)
	}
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
	k := request
	if r.Notification {
		k = notification
	}
	m, err := c.layout.outgoing(k, nil, r.Method, params)
	if err != nil {
		return nil, err
	}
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
// another to answer, so the call waits behind no other and the handler does not count towards MaxCalls.
func (c *Conn) callBack(ctx context.Context, m *message, by *incoming) ([]byte, error) {
	c.callbacks.Add(1)
	defer c.callbacks.Add(-1)
	signal(c.calledBack)
	if !by.turn.exclusive && by.ctx.Err() == nil && by.aside.CompareAndSwap(false, true) {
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
	w := waiter{done: done, method: m.method, atOnce: by != nil && !c.turns.isOver(&by.turn)}
	w.hold, _ = ctx.Value(holdKey{}).(*hold)
	err := c.out.put(m, c.quiet(), func(seq int64) error {
		id = seq
		return c.expect(id, w)
	})
	if err != nil {
		return nil, err
	}
	select {
	case o := <-done:
		return o.result, o.err
	case <-ctx.Done():
		if c.claim(id).done != nil {
			c.cancelOutgoing(id, m.method)
		}
		return nil, ctx.Err()
	}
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

// expect has the response with id go to w.
func (c *Conn) expect(id int64, w waiter) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cut == nil {
		c.waiting[id] = w
	}
	return c.cut
}

// claim ends the wait for the response with id. It returns the zero waiter where there is none.
func (c *Conn) claim(id int64) waiter {
	c.mu.Lock()
	defer c.mu.Unlock()
	w := c.waiting[id]
	delete(c.waiting, id)
	return w
}

// cutCalls fails the calls that wait for a response, and all later ones.
func (c *Conn) cutCalls(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cut != nil {
		return
	}
	c.cut = closedBy(cause)
	close(c.unanswerable)
	for _, w := range c.waiting {
		c.deliver(w, outcome{err: c.cut})
	}
	clear(c.waiting)
}
