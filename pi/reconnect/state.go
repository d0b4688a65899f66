package reconnect

import (
	"time"

	"github.com/protogen/protogen/generated/piv8"
)

// A State is how a [Client] stands.
type State struct {
	Phase Phase
	// ServerID is the server that has answered, while connected.
	ServerID piv8.ServerID
	// Err is why the last connection or attempt has ended, until the client is connected again.
	Err error
	// Failures counts the attempts that have failed since the last connection.
	Failures int
	// Wait is how long the phase Waiting lasts.
	Wait time.Duration
}

// A Phase is what a [Client] is doing.
type Phase uint8

// The phases.
const (
	// Connecting is dialling, shaking hands, and attaching the session again.
	Connecting Phase = iota + 1
	// Connected is when calls go out.
	Connected
	// Waiting is the pause before the next attempt.
	Waiting
	// Closed is the end.
	Closed
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	if p < Connecting || p > Closed {
		return "invalid"
	}
	return [...]string{"connecting", "connected", "waiting", "closed"}[p-1]
}
