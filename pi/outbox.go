package pi

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/wire"
)

const (
	// lingerTime is how long a closing connection still reads. Closing a socket with unread
	// input resets it, which can take our last frames from the peer.
	lingerTime = 500 * time.Millisecond
	// shortOutput is what a peer's kernel takes in at once, whether or not the peer reads.
	shortOutput = 64 << 10
	// pollTime is how often a closing connection looks at what the peer has taken.
	pollTime = 10 * time.Millisecond
	// envelopeSize is about the most that a message's frame has besides its ids and its payload.
	envelopeSize = 64
)

// An outbox is the writing half of a connection, and closes the connection in the end.
type outbox struct {
	*flow.Queue
	conn     net.Conn
	settings *settings
	in       meter

	closing sync.Once
	shut    sync.Once
	hungUp  chan struct{} // closed when the input has ended
	closed  chan struct{} // closed when conn is
	unsent  atomic.Int64  // what the kernel holds of a closed queue's output, and a reset would lose
}

// A halfCloser is a connection whose two directions end apart.
type halfCloser interface{ CloseWrite() error }

// A meter watches a connection's reader.
type meter struct {
	io.Reader
	bytes int64        // for the reader alone
	steps atomic.Int64 // counts each Read's start and end, so it is odd during one
}

func (m *meter) Read(p []byte) (int, error) {
	m.steps.Add(1)
	defer m.steps.Add(1)
	n, err := m.Reader.Read(p)
	m.bytes += int64(n)
	return n, err
}

func newOutbox(conn net.Conn, s *settings, config flow.Config) *outbox {
	config.Limit, config.Stall, config.Linger = s.MaxQueuedBytes, s.WriteTimeout, s.CloseTimeout
	return &outbox{
		Queue: flow.NewQueue(conn, config), conn: conn, settings: s, in: meter{Reader: conn},
		hungUp: make(chan struct{}), closed: make(chan struct{}),
	}
}

// frame returns the encoder of a message, for the queue.
func frame[T any](s *settings, codec *wire.Codec[T], message T) flow.Encoder {
	return func(dst []byte) ([]byte, error) { return codec.AppendFrame(dst, message, s.options...) }
}

// unfit returns err if it says that a message cannot be encoded. That the queue
// has ended is no news to a sender, since the connection's end follows.
func unfit(err error) error {
	if _, ok := errors.AsType[*wire.Error](err); ok {
		return err
	}
	return nil
}

// roomFor returns the room to ask for a message whose ids and payload have size bytes.
// One that no frame holds needs none, and fails without waiting.
func (s *settings) roomFor(size int) int {
	if int64(size) > s.MaxFrameBytes {
		return 0
	}
	return size + envelopeSize
}

// close refuses further frames, and closes the connection when the queued ones are written or the
// peer has taken nothing for CloseTimeout. With patient it also sees them arrive. It does not wait.
func (o *outbox) close(patient bool) {
	o.Close(o.settings.CloseTimeout)
	o.closing.Do(func() { go o.finish(patient) })
}

// abort closes the connection at once. It does not wait.
func (o *outbox) abort() {
	o.Abort()
	o.close(false)
	go o.closeConn()
}

// lost returns how many bytes of output a closed connection has not delivered.
func (o *outbox) lost() int64 { return o.Lost() + o.unsent.Load() }

func (o *outbox) finish(patient bool) {
	defer close(o.closed)
	defer o.closeConn()
	if <-o.Done(); o.Cut() {
		return
	}
	half, canHalfClose := o.conn.(halfCloser)
	wait := lingerTime
	if _, sent := o.Position(); patient && sent > shortOutput {
		if !o.awaitDelivery() {
			return
		}
		if o.isTCP() {
			wait = max(wait, o.settings.CloseTimeout) // the peer has yet to read what its kernel holds
		}
	}
	if canHalfClose {
		limit := time.AfterFunc(o.settings.CloseTimeout, o.closeConn)
		err := half.CloseWrite()
		if limit.Stop(); err == nil {
			o.linger(wait)
		}
	}
}

// awaitDelivery waits, while the peer makes progress, until the kernel has passed on all that
// was written. It reports false if the peer has stalled.
func (o *outbox) awaitDelivery() bool {
	unsent, known := flow.Unsent(o.conn)
	if !known {
		o.guessDelivery()
		return true
	}
	for since := time.Now(); unsent > 0; {
		if o.isTCP() { // a Unix socket's peer can read on after our close
			o.unsent.Store(int64(unsent))
		}
		if time.Since(since) >= o.settings.CloseTimeout {
			return false
		}
		if o.linger(pollTime) {
			break // without input there is no reset
		}
		before := unsent
		if unsent, known = flow.Unsent(o.conn); !known {
			return false
		} else if unsent != before {
			since = time.Now()
		}
	}
	if _, open := flow.Unsent(o.conn); open {
		o.unsent.Store(0)
	}
	return true
}

// guessDelivery is for a TCP connection whose kernel cannot be asked. It is the peer's input that
// would cause a reset, so it waits while some comes: until the peer hangs up, where it can be
// told of the end, and otherwise for as long as a peer may take to read what a kernel holds.
func (o *outbox) guessDelivery() {
	if !o.isTCP() {
		return
	}
	patience := o.settings.CloseTimeout
	if bare, ok := o.conn.(*net.TCPConn); ok && bare.CloseWrite() == nil {
		patience = max(patience, o.settings.WriteTimeout)
	}
	for start, steps := time.Now(), int64(-1); time.Since(start) < patience; {
		before := steps
		if steps = o.in.steps.Load(); steps == before || o.linger(lingerTime) {
			return
		}
	}
}

func (o *outbox) isTCP() bool {
	_, ok := o.conn.LocalAddr().(*net.TCPAddr)
	return ok
}

// linger waits for the end of the input, and reports whether it came in time.
func (o *outbox) linger(wait time.Duration) bool {
	select {
	case <-o.hungUp:
		return true
	case <-time.After(wait):
		return false
	}
}

func (o *outbox) closeConn() { o.shut.Do(func() { _ = o.conn.Close() }) }

// discardInput is the reader's last task. It returns once the connection is closed, and must follow close.
func (o *outbox) discardInput() {
	_, _ = io.Copy(io.Discard, &o.in)
	close(o.hungUp)
	<-o.closed
}
