package flow

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// The causes for which a queue takes no more frames, besides the errors of its writer.
var (
	// ErrClosed follows Close and Abort.
	ErrClosed = errors.New("the connection's output is closed")
	// ErrStalled is for a peer that has taken nothing for too long.
	ErrStalled = errors.New("the peer has stopped reading")
	// ErrBehind is for a peer that still reads, but for which more was pushed than a Budget holds.
	ErrBehind = errors.New("the peer is too far behind in reading")
)

// A Config describes a [Queue]. Limit and Stall are required.
type Config struct {
	// Limit is the number of queued bytes past which senders wait. A larger frame waits for an empty queue.
	Limit int64
	// Stall is how long the peer may take nothing before the queue fails with [ErrStalled].
	Stall time.Duration
	// WaitingStall, if set, takes the place of Stall while the senders that wait hold more than Limit.
	WaitingStall time.Duration
	// Budget, if set, is shared with other queues.
	Budget *Budget
	// Whole gives each frame one Write of its own, for a writer that carries messages.
	// Otherwise frames that wait together share a Write, and a large one takes several.
	Whole bool
	// Failed, if set, is told once, in a goroutine of its own, why the queue has given up.
	Failed func(cause error)
	// Farewell, if set, returns a last frame for a peer that is given up on for not reading. It follows
	// the frame that is half written, if the peer comes back within Linger. It must not use the queue.
	Farewell func(cause error) []byte
	Linger   time.Duration
}

// An Encoder appends whole frames to dst. It runs under the queue's lock.
type Encoder = func(dst []byte) ([]byte, error)

// A Queue is the writing half of a connection. It is safe for concurrent use, and while it is idle
// it has no goroutine and no buffer. Frames leave in the order they were queued, after the next
// [Queue.Flush].
//
// It never closes its writer. The owner does so after [Queue.Done], which also ends a Write that hangs.
type Queue struct {
	config  Config
	w       io.Writer
	direct  *directWriter // nil where w has no write that cannot block
	room    account       // bytes queued or reserved
	waiting atomic.Int64  // bytes of the senders that wait, and one for each
	excused atomic.Bool   // since the last look
	closed  chan struct{} // no more frames are taken
	done    chan struct{} // nothing more is written

	mu          sync.Mutex
	err         error // why closed is closed
	failed      bool  // err is not ErrClosed
	finished    bool  // done is closed
	cut         bool  // before all was written
	lost        int64 // bytes that were discarded
	first, last *chunk
	current     *chunk // being written, and no longer in the list
	memory      int64  // of the chunks
	held        int64  // memory outside the queue; see Hold
	added, sent int64  // bytes ever queued and written
	writing     bool   // a goroutine is in run
	changed     chan struct{}
	watch       watch
}

// NewQueue returns a queue in front of w. One with a Budget must be closed or aborted in the end.
func NewQueue(w io.Writer, config Config) *Queue {
	q := &Queue{config: config, w: w, closed: make(chan struct{}), done: make(chan struct{})}
	if q.room.limit = config.Limit; !config.Whole {
		q.direct = newDirectWriter(w)
	}
	config.Budget.join(q)
	return q
}

// Put waits for room and queues a copy of frame. It fails with ctx.Err() or [Queue.Err].
func (q *Queue) Put(ctx context.Context, frame []byte) error {
	if err := q.Reserve(ctx, len(frame)); err != nil {
		return err
	}
	return q.Fill(len(frame), func(dst []byte) ([]byte, error) { return append(dst, frame...), nil })
}

