package rpc

import (
	"context"
	"sync"
	"time"
)

// patience is how long a call waits for any one of the notifications that came before it.
const patience = 500 * time.Millisecond

// A lane keeps calls behind the notifications that came before them, while those move.
type lane struct {
	mu sync.Mutex
	// yielded is closed once calls may pass the notification being handled. It is nil until somebody asks.
	yielded chan struct{}
	// advanced is when the last notification started, once somebody has asked.
	advanced time.Time
}

// current needs l.mu.
func (l *lane) current() chan struct{} {
	if l.yielded == nil {
		l.yielded = make(chan struct{})
	}
	return l.yielded
}

// follow waits until after is closed, or the call may pass.
func (l *lane) follow(ctx context.Context, after <-chan struct{}) {
	if isClosed(after) {
		return
	}
	l.mu.Lock()
	yielded := l.current()
	l.mu.Unlock()
	timer := time.NewTimer(patience)
	defer timer.Stop()
	for {
		select {
		case <-after:
		case <-yielded:
		case <-ctx.Done():
		case <-timer.C:
			if left := l.patienceLeft(); left > 0 {
				timer.Reset(left)
				continue
			}
			l.yield()
		}
		return
	}
}

func (l *lane) patienceLeft() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Until(l.advanced.Add(patience))
}

// yield lets calls pass until the next notification starts.
func (l *lane) yield() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if yielded := l.current(); !isClosed(yielded) {
		close(yielded)
	}
}

// advance is called as a notification starts.
func (l *lane) advance() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if isClosed(l.yielded) {
		l.yielded = nil
	} else if l.yielded != nil {
		l.advanced = time.Now()
	}
}
