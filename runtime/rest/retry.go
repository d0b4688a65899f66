package rest

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/protogen/protogen/internal/origin"
)

// The wait before a retry starts at firstWait and doubles up to longestWait, less up to half by chance.
// A server that asks for more than longestAsked is not waited for.
const (
	firstWait    = 250 * time.Millisecond
	longestWait  = 8 * time.Second
	longestAsked = time.Minute
)

// send sends a request until it has a final response, or may not be repeated.
func (c *Client) send(ctx context.Context, r *request, outgoing *http.Request) (*http.Response, error) {
	if r.foreign {
		ctx = context.WithValue(ctx, foreignKey{}, true)
	}
	size := r.payload.size()
	for attempt := 0; ; attempt++ {
		next := outgoing.WithContext(ctx)
		if size != 0 {
			body, err := r.payload.open()
			if err != nil {
				return nil, err
			}
			if next.Body, next.ContentLength = body, size; size > 0 {
				next.GetBody = r.payload.open
			}
		}
		response, err := c.httpClient.Do(next)
		if attempt >= c.retries || size < 0 || ctx.Err() != nil || !mayRetry(next, response, err) {
			return response, err
		}
		wait, asked := retryAfter(response)
		if !asked {
			wait = min(firstWait<<min(attempt, 8), longestWait)
			wait -= rand.N(wait / 2) // which spreads retries out
		}
		if deadline, ok := ctx.Deadline(); wait > longestAsked || (ok && time.Until(deadline) <= wait) {
			return response, err
		}
		if response != nil {
			discard(response.Body)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// discard closes a body, after reading a little more of it so that its connection can be used again.
func discard(body io.ReadCloser) {
	if body != http.NoBody {
		timer := time.AfterFunc(100*time.Millisecond, func() { _ = body.Close() })
		_, _ = io.CopyN(io.Discard, body, 64<<10)
		timer.Stop()
	}
	_ = body.Close()
}

// mayRetry reports whether a failure may pass, and the request either has not run or is safe to run twice.
func mayRetry(r *http.Request, response *http.Response, err error) bool {
	if err == nil && response.StatusCode < http.StatusRequestTimeout {
		return false
	}
	safe := slices.Contains([]string{"GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE", "QUERY"}, r.Method) ||
		r.Header.Get("Idempotency-Key") != "" || r.Header.Get("X-Idempotency-Key") != ""
	if err != nil {
		network, isNetwork := errors.AsType[*net.OpError](err)
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		// After a redirect, the first request has run.
		failed, _ := errors.AsType[*url.Error](err)
		neverSent := isNetwork && network.Op == "dial" && failed != nil && failed.URL == r.URL.String()
		return (safe || neverSent) && !untrusted && !errors.Is(err, origin.ErrTooManyRedirects)
	}
	switch response.StatusCode {
	case http.StatusRequestTimeout, http.StatusTooManyRequests:
		return safe || response.Request == nil || response.Request.Response == nil
	case http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return safe
	}
	return false
}

// retryAfter returns the wait that a response, which may be nil, asks for.
func retryAfter(response *http.Response) (wait time.Duration, asked bool) {
	if response == nil {
		return 0, false
	}
	text := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, 2*longestAsked.Seconds()) * float64(time.Second)), true
	}
	at, err := http.ParseTime(text)
	return max(time.Until(at), 0), err == nil
}
