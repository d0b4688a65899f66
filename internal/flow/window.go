package flow

import "context"

// A Window bounds the bytes that a sender has in flight. Kept below what its peer takes in,
// it never makes that peer's reader pause. It is safe for concurrent use.
type Window struct{ room account }

// NewWindow returns a window of limit bytes. An empty one has room for any size.
func NewWindow(limit int64) *Window {
	w := new(Window)
	w.room.limit = limit
	return w
}

// Take waits, in turn, for size bytes. It reports false if ctx ends or closed is closed first.
func (w *Window) Take(ctx context.Context, size int64, closed <-chan struct{}) bool {
	return w.room.try(size) || w.room.take(size, ctx.Done(), closed)
}

// Give returns what Take has granted.
func (w *Window) Give(size int64) { w.room.add(-size) }