// Reserve waits, in turn, until about size bytes fit, and sets them aside for [Queue.Fill] or
// [Queue.Unreserve]. Meanwhile the sender is taken to hold that much, which a Budget counts.
// It fails with ctx.Err() or [Queue.Err], but only if it has to wait.
func (q *Queue) Reserve(ctx context.Context, size int) error {
	if q.TryReserve(size) {
		return nil
	}
	n, budget := int64(size), q.config.Budget
	q.waiting.Add(n + 1)
	budget.want(n)
	defer func() {
		budget.want(-n)
		q.waiting.Add(-n - 1)
		q.mu.Lock()
		defer q.mu.Unlock()
		q.signal()
	}()
	if q.room.take(n, ctx.Done(), q.closed) {
		if q.tryBudget(n) || budget.room.take(n, ctx.Done(), q.closed) {
			return nil
		}
		q.room.add(-n)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return q.Err()
}

// TryReserve is Reserve that reports false instead of waiting.
func (q *Queue) TryReserve(size int) bool {
	if !q.room.try(int64(size)) {
		return false
	}
	if q.tryBudget(int64(size)) {
		return true
	}
	q.room.add(-int64(size))
	q.mu.Lock()
	defer q.mu.Unlock()
	q.signal()
	return false
}

// tryBudget takes from the budget what q.room has granted. A connection that has
// next to nothing queued always gets its way, so that others cannot silence it.
func (q *Queue) tryBudget(size int64) bool {
	budget := q.config.Budget
	if budget == nil || q.room.used.Load() <= trifle {
		budget.add(size)
		return true
	}
	return budget.room.try(size)
}

// Squeeze is TryReserve for a small frame, which may pass those that wait and go a little past the Limit.
func (q *Queue) Squeeze(size int) bool {
	n, budget := int64(size), q.config.Budget
	if q.room.used.Load()+n-q.config.Limit > q.config.Limit/headroom || budget != nil && budget.Used()+n > budget.limit {
		return false
	}
	q.room.add(n)
	budget.add(n)
	return true
}

// ReserveAhead is Reserve for a sender that the reading of the connection waits for. It passes those
// that wait, and itself waits only once the queue is a quarter past its Limit.
func (q *Queue) ReserveAhead(ctx context.Context, size int) error {
	err := q.await(ctx, func() bool { return q.room.used.Load()-q.config.Limit <= q.config.Limit/4 })
	if err == nil {
		q.room.add(int64(size))
		q.config.Budget.add(int64(size))
	}
	return err
}

// Unreserve gives back a reservation that is not needed.
func (q *Queue) Unreserve(size int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.account(-int64(size), -int64(size))
}

// Fill queues what encode appends, in place of a reservation of size bytes, which it uses up even
// if it fails. It fails with the error of encode, which ends nothing, or with [Queue.Err].
func (q *Queue) Fill(size int, encode Encoder) error { return q.add(size, int64(size), encode) }

// Add is Fill without a reservation, for the few small frames that must go out however full the
// queue is, such as a cancel. The caller sees to it that they are few. size is an estimate.
func (q *Queue) Add(size int, encode Encoder) error { return q.add(size, 0, encode) }

// Push is Add for a sender that can neither wait nor hold back. Past the Limit the peer must
// keep reading, with no pause as long as [Grace], and past the Budget some peer is given up on.
func (q *Queue) Push(size int, encode Encoder) error {
	if err := q.add(size, 0, encode); err != nil {
		return err
	}
	if q.room.used.Load() > q.config.Limit {
		q.mu.Lock()
		q.watch.overdrawn = true
		q.mu.Unlock()
	}
	q.config.Budget.enforce()
	return q.Err()
}

// Hold counts against the Budget, as Push does, memory that the caller keeps for this peer
// outside the queue. A negative size takes that back.
func (q *Queue) Hold(size int) {
	q.mu.Lock()
	if q.err == nil {
		q.held += int64(size)
		q.config.Budget.hold(int64(size))
	}
	q.mu.Unlock()
	if size > 0 {
		q.config.Budget.enforce()
	}
}

func (q *Queue) add(size int, reserved int64, encode Encoder) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	var bytes, memory int64
	err := q.err
	if err == nil {
		bytes, memory, err = q.append(size, encode)
	}
	q.account(bytes-reserved, memory-reserved)
	return err
}

// Full reports whether senders wait for room, or the next one would.
func (q *Queue) Full() bool {
	return (q.waiting.Load() > 0 || q.room.used.Load() >= q.config.Limit) && !isClosed(q.closed)
}

