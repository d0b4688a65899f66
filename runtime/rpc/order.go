package rpc

import (
	"context"
	"fmt"
	"sync"
)

// Release ends the turn of the handler that was given ctx, so that later messages can start while it goes on.
// Call it once the handler has read or changed whatever depends on the order of messages.
// It does nothing after the turn has ended, or for a context that is no handler's.
func Release(ctx context.Context) {
	if in := incomingFrom(ctx); in != nil && in.conn.turns.end(&in.turn) {
		in.stepAside()
	}
}

// stepAside lets the next notification run beside this one.
func (in *incoming) stepAside() {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.turn.exclusive && !in.urgent && !in.finished && in.stepBack == nil {
		in.stepBack = in.conn.notifications.StepAside()
	}
}

// AfterReply runs f once the response of the handler that was given ctx is queued, so that whatever f sends follows
// it on the wire. The handler's turn has ended by then, and ctx stays usable until f returns.
//
// For a notification, f runs when the handler has returned. For a call that gets no response, it does not run.
// Where the response is queued already, or ctx is no handler's, it runs at once.
func AfterReply(ctx context.Context, f func()) {
	if in := incomingFrom(ctx); in != nil {
		in.mu.Lock()
		waits := !in.finished
		if waits {
			in.afterReply = append(in.afterReply, f)
		}
		if in.mu.Unlock(); waits {
			return
		}
	}
	f()
}

// finish follows the handler and its response. It runs what AfterReply was given, if run is set.
func (in *incoming) finish(run bool) {
	in.mu.Lock()
	in.finished = true
	functions, stepBack := in.afterReply, in.stepBack
	if run && functions != nil && stepBack == nil && in.turn.exclusive && !in.urgent {
		stepBack = in.conn.notifications.StepAside()
	}
	in.mu.Unlock()
	if stepBack != nil {
		defer stepBack()
	}
	for _, f := range functions {
		if run {
			in.runAfterReply(f)
		}
	}
	if in.cancel != nil {
		in.cancel(nil)
	}
}

func (in *incoming) runAfterReply(f func()) {
	defer func() {
		if err := panicked(recover(), nil); err != nil {
			in.conn.logFailure(in, err)
		}
	}()
	f()
}

// Hold returns a context for a call whose result must be recorded before the peer's next messages are handled, such as
// the id of a new session. Whatever follows the response to a call made with it is kept back until done is called.
// Cancels are not, and nor are the responses to further calls made with that context.
func Hold(ctx context.Context) (_ context.Context, done func()) {
	h := new(hold)
	return context.WithValue(ctx, holdKey{}, h), h.end
}

type holdKey struct{}

// A hold has a turn on each connection where a response has come for it.
type hold struct {
	mu    sync.Mutex
	ended bool
	turns map[*Conn]*turn
}

// deliver hands o to done, and begins h's turn after it.
func (h *hold) deliver(c *Conn, w waiter, o outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	holding := !h.ended && h.turns[c] != nil
	w.atOnce = w.atOnce || holding
	if c.deliver(w, o); !h.ended && !holding {
		if h.turns == nil {
			h.turns = map[*Conn]*turn{}
		}
		h.turns[c] = &turn{exclusive: true}
		c.turns.add(h.turns[c], true)
	}
}

func (h *hold) end() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.ended = true
	for c, t := range h.turns {
		c.turns.end(t)
	}
}

// logSlowTurn reports the turn of in, which is nil for that of a Hold.
func (c *Conn) logSlowTurn(in *incoming) {
	if in == nil {
		c.set.logger.WarnContext(c.values, fmt.Sprintf("rpc: a Hold has kept later messages back for %v; call the function that rpc.Hold returned", slowTurn))
		return
	}
	c.set.logger.WarnContext(c.values, fmt.Sprintf("rpc: a handler has held up later messages for %v; call rpc.Release(ctx) in it "+
		"once their order no longer matters, or give the method \"concurrent: true\" in its table", slowTurn), "method", brief(in.method))
}
