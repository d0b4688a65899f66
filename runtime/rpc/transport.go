package rpc

import (
	"errors"
	"io"
	"net"
	"os"
	"reflect"
	"sync"
	"syscall"

	"github.com/protogen/protogen/internal/flow"
	"github.com/protogen/protogen/runtime/internal/lines"
)

// A Transport carries whole messages, each of them JSON text. One goroutine reads and
// another writes, while Close may be called at any time.
//
// A connection stops reading while too much of the peer's is pending. If a transport also has
// a method PeerGone() bool, the connection asks that meanwhile, and so notices a peer that has died.
// If it has a method OutputClosed() bool that is true when the input ends, the peer's calls are cancelled and not waited for.
type Transport interface {
	// ReadMessage returns the next message, which need last only until the next call, or io.EOF
	// after the last. It should fail rather than take in a message of more than limit bytes.
	ReadMessage(limit int) ([]byte, error)
	// WriteMessage sends a message, which has no line break, and must not keep it.
	WriteMessage(message []byte) error
	// Close ends both directions, and should end a ReadMessage or WriteMessage that waits.
	Close() error
}

// Lines returns a transport with one message on each line, as MCP and ACP have. It skips blank
// lines and takes CRLF. Closing it closes r and w where they can be closed, but not the standard streams.
func Lines(r io.Reader, w io.Writer) Transport { return newStream(r, w, lineFraming{}) }

// Headers is [Lines] for messages that follow a Content-Length header, as DAP and LSP have.
func Headers(r io.Reader, w io.Writer) Transport { return newStream(r, w, headerFraming{}) }

// Pipe returns the two ends of a connection in memory.
func Pipe() (a, b Transport) {
	aReads, bWrites := io.Pipe()
	bReads, aWrites := io.Pipe()
	return Lines(aReads, aWrites), Lines(bReads, bWrites)
}

// A stream is a framing over bytes. A Conn frames its output itself, so that messages share writes.
type stream struct {
	framing
	in    lines.Reader
	out   io.Writer
	close func() error
	// probing is closed when the empty read of an in-memory pipe has returned, and probeErr is its outcome.
	probing  chan struct{}
	probeErr error
}

// PeerGone reports whether the input is known to end after what is on its way. Only the goroutine that reads may call it.
func (s *stream) PeerGone() bool {
	switch source := s.in.Source.(type) {
	case *process:
		return isClosed(source.exited) || flow.HungUp(source.out)
	case *io.PipeReader:
		// A read of no bytes takes nothing from a pipe, and fails once its writer has closed it.
		if s.probing != nil && (!isClosed(s.probing) || s.probeErr != nil) {
			return isClosed(s.probing) && s.probeErr != nil
		}
		done := make(chan struct{})
		s.probing = done
		go func() {
			defer close(done)
			_, s.probeErr = source.Read(nil)
		}()
		return false
	}
	return flow.HungUp(s.in.Source)
}

func newStream(r io.Reader, w io.Writer, f framing) *stream {
	closeIn, closeOut := closerOf(r), closerOf(w)
	if reflect.ValueOf(r).Comparable() && any(r) == any(w) {
		closeIn = closerOf(nil)
	}
	return &stream{framing: f, in: lines.Reader{Source: r}, out: w, close: sync.OnceValue(func() error {
		err := closeOut()
		if _ = closeIn(); isHangUp(err) { // nothing is lost by a reader
			return nil
		}
		return err
	})}
}

// closerOf returns what closes one direction of a stream, which may be nothing.
func closerOf(end any) func() error {
	if closer, ok := end.(io.Closer); ok && closer != os.Stdin && closer != os.Stdout && closer != os.Stderr {
		return closer.Close
	}
	return func() error { return nil }
}

func (s *stream) ReadMessage(limit int) ([]byte, error) { return s.read(&s.in, limit) }

func (s *stream) WriteMessage(message []byte) error {
	_, err := s.out.Write(s.appendEnd(append(s.appendStart(nil, len(message)), message...)))
	return err
}

func (s *stream) Close() error { return s.close() }

// closeWrite ends the output alone, and reports whether it can.
func (s *stream) closeWrite() bool {
	half, ok := s.out.(interface{ CloseWrite() error })
	return ok && half.CloseWrite() == nil
}

// A messageWriter gives each Write to a user's transport as one message.
type messageWriter struct{ Transport }

func (w messageWriter) Write(message []byte) (int, error) {
	if err := w.WriteMessage(message); err != nil {
		return 0, err
	}
	return len(message), nil
}

// isHangUp reports whether err only says that the other end, or this one, is closed.
func isHangUp(err error) bool {
	return errors.Is(err, io.ErrClosedPipe) || errors.Is(err, os.ErrClosed) || errors.Is(err, net.ErrClosed) ||
		errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}
