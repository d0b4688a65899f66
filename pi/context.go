package pi

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// A callContext is the context of a Request. Most calls never wait on theirs,
// so it makes what that takes only when Done is first called.
type callContext struct {
	req   *Request
	ended atomic.Bool

	mu    sync.Mutex
	inner context.Context // nil until Done
	stop  context.CancelFunc
}

func (*callContext) Deadline() (time.Time, bool) { return time.Time{}, false }

func (c *callContext) Done() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inner == nil {
		if c.inner, c.stop = context.WithCancel(context.Background()); c.ended.Load() {
			c.stop()
		}
	}
	return c.inner.Done()
}

func (c *callContext) Err() error {
	if !c.ended.Load() {
		return nil
	}
	<-c.Done() // which must be closed before Err says so
	return context.Canceled
}

// Value also lets package context find inner, and so derive a context without a goroutine.
func (c *callContext) Value(key any) any {
	if key == (requestKey{}) {
		return c.req
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.inner == nil {
		return nil
	}
	return c.inner.Value(key)
}

func (c *callContext) cancel() {
	c.mu.Lock()
	c.ended.Store(true)
	stop := c.stop
	c.mu.Unlock()
	if stop != nil {
		stop()
	}
}
