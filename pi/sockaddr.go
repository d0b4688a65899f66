//go:build !wasm

package pi

import "syscall"

// mostPathBytes is the longest path that a socket address holds.
const mostPathBytes = len(syscall.RawSockaddrUnix{}.Path) - 1
