package consumer

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/replica"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
)

// A Replica is a live copy of a service. It follows updates as they arrive, whether or not
// anyone reads its events. After a gap it subscribes again, with backoff.
// It is safe for concurrent use.
type Replica struct {
	route *pi.Route
	id    string
	mode  chord.Mode

	ctx    context.Context
	cancel context.CancelCauseFunc
	first  chan error    // the outcome of the first subscribe call
	done   chan struct{} // closed once the server has been told of the end
	wake   chan struct{}

	mu   sync.Mutex
	copy *replica.Replica
	feed feed
}

// An Instance is one instance of a service at one moment.
type Instance struct {
	Address service.Address
	// Methods are sorted.
	Methods []string
	States  map[string]delta.Tree
}

var errUnsubscribed = errors.New("unsubscribed")

func start(route *pi.Route, id string, mode service.Mode) *Replica {
	r := &Replica{
		route: route, id: id, mode: chord.Mode(mode),
		first: make(chan error, 1), done: make(chan struct{}), wake: make(chan struct{}, 1),
	}
	r.ctx, r.cancel = context.WithCancelCause(route.Context())
	r.feed.current = r.instances
	go r.run()
	return r
}

// Instances returns the live instances, sorted by key: one for a singleton, unless it is
// unavailable. During an interruption, and after the end, they are the last ones known.
func (r *Replica) Instances() []Instance {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.instances()
}

func (r *Replica) instances() []Instance {
	var instances []Instance
	for _, in := range r.copy.Instances() {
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

// Events yields the events that describe the service, then Synced, and then those of each
// update. Each event is yielded once, so a second loop goes on where the first stopped.
//
// A reader that falls far behind skips to the present. The loop ends after Unsubscribe, and
// otherwise with an error: that of ctx, pi.ErrDetached, pi.ErrClosed or the server's refusal.
func (r *Replica) Events(ctx context.Context) iter.Seq2[service.Event, error] {
	return func(yield func(service.Event, error) bool) {
		for ctx.Err() == nil {
			ended := context.Cause(r.ctx) // read first, so that the events before it are not lost
			if errors.Is(ended, errUnsubscribed) {
				return
			}
			switch event, ok := r.next(); {
			case ok:
				if !yield(event, nil) {
					return
				}
			case ended != nil:
				yield(service.Event{}, ended)
				return
			default:
				select {
				case <-r.wake:
				case <-r.ctx.Done():
				case <-ctx.Done():
				}
			}
		}
		yield(service.Event{}, ctx.Err())
	}
}

func (r *Replica) next() (service.Event, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.feed.next()
}

// unlock releases r.mu after a change to the feed.
func (r *Replica) unlock() {
	r.mu.Unlock()
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Unsubscribe ends the replica at once, and waits until the server knows or ctx ends.
func (r *Replica) Unsubscribe(ctx context.Context) error {
	r.cancel(errUnsubscribed)
	select {
	case <-r.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
