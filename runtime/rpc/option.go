package rpc

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

// Limits bound what a connection may cost. A field that is not positive has its default.
// Two peers that both send a lot should have the same limits.
type Limits struct {
	// MaxMessageBytes limits one message, both ways, to at most 1 GiB. A call that would send more
	// fails; a peer that does is told so and the connection ends. The default is 16 MiB.
	MaxMessageBytes int
	// MaxCalls limits the peer's calls that run at a time, not counting those that wait
	// for a call back. Others wait their turn. The default is 4,096.
	MaxCalls int
	// MaxPendingBytes is the size of the peer's unanswered calls, together, at which reading pauses.
	// It does so at a quarter of this for notifications, and only at four times this while a handler
	// waits for the peer. Calls to the peer wait while three quarters of it are in flight.
	// The default is 64 MiB, and it is at least four messages.
	MaxPendingBytes int64
	// MaxQueuedBytes limits the output that waits for the peer. Past it senders wait,
	// and no more calls are started. The default is 64 MiB.
	MaxQueuedBytes int64
	// WriteTimeout is how long the peer may leave output unread before the connection ends.
	// The default is a minute.
	WriteTimeout time.Duration
	// Grace is how long a connection that is ending waits for the next handler to return,
	// and then for the peer to take more output. The default is 5 s.
	Grace time.Duration

	_ struct{} // forces keyed literals, so that fields can be added
}

func (l Limits) withDefaults() Limits {
	l.MaxMessageBytes = min(positive(l.MaxMessageBytes, wire.DefaultMaxBytes), 1<<30)
	l.MaxCalls = positive(l.MaxCalls, 4096)
	l.MaxPendingBytes = max(positive(l.MaxPendingBytes, 64<<20), 4*int64(l.MaxMessageBytes))
	l.MaxQueuedBytes = positive(l.MaxQueuedBytes, 64<<20)
	l.WriteTimeout = positive(l.WriteTimeout, time.Minute)
	l.Grace = positive(l.Grace, 5*time.Second)
	return l
}

func positive[T ~int | ~int64](n, otherwise T) T {
	if n > 0 {
		return n
	}
	return otherwise
}

// An Option changes how a connection works.
type Option func(*settings)

type settings struct {
	Limits
	base         context.Context
	logger       *slog.Logger
	fallback     Handler
	interceptors []Interceptor
	codecOptions []wire.Option
}

// WithLimits sets the limits.
func WithLimits(limits Limits) Option { return func(s *settings) { s.Limits = limits } }

// WithContext gives handlers the values of ctx, and closes the connection when it ends.
func WithContext(ctx context.Context) Option { return func(s *settings) { s.base = ctx } }

// WithLogger sets where handlers' failures and the peer's faults go, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.logger = logger } }

// WithFallback gives h the methods that the service does not have. It can return [MethodNotFound].
func WithFallback(h Handler) Option { return func(s *settings) { s.fallback = h } }

// WithInterceptor adds an interceptor, inside those that are added before it.
func WithInterceptor(i Interceptor) Option {
	return func(s *settings) { s.interceptors = append(s.interceptors, i) }
}

// WithCodecOptions passes options to the codecs of all parameters and results.
func WithCodecOptions(options ...wire.Option) Option {
	return func(s *settings) { s.codecOptions = append(s.codecOptions, options...) }
}

func settle(options []Option) settings {
	s := settings{base: context.Background()}
	for _, apply := range options {
		apply(&s)
	}
	if s.Limits = s.withDefaults(); s.MaxMessageBytes > wire.DefaultMaxBytes {
		s.codecOptions = slices.Insert(s.codecOptions, 0, wire.MaxBytes(int64(s.MaxMessageBytes)))
	}
	if s.logger == nil {
		s.logger = slog.Default()
	}
	return s
}

// intercepted returns h inside the interceptors.
func (s *settings) intercepted(h Handler) Handler {
	for _, intercept := range slices.Backward(s.interceptors) {
		next := h
		h = func(ctx context.Context, r *Request) (json.RawMessage, error) { return intercept(ctx, r, next) }
	}
	return h
}
