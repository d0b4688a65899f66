package pi

import (
	"context"
	"maps"
	"slices"
)

// A Session is what the application gives a server for one open session. Every field is optional.
type Session struct {
	// Handler answers the session calls of all attachments.
	Handler Handler
	// Attach, if set, gives each attachment a handler of its own; a nil one means Handler.
	// Its error refuses the attachment. Unless it failed, a release that is not nil runs once,
	// when the attachment has ended and its calls have returned. ctx is that of [Conn.Attach].
	Attach func(ctx context.Context, attachment *Attachment) (h Handler, release func(), err error)
	// Done is closed when the session dies. Its attachments then end, and the next one opens it anew.
	Done <-chan struct{}
	// Close runs once, after the last release, when the session has died or was removed or the server ends.
	Close func() error
}

// A host keeps one session from its opening to its closing.
type host struct {
	id      string
	opened  chan struct{} // closed when session and err are set
	session Session
	stop    chan struct{} // closed, under Server.mu, to end the session
	closed  chan struct{}
	err     error // of opening
	failure error // of closing

	attachments map[*Attachment]struct{} // guarded by Server.mu
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}

func (h *host) stopping() bool { return closed(h.stop) }

// dead reports whether the session has opened and died, which keep may not have seen yet.
func (h *host) dead() bool { return closed(h.opened) && h.err == nil && closed(h.session.Done) }

// halt asks for the session's end. Server.mu is held.
func (h *host) halt() {
	if !h.stopping() {
		close(h.stop)
	}
}

// RemoveSession ends the attachments of a session, waits for their calls and closes it,
// returning the error of its Close. It does nothing for a session that is not open.
// If ctx ends first the removal goes on. A call to that same session must not wait for it.
func (s *Server) RemoveSession(ctx context.Context, id string) error {
	s.mu.Lock()
	h := s.sessions[id]
	if h == nil {
		s.mu.Unlock()
		return nil
	}
	h.halt()
	s.mu.Unlock()
	if err := await(ctx, h.closed); err != nil {
		return err
	}
	return h.failure
}

// await waits for done to be closed.
func await(ctx context.Context, done <-chan struct{}) error {
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// acquire returns the open session id, opening it if nobody else does.
func (s *Server) acquire(ctx context.Context, id string) (*host, error) {
	if s.config.OpenSession == nil || id == "" {
		return nil, Errorf(CodeSessionNotFound, "There is no session %.100q", id)
	}
	for {
		s.mu.Lock()
		if s.draining.Load() {
			s.mu.Unlock()
			return nil, draining()
		}
		h := s.sessions[id]
		if h != nil && h.dead() {
			h.halt()
			delete(s.sessions, id)
			h = nil
		}
		if h == nil && len(s.sessions) >= s.settings.MaxSessions {
			s.mu.Unlock()
			return nil, Errorf(CodeOverloaded, "The server has its limit of %d open sessions", s.settings.MaxSessions)
		}
		if h == nil {
			h = &host{
				id: id, opened: make(chan struct{}), stop: make(chan struct{}), closed: make(chan struct{}),
				attachments: make(map[*Attachment]struct{}),
			}
			s.sessions[id] = h
			s.hosting.Go(func() { s.keep(h) })
		}
		stopping := h.stopping()
		s.mu.Unlock()
		if !stopping {
			if err := await(ctx, h.opened); err != nil {
				return nil, err
			}
			return h, h.err
		}
		if err := await(ctx, h.closed); err != nil {
			return nil, err
		}
	}
}

// keep is the life of a session.
func (s *Server) keep(h *host) {
	defer close(h.closed)
	defer s.unlist(h)
	h.err = guard(func() (err error) {
		h.session, err = s.config.OpenSession(s.ctx, h.id)
		return err
	})
	if h.err != nil {
		s.unlist(h) // before anybody hears of the failure and tries again
		close(h.opened)
		return
	}
	close(h.opened)
	select {
	case <-h.stop:
	case <-s.ctx.Done():
	case <-h.session.Done:
		s.unlist(h) // calls that hang on the dead session must not keep a new one from opening
	}

	s.mu.Lock()
	h.halt()
	attachments := slices.Collect(maps.Keys(h.attachments))
	s.mu.Unlock()
	for _, a := range attachments {
		a.End()
	}
	for _, a := range attachments {
		<-a.released
	}
	if h.session.Close == nil {
		return
	}
	if h.failure = guard(h.session.Close); h.failure != nil {
		s.config.Logger.Error("pi: cannot close a session", "session", h.id, "error", h.failure)
		if s.draining.Load() {
			s.noteFailure(h.failure)
		}
	}
}

func (s *Server) unlist(h *host) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sessions[h.id] == h {
		delete(s.sessions, h.id)
	}
}
