//go:build unix

package flow

import (
	"io"
	"net"
	"os"
	"syscall"
)

// A directWriter writes to a socket without ever waiting. It is not safe for concurrent use.
type directWriter struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) bool // made once, since it escapes
	bytes   []byte
	written int
}

// newDirectWriter returns nil unless to is a bare socket or a pipe that never blocks:
// a wrapper must see every write.
func newDirectWriter(to io.Writer) *directWriter {
	var raw syscall.RawConn
	switch to := to.(type) {
	case *net.UnixConn:
		raw, _ = to.SyscallConn()
	case *net.TCPConn:
		raw, _ = to.SyscallConn()
	case *os.File:
		if file, err := to.SyscallConn(); err == nil && neverBlocks(file) {
			raw = file
		}
	}
	if raw == nil {
		return nil
	}
	w := &directWriter{raw: raw}
	w.attempt = func(fd uintptr) bool {
		w.written, _ = syscall.Write(int(fd), w.bytes)
		return true
	}
	return w
}

// write returns how much of p the socket took. An error is left for the next ordinary write to find.
func (w *directWriter) write(p []byte) int {
	w.bytes, w.written = p, 0
	_ = w.raw.Write(w.attempt)
	w.bytes = nil
	return max(w.written, 0)
}
