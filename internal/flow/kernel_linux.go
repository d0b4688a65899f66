package flow

import (
	"io"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// Unsent returns how many bytes the kernel still holds for the peer of w, if w is a socket,
// or wraps one as a tls.Conn does, and the system tells.
func Unsent(w io.Writer) (bytes int, known bool) {
	if wrapper, ok := w.(interface{ NetConn() net.Conn }); ok {
		return Unsent(wrapper.NetConn())
	}
	socket, ok := w.(interface {
		net.Conn
		syscall.Conn
	})
	if !ok {
		return 0, false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, false
	}
	_ = raw.Control(func(fd uintptr) {
		bytes, err = unix.IoctlGetInt(int(fd), unix.SIOCOUTQ)
		known = err == nil
	})
	return bytes, known
}

// neverBlocks reports whether file is in non-blocking mode, as the pipes of package os are.
func neverBlocks(file syscall.RawConn) (never bool) {
	_ = file.Control(func(fd uintptr) {
		flags, err := unix.FcntlInt(fd, unix.F_GETFL, 0)
		never = err == nil && flags&unix.O_NONBLOCK != 0
	})
	return never
}
