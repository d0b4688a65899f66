package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
)

// An incoming is a request of the peer's, and the context that leads back to it.
type incoming struct {
	context.Context
	Request
	conn *Conn
	size int64
	// after is closed when the notifications up to this request, and itself if it is one, are handled.
	after <-chan struct{}

	// For a notification:
	handled chan struct{}

	// For a call:
	id     []byte // a handler may change Request
	method string
	key    idKey
	batch  *batch
	ctx    context.Context
	cancel context.CancelCauseFunc
	aside  atomic.Bool // it waits for the peer, and does not count as running
}

type incomingKey struct{}

func incomingFrom(ctx context.Context) *incoming {
	in, _ := ctx.Value(incomingKey{}).(*incoming)
	return in
}

func (in *incoming) Value(key any) any {
	if key == (incomingKey{}) {
		return in
	}
	return in.Context.Value(key)
}

func newIncoming(c *Conn, m *message, after <-chan struct{}) *incoming {
	in := &incoming{conn: c, size: m.cost(), after: after, method: m.method}
	in.Method, in.Notification = m.method, m.kind == notification
	own := append(append(make([]byte, 0, len(m.id)+len(m.body)), m.id...), m.body...)
	if n := len(m.id); n > 0 {
		in.id, in.ID = own[:n:n], own[:n:n]
	}
	if m.body != nil {
		in.Params = own[len(m.id):]
	}
	return in
}

// admitNotification queues in, and returns the channel that is closed when it is handled.
func (c *Conn) admitNotification(in *incoming) <-chan struct{} {
	in.Context, in.handled = c.ctx, make(chan struct{})
	in.after = in.handled
	c.active.Add(1)
	c.notifications.Add(in, in.size)
	return in.handled
}

func (c *Conn) runNotification(in *incoming) {
	err := errNoReturn
	defer func() {
		if err = panicked(recover(), err); err != nil {
			c.logFailure(in, err)
		}
		close(in.handled)
		c.notifications.Release(in.size)
		c.retire()
	}()
	if c.lane.advance(); c.ctx.Err() != nil {
		err = nil
		return
	}
	_, err = c.serve(in, &in.Request)
}

func (c *Conn) admitCall(in *incoming, b *batch) {
	// The connection ends its calls one by one, so their contexts need not be tied to its own.
	in.Context, in.key, in.batch = c.values, keyOf(in.id), b
	in.ctx, in.cancel = context.WithCancelCause(in)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open == nil {
		return
	}
	b.expect()
	c.open[in], c.byID[in.key] = struct{}{}, in
	c.active.Add(1)
	c.calls.Add(in, in.size)
}

func (c *Conn) runCall(in *incoming) {
	var result []byte
	err := errNoReturn
	defer func() {
		c.answer(in, result, panicked(recover(), err))
		c.calls.Release(in.size)
		c.retire()
	}()
	if c.lane.follow(in.ctx, in.after); c.ctx.Err() == nil {
		result, err = c.serve(in.ctx, &in.Request)
	}
}

// withdraw answers for a cancelled call that waits its turn, and does not run it. The caller has stopped
// counting it, so were it to stay, calls that time out would fill MaxPendingBytes and hide all later cancels.
func (c *Conn) withdraw(in *incoming) {
	freed := in.size - int64(len(in.id)) - callOverhead
	if !c.calls.Withdraw(func(other *incoming) bool { return other == in }, freed) {
		return
	}
	c.mu.Lock()
	if c.open != nil { // else endCalls is reading it
		in.id, in.Request = bytes.Clone(in.id), Request{} // the id shares its memory with the parameters
	}
	c.mu.Unlock()
	go func() {
		c.answer(in, nil, errCancelled)
		c.calls.Release(in.size - freed)
		c.retire()
	}()
}

// retire ends the count of a request.
func (c *Conn) retire() {
	if c.active.Add(-1); isClosed(c.unanswerable) {
		signal(c.retired)
	}
}

var errNoReturn = errors.New("the handler has ended its goroutine")

