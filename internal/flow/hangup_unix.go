//go:build unix

package flow

import (
	"io"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// HungUp reports whether the kernel knows that no more will be written to r, a pipe or a socket. It reads nothing.
func HungUp(r io.Reader) (gone bool) {
	for {
		inner, ok := r.(interface{ NetConn() net.Conn })
		if !ok {
			break
		}
		r = inner.NetConn()
	}
	file, ok := r.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := file.SyscallConn()
	return err == nil && raw.Control(func(fd uintptr) {
		polled := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN | pollReadHangUp}}
		n, _ := unix.Poll(polled, 0) // an interrupted call says nothing, and the caller asks again
		gone = n > 0 && polled[0].Revents&(unix.POLLHUP|unix.POLLERR|pollReadHangUp) != 0
	}) == nil && gone
}
