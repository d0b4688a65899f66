package pi

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/wire"
)

// A ClientConfig says how to connect.
type ClientConfig struct {
	// ServerID is the server that must answer, or [AnyServer].
	ServerID piv8.ServerID
	// OnAttachment, if set, is told each new attachment in order, and nil when there is none
	// any more. It runs on the connection's reader, so it must not block or wait for a call.
	OnAttachment func(*Route)
	// Limits bound the connection.
	Limits Limits
}

// Check returns the error, if any, for which [Dial] and [NewClient] would refuse config.
func (config ClientConfig) Check() error {
	_, err := config.settle()
	return err
}

func (config ClientConfig) settle() (*settings, error) {
	if config.ServerID != AnyServer {
		if err := checkServerID(config.ServerID); err != nil {
			return nil, err
		}
	}
	return config.Limits.settle()
}

// A Client is one connection to a server. It is safe for concurrent use.
// It never reconnects and never repeats a call. Package reconnect has a client that dials again.
type Client struct {
	settings     *settings
	onAttachment func(*Route)
	out          *outbox
	ctx          context.Context
	cancel       context.CancelCauseFunc
	id           piv8.ServerID // set, like server, by the handshake
	server       *Route
	exchanges    sync.Pool // of the calls that have been answered

	mu            sync.Mutex
	ended         bool
	cause         error // of the end; nil for Close
	session       *Route
	pending       map[string]chan piv8.Response // holds cancelled calls too, until they are answered
	listeners     map[string]*listener
	requests      uint64
	subscriptions uint64
}

// Dial connects as net.Dial does and shakes hands. Once it has returned, ctx has no effect.
// For TLS and WebSocket, make the connection first and use [NewClient].
func Dial(ctx context.Context, network, address string, config ClientConfig) (*Client, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return NewClient(ctx, conn, config)
}

// NewClient shakes hands on conn. It owns conn from now on, and closes it on failure too.
// Once it has returned, ctx has no effect.
func NewClient(ctx context.Context, conn net.Conn, config ClientConfig) (*Client, error) {
	settings, err := config.settle()
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	c := &Client{
		settings:     settings,
		onAttachment: config.OnAttachment,
		pending:      make(map[string]chan piv8.Response),
		listeners:    make(map[string]*listener),
	}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	c.out = newOutbox(conn, settings, flow.Config{Failed: c.writeFailed})
	if err := c.sendNow(&piv8.ClientHello{Version: piv8.Version}); err != nil {
		c.Abort(err)
	}

	greeted := make(chan struct{})
	go c.read(config.ServerID, greeted)
	timeout := time.NewTimer(settings.HandshakeTimeout)
	defer timeout.Stop()
	select {
	case <-greeted:
		return c, nil
	case <-c.Done():
		if closed(greeted) {
			return c, nil
		}
	case <-ctx.Done():
		c.Abort(ctx.Err())
	case <-timeout.C:
		c.Abort(fmt.Errorf("no answer in %v: %w", settings.HandshakeTimeout, os.ErrDeadlineExceeded))
	}
	return nil, fmt.Errorf("pi: handshake: %w", c.cause)
}

// ServerID returns the id of the server.
func (c *Client) ServerID() piv8.ServerID { return c.id }

// Server returns the route to the server's own services.
func (c *Client) Server() *Route { return c.server }

// Session returns the route of the current attachment, if there is one.
func (c *Client) Session() (*Route, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.session, c.session != nil
}

// Done returns a channel that is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.ctx.Done() }

// Err returns nil until the connection has ended, and then an error that matches
// [ErrClosed] and wraps the reason: io.EOF where the server hung up, an [*Error]
// where it said why, [ErrProtocol], or the transport's error.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Close ends the connection and fails the pending calls. It waits for queued output,
// such as a cancel, for at most Limits.CloseTimeout. It always returns nil.
func (c *Client) Close() error {
	c.end(nil)
	c.out.close(false)
	limit := time.AfterFunc(c.settings.CloseTimeout, c.out.abort)
	defer limit.Stop()
	<-c.out.closed
	return nil
}

// Abort ends the connection at once, with cause as the reason that [Client.Err] gives.
func (c *Client) Abort(cause error) {
	if c.end(cause) {
		c.out.abort()
	}
}

// end fails all that uses the connection, and reports whether it was the first to.
func (c *Client) end(cause error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		return false
	}
	c.ended, c.cause = true, cause
	c.cancel(closedBy(cause))
	for _, answer := range c.pending {
		close(answer)
	}
	c.session, c.pending, c.listeners = nil, nil, nil
	return true
}

// writeFailed lets the reader go on for as long as it has input. A server that has hung
// up may have answered calls before, or have said why.
func (c *Client) writeFailed(err error) {
	for start := time.Now(); !errors.Is(err, ErrStalled) && time.Since(start) < c.settings.WriteTimeout; {
		steps := c.out.in.steps.Load()
		select {
		case <-c.Done():
			return
		case <-time.After(lingerTime):
		}
		if steps%2 == 1 && steps == c.out.in.steps.Load() {
			break
		}
	}
	c.Abort(err)
}

