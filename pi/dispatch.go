package pi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// quickCall is how long the reader waits for calls to end before it takes them for slow ones.
const quickCall = 100 * time.Millisecond

// argumentSize is the memory of a decoded argument, which may be one byte on the wire.
const argumentSize = 24

// dispatch acts on a message of a ready connection.
func (c *Conn) dispatch(message piv8.ClientMessage, size int64) {
	switch m := message.(type) {
	case *piv8.Request:
		c.start(m, size)
	case *piv8.Cancel:
		c.mu.Lock()
		defer c.mu.Unlock()
		if req := c.active[m.ID]; req != nil && sameTarget(req.target, m.Target) {
			req.abandon(c.out.Full())
			c.saturated = false
		}
	}
}

// abandon cancels a call. One that full output has held back is not started at all.
func (r *Request) abandon(heldBack bool) {
	if heldBack {
		r.skip.Store(true)
	}
	r.ctx.cancel()
}

// start admits a request, or answers why not.
func (c *Conn) start(m *piv8.Request, size int64) {
	call, malformed := chord.CallCodec.DecodeValue(m.Call, c.server.settings.options...)
	c.mu.Lock()
	defer c.mu.Unlock()
	vacant := c.awaitVacancy()
	if c.ended {
		return
	}
	attachment, err := c.judge(m, malformed, vacant)
	if err != nil {
		c.sendFailure(m.ID, c.disclose(err))
		c.out.Flush(false)
		c.paceRefusals()
		return
	}
	size += argumentSize * int64(len(call.Args))
	req := &Request{Call: call, Conn: c, Attachment: attachment, id: m.ID, target: m.Target, size: size, handler: c.handler}
	if attachment != nil {
		attachment.holds++
		req.handler = attachment.handler
	}
	req.ctx.req = req
	c.active[m.ID] = req
	c.joinLine(req)
	c.work.Add(1)
	c.calls.Add(req, size)
}

// mostHeldBack is how many requests past MaxRequests wait for a full output to drain.
const mostHeldBack = 1 << 16

// awaitVacancy reports whether the connection can take another request. At a limit it pauses the
// reader for as long as calls are answered or wait for the peer, and releases c.mu meanwhile. A burst
// of quick calls is thus slowed and not refused, while a cancel behind slow ones is still read.
func (c *Conn) awaitVacancy() bool {
	for limits := c.server.settings; !c.ended; {
		vacancy := c.calls.Vacancy()
		if vacancy == nil {
			return true
		}
		count, bytes := c.calls.Load()
		heldBack := c.out.Full()
		switch {
		case heldBack && count-limits.MaxRequests < mostHeldBack && bytes < limits.MaxRequestBytes:
			return true // it will not start yet, and the reader must get to the cancels behind it
		case c.saturated && !heldBack:
			return false
		}
		c.saturated = !heldBack // until a call is answered
		c.mu.Unlock()
		c.pause(vacancy)
		c.mu.Lock()
	}
	return false
}

// paceRefusals pauses the reader of a peer that is refused again and again and does not read
// the refusals, which take no turn in the queue. It releases c.mu meanwhile.
func (c *Conn) paceRefusals() {
	if !c.out.Full() {
		c.refusals = 0
		return
	}
	added, sent := c.out.Position()
	limits := c.server.settings
	if c.refusals++; c.refusals >= limits.MaxRequests || (added-sent)/2 > limits.MaxQueuedBytes {
		c.mu.Unlock()
		defer c.mu.Lock()
		_ = c.out.AwaitRoom(c.ctx) // the reader sees an end for itself
	}
}

// judge makes the protocol's checks in their order, and finds a session call's attachment.
func (c *Conn) judge(m *piv8.Request, malformed error, vacant bool) (*Attachment, error) {
	s, a := c.server, c.attachment
	var server piv8.ServerID
	switch target := m.Target.(type) {
	case *piv8.ServerTarget:
		server, a = target.ServerID, nil
	case *piv8.SessionTarget:
		server = target.ServerID
	}
	session, isSession := m.Target.(*piv8.SessionTarget)
	switch {
	case c.active[m.ID] != nil:
		return nil, Errorf(CodeInvalidRequest, "A request with this id is already active")
	case malformed != nil:
		return nil, Errorf(CodeInvalidRequest, "The call is malformed: %v", malformed)
	case server != s.ID():
		return nil, Errorf(CodeWrongServer, "The request is for another server")
	case s.draining.Load():
		return nil, draining()
	case isSession && (a == nil || a.ending || a.target != *session):
		return nil, Errorf(CodeSessionNotAttached, "The target is not this connection's attachment")
	case !vacant:
		count, bytes := c.calls.Load()
		return nil, Errorf(CodeOverloaded, "The connection is at its limit, with %d active requests of about %d bytes", count, bytes)
	}
	return a, nil
}

