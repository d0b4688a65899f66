package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// An incoming is a request of the peer's, and the context that leads back to it.
type incoming struct {
	context.Context
	Request
	conn *Conn
	size int64
	turn turn
	// urgent is set on a cancel, which waits for no other message.
	urgent        bool
	defaultResult string

	mu         sync.Mutex
	finished   bool
	afterReply []func()
	stepBack   func() // follows a notification that others run beside

	// For a call:
	groups []cancelGroup
	self   [1]*incoming // a list of itself that needs no allocation
	id     []byte       // a handler may change Request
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

func newIncoming(c *Conn, m *message, rules *Rules) *incoming {
	in := &incoming{conn: c, size: m.cost(), method: m.method, urgent: c.isCancel(m.method) || rules.Cancels != nil, defaultResult: rules.DefaultResult}
	in.turn.in, in.turn.exclusive = in, m.kind == notification
	in.turn.concurrent = rules.Concurrent || (m.kind == request && (c.service.Concurrent || in.urgent))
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

func (c *Conn) admitNotification(in *incoming) {
	in.Context = c.ctx
	c.active.Add(1)
	c.notifications.Expect(in.size)
	c.turns.add(&in.turn, in.urgent)
}

// start hands a message whose turn has come to a goroutine.
func (c *Conn) start(in *incoming) {
	switch {
	case in.urgent && in.turn.exclusive:
		go c.runNotification(in)
	case in.turn.exclusive:
		c.notifications.Start(in)
	default:
		c.calls.Start(in)
	}
}

func (c *Conn) runNotification(in *incoming) {
	err := errNoReturn
	defer func() {
		if err = panicked(recover(), err); err != nil {
			c.logFailure(in, err)
		}
		c.turns.end(&in.turn)
		in.finish(true)
		c.notifications.Release(in.size)
		c.retire()
	}()
	if in.turn.concurrent {
		in.stepAside()
	}
	if err = nil; c.ctx.Err() == nil {
		err = errNoReturn
		_, err = c.serve(in, &in.Request)
	}
}

// admitCall reports false, and does nothing, where a call that the peer can still cancel has the same id.
func (c *Conn) admitCall(in *incoming, b *batch) bool {
	// The connection ends its calls one by one, so their contexts need not be tied to its own.
	in.Context, in.key, in.batch = c.values, keyOf(in.id), b
	in.ctx, in.cancel = context.WithCancelCause(in)
	c.mu.Lock()
	defer c.mu.Unlock()
	if earlier := c.byID[in.key]; earlier != nil && earlier.ctx.Err() == nil && !rawjson.IsNothing(in.id) {
		return false
	}
	if c.open != nil {
		b.expect()
		c.open[in], c.byID[in.key] = struct{}{}, in
		c.joinGroups(in)
		c.active.Add(1)
		c.calls.Expect(in.size)
		c.turns.add(&in.turn, in.urgent)
	}
	return true
}

func (c *Conn) runCall(in *incoming) {
	var result []byte
	err := errNoReturn
	defer func() {
		c.answer(in, result, panicked(recover(), err))
		c.calls.Release(in.size)
		c.retire()
	}()
	if c.ctx.Err() == nil {
		result, err = c.serve(in.ctx, &in.Request)
	}
}

// withdraw answers for a cancelled call that waits its turn, and does not run it. The caller has stopped
// counting it, so were it to stay, calls that time out would fill MaxPendingBytes and hide all later cancels.
func (c *Conn) withdraw(in *incoming) {
	freed := in.size - int64(len(in.id)) - callOverhead
	if c.turns.withdraw(&in.turn) {
		c.calls.Shrink(freed)
	} else if !c.calls.Withdraw(func(other *incoming) bool { return other == in }, freed) {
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
	// A cancel needs no handler, since the connection has done what it asks.
	if in := incomingFrom(ctx); in != nil && (in.urgent || in.defaultResult != "") && hasCode(err, CodeMethodNotFound) && travelling(err).from == nil {
		return []byte(in.defaultResult), nil
	}
	return result, err
}

func (c *Conn) isCancel(method string) bool { return method != "" && method == c.service.Cancel.Method }

func hasCode(err error, code int) bool {
	e := travelling(err)
	return e != nil && e.Code == code
}

// answer sends what a call's handler has returned, unless the end of the connection came first, and ends its turn.
func (c *Conn) answer(in *incoming, result []byte, err error) {
	c.mu.Lock()
	if c.open == nil {
		c.mu.Unlock()
		c.turns.end(&in.turn)
		in.finish(false)
		return
	}
	if delete(c.open, in); c.byID[in.key] == in {
		delete(c.byID, in.key)
	}
	c.leaveGroups(in)
	alone := len(c.open) == 0
	c.replies.Add(1)
	c.mu.Unlock()
	m := new(c.responseTo(in, result, err))
	if c.service.Cancel.Unanswered && context.Cause(in.ctx) == errCancelled { //nolint:errorlint // a method that cancels still expects an answer
		m = nil
	}
	queued := c.queueReply(m, in, in.batch, alone)
	c.replies.Done()
	if c.turns.end(&in.turn); m == nil {
		in.finish(false)
	}
	for _, each := range queued {
		each.finish(true)
	}
}

func (c *Conn) responseTo(in *incoming, result []byte, err error) message {
	cancelled := in.ctx.Err() != nil && (errors.Is(err, context.Canceled) || errors.Is(err, errCancelled))
	if by, ok := context.Cause(in.ctx).(cancelledBy); ok && by.Result != "" && (cancelled || hasCode(err, CodeCancelled)) { //nolint:errorlint // it is not wrapped
		result, err = []byte(by.Result), nil
	}
	if err == nil {
		result, err = oneLine("the result", result)
	}
	var m message
	switch fault := travelling(err); {
	case err == nil:
		m, err = c.layout.outgoing(response, in.id, in.method, result)
	case fault != nil && !fault.blamesOwnCall(in):
		m, err = c.layout.failed(in.id, in.method, fault), nil
	case cancelled:
		m, err = c.layout.failed(in.id, in.method, &Error{Code: CodeCancelled, Message: "cancelled"}), nil
	}
	if err == nil && !c.out.fits(&m) {
		err = tooLarge(c.set.MaxMessageBytes)
	}
	if err != nil {
		c.logFailure(in, err)
		return c.layout.failed(in.id, in.method, &Error{Code: CodeInternal, Message: "internal error"})
	}
	return m
}

// reply is queueReply for a response that no handler has made, or for the end of a batch.
func (c *Conn) reply(m *message, b *batch) {
	if queued := c.queueReply(m, nil, b, false); queued != nil {
		c.active.Add(1)
		go func() { // the reader must not wait for what AfterReply was given
			defer c.retire()
			for _, each := range queued {
				each.finish(true)
			}
		}()
	}
}

// queueReply sends the response to in, or gives it to its batch. m is nil for a call
// that gets none, and in may be nil. It returns the calls whose responses it has queued.
func (c *Conn) queueReply(m *message, in *incoming, b *batch, alone bool) (queued []*incoming) {
	if b != nil {
		if m = b.collect(m, in, c.layout, c.set.MaxMessageBytes); m != nil {
			queued = b.answered
		}
	} else if m != nil && in != nil {
		in.self[0] = in
		queued = in.self[:]
	}
	if m == nil {
		return nil
	}
	// A turn lasts until its response is queued, so that responses keep their order too, but it does not wait for room.
	reserved := c.out.queue.TryReserve(m.size())
	if !reserved && in != nil {
		c.turns.end(&in.turn)
	}
	// Either fails only with the output, which Wait reports.
	if reserved || c.out.reserve(c.ctx, m, callHandler) == nil {
		_ = c.out.put(m, alone, nil)
	} else {
		_ = c.out.add(m) // the connection is ending, and still writes what is queued
	}
	return queued
}
