package pi

import (
	"context"
	"fmt"
	"slices"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// The protocol leaves attaching to the application. This is the Pi agent's service for it.
const (
	managementService = "pi.session-management"
	attachMember      = "attach"
	detachMember      = "detach"
)

// Attach attaches the connection to a session through the service pi.session-management,
// and returns the route to it. An attachment to another session ends.
func (c *Client) Attach(ctx context.Context, sessionID string) (*Route, error) {
	id, err := wire.ValueOf(sessionID)
	if err != nil {
		return nil, err
	}
	call := chord.Call{ServiceID: managementService, Member: attachMember, Args: []wire.Value{id}}
	if _, err := c.server.Call(ctx, call); err != nil {
		return nil, err
	}
	if route, ok := c.Session(); ok {
		// A concurrent call may have attached another session.
		if target, _ := route.target.(*piv8.SessionTarget); target.SessionID == sessionID {
			return route, nil
		}
	}
	if err := c.Err(); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%w: session %q is not attached after the call to attach it", ErrDetached, sessionID)
}

// Detach ends the attachment, if any, through the service pi.session-management.
// The server first waits for the attachment's running calls.
func (c *Client) Detach(ctx context.Context) error {
	_, err := c.server.Call(ctx, chord.Call{ServiceID: managementService, Member: detachMember})
	return err
}

// ManageSessions returns a handler for server calls that answers attach(id) and detach()
// of the service pi.session-management, and passes every other call to next, which may be nil.
func ManageSessions(next Handler) Handler {
	next = orNoServices(next)
	return HandlerFunc(func(ctx context.Context, req *Request) (Result, error) {
		call := &req.Call
		if call.ServiceID != managementService || call.Instance.Present {
			return next.ServeCall(ctx, req)
		}
		switch call.Member {
		case attachMember:
			if len(call.Args) == 1 {
				if id, ok := call.Args[0].Text(); ok {
					return Result{}, req.Conn.Attach(ctx, id)
				}
			}
			return Result{}, Errorf(CodeInvalidRequest, "attach takes one argument, the session's id")
		case detachMember:
			return Result{}, req.Conn.Detach(ctx)
		}
		return next.ServeCall(ctx, req)
	})
}

// joinLine makes a connection's calls to attach and detach run one by one in the order
// they came, so that the last one decides where it ends up. c.mu is held.
func (c *Conn) joinLine(req *Request) {
	if call := &req.Call; req.Attachment != nil || call.ServiceID != managementService || (call.Member != attachMember && call.Member != detachMember) {
		return
	}
	req.turn = make(chan struct{})
	if c.line = append(c.line, req); len(c.line) == 1 {
		close(req.turn)
	}
}

// leaveLine gives the next call its turn, if req had it. c.mu is held.
func (c *Conn) leaveLine(req *Request) {
	if req.turn == nil {
		return
	}
	i := slices.Index(c.line, req)
	if c.line = slices.Delete(c.line, i, i+1); i == 0 && len(c.line) > 0 {
		close(c.line[0].turn)
	}
}
