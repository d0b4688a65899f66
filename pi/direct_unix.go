//go:build unix

package pi

import (
	"net"
	"syscall"
)

// A directWriter writes to a socket without ever waiting. It is not safe for concurrent use.
type directWriter struct {
	raw     syscall.RawConn
	attempt func(fd uintptr) bool // made once, since it escapes
	bytes   []byte
	written int
}

// newDirectWriter returns nil unless conn is a bare socket: a wrapper must see every write.
func newDirectWriter(conn net.Conn) *directWriter {
	var socket syscall.Conn
	switch conn := conn.(type) {
	case *net.UnixConn:
		socket = conn
	case *net.TCPConn:
		socket = conn
	default:
		return nil
	}
	raw, err := socket.SyscallConn()
	if err != nil {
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
