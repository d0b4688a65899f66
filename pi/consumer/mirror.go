package consumer

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/replica"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
)

// A mirror keeps a copy of a service current, and passes the news to any number of feeds.
type mirror struct {
	route *pi.Route
	entry Entry

	ctx    context.Context
	cancel context.CancelCauseFunc
	first  chan error    // the outcome of the first subscribe call
	done   chan struct{} // closed once the server has been told of the end

	trips    atomic.Int64  // the round trips that have begun
	tripping chan struct{} // held during one
	tripped  int64         // the last that was completed; guarded by tripping

	mu      sync.Mutex
	copy    *replica.Replica
	live    *link         // that copy comes from
	stale   error         // why copy is not current
	changed chan struct{} // closed and replaced when live or stale is set
	// feeds holds those of one instance under its address, and the others under the zero Address.
	feeds map[service.Address]map[*feed]struct{}
}

var errUnsubscribed = errors.New("unsubscribed")

// newMirror returns a mirror that has not subscribed yet: start does that.
func newMirror(route *pi.Route, entry Entry) *mirror {
	m := &mirror{
		route: route, entry: entry, first: make(chan error, 1), done: make(chan struct{}),
		tripping: make(chan struct{}, 1), changed: make(chan struct{}), feeds: map[service.Address]map[*feed]struct{}{},
	}
	m.ctx, m.cancel = context.WithCancelCause(route.Context())
	return m
}

// start subscribes, with f as the first feed.
func (m *mirror) start(f *feed) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.attach(f)
	go m.run()
}

func (m *mirror) detach(f *feed) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if delete(m.feeds[f.focus], f); len(m.feeds[f.focus]) == 0 {
		delete(m.feeds, f.focus)
	}
}

// events yields the events of f, as [Replica.Events] describes.
func (m *mirror) events(ctx context.Context, f *feed, yield func(service.Event, error) bool) {
	for ctx.Err() == nil {
		ended := context.Cause(m.ctx) // read first, so that the events before it are not lost
		if errors.Is(ended, errUnsubscribed) {
			return
		}
		m.mu.Lock()
		event, ok := f.next()
		m.mu.Unlock()
		switch {
		case ok:
			if !yield(event, nil) {
				return
			}
		case ended != nil:
			yield(service.Event{}, ended)
			return
		default:
			select {
			case <-f.wake:
			case <-m.ctx.Done():
			case <-ctx.Done():
			}
		}
	}
	yield(service.Event{}, ctx.Err())
}

// The methods below need m.mu.

func (m *mirror) attach(f *feed) {
	if f.mirror = m; m.feeds[f.focus] == nil {
		m.feeds[f.focus] = map[*feed]struct{}{}
	}
	m.feeds[f.focus][f] = struct{}{}
}

// tell gives an event, which an update of size bytes has caused, to the feeds that it concerns.
func (m *mirror) tell(event service.Event, size int) {
	add := func(feeds map[*feed]struct{}) {
		for f := range feeds {
			f.add(event, size)
		}
	}
	switch {
	case event.Kind == service.Synced || event.Kind == service.Interrupted:
		for _, feeds := range m.feeds {
			add(feeds)
		}
		return
	case event.Instance != service.Address{}:
		add(m.feeds[event.Instance])
	}
	add(m.feeds[service.Address{}])
}

// sync says that the snapshot of l has taken the place of all before it.
func (m *mirror) sync(l *link) {
	m.copy, m.live, m.stale = l.copy, l, nil
	m.tell(service.Event{Kind: service.Synced}, l.copy.Size())
	m.signal()
}

// interrupt reports the first cause of an interruption.
func (m *mirror) interrupt(cause error) {
	if m.stale == nil {
		m.tell(service.Event{Kind: service.Interrupted, Err: cause}, 0)
	}
	if m.stale == nil || errors.Is(cause, service.ErrUnavailable) {
		m.stale = cause
		m.signal()
	}
}

func (m *mirror) signal() {
	close(m.changed)
	m.changed = make(chan struct{})
}

// instances returns the instance at focus if it is live, and all for the zero Address.
func (m *mirror) instances(focus service.Address) []Instance {
	if focus != (service.Address{}) {
		if in := m.copy.Instance(focus); in != nil {
			return []Instance{freeze(in)}
		}
		return nil
	}
	var instances []Instance
	for _, in := range m.copy.Instances() {
		instances = append(instances, freeze(in))
	}
	return instances
}

func freeze(in *replica.Instance) Instance {
	states := make(map[string]delta.Tree, len(in.States))
	for name, s := range in.States {
		states[name] = s.Value
	}
	return Instance{in.Address, slices.Clone(in.Methods), states}
}
