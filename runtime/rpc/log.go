package rpc

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"
)

// A peer can make any number of faults, so they are logged at a limited rate: faultBurst at once, and then one each faultInterval.
const (
	faultBurst    = 10
	faultInterval = time.Second
)

// A faultLog limits the rate at which the peer's faults are logged.
type faultLog struct {
	mu sync.Mutex
	// clear is when all that was logged so far is paid off.
	clear   time.Time
	skipped int
}

// admit reports whether a fault is to be logged, and how many before it were not.
func (l *faultLog) admit() (skipped int, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if l.clear.Before(now) {
		l.clear = now
	}
	if l.clear.Sub(now) > (faultBurst-1)*faultInterval {
		l.skipped++
		return 0, false
	}
	skipped, l.skipped, l.clear = l.skipped, 0, l.clear.Add(faultInterval)
	return skipped, true
}

// logFault logs a fault of the peer's, unless there have been too many.
func (c *Conn) logFault(text string, attributes ...any) {
	skipped, ok := c.faults.admit()
	if skipped > 0 {
		attributes = append(attributes, "unlogged", skipped)
	}
	if ok {
		c.set.logger.WarnContext(c.values, text, attributes...)
	}
}

// brief cuts a peer's text to what a log needs. Handlers of package slog escape it.
func brief[Text string | []byte](text Text) string { return fmt.Sprintf("%.200s", text) }

// logFailure logs what the peer is not told.
func (c *Conn) logFailure(in *incoming, err error) {
	level := slog.LevelError
	switch fault, ok := errors.AsType[*Error](err); {
	case ok && fault == nil:
		err = errors.New("its error holds a nil *rpc.Error; return nil itself for success")
	case ok && fault.from != nil:
	case hasCode(err, CodeMethodNotFound):
		c.set.logger.DebugContext(in, "rpc: no handler takes a notification", "method", brief(in.method))
		return
	case hasCode(err, CodeInvalidParams) || hasCode(err, CodeInvalidRequest):
		c.logFault("rpc: a notification is dropped for its parameters", "method", brief(in.method), "error", err)
		return
	case c.ctx.Err() != nil && errors.Is(err, context.Canceled):
		level = slog.LevelDebug
	}
	c.set.logger.Log(in, level, "rpc: a handler has failed", "method", brief(in.method), "error", err)
}
