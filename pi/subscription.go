package pi

import (
	"context"
	"errors"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// A Subscription sends one stream of updates to a client. It is safe for concurrent use.
type Subscription struct {
	conn       *Conn
	attachment *Attachment // nil for the server's own services
	id         string
	ctx        context.Context
	cancel     context.CancelFunc

	// Guarded by conn.mu.
	begun bool   // the response is queued
	held  []byte // the frames sent before that
}

// Subscribe starts a subscription under an id that the client chose. Ids share one namespace
// across a connection: one in use gives [CodeInvalidRequest]. It works only until the handler returns.
//
// No update overtakes this call's response. The subscription ends if the call fails, and
// with [Request.Unsubscribe], [Subscription.Close], the call's attachment or the connection.
func (r *Request) Subscribe(id string) (*Subscription, error) {
	c := r.Conn
	c.mu.Lock()
	defer c.mu.Unlock()
	switch limit := c.server.settings.MaxSubscriptions; {
	case c.ended:
		return nil, context.Cause(c.ctx)
	case r.answered:
		return nil, errors.New("pi: Subscribe after the handler has returned")
	case id == "":
		return nil, Errorf(CodeInvalidRequest, "The subscription id is empty")
	case c.subscriptions[id] != nil:
		return nil, Errorf(CodeInvalidRequest, "The subscription id %.100q is in use", id)
	case len(c.subscriptions) >= limit:
		return nil, Errorf(CodeOverloaded, "The connection has its limit of %d subscriptions", limit)
	case c.subscriptions == nil:
		c.subscriptions = make(map[string]*Subscription)
	}
	s := &Subscription{conn: c, attachment: r.Attachment, id: id}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	c.subscriptions[id], r.subscriptions = s, append(r.subscriptions, s)
	return s, nil
}

// Unsubscribe ends the subscription id, and reports whether this call's target had one.
func (r *Request) Unsubscribe(id string) bool {
	c := r.Conn
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.subscriptions[id]
	if s == nil || s.attachment != r.Attachment {
		return false
	}
	s.end()
	return true
}

// Send queues an update and never blocks: a client that is too far behind is dropped.
// It fails with [ErrClosed] once the subscription has ended, and with a [*wire.Error],
// which ends nothing, for an update that is too large.
func (s *Subscription) Send(update wire.Value) error {
	c, message := s.conn, &piv8.ServiceUpdate{SubscriptionID: s.id, Update: update}
	c.mu.Lock()
	defer c.mu.Unlock()
	var err error
	switch {
	case s.ctx.Err() != nil:
	case s.begun:
		err = c.send(message)
		c.out.flush(false)
	default:
		err = s.hold(message)
	}
	if s.ctx.Err() != nil {
		return ErrClosed
	}
	return err
}

// Context returns a context that ends with the subscription.
func (s *Subscription) Context() context.Context { return s.ctx }

// Close ends the subscription. The protocol has no message to tell the client.
func (s *Subscription) Close() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.end()
}

// The methods below need conn.mu.

func (s *Subscription) hold(message piv8.ServerMessage) error {
	c, settings := s.conn, s.conn.server.settings
	grown, err := piv8.ServerMessageCodec.AppendFrame(s.held, message, settings.options...)
	s.setHeld(grown)
	if c.held+c.out.backlog() > settings.MaxQueuedBytes {
		c.drop(errQueueFull)
	}
	return err
}

func (s *Subscription) setHeld(frames []byte) {
	s.conn.held += int64(len(frames) - len(s.held))
	s.held = frames
}

// begin queues the held updates, which have been counted against the limit all along.
func (s *Subscription) begin() {
	if s.begun = true; len(s.held) > 0 {
		_ = s.conn.out.add(unbounded, func(dst []byte) ([]byte, error) { return append(dst, s.held...), nil })
		s.setHeld(nil)
	}
}

func (s *Subscription) end() {
	if s.ctx.Err() == nil {
		s.cancel()
		s.setHeld(nil)
		delete(s.conn.subscriptions, s.id)
	}
}
