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
	runner    runner

	mu            sync.Mutex // taken after Server.mu and before outbox.mu
	ready, ended  bool
	active        map[string]*Request
	activeBytes   int64
	line          []*Request    // the active calls to attach and detach, as they came
	vacancy       chan struct{} // closed when there is room, for the reader that waits at a limit
	saturated     bool          // that wait was in vain, and no call has ended since
	subscriptions map[string]*Subscription
	held          int64       // bytes of updates that wait for their subscription's response
	attachment    *Attachment // until it is released
	announced     *Attachment // what the client was last told
	switching     bool        // keeps null from being announced between two attachments
}

func newConn(s *Server, conn net.Conn) *Conn {
	c := &Conn{server: s, handler: s.config.Handler, routing: make(chan struct{}, 1), active: make(map[string]*Request)}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	c.out = newOutbox(conn, s.settings, func(err error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.drop(err)
	})
	return c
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
	c.end(nil, c.server.settings.CloseTimeout)
	return nil
}

// serve is the connection's reader, and cleans up after it.
func (c *Conn) serve() {
	defer c.server.forget(c)
	if c.open() {
		c.read()
	}
	c.handshake.timeout.Stop()
	if cause := context.Cause(c.ctx); errors.Is(cause, errQueueFull) || errors.Is(cause, errStalled) {
		c.log(slog.LevelWarn, "pi: dropped a connection", cause)
	}
	c.out.linger()
	c.work.Wait()
	c.routing <- struct{}{} // for good
	if a := c.retire(); a != nil {
		<-a.released
	}
	c.runRelease(c.release)
}

// A meter counts the bytes that are read.
type meter struct {
	io.Reader
	count int64
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.count += int64(n)
	return n, err
}

func (c *Conn) read() {
	source := &meter{Reader: c.out.conn}
	reader := piv8.ClientMessageCodec.NewReader(source, c.server.settings.options...)
	for c.ctx.Err() == nil {
		message, err := reader.Read()
		if err == nil {
			c.receive(message, source.count) // off by what the reader has read ahead
			source.count = 0
		} else if _, bad := errors.AsType[*wire.Error](err); bad {
			c.refuse(Errorf(CodeInvalidRequest, "%v", err))
		} else {
			if _, half := c.out.conn.(halfCloser); half && errors.Is(err, io.EOF) {
				c.finishQuickCalls()
			}
			c.end(err, c.server.settings.CloseTimeout)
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
	select {
	case <-idle:
	case <-c.ctx.Done():
	case <-time.After(quickCall):
	}
}

// refuse ends the connection with a last hello_error.
func (c *Conn) refuse(cause error) { c.refuseAs(c.disclose(cause), cause) }

func (c *Conn) refuseAs(failure piv8.Error, cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.refuseLocked(failure, cause)
}

func (c *Conn) refuseLocked(failure piv8.Error, cause error) {
	if c.enqueue(&piv8.HelloError{Error: failure}, unbounded) != nil { // a small frame limit may hold the code alone
		_ = c.enqueue(&piv8.HelloError{Error: piv8.Error{Code: failure.Code}}, unbounded)
	}
	c.endLocked(cause, c.server.settings.CloseTimeout)
}

func (c *Conn) closeIfIdle() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.active) == 0 {
		c.endLocked(ErrServerClosed, c.server.settings.CloseTimeout)
	}
}

// end cancels all that runs for the connection, and gives its queued output grace to leave.
func (c *Conn) end(cause error, grace time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.endLocked(cause, grace)
}

func (c *Conn) endLocked(cause error, grace time.Duration) {
	if c.out.close(grace); c.ended {
		return
	}
	c.ended = true
	c.cancel(closedBy(cause))
	for _, req := range c.active {
		req.cancel()
	}
	for _, sub := range c.subscriptions {
		sub.end()
	}
	if c.attachment != nil {
		c.attachment.end()
	}
}

// drop cuts a connection that cannot be written to. c.mu is held.
func (c *Conn) drop(cause error) { c.endLocked(cause, 0) }

func (c *Conn) enqueue(message piv8.ServerMessage, room int64) error {
	return enqueue(c.out, piv8.ServerMessageCodec, message, room)
}

// send queues message for the next flush, or drops a peer that is too far behind.
// It fails only for a message that cannot be encoded. c.mu is held.
func (c *Conn) send(message piv8.ServerMessage) error {
	err := c.enqueue(message, c.server.settings.MaxQueuedBytes-c.held)
	if errors.Is(err, errQueueFull) {
		c.drop(err)
		return nil
	}
	return err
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
