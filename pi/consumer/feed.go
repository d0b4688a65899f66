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

// A feed is the bounded queue between a mirror and one reader. The mirror's mutex guards it.
type feed struct {
	mirror *mirror
	focus  service.Address // the one instance that the reader is after, if not zero
	wake   chan struct{}

	queue  []item
	bytes  int
	behind bool // the queue was dropped, and nothing joins it until the reader is back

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

func newFeed(focus service.Address) *feed { return &feed{focus: focus, wake: make(chan struct{}, 1)} }

// add queues an event that stands for size bytes of updates.
func (f *feed) add(event service.Event, size int) {
	select {
	case f.wake <- struct{}{}:
	default:
	}
	if f.behind {
		return
	}
	if len(f.queue) == maxQueuedEvents || f.bytes > maxQueuedBytes {
		f.queue, f.bytes, f.behind = nil, 0, true
		return
	}
	next := item{event: event, bytes: size}
	if event.Kind == service.Synced {
		next.picture = f.mirror.instances(f.focus)
	}
	f.queue, f.bytes = append(f.queue, next), f.bytes+size
}

func (f *feed) next() (event service.Event, ok bool) {
	if len(f.ready) == 0 && f.behind {
		f.behind, f.missed = false, true
		f.expand(f.mirror.instances(f.focus))
		if stale := f.mirror.stale; stale != nil {
			f.ready = append(f.ready, service.Event{Kind: service.Interrupted, Err: stale})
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
