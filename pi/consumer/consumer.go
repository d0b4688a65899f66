// Package consumer calls the services of a Pi server or session, and replicates their state.
// A [Consumer] is the service.Caller that generated clients take.
//
//	kitchen := rooms.NewRoomClient(consumer.New(client.Server()), address)
//	err := kitchen.Say(ctx, rooms.Line{From: "ada", Text: "hello"})
package consumer

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/internal/focus"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/runtime/service"
)

// A Consumer uses the services behind one route. It is safe for concurrent use.
//
// One for a session stays with that attachment. When the attachment ends its calls
// fail, and its subscriptions end with pi.ErrDetached.
type Consumer struct {
	route *pi.Route
	pool  *pool
}

// New returns the consumer of a route: client.Server(), or what client.Attach returned.
func New(route *pi.Route) *Consumer {
	return &Consumer{route, &pool{route: route, shares: map[Entry]*share{}}}
}

// Call runs a method. A refusal is a *pi.Error.
func (c *Consumer) Call(ctx context.Context, call service.Call) (service.Result, error) {
	return c.route.Call(ctx, chord.Call{ServiceID: call.Service, Instance: control.ToWire(call.Instance), Member: call.Method, Args: call.Args})
}

// An Entry is a service in a catalogue.
type Entry struct {
	ID   string
	Mode service.Mode
}

// Catalogue lists the services, in the order they were registered.
func (c *Consumer) Catalogue(ctx context.Context) ([]Entry, error) {
	result, err := c.route.Call(ctx, chord.Call{ServiceID: control.Service, Member: control.Catalogue})
	if err != nil {
		return nil, err
	}
	catalogue, err := chord.CatalogueCodec.DecodeValue(result.Value)
	if err != nil {
		return nil, fmt.Errorf("%w: bad catalogue: %w", pi.ErrProtocol, err)
	}
	entries, seen := make([]Entry, len(catalogue)), map[string]bool{}
	for i, entry := range catalogue {
		if seen[entry.ServiceID] {
			return nil, fmt.Errorf("%w: the catalogue lists %.100q twice", pi.ErrProtocol, entry.ServiceID)
		}
		entries[i], seen[entry.ServiceID] = Entry{entry.ServiceID, service.Mode(entry.Mode)}, true
	}
	return entries, nil
}

// Subscribe returns a replica that holds the service's snapshot. ctx bounds only the
// wait for that: the replica lasts until its Unsubscribe, or the end of the route.
// It has a subscription of its own.
func (c *Consumer) Subscribe(ctx context.Context, id string, mode service.Mode) (*Replica, error) {
	r := &Replica{newMirror(c.route, Entry{id, mode}), newFeed(service.Address{})}
	r.mirror.start(r.feed)
	var err error
	select {
	case err = <-r.mirror.first:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		r.mirror.cancel(errUnsubscribed)
		return nil, err
	}
	return r, nil
}

// Watch subscribes while the loop runs, and yields as [Replica.Events] does. Unlike
// Subscribe it treats a server that cannot give the snapshot just now as an interruption.
//
// All loops on one service share one subscription. A loop that joins others starts
// with values no older than those of a new subscription, for the cost of one small call.
func (c *Consumer) Watch(ctx context.Context, id string, mode service.Mode) iter.Seq2[service.Event, error] {
	return func(yield func(service.Event, error) bool) {
		entry, only := Entry{id, mode}, focus.From(ctx, id)
		f := newFeed(service.Address{Key: only.Key, Generation: only.Generation})
		shared, isNew := c.pool.acquire(entry)
		defer c.pool.release(shared)
		m, err := shared.mirror, error(nil)
		if isNew {
			m.start(f)
		} else {
			err = m.join(ctx, f, func(cause error) bool { return yield(service.Event{Kind: service.Interrupted, Err: cause}, nil) })
		}
		switch {
		case errors.Is(err, errAsk):
			m = newMirror(c.route, entry)
			defer m.cancel(errUnsubscribed)
			m.start(f)
		case errors.Is(err, errUnsubscribed): // the loop has ended
			return
		case err != nil:
			yield(service.Event{}, err)
			return
		}
		defer m.detach(f)
		m.events(ctx, f, yield)
	}
}
