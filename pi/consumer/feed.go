package consumer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/protogen/protogen/runtime/service"
)

// A reader that is further behind than either of these skips to the present.
const (
	maxQueuedEvents = 4096
	maxQueuedBytes  = 32 << 20 // of the updates behind the events, which bounds the old values they keep
)

// A feed is the bounded queue between a Replica and its reader.
type feed struct {
	current func() []Instance

	queue  []item
	bytes  int
	owed   int  // bytes that the next item is charged with
	behind bool // the queue was dropped, and nothing joins it until the reader is back
	stale  error

	ready  []service.Event // what a picture came to
	told   map[service.Address]bool
	missed bool // the next picture is not the start of the subscription
}

// An item is an event. With the kind Synced it is a picture of the whole service.
type item struct {
	event   service.Event
	picture []Instance
	bytes   int
}

// charge counts bytes for what is added next.
func (f *feed) charge(bytes int) { f.owed = bytes }

func (f *feed) add(event service.Event) {
	if f.behind {
		return
	}
	if len(f.queue) == maxQueuedEvents || f.bytes > maxQueuedBytes {
		f.queue, f.bytes, f.behind = nil, 0, true
		return
	}
	next := item{event: event, bytes: f.owed}
	if event.Kind == service.Synced {
		next.picture = f.current()
	}
	f.queue, f.bytes, f.owed = append(f.queue, next), f.bytes+f.owed, 0
}

// sync says that a snapshot has taken the place of all before it.
func (f *feed) sync(bytes int) {
	f.stale = nil
	f.charge(bytes)
	f.add(service.Event{Kind: service.Synced})
}

// interrupt reports the first cause of an interruption.
func (f *feed) interrupt(cause error) {
	if f.stale == nil {
		f.stale = cause
		f.add(service.Event{Kind: service.Interrupted, Err: cause})
	}
}

func (f *feed) next() (event service.Event, ok bool) {
	if len(f.ready) == 0 && f.behind {
		f.behind, f.missed = false, true
		f.expand(f.current())
		if f.stale != nil {
			f.ready = append(f.ready, service.Event{Kind: service.Interrupted, Err: f.stale})
		}
	}
	if len(f.ready) == 0 {
		if len(f.queue) == 0 {
			return event, false
		}
		head := pop(&f.queue)
		if f.bytes -= head.bytes; head.event.Kind != service.Synced {
			return f.tell(head.event), true
		}
		f.expand(head.picture)
	}
	return f.tell(pop(&f.ready)), true
}

func pop[T any](queue *[]T) (head T) {
	head, (*queue)[0] = (*queue)[0], head
	*queue = (*queue)[1:]
	return head
}

func (f *feed) tell(event service.Event) service.Event {
	switch event.Kind {
	case service.Opened:
		f.told[event.Instance] = true
	case service.Closed:
		delete(f.told, event.Instance)
	}
	return event
}

// expand makes the events that lead from what the reader was told to picture.
func (f *feed) expand(picture []Instance) {
	if f.told == nil {
		f.told = map[service.Address]bool{}
	}
	gone := maps.Clone(f.told)
	for _, in := range picture {
		delete(gone, in.Address)
	}
	for _, address := range slices.SortedFunc(maps.Keys(gone), func(a, b service.Address) int { return cmp.Compare(a.Key, b.Key) }) {
		f.ready = append(f.ready, service.Event{Kind: service.Closed, Instance: address})
	}
	for _, in := range picture {
		if !f.told[in.Address] {
			f.ready = append(f.ready, service.Event{Kind: service.Opened, Instance: in.Address})
		}
		for _, name := range slices.Sorted(maps.Keys(in.States)) {
			f.ready = append(f.ready, service.Event{Kind: service.Changed, Instance: in.Address, Member: name, Value: in.States[name], Skipped: f.missed})
		}
	}
	f.ready, f.missed = append(f.ready, service.Event{Kind: service.Synced}), true
}
