package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/wire"
)

// An Option changes a client or a server. Giving one to the wrong side is an error.
type Option struct {
	name  string
	side  side
	apply func(*settings)
}

type side uint8

const (
	bothSides side = iota
	clientSide
	serverSide
)

type settings struct {
	limits       Limits
	codec        []wire.Option
	interceptors []Interceptor
	// err is set where an option cannot be used.
	err error

	httpClient  *http.Client
	header      http.Header
	credentials []credential
	retries     int
	onResponse  []func(*http.Response)

	logger       *slog.Logger
	authenticate Authenticator
	writeProblem func(http.ResponseWriter, *http.Request, *Problem)
}

// with returns s with options applied.
func (s settings) with(own side, options []Option) settings {
	s.header, s.codec, s.interceptors = s.header.Clone(), slices.Clip(s.codec), slices.Clip(s.interceptors)
	s.credentials, s.onResponse = slices.Clip(s.credentials), slices.Clip(s.onResponse) //nolint:bodyclose // these are functions
	for _, o := range options {
		if o.side != bothSides && o.side != own {
			s.err = cmp.Or(s.err, fmt.Errorf("rest.%s is an option of a %s", o.name, [...]string{clientSide: "client", serverSide: "server"}[o.side]))
		} else if o.apply != nil {
			o.apply(&s)
		}
	}
	return s
}

// Limits bound what a peer can make us hold. They count bytes after decompression. A field that is 0 keeps its default.
type Limits struct {
	// MaxBodyBytes bounds a body that is decoded, and the fields of a form that are no files. The default is 32 MiB.
	MaxBodyBytes int
	// MaxEventBytes bounds one item of a stream. The default is 16 MiB.
	MaxEventBytes int
	// MaxErrorBytes is how much of a failure's body a client keeps. The default is 1 MiB.
	MaxErrorBytes int
	// MaxFileBytes bounds a request with files on a server. The default is 4 GiB.
	MaxFileBytes int64

	_ struct{} // forces keyed literals, so that fields can be added
}

var defaultLimits = Limits{MaxBodyBytes: 32 << 20, MaxEventBytes: 16 << 20, MaxErrorBytes: 1 << 20, MaxFileBytes: 4 << 30}

// WithLimits changes the limits that are not 0 in l.
func WithLimits(l Limits) Option {
	return Option{"WithLimits", bothSides, func(s *settings) {
		if min(l.MaxBodyBytes, l.MaxEventBytes, l.MaxErrorBytes) < 0 || l.MaxFileBytes < 0 {
			s.err = errors.New("rest.WithLimits: a limit is negative")
		}
		s.limits = Limits{
			MaxBodyBytes: cmp.Or(l.MaxBodyBytes, s.limits.MaxBodyBytes), MaxEventBytes: cmp.Or(l.MaxEventBytes, s.limits.MaxEventBytes),
			MaxErrorBytes: cmp.Or(l.MaxErrorBytes, s.limits.MaxErrorBytes), MaxFileBytes: cmp.Or(l.MaxFileBytes, s.limits.MaxFileBytes),
		}
	}}
}

// WithCodecOptions applies options of package wire to all that is encoded and decoded. With
// [wire.OnTolerate], a client tells you of each way in which a response departs from the document.
func WithCodecOptions(options ...wire.Option) Option {
	return Option{"WithCodecOptions", bothSides, func(s *settings) { s.codec = append(s.codec, options...) }}
}

// WithStrict makes a client refuse a response that departs from the document in any way.
func WithStrict() Option {
	return Option{"WithStrict", clientSide, WithCodecOptions(wire.Strict()).apply}
}

// WithZeroMissing makes a client read a required property as its zero value where a response lacks it, or has null or another kind of value for it.
func WithZeroMissing() Option {
	return Option{"WithZeroMissing", clientSide, WithCodecOptions(wire.ZeroMissing()).apply}
}

// A Call is one use of an operation, as an [Interceptor] sees it.
type Call struct {
	// OperationID is empty where the document gives none. Path is the template, such as /books/{id}.
	OperationID, Method, Path string
	// Request is the request. A client has not given it credentials or a body yet, and sends any headers that you add.
	Request *http.Request
	// Status is that of the response, once there is one.
	Status int
}

// An Interceptor stands around each call, for logs and traces. It calls next to go on, and may change the
// context. On a client that includes all retries, and for a stream the whole loop. On a server the response has
// been written when next returns, unless the interceptor returns an error without calling next.
type Interceptor func(ctx context.Context, call *Call, next func(context.Context) error) error

// WithInterceptor adds an interceptor. The first that is added is the outermost.
func WithInterceptor(i Interceptor) Option {
	return Option{"WithInterceptor", bothSides, func(s *settings) { s.interceptors = append(s.interceptors, i) }}
}

func intercept(ctx context.Context, interceptors []Interceptor, call *Call, last func(context.Context) error) error {
	if len(interceptors) == 0 {
		return last(ctx)
	}
	return interceptors[0](ctx, call, func(ctx context.Context) error { return intercept(ctx, interceptors[1:], call, last) })
}

// WithHTTPClient sends requests through c, such as one that golang.org/x/oauth2 has made.
func WithHTTPClient(c *http.Client) Option {
	return Option{"WithHTTPClient", clientSide, func(s *settings) { s.httpClient = guarded(c) }}
}

// WithHeader sets a header of every request. It follows no redirect to another origin.
func WithHeader(name, value string) Option {
	return Option{"WithHeader", clientSide, func(s *settings) {
		if !isHeaderName(name) || !params.IsHeaderValue(value) {
			s.err = fmt.Errorf("rest.WithHeader: %q has a character that a header cannot carry, in its name or its value", name)
		}
		if s.header == nil {
			s.header = http.Header{}
		}
		s.header.Set(name, value)
	}}
}

func isHeaderName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) })
}

// WithRetries sets how often a client repeats a request that has failed. The default is 2.
func WithRetries(n int) Option {
	return Option{"WithRetries", clientSide, func(s *settings) { s.retries = max(n, 0) }}
}

// OnResponse has a client call f with the last response of each call, before its body is read. It is the way to the status and
// the headers of a success. f must not read the body.
func OnResponse(f func(*http.Response)) Option {
	return Option{"OnResponse", clientSide, func(s *settings) { s.onResponse = append(s.onResponse, f) }} //nolint:bodyclose // it is a function
}

// WithLogger gives a server a logger for its handlers' failures, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option {
	return Option{"WithLogger", serverSide, func(s *settings) { s.logger = logger }}
}

// WithProblemWriter gives the failures that a server finds by itself a shape of your own. write sends the whole response.
func WithProblemWriter(write func(http.ResponseWriter, *http.Request, *Problem)) Option {
	return Option{"WithProblemWriter", serverSide, func(s *settings) { s.writeProblem = write }}
}
