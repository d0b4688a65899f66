package consumer

import (
	"context"
	"iter"

	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
)

// A Replica is a live copy of a service. It follows updates as they arrive, whether or not
// anyone reads its events. After a gap it subscribes again, with backoff.
// It is safe for concurrent use.
type Replica struct {
	mirror *mirror
	feed   *feed
}

// An Instance is one instance of a service at one moment.
type Instance struct {
	Address service.Address
	// Methods are sorted.
	Methods []string
	States  map[string]delta.Tree
}

// Instances returns the live instances, sorted by key: one for a singleton, unless it is
// unavailable. During an interruption, and after the end, they are the last ones known.
func (r *Replica) Instances() []Instance {
	r.mirror.mu.Lock()
	defer r.mirror.mu.Unlock()
	return r.mirror.instances(service.Address{})
}

// Events yields the events that describe the service, then Synced, and then those of each
// update. Each event is yielded once, so a second loop goes on where the first stopped.
//
// A reader that falls far behind skips to the present. The loop ends after Unsubscribe, and
// otherwise with an error: that of ctx, pi.ErrDetached, pi.ErrClosed or the server's refusal.
func (r *Replica) Events(ctx context.Context) iter.Seq2[service.Event, error] {
	return func(yield func(service.Event, error) bool) { r.mirror.events(ctx, r.feed, yield) }
}

// Unsubscribe ends the replica at once, and waits until the server knows or ctx ends.
func (r *Replica) Unsubscribe(ctx context.Context) error {
	r.mirror.cancel(errUnsubscribed)
	select {
	case <-r.mirror.done:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
