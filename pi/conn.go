package pi

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/wire"
)

// A Conn is a server's side of one connection. It is safe for concurrent use.
type Conn struct {
	server  *Server
	out     *outbox
	ctx     context.Context
	cancel  context.CancelCauseFunc
	surplus bool           // past MaxConnections
	work    sync.WaitGroup // Connect and the calls
	routing chan struct{}  // held by the one Attach or Detach that is at work

	// Set by the handshake, before any call.
	identity any
	handler  Handler
	release  func()

	handshake handshake
	calls     *flow.Calls[*Request]
	refusals  int // the reader's count of requests refused while the output was full

	mu            sync.Mutex // taken after Server.mu and before the locks of out and calls
	ready, ended  bool
	active        map[string]*Request
	line          []*Request // the active calls to attach and detach, as they came
	saturated     bool       // the reader has waited at a limit in vain, and no call has ended since
	subscriptions map[string]*Subscription
	held          int64       // bytes of updates that wait for their subscription's response
	attachment    *Attachment // until it is released
	announced     *Attachment // what the client was last told
	switching     bool        // keeps null from being announced between two attachments
}

func newConn(s *Server, conn net.Conn) *Conn {
	c := &Conn{server: s, handler: s.config.Handler, routing: make(chan struct{}, 1), active: make(map[string]*Request)}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	c.out = newOutbox(conn, s.settings, flow.Config{Budget: s.budget, Failed: c.end, Farewell: s.farewell})
	c.calls = flow.NewCalls(c.out.Queue, flow.CallLimits{
		Running: s.settings.MaxRequests, Count: s.settings.MaxRequests, Bytes: s.settings.MaxRequestBytes,
	}, c.run)
	return c
}

// farewell returns the frame that tells a client why it is dropped, should it read again.
func (s *Server) farewell(cause error) []byte {
	failure := piv8.Error{Code: string(CodeOverloaded), Message: "The connection is dropped: " + cause.Error()}
	last, _ := piv8.ServerMessageCodec.AppendFrame(nil, &piv8.HelloError{Error: failure}, s.settings.options...)
	return last // nothing, under a very small frame limit
}

// neglected reports whether err says that the peer did not read its output.
func neglected(err error) bool {
	return errors.Is(err, flow.ErrStalled) || errors.Is(err, flow.ErrBehind)
}

// Server returns the server that c belongs to.
func (c *Conn) Server() *Server { return c.server }

// Identity returns what ServerConfig.Authenticate returned for c.
func (c *Conn) Identity() any { return c.identity }

// NetConn returns the transport, for its addresses or credentials. Do not read or write it.
func (c *Conn) NetConn() net.Conn { return c.out.conn }

// TLS returns the state of the transport's TLS, or nil where it has none.
func (c *Conn) TLS() *tls.ConnectionState {
	if secure, ok := c.out.conn.(interface{ ConnectionState() tls.ConnectionState }); ok {
		if state := secure.ConnectionState(); state.HandshakeComplete {
			return &state
		}
	}
	return nil
}

// Context returns a context that ends with the connection. Its context.Cause says why.
func (c *Conn) Context() context.Context { return c.ctx }

// Close cancels the connection's calls and closes it after the output that is already queued.
// It does not wait, and always returns nil.
func (c *Conn) Close() error {
	c.end(nil)
	return nil
}

// serve is the connection's reader, and cleans up after it.
func (c *Conn) serve() {
	defer c.server.forget(c)
	if c.open() {
		c.read()
	}
	c.handshake.timeout.Stop()
	c.out.discardInput()
	c.reportLoss()
	c.work.Wait()
	c.routing <- struct{}{} // for good
	if a := c.retire(); a != nil {
		<-a.released
	}
	c.runRelease(c.release)
}

// reportLoss tells Shutdown of output that a closed connection's peer did not take.
func (c *Conn) reportLoss() {
	if stalled := neglected(c.out.Err()); c.server.draining.Load() && (stalled || c.out.unsent.Load() > 0) {
		c.server.noteLoss(c)
	}
}

