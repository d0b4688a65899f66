package flow

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// CallLimits bound the calls of one connection. A zero field sets no bound.
type CallLimits struct {
	// Running is how many calls run at a time. Others wait their turn.
	Running int
	// Count and Bytes say when the calls that are not yet released, running or waiting,
	// are so many or so large that the connection's reader should take no more.
	Count int
	Bytes int64
	// Until, if it is set, lets the last goroutine wait a moment for another call, unless Until is closed.
	Until <-chan struct{}
}

// Calls starts the calls of a connection in the order they came, each without waiting for another
// to end. It starts none while the connection's output is full or too many run. The reader can thus
// read on, to find the cancels and the answers among the requests, until [Calls.Full].
//
// A goroutine that has ended one call takes the next, which spares a burst of quick calls a new
// goroutine and a stack to grow for each. Idle Calls have no goroutine. It is safe for concurrent use.
type Calls[T any] struct {
	out    *Queue
	limits CallLimits
	run    func(T)
	full   atomic.Bool // set under mu

	mu      sync.Mutex
	line    []T // those from head on have not started
	head    int
	running int
	count   int
	bytes   int64
	spare   bool          // a goroutine is on its way to the line, as one is whenever a call may start
	vacancy chan struct{} // closed when no longer full
	// lingering is set while a goroutine waits for wake or for timer, and woken once it has been sent for.
	lingering, woken bool
	wake             chan struct{}
	timer            *time.Timer
}

// NewCalls returns Calls that run does. Every call that is added runs, even after out has closed.
func NewCalls[T any](out *Queue, limits CallLimits, run func(T)) *Calls[T] {
	return &Calls[T]{out: out, limits: limits, run: run}
}

// Add takes a call of size bytes, and never waits. It counts until [Calls.Release].
func (c *Calls[T]) Add(call T, size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.line = append(c.line, call)
	c.charge(1, size)
	c.sendSpare()
}

// Expect counts a call of size bytes that [Calls.Start] will add later, or that is released without running.
func (c *Calls[T]) Expect(size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.charge(1, size)
}

// Start is Add for a call that is counted already.
func (c *Calls[T]) Start(call T) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.line = append(c.line, call)
	c.sendSpare()
}

// Shrink counts a call for freed bytes less from now on.
func (c *Calls[T]) Shrink(freed int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.charge(0, -freed)
}

// Release stops counting a call of size bytes, when it is answered.
func (c *Calls[T]) Release(size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.charge(-1, -size)
}

// Load returns the number and the size of the calls that count.
func (c *Calls[T]) Load() (count int, bytes int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.count, c.bytes
}

// Full reports whether the limit Count or Bytes is reached.
func (c *Calls[T]) Full() bool { return c.full.Load() }

// Vacancy returns nil unless c is full, and otherwise a channel that is closed when it no longer is.
func (c *Calls[T]) Vacancy() <-chan struct{} {
	if !c.Full() {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.vacancy == nil && c.Full() {
		c.vacancy = make(chan struct{})
	}
	return c.vacancy
}

// work is the spare goroutine, which stays for as long as it finds a call to start.
func (c *Calls[T]) work() {
	for c.runLine(); c.linger(); {
		c.runLine()
	}
}

// lingerTime is how long a goroutine without work waits for some. It is a few round trips to a peer on the same machine.
const lingerTime = 2 * time.Millisecond

// linger reports whether the goroutine has become the spare one again.
func (c *Calls[T]) linger() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.lingering || c.limits.Until == nil {
		return false
	}
	if c.lingering = true; c.timer == nil {
		c.wake, c.timer = make(chan struct{}, 1), time.NewTimer(lingerTime)
	} else {
		c.timer.Reset(lingerTime)
	}
	c.mu.Unlock()
	select {
	case <-c.wake:
	case <-c.timer.C:
	case <-c.limits.Until:
	}
	if c.mu.Lock(); len(c.wake) > 0 {
		<-c.wake
	}
	woken := c.woken
	c.lingering, c.woken = false, false
	return woken
}

func (c *Calls[T]) runLine() {
	if c.out.Full() {
		_ = c.out.AwaitRoom(context.Background()) // a queue that has ended holds nothing back
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	defer c.sendSpare()
	for c.spare = false; c.mayStart() && !c.out.Full(); {
		c.runNext()
	}
}

// The methods below need c.mu.

func (c *Calls[T]) charge(count int, size int64) {
	c.count, c.bytes = c.count+count, c.bytes+size
	if full := c.limits.Count > 0 && c.count >= c.limits.Count || c.limits.Bytes > 0 && c.bytes >= c.limits.Bytes; full != c.Full() {
		if c.full.Store(full); !full && c.vacancy != nil {
			close(c.vacancy)
			c.vacancy = nil
		}
	}
}

func (c *Calls[T]) mayStart() bool {
	return c.head < len(c.line) && (c.limits.Running == 0 || c.running < c.limits.Running)
}

func (c *Calls[T]) sendSpare() {
	if !c.spare && c.mayStart() {
		if c.spare = true; c.lingering && !c.woken {
			c.woken = true
			c.wake <- struct{}{}
		} else {
			go c.work()
		}
	}
}

// runNext runs the first call of the line, and releases c.mu meanwhile.
func (c *Calls[T]) runNext() {
	call := c.pop()
	c.running++
	c.sendSpare()
	c.mu.Unlock()
	defer func() { // also where the call ends its goroutine
		c.mu.Lock()
		c.running--
	}()
	c.run(call)
}

// keptLine is the longest line whose memory an idle connection keeps.
const keptLine = 128

func (c *Calls[T]) pop() (call T) {
	call, c.line[c.head] = c.line[c.head], call
	if c.head++; 2*c.head >= len(c.line) {
		n := copy(c.line, c.line[c.head:])
		clear(c.line[n:])
		if c.line, c.head = c.line[:n], 0; n == 0 && cap(c.line) > keptLine {
			c.line = nil
		}
	}
	return call
}
