package pi

import (
	"context"
	"errors"
	"log/slog"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/wire"
)

// A Subscription sends one stream of updates to a client. It is safe for concurrent use.
type Subscription struct {
	conn       *Conn
	attachment *Attachment // nil for the server's own services
	id         string
	ctx        context.Context
	cancel     context.CancelFunc

	begun chan struct{} // closed when the response is queued

	// Guarded by conn.mu.
	held    []byte // the frames sent before the response
	backlog backlog
	credit  int // the room that Resume has set aside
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
	s := &Subscription{conn: c, attachment: r.Attachment, id: id, begun: make(chan struct{})}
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

// Send queues an update and never blocks. It fails with [ErrClosed] once the subscription
// has ended, and with a [*wire.Error], which ends nothing, for an update that is too large.
//
// It may take the queue past Limits.MaxQueuedBytes. The client is then dropped if it stops
// reading for two seconds, or falls so far behind that the server's total is reached.
// Where a later update can stand in for this one, use [Subscription.Offer].
func (s *Subscription) Send(update wire.Value) error {
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	return s.queue(update, c.out.Push)
}

// smallBacklog is what a subscription may have queued, and still pass the replies that wait for room.
const smallBacklog = 64 << 10

// Offer is Send for a sender that can hold back. It reports false, and queues nothing, where
// the connection has no room or at least backlog bytes of this subscription's updates still wait.
// [Subscription.Resume] then tells when to go on.
func (s *Subscription) Offer(update wire.Value, backlog int) (bool, error) {
	c, room := s.conn, s.roomFor(update.Size())
	c.mu.Lock()
	defer c.mu.Unlock()
	queue := c.out.Fill
	switch behind := s.backlog.size(c.out.Queue); {
	case s.ctx.Err() != nil:
	case !closed(s.begun):
		if len(s.held)+room > smallBacklog || c.held+int64(room) > c.server.settings.MaxQueuedBytes {
			return false, nil
		}
	case s.credit > 0:
		defer s.dropCredit()
		queue = c.out.Add
	case behind > 0 && behind >= backlog:
		return false, nil
	case !c.out.TryReserve(room) && (behind+room > smallBacklog || !c.out.Squeeze(room)):
		return false, nil
	}
	err := s.queue(update, queue)
	return err == nil, err
}

// Resume waits until the updates so far are written and there is room for one of about size bytes.
// It then calls offer, in which the next [Subscription.Offer] finds that room.
// It fails with [ErrClosed] if the subscription ends first.
func (s *Subscription) Resume(size int, offer func()) error {
	c, room := s.conn, max(1, s.roomFor(size))
	if await(s.ctx, s.begun) != nil {
		return ErrClosed
	}
	c.mu.Lock()
	end := s.backlog.newer.end
	c.mu.Unlock()
	if c.out.AwaitSent(s.ctx, end) != nil || c.out.Reserve(s.ctx, room) != nil {
		return ErrClosed
	}
	c.mu.Lock()
	s.credit += room
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		s.dropCredit()
	}()
	offer()
	return nil
}

func (s *Subscription) roomFor(size int) int { return s.conn.server.settings.roomFor(len(s.id) + size) }

// Context returns a context that ends with the subscription.
func (s *Subscription) Context() context.Context { return s.ctx }

// Close ends the subscription. The protocol has no message to tell the client.
func (s *Subscription) Close() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	s.end()
}

// The methods below need conn.mu.

// queue sends update through add, which is one of the outbox's ways to queue, or holds it until the response.
func (s *Subscription) queue(update wire.Value, add func(int, flow.Encoder) error) error {
	c, room := s.conn, s.roomFor(update.Size())
	encode := c.frame(&piv8.ServiceUpdate{SubscriptionID: s.id, Update: update})
	var err error
	switch {
	case s.ctx.Err() != nil:
	case closed(s.begun):
		err = add(room, encode)
		s.backlog.add(c.out.Queue, room)
		c.out.Flush(false)
	default:
		err = s.hold(encode)
	}
	if s.ctx.Err() != nil || c.out.Err() != nil {
		return ErrClosed
	}
	return err
}

func (s *Subscription) dropCredit() {
	if s.credit > 0 {
		s.conn.out.Unreserve(s.credit)
		s.credit = 0
	}
}

var errHeld = errors.New("more than MaxQueuedBytes of updates wait for a handler to return")

func (s *Subscription) hold(encode flow.Encoder) error {
	c := s.conn
	grown, err := encode(s.held)
	if err != nil {
		return err
	}
	// While the output is full, it may be the response that waits, and not the handler.
	if s.setHeld(grown); c.held > c.server.settings.MaxQueuedBytes && !c.out.Full() {
		go c.log(slog.LevelWarn, "pi: dropped a connection", errHeld)
		c.cut(errHeld)
	}
	return nil
}

func (s *Subscription) setHeld(frames []byte) {
	if len(frames) != len(s.held) {
		s.conn.held += int64(len(frames) - len(s.held))
		s.conn.out.Hold(cap(frames) - cap(s.held))
		s.held = frames
	}
}

// begin queues the held updates.
func (s *Subscription) begin() {
	close(s.begun)
	if held, out := s.held, s.conn.out; len(held) > 0 {
		s.setHeld(nil)
		_ = out.Add(len(held), func(dst []byte) ([]byte, error) { return append(dst, held...), nil })
		s.backlog.add(out.Queue, len(held))
	}
}

func (s *Subscription) end() {
	if s.ctx.Err() == nil {
		s.cancel()
		s.setHeld(nil)
		delete(s.conn.subscriptions, s.id)
	}
}