func (c *Conn) read() {
	source := &c.out.in
	reader := piv8.ClientMessageCodec.NewReader(source, c.server.settings.options...)
	for c.ctx.Err() == nil {
		message, err := reader.Read()
		if err == nil {
			c.receive(message, source.bytes) // off by what the reader has read ahead
			source.bytes = 0
		} else if _, bad := errors.AsType[*wire.Error](err); bad {
			c.refuse(Errorf(CodeInvalidRequest, "%v", err))
		} else {
			if _, half := c.out.conn.(halfCloser); half && errors.Is(err, io.EOF) {
				c.finishQuickCalls()
			}
			c.end(err)
		}
	}
}

// finishQuickCalls is for a client that has sent its last request but may still read, as a shell
// pipeline does. The reference answers such a client's quick calls before it notices the end.
func (c *Conn) finishQuickCalls() {
	idle := make(chan struct{})
	go func() {
		c.work.Wait()
		close(idle)
	}()
	// Calls that wait for the peer to read are not slow, and get the time that a closing connection has.
	for deadline := time.Now(); ; {
		if c.out.Full() {
			deadline = time.Now().Add(c.server.settings.CloseTimeout)
		}
		if c.pause(idle) || !c.out.Full() && !time.Now().Before(deadline) {
			return
		}
	}
}

// pause waits for quickCall at most, and reports whether done was closed or the connection has ended.
func (c *Conn) pause(done <-chan struct{}) bool {
	select {
	case <-done:
	case <-c.ctx.Done():
	case <-time.After(quickCall):
		return false
	}
	return true
}

// refuse ends the connection with a last hello_error.
func (c *Conn) refuse(cause error) { c.refuseAs(c.disclose(cause), cause) }

func (c *Conn) refuseAs(failure piv8.Error, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refuseLocked(failure, cause)
}

func (c *Conn) refuseLocked(failure piv8.Error, cause error) {
	if c.send(&piv8.HelloError{Error: failure}) != nil { // a small frame limit may hold the code alone
		_ = c.send(&piv8.HelloError{Error: piv8.Error{Code: failure.Code}})
	}
	c.endLocked(cause)
}

// drain closes an idle connection. A busy one closes after its last response.
func (c *Conn) drain() {
	c.out.Hurry(c.server.settings.CloseTimeout)
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.active) == 0 {
		c.endLocked(ErrServerClosed)
	}
}

// end cancels all that runs for the connection, and closes it once its queued output has left.
func (c *Conn) end(cause error) {
	if neglected(cause) {
		c.log(slog.LevelWarn, "pi: dropped a connection", cause)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endLocked(cause)
}

func (c *Conn) endLocked(cause error) {
	if c.ended {
		return
	}
	if failure := c.out.Err(); neglected(failure) {
		cause = failure // the reader may notice the end before the queue has told of it
	}
	heldBack := c.out.Full() || c.out.Err() != nil
	c.ended = true
	c.cancel(closedBy(cause))
	for _, req := range c.active {
		req.abandon(heldBack)
	}
	c.out.close(true)
	for _, sub := range c.subscriptions {
		sub.end()
	}
	if c.attachment != nil {
		c.attachment.end()
	}
}

// cut ends the connection at once. c.mu is held.
func (c *Conn) cut(cause error) {
	c.endLocked(cause)
	c.out.abort()
}

func (c *Conn) frame(message piv8.ServerMessage) flow.Encoder {
	return frame(c.server.settings, piv8.ServerMessageCodec, message)
}

// send queues a small message for the next flush, however full the output is.
// It fails only for a message that cannot be encoded. c.mu is held.
func (c *Conn) send(message piv8.ServerMessage) error {
	return unfit(c.out.Add(envelopeSize, c.frame(message)))
}

// disclose returns what the client may know of err, and logs an error that it may not.
func (c *Conn) disclose(err error, attrs ...any) piv8.Error {
	if failure, ok := public(err); ok {
		return failure
	}
	c.log(slog.LevelError, "pi: internal error", err, attrs...)
	return internalError
}

func (c *Conn) log(level slog.Level, message string, err error, attrs ...any) {
	attrs = append(attrs, "peer", c.out.conn.RemoteAddr(), "error", err)
	c.server.config.Logger.Log(context.Background(), level, message, attrs...)
}

// runRelease runs a release function of the application, if there is one.
func (c *Conn) runRelease(release func()) {
	if release == nil {
		return
	}
	if err := guard(func() error { release(); return nil }); err != nil {
		c.log(slog.LevelError, "pi: release failed", err)
	}
}
