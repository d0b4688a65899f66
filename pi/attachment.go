package pi

import (
	"context"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// An Attachment joins one connection to one session.
type Attachment struct {
	conn     *Conn
	host     *host
	target   piv8.SessionTarget
	released chan struct{}

	// Set before the route is installed.
	handler Handler
	release func()

	// Guarded by conn.mu.
	holds  int  // the admitted calls, and Conn.Attach while it works
	ending bool // no further call is admitted
}

// Conn returns the attached connection.
func (a *Attachment) Conn() *Conn { return a.conn }

// Target returns the route that the client uses, which names the session.
func (a *Attachment) Target() piv8.SessionTarget { return a.target }

// End ends this attachment as [Conn.Detach] does, if it has not ended, and does not wait.
func (a *Attachment) End() {
	a.conn.mu.Lock()
	defer a.conn.mu.Unlock()
	a.end()
}

// Attach attaches the connection to a session and tells the client, ahead of any later response.
// Attaching to the current session changes nothing. An attachment to another one is first
// released, as by [Conn.Detach], but is kept where the new session fails to open or refuses.
// Once that release has begun, the end of ctx does not stop the switch. So a session call, which
// would wait for itself, must not switch.
func (c *Conn) Attach(ctx context.Context, sessionID string) error {
	if err := c.lockRouting(ctx); err != nil {
		return err
	}
	defer func() { <-c.routing }()
	h, err := c.server.acquire(ctx, sessionID)
	if err != nil {
		return err
	}
	c.mu.Lock()
	current := c.attachment != nil && c.attachment.host == h && !c.attachment.ending
	c.mu.Unlock()
	if current {
		return nil
	}
	a, err := c.join(h)
	if err != nil {
		return err
	}
	err = a.prepare(ctx)
	if err == nil {
		err = c.makeWay(a)
	}
	return c.install(a, err)
}

// Detach ends the connection's attachment, if any. New session calls are refused at once.
// Detach waits for those already admitted, releases the attachment and tells the client.
// If ctx ends first all that still happens. A session call would wait for itself: use [Attachment.End].
func (c *Conn) Detach(ctx context.Context) error {
	if err := c.lockRouting(ctx); err != nil {
		return err
	}
	defer func() { <-c.routing }()
	if a := c.retire(); a != nil {
		return await(ctx, a.released)
	}
	return nil
}

func (c *Conn) lockRouting(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case c.routing <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-c.ctx.Done():
		return context.Cause(c.ctx)
	}
}

// retire ends the current attachment and returns it, or nil.
func (c *Conn) retire() *Attachment {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.attachment != nil {
		c.attachment.end()
	}
	return c.attachment
}

// join makes an attachment that keeps h from closing. It must be passed to install.
func (c *Conn) join(h *host) (*Attachment, error) {
	s := c.server
	a := &Attachment{
		conn: c, host: h, released: make(chan struct{}), holds: 1, handler: orNoServices(h.session.Handler),
		target: piv8.SessionTarget{ServerID: s.ID(), SessionID: h.id, AttachmentID: newUUID()},
	}
	if _, err := piv8.ServerMessageCodec.AppendCBOR(nil, a.message(), s.settings.options...); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if h.stopping() {
		return nil, sessionEnded(h)
	}
	h.attachments[a] = struct{}{}
	return a, nil
}

func sessionEnded(h *host) error {
	return Errorf(CodeSessionNotFound, "The session %.100q has ended", h.id)
}

func (a *Attachment) prepare(ctx context.Context) error {
	if a.host.session.Attach == nil {
		return nil
	}
	return guard(func() error {
		handler, release, err := a.host.session.Attach(ctx, a)
		if err != nil {
			return err
		}
		if a.release = release; handler != nil {
			a.handler = handler
		}
		return nil
	})
}

// makeWay releases the current attachment for next, without telling the client.
// A cancel does not stop it, since that would leave the client with neither.
func (c *Conn) makeWay(next *Attachment) error {
	c.mu.Lock()
	err := next.obstacle()
	c.switching = err == nil
	c.mu.Unlock()
	if err != nil {
		return err
	}
	if old := c.retire(); old != nil {
		return await(c.ctx, old.released)
	}
	return nil
}

// install makes a the current attachment, or ends it where err or anything else is in the way.
func (c *Conn) install(a *Attachment, err error) error {
	c.mu.Lock()
	if err == nil {
		err = a.obstacle()
	}
	if err == nil {
		c.attachment = a
	} else {
		a.end()
	}
	a.letGo()
	c.switching = false
	c.announce()
	c.mu.Unlock()
	if err != nil {
		<-a.released
	}
	return err
}

// finish releases an attachment that has ended and has no calls left.
func (a *Attachment) finish() {
	c := a.conn
	c.runRelease(a.release)
	c.mu.Lock()
	if c.attachment == a {
		c.attachment = nil
		c.announce()
	}
	c.mu.Unlock()
	c.server.mu.Lock()
	delete(a.host.attachments, a)
	c.server.mu.Unlock()
	close(a.released)
}

// message returns the message that announces a, which may be nil.
func (a *Attachment) message() piv8.ServerMessage {
	if a == nil {
		return &piv8.Attachment{}
	}
	return &piv8.Attachment{Attachment: wire.NonNull(a.target)}
}

// The methods below need Conn.mu.

// obstacle returns why a cannot become current.
func (a *Attachment) obstacle() error {
	switch c := a.conn; {
	case c.server.draining.Load():
		return draining()
	case c.ended:
		return context.Cause(c.ctx)
	case a.ending:
		return sessionEnded(a.host)
	}
	return nil
}

// announce tells the client of the current attachment, if that is news.
func (c *Conn) announce() {
	if c.ready && !c.switching && c.announced != c.attachment {
		c.announced = c.attachment
		_ = c.send(c.attachment.message()) // join has tried the encoding
		c.out.Flush(false)
	}
}

func (a *Attachment) end() {
	if !a.ending {
		a.ending = true
		a.finishIfFree()
	}
}

func (a *Attachment) letGo() {
	a.holds--
	a.finishIfFree()
}

func (a *Attachment) finishIfFree() {
	if !a.ending || a.holds > 0 {
		return
	}
	for _, sub := range a.conn.subscriptions {
		if sub.attachment == a {
			sub.end()
		}
	}
	go a.finish()
}