// panicked returns an error for what recover gave, or else err.
func panicked(value any, err error) error {
	if value == nil {
		return err
	}
	return fmt.Errorf("panic: %v\n%s", value, debug.Stack())
}

// dispatch is the Handler inside the interceptors, for what is incoming.
func (c *Conn) dispatch(ctx context.Context, r *Request) (result json.RawMessage, err error) {
	defer func() { err = panicked(recover(), err) }()
	h := c.service.handlerFor(r)
	switch {
	case h != nil:
		result, err = h(ctx, r)
	case c.set.fallback != nil && !c.isCancel(r.Method):
		result, err = c.set.fallback(ctx, r)
	default:
		err = MethodNotFound(r.Method)
	}
	if c.isCancel(r.Method) && hasCode(err, CodeMethodNotFound) {
		return nil, nil // the connection has done what it asks
	}
	return result, err
}

func (c *Conn) isCancel(method string) bool { return method != "" && method == c.service.Cancel.Method }

func hasCode(err error, code int) bool {
	e := travelling(err)
	return e != nil && e.Code == code
}

// answer sends what a call's handler has returned, unless the end of the connection came first.
func (c *Conn) answer(in *incoming, result []byte, err error) {
	c.mu.Lock()
	if c.open == nil {
		c.mu.Unlock()
		return
	}
	if delete(c.open, in); c.byID[in.key] == in {
		delete(c.byID, in.key)
	}
	alone := len(c.open) == 0
	c.replies.Add(1)
	c.mu.Unlock()
	defer c.replies.Done()
	m := c.responseTo(in, result, err)
	if in.cancel(nil); c.service.Cancel.Unanswered && errors.Is(context.Cause(in.ctx), errCancelled) {
		c.reply(nil, in.batch, alone)
	} else {
		c.reply(&m, in.batch, alone)
	}
}

func (c *Conn) responseTo(in *incoming, result []byte, err error) message {
	envelope := c.service.Envelope
	if err == nil {
		result, err = oneLine("the result", result)
	}
	var m message
	switch fault := travelling(err); {
	case err == nil:
		m = envelope.success(in.id, in.method, result)
	case fault != nil:
		m, err = envelope.failure(in.id, in.method, fault), nil
	case in.ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, errCancelled)):
		m, err = envelope.failure(in.id, in.method, &Error{Code: CodeCancelled, Message: cancelledMessage}), nil
	}
	if err == nil && !c.out.fits(&m) {
		err = tooLarge(c.set.MaxMessageBytes)
	}
	if err != nil {
		c.logFailure(in, err)
		return envelope.failure(in.id, in.method, &Error{Code: CodeInternal, Message: "internal error"})
	}
	return m
}

// reply sends a response, or gives it to its batch. m is nil for a call that gets none.
func (c *Conn) reply(m *message, b *batch, alone bool) {
	if b != nil {
		m = b.collect(m, c.service.Envelope, c.set.MaxMessageBytes)
	}
	if m == nil {
		return
	}
	// Either fails only with the output, which Wait reports.
	if c.out.reserve(c.ctx, m, callHandler) == nil {
		_ = c.out.put(m, alone, nil)
	} else {
		_ = c.out.add(m) // the connection is ending, and still writes what is queued
	}
}

// logFailure logs what the peer is not told.
func (c *Conn) logFailure(in *incoming, err error) {
	level := slog.LevelError
	switch fault, ok := errors.AsType[*Error](err); {
	case ok && fault == nil:
		err = errors.New("its error holds a nil *rpc.Error; return nil itself for success")
	case hasCode(err, CodeMethodNotFound) || c.ctx.Err() != nil && errors.Is(err, context.Canceled):
		level = slog.LevelDebug
	case hasCode(err, CodeInvalidParams) || hasCode(err, CodeInvalidRequest):
		level = slog.LevelWarn
	}
	c.set.logger.Log(in, level, "rpc: a handler has failed", "method", fmt.Sprintf("%.200s", in.method), "error", err)
}
