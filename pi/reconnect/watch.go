package reconnect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// Watch is consumer.Consumer.Watch across connections. When one ends it yields Interrupted with
// service.ErrGap. On the next it yields what has changed meanwhile, with Skipped set, and Synced.
func (r *Route) Watch(ctx context.Context, id string, mode service.Mode) iter.Seq2[service.Event, error] {
	return func(yield func(service.Event, error) bool) {
		s := splicer{yield: yield, told: map[service.Address]bool{}}
		for pace := r.client.newBackoff(); ; {
			l, err := r.await(ctx)
			if err != nil {
				yield(service.Event{}, err)
				return
			}
			resumed, err := s.follow(l.consumer.Watch(ctx, id, mode))
			if err == nil {
				return
			}
			if ctx.Err() != nil || !s.mayResume(err, resumed) {
				yield(service.Event{}, err)
				return
			}
			if resumed {
				pace = r.client.newBackoff()
			}
			if r.hasEnded() {
				continue // for await to say why
			}
			if !s.interrupt(fmt.Errorf("%s: %w: %w", id, service.ErrGap, err)) {
				return
			}
			// A refusal on a connection that lives is tried again after a wait, or on the next connection.
			waiting, cancel := context.WithCancel(l.route.Context())
			stop := context.AfterFunc(ctx, cancel)
			sleep(pace.next(), waiting.Done())
			stop()
			cancel()
		}
	}
}

func (r *Route) hasEnded() bool {
	r.client.mu.Lock()
	defer r.client.mu.Unlock()
	return r.ended != nil || r.client.Err() != nil
}

// A splicer makes one stream of the events of one subscription after another.
type splicer struct {
	yield       func(service.Event, error) bool
	told        map[service.Address]bool // the instances that the loop takes to be live
	synced      bool                     // the loop has had a Synced
	interrupted bool                     // and an Interrupted since
}

// follow passes on one subscription's events. It reports whether that had its snapshot,
// and returns its error, or nil where the loop has ended.
func (s *splicer) follow(events iter.Seq2[service.Event, error]) (resumed bool, _ error) {
	var snapshot []service.Event
	for event, err := range events {
		more := true
		switch {
		case err != nil:
			return resumed, err
		case event.Kind == service.Interrupted:
			more = s.interrupt(event.Err)
		case resumed:
			more = s.tell(event)
		case event.Kind == service.Synced:
			resumed, more = true, s.resume(snapshot)
			snapshot = nil
		default:
			snapshot = append(snapshot, event)
		}
		if !more {
			break
		}
	}
	return resumed, nil
}

// mayResume reports whether a loop can go on after err has ended its subscription.
func (s *splicer) mayResume(err error, resumed bool) bool {
	if !resumed && errors.Is(err, wire.ErrLimit) { // this snapshot would end every connection
		return false
	}
	return errors.Is(err, pi.ErrClosed) || errors.Is(err, pi.ErrDetached) || errors.Is(err, pi.CodeServerDraining) ||
		s.synced && errors.Is(err, service.ErrUnavailable)
}

// resume yields what leads from the instances that the loop knows to those of a new snapshot.
func (s *splicer) resume(snapshot []service.Event) bool {
	gone := maps.Clone(s.told)
	for _, event := range snapshot {
		delete(gone, event.Instance)
	}
	for _, address := range slices.SortedFunc(maps.Keys(gone), func(a, b service.Address) int { return cmp.Compare(a.Key, b.Key) }) {
		if !s.tell(service.Event{Kind: service.Closed, Instance: address}) {
			return false
		}
	}
	for _, event := range snapshot {
		event.Skipped = event.Skipped || s.synced && event.Kind == service.Changed
		if known := event.Kind == service.Opened && s.told[event.Instance]; !known && !s.tell(event) {
			return false
		}
	}
	return s.tell(service.Event{Kind: service.Synced})
}

// interrupt reports the first cause of an interruption.
func (s *splicer) interrupt(cause error) bool {
	return s.interrupted || s.tell(service.Event{Kind: service.Interrupted, Err: cause})
}

func (s *splicer) tell(event service.Event) bool {
	switch event.Kind {
	case service.Opened:
		s.told[event.Instance] = true
	case service.Closed:
		delete(s.told, event.Instance)
	case service.Interrupted:
		s.interrupted = true
	case service.Synced:
		s.synced, s.interrupted = true, false
	}
	return s.yield(event, nil)
}
