package flow

import (
	"runtime"
	"sync"
)

// writeSize is the most that one write takes, so that a slow peer differs from a stuck one.
const writeSize = 64 << 10

// A chunk is whole frames: small ones up to writeSize together, or one large one. So a long
// queue is never copied to grow, and can be cut off between frames.
type chunk struct {
	bytes   []byte
	written int
	next    *chunk
}

var chunks = sync.Pool{New: func() any { return new(chunk) }}

func newChunk(size int) *chunk {
	if size > writeSize {
		return &chunk{bytes: make([]byte, 0, size)}
	}
	return chunks.Get().(*chunk) //nolint:errcheck // the pool holds nothing else
}

func (c *chunk) recycle() {
	if cap(c.bytes) <= 2*writeSize {
		*c = chunk{bytes: c.bytes[:0]}
		chunks.Put(c)
	}
}

// Flush starts writing what is queued. With alone, the caller expects no other frame
// soon, and saves the hand-over to a goroutine by writing what a socket takes at once.
func (q *Queue) Flush(alone bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.writing || q.first == nil {
		return
	}
	if c := q.first; alone && q.direct != nil {
		c.written = q.direct.write(c.bytes)
		if q.sent += int64(c.written); c.written == len(c.bytes) {
			q.retire(q.pop())
			c.recycle()
		} else {
			q.current = q.pop()
		}
	}
	q.start()
}

// run writes until the queue is empty.
func (q *Queue) run() {
	runtime.Gosched() // lets the goroutines that are about to queue a frame join this write
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.current != nil || q.first != nil {
		if q.current == nil {
			q.current = q.pop()
		}
		if q.write(q.current); q.current == nil && q.first == q.last {
			q.mu.Unlock()
			runtime.Gosched()
			q.mu.Lock()
		}
	}
	q.writing = false
	if q.watch.stop(); q.err != nil {
		q.finish()
	}
}

// The methods below need q.mu.

// start sends for the goroutine that writes, if there is work for it.
func (q *Queue) start() {
	if !q.writing && (q.first != nil || q.current != nil) {
		q.writing = true
		q.watch.start(q)
		go q.run()
	}
}

// write writes the next part of the current chunk c, and releases q.mu meanwhile.
func (q *Queue) write(c *chunk) {
	part := c.bytes[c.written:]
	if !q.config.Whole {
		part = part[:min(len(part), writeSize)]
	}
	q.mu.Unlock()
	n, err := q.w.Write(part)
	q.mu.Lock()
	if q.finished {
		return
	}
	c.written, q.sent = c.written+n, q.sent+int64(n)
	if err != nil {
		q.fail(err, false)
		return
	}
	if q.watch.progress(); c.written == len(c.bytes) {
		q.current = nil
		q.retire(c)
		c.recycle()
	}
}

// append queues what encode appends, and returns the bytes and the memory that this has added.
func (q *Queue) append(size int, encode Encoder) (bytes, memory int64, err error) {
	c := q.last
	fresh := c == nil || q.config.Whole || len(c.bytes)+size > writeSize
	if fresh {
		c = newChunk(size)
	} else {
		memory = -int64(cap(c.bytes))
	}
	grown, err := encode(c.bytes)
	if err != nil || len(grown) == len(c.bytes) {
		return 0, 0, err
	}
	bytes, memory = int64(len(grown)-len(c.bytes)), memory+int64(cap(grown))
	c.bytes, q.added, q.memory = grown, q.added+bytes, q.memory+memory
	if q.last == nil {
		q.first = c
	} else if fresh {
		q.last.next = c
	}
	q.last = c
	return bytes, memory, nil
}

func (q *Queue) pop() *chunk {
	c := q.first
	if q.first, c.next = c.next, nil; q.first == nil {
		q.last = nil
	}
	return c
}

// retire stops counting a chunk that has left the queue, written or not.
func (q *Queue) retire(c *chunk) {
	q.lost += int64(len(c.bytes) - c.written)
	q.memory -= int64(cap(c.bytes))
	q.account(-int64(len(c.bytes)), -int64(cap(c.bytes)))
}

// discard drops the chunks of which nothing is written yet.
func (q *Queue) discard() {
	for q.first != nil {
		q.retire(q.pop())
	}
}