var errGoexit = errors.New("the handler ended its goroutine")

func (c *Conn) run(req *Request) {
	defer c.work.Done()
	ctx, attachment := &req.ctx, req.Attachment
	result, err := Result{}, errGoexit
	defer func() {
		value := recover()
		if value != nil {
			err = panicked(value)
		}
		var failure *piv8.Error
		if err != nil {
			if ctx.Err() == nil || value != nil {
				failure = new(c.disclose(err, req.attrs()...))
			}
			if ctx.Err() != nil {
				failure = &cancelledError
			}
		}
		ctx.cancel()
		if err := c.respond(req, attachment, result, failure); err != nil {
			c.log(slog.LevelError, "pi: cannot send a result", err, req.attrs()...)
		}
	}()
	if req.skip.Load() || req.turn != nil && await(ctx, req.turn) != nil {
		<-ctx.Done()
		return
	}
	result, err = req.handler.ServeCall(ctx, req)
	tryMethods(err)
}

func (r *Request) attrs() []any { return []any{"service", r.Call.ServiceID, "member", r.Call.Member} }

// respond waits for room, sends req's one response and retires req. It returns why a result could not be sent.
func (c *Conn) respond(req *Request, attachment *Attachment, result Result, failure *piv8.Error) (err error) {
	size := len(req.id) + result.Value.Size()
	if failure != nil {
		size = len(req.id) + len(failure.Code) + len(failure.Message)
	}
	room := c.server.settings.roomFor(size)
	reserved := c.out.Reserve(context.Background(), room) == nil
	c.mu.Lock()
	delete(c.active, req.id)
	c.calls.Release(req.size)
	req.answered, c.saturated = true, false
	c.leaveLine(req)
	switch {
	case !reserved: // the connection has ended
	case failure != nil:
		defer c.out.Unreserve(room)
	default:
		if err = unfit(c.out.Fill(room, c.frame(&piv8.ResponseOK{ID: req.id, Result: result}))); err != nil {
			failure = req.unsendable(size, err)
		}
	}
	if failure != nil {
		c.sendFailure(req.id, *failure)
	}
	for _, sub := range req.subscriptions {
		if failure == nil {
			sub.begin()
		} else {
			sub.end()
		}
	}
	req.subscriptions = nil
	if attachment != nil {
		attachment.letGo()
	}
	idle := len(c.active) == 0
	if idle && c.server.draining.Load() {
		c.endLocked(ErrServerClosed)
	}
	c.mu.Unlock()
	c.out.Flush(idle)
	return err
}

// unsendable returns what the client is told of a result of size bytes that cannot be encoded.
// A subscriber must learn that trying again is no use. Conn.mu is held.
func (r *Request) unsendable(size int, err error) *piv8.Error {
	cause, ok := errors.AsType[*wire.Error](err)
	if !ok || len(r.subscriptions) == 0 || !errors.Is(err, wire.ErrLimit) {
		return &internalError
	}
	return &piv8.Error{
		Code:    string(CodeSnapshotTooLarge),
		Message: fmt.Sprintf("The snapshot, of about %d bytes, is too large for a frame: %s", size, cause.Message),
	}
}

// sendFailure queues a failed response, without its message if that is too long. c.mu is held.
func (c *Conn) sendFailure(id string, failure piv8.Error) {
	var err error
	for _, failure := range [...]piv8.Error{failure, {Code: failure.Code}, {Code: internalError.Code}} {
		if err = c.send(&piv8.ResponseError{ID: id, Error: failure}); err == nil {
			return
		}
	}
	c.cut(err) // the id alone fills a frame
}