// AwaitRoom waits until the queue is not full. It fails with ctx.Err() or [Queue.Err].
func (q *Queue) AwaitRoom(ctx context.Context) error {
	return q.await(ctx, func() bool { return !q.Full() })
}

// Position returns how many bytes have ever been queued, and how many of them are written.
func (q *Queue) Position() (added, sent int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.added, q.sent
}

// AwaitSent waits until the bytes up to position are written. It fails with ctx.Err() or [Queue.Err].
func (q *Queue) AwaitSent(ctx context.Context, position int64) error {
	return q.await(ctx, func() bool { return q.sent >= position })
}

// await waits until ready, which it calls with q.mu held.
func (q *Queue) await(ctx context.Context, ready func() bool) error {
	for ctx.Err() == nil {
		q.mu.Lock()
		if err := q.err; err != nil || ready() {
			q.mu.Unlock()
			return err
		}
		if q.changed == nil {
			q.changed = make(chan struct{})
		}
		changed := q.changed
		q.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// Close refuses further frames and starts to write the queued ones. It does not wait. From now on
// the peer may take nothing for as long as patience, but as long as it goes on reading it gets all.
func (q *Queue) Close(patience time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err == nil {
		q.refuse(ErrClosed)
		q.drain(patience)
	}
}

// Abort discards what is not written, and ends the queue at once.
func (q *Queue) Abort() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.refuse(ErrClosed)
	q.finish()
}

// Done returns a channel that is closed when nothing more will be written.
func (q *Queue) Done() <-chan struct{} { return q.done }

// Err returns nil while the queue takes frames, and then why it does not: [ErrClosed], or what
// it has failed with. A failure while it closes takes the place of ErrClosed.
func (q *Queue) Err() error {
	if !isClosed(q.closed) {
		return nil
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.err
}

// Lost returns how many queued bytes were discarded.
func (q *Queue) Lost() int64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lost
}

// Cut reports whether the queue has ended in the middle of its work, so that a Write may still hang.
func (q *Queue) Cut() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.cut
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// The methods below need q.mu.

// account notes a change in the bytes that are queued or reserved, and in the memory that they take.
func (q *Queue) account(bytes, memory int64) {
	q.config.Budget.add(memory)
	if q.room.add(bytes); bytes < 0 {
		q.signal()
	}
}

// signal wakes those in await.
func (q *Queue) signal() {
	if q.changed != nil {
		close(q.changed)
		q.changed = nil
	}
}

// refuse stops taking frames.
func (q *Queue) refuse(cause error) {
	if q.err == nil {
		q.err = cause
		close(q.closed)
		q.config.Budget.hold(-q.held)
		q.held = 0
		q.signal()
	}
}

// drain writes what is left, and then finishes.
func (q *Queue) drain(patience time.Duration) {
	q.watch.close(patience)
	if q.first == nil && q.current == nil {
		q.finish()
	} else {
		q.start()
	}
}

// fail gives up on the peer. With farewell, the first time, it still tries to say why.
func (q *Queue) fail(cause error, farewell bool) {
	if q.finished {
		return
	}
	open := q.err == nil
	if q.refuse(cause); !q.failed {
		if q.err, q.failed = cause, true; q.config.Failed != nil {
			go q.config.Failed(cause)
		}
	}
	if !open || !farewell || q.config.Farewell == nil {
		q.finish()
		return
	}
	q.discard()
	frame := q.config.Farewell(cause)
	bytes, memory, _ := q.append(len(frame), func(dst []byte) ([]byte, error) { return append(dst, frame...), nil })
	q.account(bytes, memory)
	q.drain(q.config.Linger)
}

// finish discards what is left, and writes no more.
func (q *Queue) finish() {
	if q.finished {
		return
	}
	q.cut = q.first != nil || q.current != nil
	if q.discard(); q.current != nil {
		q.retire(q.current) // but does not recycle it: a Write may still read it
		q.current = nil
	}
	q.finished = true
	q.watch.stop()
	q.config.Budget.leave(q)
	close(q.done)
}
