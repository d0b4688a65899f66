package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/router"
)

// A Server answers the operations of one API. It is for generated code, whose NewServer returns one as an [http.Handler].
type Server struct {
	settings
	requests, responses engine.Options
	routes              router.Router[*route]
}

// A route is one operation of a server.
type route struct {
	reststubs.Route
	// variables holds those of the path in order, and fixed the query that the document writes into the path.
	variables, fixed []string
	// guides has an entry for each parameter.
	guides func() []engine.Guide
}

// NewServer returns a server of routes. It fails where one requires credentials and no option gives an authenticator.
func NewServer(routes []reststubs.Route, options []Option) (http.Handler, error) {
	s := &Server{settings: settings{limits: defaultLimits}.with(serverSide, options)}
	if s.err != nil {
		return nil, s.err
	}
	s.requests, s.responses = s.codecOptions(engine.Request, engine.Strict), s.codecOptions(engine.Response, engine.Strict)
	for _, each := range slices.SortedStableFunc(slices.Values(routes), func(a, b reststubs.Route) int { return precedence(a) - precedence(b) }) {
		if op := each.Operation; !isOpen(op.Security) && s.authenticate == nil {
			return nil, fmt.Errorf("%s requires credentials, so the server needs rest.WithAuthenticator", nameOf(op))
		}
		s.add(each)
	}
	return s, nil
}

// precedence orders the operations of one path. One that also asks for a query comes first, and one that only a fragment sets apart comes last.
func precedence(r reststubs.Route) (rank int) {
	if _, query := splitTemplate(r.Operation.Path); query == "" {
		rank += 2
	}
	if strings.Contains(r.Operation.Path, "#") {
		rank++
	}
	return rank
}

func (s *Server) add(each reststubs.Route) {
	path, query := splitTemplate(each.Operation.Path)
	t, op := router.Parse(path), each.Operation
	r := &route{Route: each, variables: t.Variables, guides: sync.OnceValue(func() (guides []engine.Guide) {
		for i := range op.Parameters {
			g, _ := op.Params.Guide().Key(op.Parameters[i].StructKey())
			guides = append(guides, g)
		}
		return guides
	})}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		if !strings.Contains(pair, "{") {
			r.fixed = append(r.fixed, pair)
		}
	}
	var escaped []byte
	for i, literal := range t.Literals {
		if escaped = literalPath(escaped, literal); i < len(t.Variables) {
			escaped = append(escaped, "{}"...)
		}
	}
	s.routes.Add(string(escaped), r)
}

func (r *route) hasQuery(request *http.Request) bool {
	return r.fixed == nil || !slices.ContainsFunc(r.fixed, func(pair string) bool { return !slices.Contains(strings.Split(request.URL.RawQuery, "&"), pair) })
}

// An exchange is one request and its response. It is also the context of the handler.
type exchange struct {
	context.Context
	*Server
	w http.ResponseWriter
	r *http.Request
	// route is nil where none fits.
	route     *route
	variables []string
	few       [4]string
	// chosen is the status that the handler has asked for, and status the one that has been written.
	chosen, status int
	// broken is set where the response has begun and cannot be finished.
	broken bool
	// spooled holds the files that are to be removed at the end.
	spooled []*os.File
}

type exchangeKey struct{}

func (x *exchange) Value(key any) any {
	if key == (exchangeKey{}) {
		return x
	}
	return x.Context.Value(key)
}

// RequestFrom returns the request of the handler that was given ctx, or nil. Its body has been read.
func RequestFrom(ctx context.Context) *http.Request {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x.r
	}
	return nil
}

// ResponseHeader returns the headers of the response, for the handler that was given ctx to change before
// it returns. For any other context, changing the result has no effect.
func ResponseHeader(ctx context.Context) http.Header {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		return x.w.Header()
	}
	return http.Header{}
}

// SetStatus chooses among the successes of an operation that have one type, as 200 and 201 may. Without it a server answers with the first.
func SetStatus(ctx context.Context, status int) {
	if x, ok := ctx.Value(exchangeKey{}).(*exchange); ok {
		x.chosen = status
	}
}

// ServeHTTP answers a request. Its path is relative to where the server is mounted, as [http.StripPrefix] leaves it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{Context: r.Context(), Server: s, w: w, r: r}
	defer x.end()
	switch err := x.find(); {
	case err != nil:
		x.fail(err)
	case s.interceptors == nil:
		_ = x.serve(x) // it has answered for any error
	default:
		op := x.route.Operation
		call := &Call{OperationID: op.ID, Method: op.Method, Path: op.Path, Request: r}
		err = intercept(x, s.interceptors, call, func(ctx context.Context) error {
			err := x.serve(ctx)
			call.Status = x.status
			return err
		})
		if x.status == 0 {
			x.fail(cmp.Or(err, errors.New("an interceptor has neither called next nor returned an error")))
		}
	}
	if x.broken {
		panic(http.ErrAbortHandler) // so that the client does not take a part of the response for the whole
	}
}

// end removes what was spooled, and answers for a panic of an interceptor.
func (x *exchange) end() {
	for _, file := range x.spooled {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
	if cause := recover(); cause != nil {
		if cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
			panic(cause)
		}
		if x.fail(panicked(cause)); x.broken {
			panic(http.ErrAbortHandler)
		}
	}
}

func panicked(cause any) error { return fmt.Errorf("panic: %v\n%s", cause, debug.Stack()) }

func (x *exchange) find() error {
	path, found := x.r.URL.EscapedPath(), false
	for _, method := range []string{x.r.Method, http.MethodGet} {
		if !found && (method == x.r.Method || x.r.Method == http.MethodHead) {
			x.route, x.variables, found = x.routes.Find(path, x.few[:0], func(r *route) bool { return r.Operation.Method == method && r.hasQuery(x.r) })
		}
	}
	if found {
		return nil
	}
	var allowed []string
	x.routes.Find(path, nil, func(r *route) bool {
		if r.hasQuery(x.r) {
			allowed = append(allowed, r.Operation.Method)
		}
		return false
	})
	if allowed == nil {
		return problemf(http.StatusNotFound, "no operation has this path")
	}
	slices.Sort(allowed)
	x.w.Header().Set("Allow", strings.Join(slices.Compact(allowed), ", "))
	return problemf(http.StatusMethodNotAllowed, "this path takes %s", x.w.Header().Get("Allow"))
}

// serve answers the request, and returns what went wrong.
func (x *exchange) serve(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
			x.broken, x.status, err = true, cmp.Or(x.status, http.StatusInternalServerError), http.ErrAbortHandler
			return
		} else if cause != nil {
			err = panicked(cause)
		}
		if err != nil {
			x.fail(err)
		}
	}()
	op := x.route.Operation
	if op.Security != nil {
		if ctx, err = x.admit(ctx, x.w, x.r, op.Security); err != nil {
			return err
		}
	}
	input, wantsStream, err := x.readInput()
	switch {
	case err != nil:
		return err
	case x.route.Handle == nil || (x.route.Stream != nil && wantsStream):
		return x.writeStream(x.route.Stream(ctx, input))
	}
	result, err := x.route.Handle(ctx, input)
	if err != nil {
		return err
	}
	return x.writeResult(result)
}

func (x *exchange) log(err error) {
	if x.r.Context().Err() != nil && (errors.Is(err, context.Canceled) || x.broken) {
		return // the client has left
	}
	name := ""
	if x.route != nil {
		name = nameOf(x.route.Operation)
	}
	cmp.Or(x.logger, slog.Default()).ErrorContext(x, "rest: a handler has failed", "operation", name, "error", err.Error())
}
