package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/origin"
	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
)

// A Client calls the operations of one API. It is for generated code, whose own Client has a typed method for each.
type Client struct {
	settings
	api  *reststubs.API
	base *url.URL
	// followsDocument is set where the user has given no URL, so that an operation's own server counts.
	followsDocument bool

	requests, responses engine.Options
	// echoes is shared with the clients that With makes.
	echoes *echoes
}

const defaultRetries = 2

var defaultHTTPClient = guarded(nil)

// NewClient returns a client of the API at baseURL, or at the document's first server where that is empty.
func NewClient(api *reststubs.API, baseURL string, options []Option) (*Client, error) {
	c := &Client{api: api, followsDocument: baseURL == "", echoes: new(echoes)}
	c.limits, c.retries, c.httpClient = defaultLimits, defaultRetries, defaultHTTPClient
	var err error
	if c.base, err = parseBase(cmp.Or(baseURL, api.Server)); err != nil && baseURL == "" {
		return nil, fmt.Errorf("the document names no server to call, so give its URL: %w", err)
	} else if err != nil {
		return nil, err
	}
	if user := c.base.User; user != nil {
		password, _ := user.Password()
		c.base.User, options = nil, append([]Option{WithBasicAuth(user.Username(), password)}, options...)
	}
	if c = c.With(options); c.err != nil {
		return nil, c.err
	}
	return c, nil
}

func parseBase(text string) (*url.URL, error) {
	base, err := url.Parse(text)
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" {
		return nil, fmt.Errorf("%q is no http or https URL", origin.Redact(text))
	}
	return base, nil
}

// With returns a client with more options. If one cannot be used, every call fails with that error.
func (c *Client) With(options []Option) *Client {
	changed := *c
	changed.settings = c.with(clientSide, options)
	changed.err = cmp.Or(changed.err, changed.checkCredentials(c.api))
	changed.requests, changed.responses = changed.codecOptions(engine.Request, engine.Tolerant), changed.codecOptions(engine.Response, engine.Lenient)
	changed.requests.AllowOverlap = changed.requests.Tolerance != engine.Strict
	c.echoes.attach(&changed.requests, &changed.responses)
	return &changed
}

// Call sends a request and decodes the result. Its last three arguments are pointers, or nil where op has no such thing.
func (c *Client) Call(ctx context.Context, op *reststubs.Operation, params, body, result any) error {
	r, err := c.newRequest(op, params, body, false)
	if err != nil {
		return err
	}
	return c.exchange(ctx, r, func(response *http.Response) error { return c.readResult(op, response, result, nil) })
}

func nameOf(op *reststubs.Operation) string { return op.Method + " " + op.Path }

// exchange sends r within the interceptors, and gives a success to read, which must close its body.
func (c *Client) exchange(ctx context.Context, r *request, read func(*http.Response) error) error {
	outgoing := new(http.Request) // each attempt has a copy
	if err := c.build(r, outgoing); err != nil {
		return fmt.Errorf("%s: %w", nameOf(r.op), &reststubs.ArgumentError{Err: err})
	}
	if c.interceptors == nil {
		return c.roundTrip(ctx, r, outgoing, nil, read)
	}
	call := &Call{OperationID: r.op.ID, Method: r.op.Method, Path: r.op.Path, Request: outgoing.WithContext(ctx)}
	return intercept(ctx, c.interceptors, call, func(ctx context.Context) error { return c.roundTrip(ctx, r, call.Request.Clone(ctx), call, read) })
}

func (c *Client) roundTrip(ctx context.Context, r *request, outgoing *http.Request, call *Call, read func(*http.Response) error) error {
	if !r.foreign {
		c.authorize(outgoing, r.op.Security)
	}
	if c.credentials != nil && outgoing.URL.RawQuery != "" {
		ctx = context.WithValue(ctx, securityKey{}, r.op.Security)
	}
	response, err := c.send(ctx, r, outgoing) //nolint:bodyclose // failure or read does
	if err != nil {
		return c.transportError(r.op, err)
	}
	if call != nil {
		call.Status = response.StatusCode
	}
	for _, f := range c.onResponse {
		f(response)
	}
	if response.StatusCode/100 != 2 {
		return c.failure(r.op, response)
	}
	return read(response)
}

// transportError names the operation, and keeps the URL's query, which may hold a key, out of the message.
func (c *Client) transportError(op *reststubs.Operation, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		failed.URL = origin.Redact(failed.URL)
	}
	return &scrubbed{scrub(nameOf(op)+": "+err.Error(), c.secrets()), err}
}

type scrubbed struct {
	text  string
	cause error
}

func (e *scrubbed) Error() string { return e.text }
func (e *scrubbed) Unwrap() error { return e.cause }

// guarded returns a copy of client, which may be nil, that takes no credential or header of ours to another origin.
func guarded(client *http.Client) *http.Client {
	c := *cmp.Or(client, http.DefaultClient)
	own := c.CheckRedirect
	c.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if slices.ContainsFunc(via, func(earlier *http.Request) bool { return !origin.Same(earlier.URL, next.URL) }) {
			maps.DeleteFunc(next.Header, func(name string, _ []string) bool { return name != "Accept" && name != "Content-Type" })
			*next = *next.WithContext(context.WithValue(next.Context(), foreignKey{}, true))
			security, _ := next.Context().Value(securityKey{}).(reststubs.Security)
			dropKeys(next.URL, via[0].URL, security)
		}
		next.Header.Del("Referer") // net/http puts the last URL there, with any key in its query
		switch {
		case len(via) > origin.MaxRedirects:
			return origin.ErrTooManyRedirects
		case own != nil:
			return own(next, via)
		}
		return nil
	}
	if base, ok := baseOfOAuth(c.Transport); ok {
		c.Transport = originOnly{c.Transport, base}
	}
	return &c
}

// securityKey holds an operation's security in the context of a request that has a query.
type securityKey struct{}

// foreignKey marks the context of a request to another origin than the API's.
type foreignKey struct{}

// baseOfOAuth returns the transport under one of golang.org/x/oauth2, which gives its token to every host.
func baseOfOAuth(t http.RoundTripper) (base http.RoundTripper, ok bool) {
	v := reflect.Indirect(reflect.ValueOf(t))
	if v.Kind() != reflect.Struct || !strings.HasSuffix(v.Type().PkgPath(), "/oauth2") {
		return nil, false
	}
	field := v.FieldByName("Base")
	if !field.IsValid() {
		return nil, false
	}
	base, _ = field.Interface().(http.RoundTripper)
	return cmp.Or(base, http.DefaultTransport), true
}

// originOnly uses one transport for the API's origin, and another for all others.
type originOnly struct{ own, foreign http.RoundTripper }

func (t originOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Context().Value(foreignKey{}) != nil {
		return t.foreign.RoundTrip(r)
	}
	return t.own.RoundTrip(r)
}
