package pi

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

// Limits bound what a connection may cost. A zero field has its default.
type Limits struct {
	// MaxFrameBytes limits one message, both ways, to at most 0xffffffff bytes.
	// Both peers must use the same value. The default is 16 MiB.
	MaxFrameBytes int64
	// MaxItems limits one array or map in a message. The default is 1,000,000.
	MaxItems int64
	// MaxDepth limits the nesting of a message, to at most 512. The default is 64.
	MaxDepth int
	// MaxQueuedBytes limits the output that is queued for one peer, and must hold a whole frame. Past it
	// calls and replies wait, and a server starts no further call of that peer. The default is four frames.
	MaxQueuedBytes int64
	// MaxTotalQueuedBytes limits the memory of the output that a server holds for all its peers, and must
	// hold a whole frame. Near it replies wait, and the peers that have stalled longest are dropped.
	// The default is 512 MiB, or twice MaxQueuedBytes if that is more.
	MaxTotalQueuedBytes int64

	// HandshakeTimeout limits the handshake, with TLS and the server's hooks. The default is 5 s.
	HandshakeTimeout time.Duration
	// WriteTimeout is how long a peer may take nothing of the output that waits for it
	// before the connection is dropped. The default is a minute.
	WriteTimeout time.Duration
	// CloseTimeout is how long a closing connection waits: on a server for a peer that takes none
	// of its output, and on a client for all of its output. The default is 5 s.
	CloseTimeout time.Duration

	// MaxConnections limits a server's connections. The default is 10,000.
	MaxConnections int
	// MaxSessions limits a server's open sessions, with those that are being opened. The default is 100,000.
	MaxSessions int
	// MaxRequests limits the calls that a server runs for one connection. The default is 4,096.
	MaxRequests int
	// MaxRequestBytes is the size of one connection's running requests, together, at which a
	// server admits no more. It is counted to within 64 KiB a request. The default is 256 MiB.
	MaxRequestBytes int64
	// MaxSubscriptions limits the subscriptions of one connection to a server. The default is 4,096.
	MaxSubscriptions int
	// MaxHandshakeBytes limits the messages that a server keeps for one connection until
	// ServerConfig.Connect has returned. The default is one frame.
	MaxHandshakeBytes int64
}

const frameHeader = 4

// settings are checked Limits without zero fields.
type settings struct {
	Limits
	options []wire.Option // none for the defaults, which is faster
}

func (l Limits) settle() (*settings, error) {
	s := new(settings)
	if l.MaxFrameBytes != 0 || l.MaxItems != 0 || l.MaxDepth != 0 {
		s.options = []wire.Option{
			wire.MaxBytes(cmp.Or(l.MaxFrameBytes, wire.DefaultMaxBytes)),
			wire.MaxItems(cmp.Or(l.MaxItems, wire.DefaultMaxItems)),
			wire.MaxDepth(cmp.Or(l.MaxDepth, wire.DefaultMaxDepth)),
		}
	}
	var err error
	settle(&err, "MaxFrameBytes", &l.MaxFrameBytes, wire.DefaultMaxBytes, 1, math.MaxUint32)
	frame := l.MaxFrameBytes + frameHeader
	settle(&err, "MaxItems", &l.MaxItems, wire.DefaultMaxItems, 1, math.MaxUint32)
	settle(&err, "MaxDepth", &l.MaxDepth, wire.DefaultMaxDepth, 1, 512)
	settle(&err, "MaxQueuedBytes", &l.MaxQueuedBytes, max(4*l.MaxFrameBytes, frame), frame, math.MaxInt64)
	settle(&err, "MaxTotalQueuedBytes", &l.MaxTotalQueuedBytes, max(512<<20, 2*min(l.MaxQueuedBytes, math.MaxInt64/2)), frame, math.MaxInt64)
	settle(&err, "HandshakeTimeout", &l.HandshakeTimeout, 5*time.Second, 1, math.MaxInt64)
	settle(&err, "WriteTimeout", &l.WriteTimeout, time.Minute, 1, math.MaxInt64)
	settle(&err, "CloseTimeout", &l.CloseTimeout, 5*time.Second, 1, math.MaxInt64)
	settle(&err, "MaxConnections", &l.MaxConnections, 10_000, 1, math.MaxInt)
	settle(&err, "MaxSessions", &l.MaxSessions, 100_000, 1, math.MaxInt)
	settle(&err, "MaxRequests", &l.MaxRequests, 4096, 1, math.MaxInt)
	settle(&err, "MaxRequestBytes", &l.MaxRequestBytes, 256<<20, 1, math.MaxInt64)
	settle(&err, "MaxSubscriptions", &l.MaxSubscriptions, 4096, 1, math.MaxInt)
	settle(&err, "MaxHandshakeBytes", &l.MaxHandshakeBytes, frame, 1, math.MaxInt64)
	s.Limits = l
	return s, err
}

// settle gives a zero field its default, and keeps the first field out of range in *err.
func settle[T ~int | ~int64](err *error, name string, field *T, fallback, least, most T) {
	switch *field = cmp.Or(*field, fallback); {
	case *err != nil:
	case *field < least:
		*err = fmt.Errorf("pi: Limits.%s must be at least %v, not %v", name, least, *field)
	case *field > most:
		*err = fmt.Errorf("pi: Limits.%s must be at most %v, not %v", name, most, *field)
	}
}
