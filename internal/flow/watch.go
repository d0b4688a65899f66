package flow

import (
	"fmt"
	"time"
)

const (
	// Grace is the pause after which a peer counts as stalled while memory is short.
	Grace = 2 * time.Second
	// lookInterval is how often a peer that takes nothing is looked at.
	lookInterval = 250 * time.Millisecond
)

// A watch tells a slow peer from one that has stopped. The queue's mutex guards it.
type watch struct {
	timer     *time.Timer
	active    bool      // there is something to write
	since     time.Time // the peer last took something
	unsent    int       // what the kernel held at the last look
	overdrawn bool      // Push has passed the limit
	closing   bool
	patience  time.Duration // while closing
}

func (w *watch) start(q *Queue) {
	w.active, w.since = true, time.Now()
	q.excused.Store(false)
	if wait := min(q.patience(), lookInterval); w.timer == nil {
		w.timer = time.AfterFunc(wait, q.look)
	} else {
		w.timer.Reset(wait)
	}
}

func (w *watch) progress() { w.since = time.Now() }

func (w *watch) close(patience time.Duration) {
	if w.closing, w.patience = true, patience; w.active {
		w.progress()
		w.timer.Reset(min(patience, lookInterval))
	}
}

func (w *watch) stop() {
	if w.active {
		w.active, w.overdrawn = false, false
		w.timer.Stop()
	}
}

// stalled returns how long the peer has left output waiting.
func (w *watch) stalled() time.Duration {
	if !w.active {
		return 0
	}
	return time.Since(w.since)
}

// Hurry puts patience in the place of Config.Stall, as [Queue.Close] does, but goes on taking frames.
func (q *Queue) Hurry(patience time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.watch.closing {
		q.watch.close(patience)
	}
}

// Excuse counts as progress of the peer. It is for a peer that shows in another way,
// as by answering, that it is at work and only holds back.
func (q *Queue) Excuse() {
	if !q.excused.Load() {
		q.excused.Store(true)
	}
}

// patience returns how long the peer may take nothing. q.mu is held.
func (q *Queue) patience() time.Duration {
	switch w := &q.watch; {
	case q.config.WaitingStall > 0 && q.waiting.Load() > q.config.Limit:
		return min(q.config.Stall, q.config.WaitingStall)
	case w.closing:
		return w.patience
	case w.overdrawn && q.room.used.Load() > q.config.Limit:
		return min(q.config.Stall, Grace)
	}
	return q.config.Stall
}

// look runs now and then while there is something to write.
func (q *Queue) look() {
	// A kernel wakes a writer only when much of its buffer is free, long after a slow peer began to read.
	unsent, _ := Unsent(q.w)
	q.mu.Lock()
	w := &q.watch
	if excused := q.excused.Swap(false) && q.err == nil; w.active && (excused || unsent != w.unsent) {
		w.unsent = unsent
		w.progress()
	}
	switch stalled, patience := w.stalled(), q.patience(); {
	case !w.active:
	case stalled >= patience:
		q.fail(stalledFor(stalled), true)
	default:
		w.timer.Reset(min(patience-stalled, lookInterval))
	}
	load := q.load()
	q.mu.Unlock()
	if load.worthDropping() {
		q.config.Budget.relieve()
	}
}

func stalledFor(d time.Duration) error {
	return fmt.Errorf("%w: it took nothing for %v", ErrStalled, d.Round(time.Millisecond))
}
