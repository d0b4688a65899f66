package consumer

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A subscription to several instances of more than costlySize bytes outlives its last loop
// by idleTime, so that reading one instance after another does not download all for each.
const (
	costlySize = 16 << 10
	idleTime   = time.Second
)

// A pool holds the mirrors that a consumer's loops share.
type pool struct {
	route *pi.Route

	mu     sync.Mutex // taken before a mirror's
	shares map[Entry]*share
}

type share struct {
	*mirror
	loops int
	idle  *time.Timer // ends it
}

// acquire returns the mirror of a service, and whether it is new. release must follow.
func (p *pool) acquire(entry Entry) (s *share, isNew bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s = p.shares[entry]; s == nil || s.ctx.Err() != nil {
		s, isNew = &share{mirror: newMirror(p.route, entry)}, true
		p.shares[entry] = s
	}
	if s.loops++; s.idle != nil {
		s.idle.Stop()
	}
	return s, isNew
}

func (p *pool) release(s *share) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s.loops--; s.loops > 0 || !s.costly() {
		p.endIfUnused(s)
		return
	}
	s.idle = time.AfterFunc(idleTime, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.endIfUnused(s)
	})
}

// endIfUnused needs p.mu.
func (p *pool) endIfUnused(s *share) {
	if s.loops > 0 {
		return
	}
	if s.cancel(errUnsubscribed); p.shares[s.entry] == s {
		delete(p.shares, s.entry)
	}
}

func (m *mirror) costly() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.stale == nil && m.copy != nil && m.copy.Len() > 1 && m.copy.Size() > costlySize
}

// errAsk says that only the server can tell a new loop how things stand.
var errAsk = errors.New("the loop needs a subscription of its own")

// join adds f to a mirror that runs already, once that is as fresh as a new subscription would be.
// Meanwhile it tells interrupted of a wait, which may end it by returning false.
func (m *mirror) join(ctx context.Context, f *feed, interrupted func(error) bool) error {
	for told := false; ; {
		m.mu.Lock()
		live, stale, changed := m.live, m.stale, m.changed
		m.mu.Unlock()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case m.ctx.Err() != nil:
			return context.Cause(m.ctx)
		case errors.Is(stale, service.ErrUnavailable):
			return errAsk
		case stale != nil && !told:
			if told = true; !interrupted(stale) {
				return errUnsubscribed
			}
		case stale != nil || live == nil:
			select {
			case <-changed:
			case <-ctx.Done():
			case <-m.ctx.Done():
			}
		case m.roundTrip(ctx):
			if joined, err := m.admit(f, live); joined || err != nil {
				return err
			}
		}
	}
}

// admit adds f, if the mirror still follows the link live.
func (m *mirror) admit(f *feed, live *link) (bool, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.live != live || m.stale != nil:
		return false, nil
	case m.entry.Mode == service.Singleton && m.copy.Len() == 0:
		return false, errAsk
	}
	m.attach(f)
	f.add(service.Event{Kind: service.Synced}, 0)
	return true, nil
}

// roundTrip waits for the answer to a call that is sent after this moment, and so for the updates
// that the server has sent until now. Those who ask together share one. It reports false if ctx ends.
func (m *mirror) roundTrip(ctx context.Context) bool {
	needed := m.trips.Load() + 1
	select {
	case m.tripping <- struct{}{}:
		defer func() { <-m.tripping }()
	case <-ctx.Done():
		return false
	}
	if m.tripped >= needed {
		return true
	}
	trip := m.trips.Add(1)
	id, _ := wire.ValueOf(m.entry.ID) // the server has taken it in a subscribe call
	_, err := m.route.Call(ctx, chord.Call{ServiceID: control.Service, Member: control.Sync, Args: []wire.Value{id}})
	if errors.Is(err, pi.ErrClosed) {
		<-m.ctx.Done()
	}
	if ctx.Err() != nil || m.ctx.Err() != nil {
		return false
	}
	m.tripped = trip
	return true
}
