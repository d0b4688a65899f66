//go:build !linux

package flow

import (
	"io"
	"syscall"
)

// Unsent would return how many bytes the kernel still holds for the peer of w. These systems are not asked.
func Unsent(io.Writer) (bytes int, known bool) { return 0, false }

func neverBlocks(syscall.RawConn) bool { return false }