func (c *Client) frame(message piv8.ClientMessage) flow.Encoder {
	return frame(c.settings, piv8.ClientMessageCodec, message)
}

// sendNow sends a small message however full the output is. It fails only for one that cannot be encoded.
func (c *Client) sendNow(message piv8.ClientMessage) error {
	defer c.out.Flush(true)
	return unfit(c.out.Add(envelopeSize, c.frame(message)))
}

// read is the connection's reader.
func (c *Client) read(expected piv8.ServerID, greeted chan<- struct{}) {
	reader := piv8.ServerMessageCodec.NewReader(&c.out.in, c.settings.options...)
	message, err := reader.Read()
	if err == nil {
		err = c.greet(message, expected)
	}
	if err == nil {
		close(greeted)
	}
	var current *Route // the last that OnAttachment was told
	for err == nil {
		if message, err = reader.Read(); err == nil {
			err = c.receive(message, &current)
		}
	}
	c.Abort(explain(err))
	if current != nil && c.onAttachment != nil {
		c.onAttachment(nil)
	}
	c.out.discardInput()
}

// explain says what the reader's error means.
func explain(err error) error {
	switch _, bad := errors.AsType[*wire.Error](err); {
	case errors.Is(err, io.EOF):
		return fmt.Errorf("the server hung up: %w", err)
	case errors.Is(err, wire.ErrTruncated):
		return fmt.Errorf("the connection was cut inside a message, as when a server dies or drops a client that has stopped reading: %w", err)
	case bad:
		return fmt.Errorf("%w: %w", ErrProtocol, err)
	}
	return err
}

func (c *Client) greet(message piv8.ServerMessage, expected piv8.ServerID) error {
	switch m := message.(type) {
	case *piv8.HelloError:
		return received(m.Error)
	case *piv8.ServerHello:
		if expected != AnyServer && m.ServerID != expected {
			return Errorf(CodeWrongServer, "server %s answered in place of %s", m.ServerID, expected)
		}
		c.id, c.server = m.ServerID, &Route{client: c, target: &piv8.ServerTarget{ServerID: m.ServerID}, ctx: c.ctx}
		return nil
	}
	return fmt.Errorf("%w: the first message is not hello", ErrProtocol)
}

func (c *Client) receive(message piv8.ServerMessage, current **Route) error {
	switch m := message.(type) {
	case *piv8.ResponseOK:
		return c.answer(m.ID, m)
	case *piv8.ResponseError:
		return c.answer(m.ID, m)
	case *piv8.ServiceUpdate:
		c.mu.Lock()
		l := c.listeners[m.SubscriptionID]
		c.mu.Unlock()
		if l != nil {
			l.receive(m.Update)
		}
		return nil
	case *piv8.Attachment:
		return c.reroute(m.Attachment, current)
	case *piv8.HelloError:
		if Code(m.Error.Code) == CodeOverloaded {
			return fmt.Errorf("the server gave up: %w", received(m.Error))
		}
		return fmt.Errorf("%w: the server gave up: %w", ErrProtocol, received(m.Error))
	}
	return fmt.Errorf("%w: a second hello", ErrProtocol)
}

func (c *Client) answer(id string, response piv8.Response) error {
	c.mu.Lock()
	answer, ok := c.pending[id]
	delete(c.pending, id)
	c.mu.Unlock()
	if !ok {
		return fmt.Errorf("%w: a response to %.64q, which is not pending", ErrProtocol, id)
	}
	answer <- response
	c.out.Excuse() // a server whose output is full takes no requests, but it has not stalled
	return nil
}

// reroute ends the route *current and puts the one for attachment in its place.
func (c *Client) reroute(attachment wire.Nullable[piv8.SessionTarget], current **Route) error {
	old := *current
	var next *Route
	if target, ok := attachment.Get(); ok {
		if target.ServerID != c.id {
			return fmt.Errorf("%w: an attachment for server %s", ErrProtocol, target.ServerID)
		}
		if old != nil && sameTarget(old.target, &target) {
			return nil
		}
		next = &Route{client: c, target: &target}
		next.ctx, next.cancel = context.WithCancelCause(c.ctx)
	} else if old == nil {
		return nil
	}
	c.mu.Lock()
	if c.ended {
		c.mu.Unlock()
		return ErrClosed
	}
	if c.session, *current = next, next; old != nil {
		old.cancel(ErrDetached)
		for id, l := range c.listeners {
			if l.route == old {
				delete(c.listeners, id)
			}
		}
	}
	c.mu.Unlock()
	if c.onAttachment != nil {
		c.onAttachment(next)
	}
	return nil
}
