package pi

import "github.com/protogen/protogen/internal/flow"

// A backlog estimates, from above, how much of one sender's output waits in a queue that others
// share. It counts in two stretches, and forgets the older once the queue has written past it.
type backlog struct{ older, newer stretch }

type stretch struct {
	bytes int64
	end   int64 // the queue's position after them
}

// add notes that size bytes have just been queued.
func (b *backlog) add(q *flow.Queue, size int) {
	b.newer.bytes += int64(size)
	b.newer.end, _ = q.Position()
}

func (b *backlog) size(q *flow.Queue) int {
	_, sent := q.Position()
	if sent >= b.older.end {
		b.older, b.newer.bytes = b.newer, 0
	}
	if sent >= b.older.end {
		b.older.bytes = 0
	}
	return int(max(0, min(b.older.bytes+b.newer.bytes, b.newer.end-sent)))
}
