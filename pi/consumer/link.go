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

// A link is one subscription id's share of a mirror's life. The mirror's mutex guards it.
type link struct {
	id     string
	copy   *replica.Replica // nil until the snapshot is read
	early  []wire.Value     // the updates that came before that
	size   int              // of early
	broken chan struct{}
	err    error
}

// run subscribes, and does so again after each gap, until the mirror ends.
func (m *mirror) run() {
	defer close(m.done)
	synced := false
	for wait := shortestWait; ; wait = min(2*wait, longestWait) {
		began := time.Now()
		err := m.follow()
		if synced = synced || err == nil; err != nil {
			err = fmt.Errorf("subscribe to %s: %w", m.entry.ID, explained(err))
			m.report(err)
			if !passing(err, synced) {
				if m.route.Context().Err() == nil {
					m.cancel(err)
				}
				return
			}
			m.mu.Lock()
			m.interrupt(err)
			m.mu.Unlock()
		} else if time.Since(began) > longestWait {
			wait = shortestWait
		}
		select {
		case <-time.After(wait/2 + rand.N(wait/2)):
		case <-m.ctx.Done():
		}
		if m.ctx.Err() != nil {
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
	case errors.Is(err, pi.CodeSnapshotTooLarge):
		return tooLargeError{err}
	}
	return err
}

// A tooLargeError also matches wire.ErrLimit, and the code that other servers give for the same.
type tooLargeError struct{ error }

func (e tooLargeError) Unwrap() []error { return []error{e.error, wire.ErrLimit, pi.CodeInternal} }

// passing reports whether a refusal to subscribe may not last. The Pi agent answers
// internal_error for as long as a tool call has left its state unfit to send.
func passing(err error, synced bool) bool {
	if errors.Is(err, pi.CodeSnapshotTooLarge) {
		return false
	}
	return errors.Is(err, pi.CodeInternal) || errors.Is(err, pi.CodeOverloaded) || (synced && errors.Is(err, pi.CodeServiceNotFound))
}

// report passes on the first outcome. Later ones have no reader.
func (m *mirror) report(err error) {
	select {
	case m.first <- err:
	default:
	}
}

// follow holds one subscription until it breaks or the mirror ends. An error says that there was none.
func (m *mirror) follow() error {
	l := &link{id: m.route.NewSubscriptionID(), broken: make(chan struct{})}
	call, err := control.NewCall(control.Subscribe, chord.SubscribeArgsCodec, chord.SubscribeArgs{SubscriptionID: l.id, ServiceID: m.entry.ID, Mode: chord.Mode(m.entry.Mode)})
	if err != nil {
		return err
	}
	stop, err := m.route.Listen(l.id, func(update wire.Value) { m.receive(l, update) })
	if err != nil {
		return err
	}
	defer stop()
	// The call is never cancelled: only its answer tells whether there is something to unsubscribe.
	result, err := m.route.Call(context.WithoutCancel(m.ctx), call)
	if err != nil {
		return err
	}
	defer m.unsubscribe(l.id)
	snapshot, err := replica.New(m.entry.ID, chord.Mode(m.entry.Mode), result.Value)
	if err != nil {
		return fmt.Errorf("%w: bad snapshot: %w", pi.ErrProtocol, err)
	}
	m.adopt(l, snapshot)
	m.report(nil)
	select {
	case <-l.broken:
	case <-m.ctx.Done():
	}
	return nil
}

func (m *mirror) unsubscribe(id string) {
	call, err := control.NewCall(control.Unsubscribe, chord.UnsubscribeArgsCodec, chord.UnsubscribeArgs{SubscriptionID: id})
	for route := m.route.Context(); err == nil && route.Err() == nil; {
		// The id is never used again, so any other failure leaves nothing to do.
		if _, err := m.route.Call(route, call); !errors.Is(err, pi.CodeOverloaded) {
			return
		}
		select {
		case <-time.After(longestWait):
		case <-route.Done():
		}
	}
}

func (m *mirror) adopt(l *link, snapshot *replica.Replica) {
	m.mu.Lock()
	defer m.mu.Unlock()
	l.copy = snapshot
	m.sync(l)
	if l.err != nil {
		m.interrupt(l.err)
	}
	for _, update := range l.early {
		m.apply(l, update)
	}
	l.early = nil
}

// receive runs on the connection's reader, so it waits for nobody.
func (m *mirror) receive(l *link, update wire.Value) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case l.err != nil || errors.Is(context.Cause(m.ctx), errUnsubscribed):
	case l.copy != nil:
		m.apply(l, update)
	case l.size > maxQueuedBytes:
		l.early = nil
		m.fail(l, errors.New("too many updates came before the snapshot"))
	default:
		l.early, l.size = append(l.early, update), l.size+sizeOf(update)
	}
}

func (m *mirror) apply(l *link, update wire.Value) {
	if l.err != nil {
		return
	}
	tell := func(event service.Event) { m.tell(event, sizeOf(update)) }
	if err := l.copy.Apply(update, tell); err != nil {
		m.fail(l, err)
	}
}

func (m *mirror) fail(l *link, cause error) {
	l.err = fmt.Errorf("%s: %w: %w", m.entry.ID, service.ErrGap, cause)
	close(l.broken)
	if l.copy != nil {
		m.interrupt(l.err)
	}
}

func sizeOf(update wire.Value) int {
	const overhead = 32
	return overhead + update.Size()
}
