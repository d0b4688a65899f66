package flow

import "golang.org/x/sys/unix"

// pollReadHangUp also reports a socket whose peer has ended only its own direction.
const pollReadHangUp = unix.POLLRDHUP
