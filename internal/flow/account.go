package flow

import (
	"container/list"
	"sync"
	"sync/atomic"
)

// An account counts bytes against a limit, and serves those who wait for some in order.
// While nobody waits it takes no lock.
type account struct {
	limit   int64
	used    atomic.Int64
	waiters atomic.Int64 // the length of line

	mu   sync.Mutex
	line list.List // of *ticket
}

// A ticket is a place in an account's line.
type ticket struct {
	size    int64
	granted chan struct{}
	place   *list.Element // nil once granted
}

// try takes size bytes if they are free and nobody waits.
func (a *account) try(size int64) bool { return a.waiters.Load() == 0 && a.claim(size) }

// claim takes size bytes if they are free. An empty account has room for any size.
func (a *account) claim(size int64) bool {
	for {
		used := a.used.Load()
		if used > 0 && size > a.limit-used {
			return false
		}
		if a.used.CompareAndSwap(used, used+size) {
			return true
		}
	}
}

// add takes size bytes whatever the limit, or gives them back if size is negative.
func (a *account) add(size int64) {
	if a.used.Add(size); size < 0 && a.waiters.Load() > 0 {
		a.mu.Lock()
		defer a.mu.Unlock()
		a.grant()
	}
}

// take waits for size bytes, and reports false if either channel is closed first.
func (a *account) take(size int64, cancelled, closed <-chan struct{}) bool {
	t := &ticket{size: size, granted: make(chan struct{})}
	a.mu.Lock()
	t.place = a.line.PushBack(t)
	a.waiters.Add(1)
	a.grant()
	a.mu.Unlock()
	select {
	case <-t.granted:
		return true
	case <-cancelled:
	case <-closed:
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if t.place == nil {
		a.used.Add(-size)
	} else {
		a.remove(t)
	}
	a.grant()
	return false
}

// grant serves the line as far as there is room. a.mu is held.
func (a *account) grant() {
	for a.line.Len() > 0 {
		t := a.line.Front().Value.(*ticket) //nolint:errcheck // the line holds nothing else
		if !a.claim(t.size) {
			return
		}
		a.remove(t)
		close(t.granted)
	}
}

func (a *account) remove(t *ticket) {
	a.line.Remove(t.place)
	a.waiters.Add(-1)
	t.place = nil
}
