package reconnect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/protogen/protogen/pi"
)

// Attach attaches the client to a session, now and on every later connection, and returns
// the route to it. The route of another session ends. While the client is not connected, it waits.
//
// The route also ends, with pi.ErrDetached, where the server ends the attachment and
// keeps the connection, or refuses for good to attach it again.
func (c *Client) Attach(ctx context.Context, sessionID string) (*Route, error) {
	var route *Route
	err := c.reroute(ctx, func(conn *pi.Client) error {
		attachment, err := conn.Attach(ctx, sessionID)
		if err != nil {
			return err
		}
		c.change(func() {
			if c.session == nil || c.session.sessionID != sessionID {
				c.endSession(pi.ErrDetached)
				c.session = &Route{client: c, sessionID: sessionID}
			}
			route = c.session
			c.install(attachment)
		})
		return nil
	})
	return route, err
}

// Detach ends the attachment, if any. It needs no connection.
func (c *Client) Detach(ctx context.Context) error {
	if err := c.lockRouting(ctx); err != nil {
		return err
	}
	defer func() { <-c.routing }()
	var attached *link
	c.change(func() {
		if c.session != nil {
			attached = c.session.live
		}
		c.endSession(pi.ErrDetached)
	})
	if !attached.usable() {
		return nil
	}
	if err := attached.route.Client().Detach(ctx); !errors.Is(err, pi.ErrClosed) {
		return err
	}
	return nil // an attachment ends with its connection
}

// reroute runs attach on a connection, and on the next if that one ends
// meanwhile. This repeats nothing, since an attachment ends with its connection.
func (c *Client) reroute(ctx context.Context, attach func(*pi.Client) error) error {
	for {
		l, err := c.server.await(ctx)
		if err == nil {
			err = c.lockRouting(ctx)
		}
		if err != nil {
			return err
		}
		err = attach(l.route.Client())
		if <-c.routing; !errors.Is(err, pi.ErrClosed) {
			return err
		}
	}
}

func (c *Client) lockRouting(ctx context.Context) error {
	select {
	case c.routing <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// attachAgain attaches the client's session on conn, and reports false if that is to be tried again.
func (c *Client) attachAgain(conn *pi.Client) bool {
	c.routing <- struct{}{}
	defer func() { <-c.routing }()
	c.mu.Lock()
	session := c.session
	settled := session == nil || session.live.usable()
	c.mu.Unlock()
	if settled {
		return true
	}
	attachment, err := conn.Attach(c.ctx, session.sessionID)
	_, refused := errors.AsType[*pi.Error](err)
	settled = err == nil || refused && !temporary(err)
	c.change(func() {
		switch {
		case c.session != session:
		case err == nil:
			c.install(attachment)
		case settled:
			c.endSession(fmt.Errorf("%w: attach to session %q again: %w", pi.ErrDetached, session.sessionID, err))
		default:
			session.refusal = err
		}
	})
	return settled
}

// temporary reports whether a refusal may not last. The Pi agent answers
// internal_error for a moment after a session's last client has left.
func temporary(err error) bool {
	return errors.Is(err, pi.ErrClosed) || errors.Is(err, pi.CodeInternal) ||
		errors.Is(err, pi.CodeOverloaded) || errors.Is(err, pi.CodeServerDraining)
}

// closingTime is how long a connection must outlast its attachment for that to count as ended on
// purpose. A server that shuts down may close its sessions before its connections.
const closingTime = time.Second

// The methods below need c.mu.

// install puts the session's route on attachment.
func (c *Client) install(attachment *pi.Route) {
	session := c.session
	if session.live != nil && session.live.route == attachment {
		return
	}
	l := newLink(attachment)
	session.live, session.refusal = l, nil
	context.AfterFunc(attachment.Context(), func() {
		if !sleep(closingTime, attachment.Client().Done()) {
			return
		}
		c.change(func() {
			if c.session == session && session.live == l {
				c.endSession(pi.ErrDetached)
			}
		})
	})
}

func (c *Client) endSession(cause error) {
	if c.session != nil {
		c.session.ended, c.session = cause, nil
	}
}
