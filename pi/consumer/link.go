package consumer

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/pi/internal/replica"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// The wait before subscribing again doubles between these, until a subscription outlasts the longest.
const (
	shortestWait = 10 * time.Millisecond
	longestWait  = 250 * time.Millisecond
)

// A link is one subscription id's share of a Replica's life. The Replica's mutex guards it.
type link struct {
	id     string
	copy   *replica.Replica // nil until the snapshot is read
	early  []wire.Value     // the updates that came before that
	size   int              // of early
	broken chan struct{}
	err    error
}

// run subscribes, and does so again after each gap, until the Replica ends.
func (r *Replica) run() {
	defer close(r.done)
	synced := false
	for wait := shortestWait; ; wait = min(2*wait, longestWait) {
		began := time.Now()
		err := r.follow()
		if synced = synced || err == nil; err != nil {
			err = fmt.Errorf("subscribe to %s: %w", r.id, explained(err))
			r.report(err)
			if !passing(err, synced) {
				if r.route.Context().Err() == nil {
					r.cancel(err)
				}
				return
			}
			r.mu.Lock()
			r.feed.interrupt(err)
			r.unlock()
		} else if time.Since(began) > longestWait {
			wait = shortestWait
		}
		select {
		case <-time.After(wait/2 + rand.N(wait/2)):
		case <-r.ctx.Done():
		}
		if r.ctx.Err() != nil {
			return
		}
	}
}

// explained adds to a refusal the cause that a loop gets where the same thing happens later.
func explained(err error) error {
	switch {
	case errors.Is(err, pi.CodeSessionNotAttached):
		return fmt.Errorf("%w: %w", pi.ErrDetached, err)
	case errors.Is(err, pi.CodeServiceNotFound):
		return fmt.Errorf("%w: %w", service.ErrUnavailable, err)
	}
	return err
}

// passing reports whether a refusal to subscribe may not last. The Pi agent answers
// internal_error for as long as a tool call has left its state unfit to send.
func passing(err error, synced bool) bool {
	return errors.Is(err, pi.CodeInternal) || errors.Is(err, pi.CodeOverloaded) || (synced && errors.Is(err, pi.CodeServiceNotFound))
}

// report passes on the first outcome. Later ones have no reader.
func (r *Replica) report(err error) {
	select {
	case r.first <- err:
	default:
	}
}

// follow holds one subscription until it breaks or the Replica ends. An error says that there was none.
func (r *Replica) follow() error {
	l := &link{id: r.route.NewSubscriptionID(), broken: make(chan struct{})}
	call, err := control.NewCall(control.Subscribe, chord.SubscribeArgsCodec, chord.SubscribeArgs{SubscriptionID: l.id, ServiceID: r.id, Mode: r.mode})
	if err != nil {
		return err
	}
	stop, err := r.route.Listen(l.id, func(update wire.Value) { r.receive(l, update) })
	if err != nil {
		return err
	}
	defer stop()
	// The call is never cancelled: only its answer tells whether there is something to unsubscribe.
	result, err := r.route.Call(context.WithoutCancel(r.ctx), call)
	if err != nil {
		return err
	}
	defer r.unsubscribe(l.id)
	snapshot, err := replica.New(r.id, r.mode, result.Value)
	if err != nil {
		return fmt.Errorf("%w: bad snapshot: %w", pi.ErrProtocol, err)
	}
	r.adopt(l, snapshot)
	r.report(nil)
	select {
	case <-l.broken:
	case <-r.ctx.Done():
	}
	return nil
}

func (r *Replica) unsubscribe(id string) {
	call, err := control.NewCall(control.Unsubscribe, chord.UnsubscribeArgsCodec, chord.UnsubscribeArgs{SubscriptionID: id})
	for route := r.route.Context(); err == nil && route.Err() == nil; {
		// The id is never used again, so any other failure leaves nothing to do.
		if _, err := r.route.Call(route, call); !errors.Is(err, pi.CodeOverloaded) {
			return
		}
		select {
		case <-time.After(longestWait):
		case <-route.Done():
		}
	}
}

func (r *Replica) adopt(l *link, snapshot *replica.Replica) {
	r.mu.Lock()
	defer r.unlock()
	l.copy, r.copy = snapshot, snapshot
	r.feed.sync(snapshot.Size())
	if l.err != nil {
		r.feed.interrupt(l.err)
	}
	for _, update := range l.early {
		r.apply(l, update)
	}
	l.early = nil
}

// receive runs on the connection's reader, so it waits for nobody.
func (r *Replica) receive(l *link, update wire.Value) {
	r.mu.Lock()
	defer r.unlock()
	switch {
	case l.err != nil || errors.Is(context.Cause(r.ctx), errUnsubscribed):
	case l.copy != nil:
		r.apply(l, update)
	case l.size > maxQueuedBytes:
		l.early = nil
		r.fail(l, errors.New("too many updates came before the snapshot"))
	default:
		l.early, l.size = append(l.early, update), l.size+sizeOf(update)
	}
}

func (r *Replica) apply(l *link, update wire.Value) {
	if l.err != nil {
		return
	}
	r.feed.charge(sizeOf(update))
	if err := l.copy.Apply(update, r.feed.add); err != nil {
		r.fail(l, err)
	}
}

func (r *Replica) fail(l *link, cause error) {
	l.err = fmt.Errorf("%s: %w: %w", r.id, service.ErrGap, cause)
	close(l.broken)
	if l.copy != nil {
		r.feed.interrupt(l.err)
	}
}

func sizeOf(update wire.Value) int {
	const overhead = 32
	return overhead + len(update.AppendCBOR(make([]byte, 0, 512)))
}
