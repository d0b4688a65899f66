package rpc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/wire"
)

// lingerTime is how long the input may go on after the output has ended.
const lingerTime = 500 * time.Millisecond

// A Conn is one end of a connection. It is safe for concurrent use.
type Conn struct {
	set         settings
	service     *Service
	layout      *layout
	cancellers  map[string][]*Cancels // by the method that they cancel
	transport   Transport
	serve, send Handler // dispatch and transmit, inside the interceptors

	out                  *output
	window               *flow.Window // of the calls to the peer that no handler makes
	calls, notifications *flow.Calls[*incoming]
	turns                turns
	faults               faultLog

	values  context.Context // never ends
	ctx     context.Context // ends when handlers have to
	stop    context.CancelCauseFunc
	closing context.Context // ends with Close
	close   context.CancelFunc

	active     atomic.Int64   // the peer's requests that are not done with
	retired    chan struct{}  // signals that there is one fewer, once the input has ended
	callbacks  atomic.Int64   // the calls that handlers wait for
	calledBack chan struct{}  // signals that there is one more
	replies    sync.WaitGroup // answers on their way into the output

	mu           sync.Mutex
	waiting      map[int64]waiter       // the calls to the peer, by id
	cut          error                  // why no more of them can be answered
	unanswerable chan struct{}          // closed when cut is set
	open         map[*incoming]struct{} // the peer's unanswered calls; nil after the end
	byID         map[idKey]*incoming    // the latest of them with each id
	groups       map[cancelGroup]map[*incoming]struct{}

	done chan struct{}
	err  error // set before done is closed
}

// NewConn starts a connection that answers with s, and owns t from now on.
// A nil s speaks JSON-RPC 2.0, has no methods and sends no cancels.
func NewConn(t Transport, s *Service, options ...Option) *Conn {
	if s == nil {
		s = &Service{}
	}
	c := &Conn{
		set: settle(options), service: s, layout: s.Envelope.layout(), cancellers: s.cancellers(), transport: t,
		retired: make(chan struct{}, 1), calledBack: make(chan struct{}, 1), unanswerable: make(chan struct{}), done: make(chan struct{}),
		groups: map[cancelGroup]map[*incoming]struct{}{}, waiting: map[int64]waiter{}, open: map[*incoming]struct{}{}, byID: map[idKey]*incoming{},
	}
	c.serve, c.send = c.set.intercepted(c.dispatch), c.set.intercepted(c.transmit)
	c.values = context.WithoutCancel(c.set.base)
	c.ctx, c.stop = context.WithCancelCause(c.values)
	c.closing, c.close = context.WithCancel(c.set.base)

	limits, broken := &c.set.Limits, make(chan struct{})
	c.out = newOutput(t, c.layout, limits, func(error) { close(broken) })
	c.window = flow.NewWindow(limits.MaxPendingBytes / 4 * 3)
	c.calls = flow.NewCalls(c.out.queue, flow.CallLimits{Running: limits.MaxCalls, Bytes: limits.MaxPendingBytes, Until: c.done}, c.runCall)
	c.notifications = flow.NewCalls(neverFull, flow.CallLimits{Running: 1, Bytes: limits.MaxPendingBytes / 4, Until: c.done}, c.runNotification)
	c.turns.sequential, c.turns.start, c.turns.complain, c.turns.exclusives.link = s.Sequential, c.start, c.logSlowTurn, 1
	go c.run(broken)
	return c
}

// neverFull stands for the output where notifications are started, since they send no answer.
var neverFull = flow.NewQueue(io.Discard, flow.Config{Limit: 1, Stall: time.Hour})

// Wait returns when the connection has ended: nil after [Conn.Close] and at the clean end of its input,
// and otherwise the cause. When the input ends, what was read is first handled and answered. Once no
// handler has returned for [Limits.Grace], the rest have their contexts ended, and that is an error.
func (c *Conn) Wait() error {
	<-c.done
	return c.err
}

// Done returns a channel that is closed when [Conn.Wait] would return.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Close ends the calls in both directions, writes what is queued, closes the transport, and returns what
// [Conn.Wait] does. It does not wait for handlers, so one may call it, but is then not answered for.
func (c *Conn) Close() error {
	c.close()
	return c.Wait()
}

// CodecOptions returns the options for the codecs of parameters and results. The caller must not change them.
func (c *Conn) CodecOptions() []wire.Option { return slices.Clip(c.set.codecOptions) }

// run sees the connection through to its end. broken is closed if the output fails.
func (c *Conn) run(broken <-chan struct{}) {
	var readErr, err error
	inputEnded := make(chan struct{})
	go func() {
		defer close(inputEnded)
		readErr = (&reader{Conn: c}).run()
	}()
	select {
	case <-inputEnded:
	case <-c.closing.Done():
	case <-broken:
		awaitLinger(inputEnded) // a peer that has gone may have left responses behind
	}
	peerLeft := isClosed(inputEnded) && readErr == nil
	if isClosed(inputEnded) {
		if t, ok := c.transport.(interface{ OutputClosed() bool }); ok && t.OutputClosed() {
			c.cancelCalls()
		}
		err = errors.Join(readErr, c.drain())
	}
	c.endCalls(c.closing.Err() == nil)
	c.out.queue.Close(c.set.Grace)
	<-c.out.queue.Done()
	if writeErr := c.writeError(); !isHangUp(writeErr) || (!peerLeft && c.closing.Err() == nil) {
		err = errors.Join(err, writeErr)
	}
	// Closing a socket with unread input resets it, which can take the last messages from the peer.
	if s, ok := c.transport.(*stream); ok && c.writeError() == nil && s.closeWrite() {
		awaitLinger(inputEnded)
	}
	if err = errors.Join(err, c.transport.Close()); err != nil {
		c.err = fmt.Errorf("rpc: %w", err)
	}
	c.close()
	close(c.done)
}

// writeError returns what the output has failed with, or nil.
func (c *Conn) writeError() error {
	if err := c.out.queue.Err(); !errors.Is(err, flow.ErrClosed) {
		return err
	}
	return nil
}

func awaitLinger(inputEnded <-chan struct{}) {
	select {
	case <-inputEnded:
	case <-time.After(lingerTime):
	}
}

// drain waits for the requests that were read.
func (c *Conn) drain() error {
	for c.active.Load() > 0 {
		select {
		case <-c.retired:
		case <-c.closing.Done():
			return nil
		case <-time.After(c.set.Grace):
			return fmt.Errorf("the input has ended, and no handler has returned for %v: %d cut short", c.set.Grace, c.active.Load())
		}
	}
	return nil
}

// cancelCalls ends the contexts of the peer's calls, whose responses can no longer reach it.
func (c *Conn) cancelCalls() {
	c.mu.Lock()
	open := slices.Collect(maps.Keys(c.open))
	c.mu.Unlock()
	for _, in := range open {
		in.cancel(ErrClosed)
	}
}

// endCalls ends the calls in both directions. With tell, the peer gets an error for each of its own.
func (c *Conn) endCalls(tell bool) {
	c.cutCalls(c.writeError())
	c.mu.Lock()
	open := c.open
	c.open, c.byID = nil, nil
	c.mu.Unlock()
	c.stop(ErrClosed)
	fault := &Error{Code: CodeInternal, Message: "the connection is closing"}
	for in := range open {
		if in.cancel(ErrClosed); tell {
			c.reply(new(c.layout.failed(in.id, in.method, fault)), in.batch)
		}
	}
	c.turns.close()
	c.replies.Wait()
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// signal leaves a token in a channel that has room for one.
func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
