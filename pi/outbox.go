package pi

import (
	"errors"
	"io"
	"math"
	"net"
	"runtime"
	"sync"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

const (
	// writeSize is the most that one write takes, so that a slow peer differs from a stuck one.
	writeSize = 64 << 10
	// lingerTime is how long a closing connection still reads. Closing a socket with unread
	// input resets it, which can take our last frames from the peer.
	lingerTime = 500 * time.Millisecond
	// unbounded is the room for the few frames that must go out however full the queue is.
	unbounded = math.MaxInt64
)

var (
	errQueueFull = errors.New("the peer is too far behind in reading")
	errStalled   = errors.New("the peer has stopped reading")
)

// An outbox is the writing half of a connection. Queueing never blocks, and frames that
// wait together leave in one write. An idle outbox has no goroutine and no buffer.
type outbox struct {
	conn     net.Conn
	settings *settings
	failed   func(error)   // told why writing stopped, with no lock held
	direct   *directWriter // nil where conn has no write that cannot block
	flushed  chan struct{} // closed when nothing more will be written
	shut     sync.Once

	mu       sync.Mutex
	queue    *buffer // nil when empty
	pending  int64   // bytes queued or being written
	writing  bool    // a goroutine is in run, or has left it for good
	closing  bool
	deadline *time.Timer   // closes conn
	empty    chan struct{} // closed when pending reaches 0
}

// A halfCloser is a connection whose two directions end apart.
type halfCloser interface{ CloseWrite() error }

type buffer struct{ bytes []byte }

var buffers = sync.Pool{New: func() any { return new(buffer) }}

func takeBuffer() *buffer {
	return buffers.Get().(*buffer) //nolint:errcheck // the pool holds nothing else
}

func (b *buffer) release() {
	if b.bytes = b.bytes[:0]; cap(b.bytes) <= 4*writeSize {
		buffers.Put(b)
	}
}

func newOutbox(conn net.Conn, s *settings, failed func(error)) *outbox {
	return &outbox{conn: conn, settings: s, failed: failed, direct: newDirectWriter(conn), flushed: make(chan struct{})}
}

// enqueue adds message, unless it cannot be encoded or more than room bytes would be pending.
// It is written after the next flush.
func enqueue[T any](o *outbox, codec *wire.Codec[T], message T, room int64) error {
	return o.add(room, func(dst []byte) ([]byte, error) {
		return codec.AppendFrame(dst, message, o.settings.options...)
	})
}

// add queues the frames that encode appends. A closing outbox drops them.
func (o *outbox) add(room int64, encode func(dst []byte) ([]byte, error)) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.closing {
		return nil
	}
	queue := o.queue
	if queue == nil {
		queue = takeBuffer()
	}
	grown, err := encode(queue.bytes)
	if err != nil {
		return err
	}
	pending := o.pending + int64(len(grown)-len(queue.bytes))
	if pending > room {
		return errQueueFull
	}
	queue.bytes, o.queue, o.pending = grown, queue, pending
	return nil
}

// backlog returns the number of bytes that wait to be written.
func (o *outbox) backlog() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.pending
}

// drained returns a channel that is closed once there is no backlog.
func (o *outbox) drained() <-chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.empty == nil {
		o.empty = make(chan struct{})
	}
	defer o.advance(0)
	return o.empty
}

func (o *outbox) advance(written int) {
	if o.pending -= int64(written); o.pending == 0 && o.empty != nil {
		close(o.empty)
		o.empty = nil
	}
}

// flush starts writing what is queued. With alone, the caller expects no other frame
// soon, and saves the hand-over to a goroutine by writing what the socket takes at once.
func (o *outbox) flush(alone bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.writing || o.queue == nil {
		return
	}
	if alone && o.direct != nil {
		n := o.direct.write(o.queue.bytes)
		if o.advance(n); n == len(o.queue.bytes) {
			o.queue.release()
			o.queue = nil
			return
		}
		o.queue.bytes = o.queue.bytes[n:]
	}
	o.writing = true
	go o.run()
}

// run writes until the queue is empty.
func (o *outbox) run() {
	stall := time.AfterFunc(o.settings.WriteTimeout, func() { o.failed(errStalled) })
	defer stall.Stop()
	for {
		runtime.Gosched() // lets the goroutines that are about to queue a frame join this write
		o.mu.Lock()
		batch, closing := o.queue, o.closing
		o.queue, o.writing = nil, batch != nil || closing
		o.mu.Unlock()
		if batch == nil {
			if closing {
				o.finish()
			}
			return
		}
		if err := o.write(batch.bytes, stall); err != nil {
			o.failed(err)
			close(o.flushed)
			return
		}
		batch.release()
	}
}

func (o *outbox) write(frames []byte, stall *time.Timer) error {
	for len(frames) > 0 {
		n, err := o.conn.Write(frames[:min(len(frames), writeSize)])
		if err != nil {
			return err
		}
		frames = frames[n:]
		stall.Reset(o.settings.WriteTimeout)
		o.mu.Lock()
		o.advance(n)
		o.mu.Unlock()
	}
	return nil
}

// finish tells the peer that all is written.
func (o *outbox) finish() {
	defer close(o.flushed)
	if half, ok := o.conn.(halfCloser); ok && half.CloseWrite() == nil {
		o.deadline.Reset(lingerTime)
	} else {
		o.closeConn()
	}
}

// close refuses further frames, and closes the connection when the queued ones are
// written or grace has passed. It does not wait.
func (o *outbox) close(grace time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if grace == 0 {
		go o.closeConn()
	}
	if o.closing {
		return
	}
	o.closing, o.deadline = true, time.AfterFunc(grace, o.closeConn)
	if !o.writing {
		o.writing = true
		go o.run()
	}
}

func (o *outbox) closeConn() { o.shut.Do(func() { _ = o.conn.Close() }) }

// wait returns once the connection is closed. It must follow close.
func (o *outbox) wait() {
	<-o.flushed
	o.closeConn()
	o.deadline.Stop()
}

// linger is wait for the connection's reader: until then it discards what the peer sends.
func (o *outbox) linger() {
	_, _ = io.Copy(io.Discard, o.conn)
	o.wait()
}
