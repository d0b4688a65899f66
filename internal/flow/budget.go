package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// trifle is what a queue may hold without waiting for its Budget.
	trifle = 4 << 10
	// headroom divides a limit to give the part of it that is left for senders that do not wait.
	headroom = 8
)

// A Budget bounds the memory of many queues: their buffers, and what waits to get into them.
// When it runs short, senders wait, and the peers that have stalled longest are given up on.
// A peer that reads is given up on only where [Queue.Push] has left no other way.
type Budget struct {
	limit  int64
	room   account      // the queues' buffers and reservations; it leaves part of limit to Push
	wanted atomic.Int64 // by the senders that wait
	held   atomic.Int64 // see Queue.Hold

	dropping sync.Mutex // taken before any queue's mutex
	relieved time.Time  // guarded by dropping

	mu     sync.Mutex // taken after a queue's mutex
	queues map[*Queue]struct{}
}

// NewBudget returns a budget of limit bytes.
func NewBudget(limit int64) *Budget {
	b := &Budget{limit: limit, queues: make(map[*Queue]struct{})}
	b.room.limit = limit - limit/headroom
	return b
}

// Used returns the bytes that the queues hold or have reserved.
func (b *Budget) Used() int64 { return b.room.used.Load() + b.held.Load() }

// The methods below do nothing for a nil Budget.

func (b *Budget) join(q *Queue) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.queues[q] = struct{}{}
	}
}

func (b *Budget) leave(q *Queue) {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.queues, q)
	}
}

func (b *Budget) add(size int64) {
	if b != nil {
		b.room.add(size)
	}
}

func (b *Budget) want(size int64) {
	if b != nil {
		b.wanted.Add(size)
	}
}

func (b *Budget) hold(size int64) {
	if b != nil {
		b.held.Add(size)
	}
}

// relieve gives up on stalled peers until those who wait would fit.
func (b *Budget) relieve() {
	if b == nil {
		return
	}
	b.dropping.Lock()
	defer b.dropping.Unlock()
	excess := b.Used() + b.wanted.Load() - b.room.limit
	// Just after a drop, the senders that it has woken still count as waiting.
	if excess <= 0 || time.Since(b.relieved) < lookInterval/2 {
		return
	}
	b.relieved = time.Now()
	for _, l := range b.loads() {
		if excess > 0 && (l.failed || l.worthDropping()) {
			excess -= l.memory + l.waiting
			b.drop(l)
		}
	}
}

// enforce gives up on peers until the limit holds. Those that have not stalled
// for long are spared if they hold less than a quarter of the average.
func (b *Budget) enforce() {
	if b == nil || b.Used() <= b.limit {
		return
	}
	b.dropping.Lock()
	defer b.dropping.Unlock()
	for b.Used() > b.limit {
		loads, memory := b.loads(), int64(0)
		for _, l := range loads {
			memory += l.memory
		}
		i := slices.IndexFunc(loads, func(l load) bool {
			return l.failed || l.worthDropping() || 4*l.memory >= memory/int64(len(loads))
		})
		if i < 0 {
			return
		}
		b.drop(loads[i])
	}
}

func (b *Budget) drop(l load) {
	cause := ErrBehind
	if l.stalled >= lookInterval {
		cause = stalledFor(l.stalled)
	}
	l.queue.mu.Lock()
	defer l.queue.mu.Unlock()
	l.queue.fail(fmt.Errorf("%w, and the output for all peers is at its limit of %d bytes", cause, b.limit), true)
}

// A load is what one queue costs at one moment.
type load struct {
	queue           *Queue
	memory, waiting int64
	stalled         time.Duration
	failed          bool // it only waits to say farewell
}

// load needs q.mu.
func (q *Queue) load() load {
	return load{queue: q, memory: q.memory + q.held, waiting: q.waiting.Load(), stalled: q.watch.stalled(), failed: q.failed}
}

func (l load) worthDropping() bool {
	return l.stalled >= Grace && l.memory+l.waiting > trifle
}

// loads lists the queues that hold anything: those given up on already, and then by how long they have stalled.
func (b *Budget) loads() []load {
	b.mu.Lock()
	queues := slices.Collect(maps.Keys(b.queues))
	b.mu.Unlock()
	var failed, others []load
	for _, q := range queues {
		q.mu.Lock()
		l := q.load()
		q.mu.Unlock()
		switch {
		case l.memory == 0:
		case l.failed:
			failed = append(failed, l)
		default:
			others = append(others, l)
		}
	}
	slices.SortFunc(others, func(a, b load) int {
		return cmp.Or(cmp.Compare(b.stalled, a.stalled), cmp.Compare(b.memory, a.memory))
	})
	return append(failed, others...)
}
