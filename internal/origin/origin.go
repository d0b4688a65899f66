// Package origin keeps credentials within the origin (scheme, host and port) that they were meant for.
package origin

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

// MaxRedirects is the most redirects that one request follows.
const MaxRedirects = 10

// ErrTooManyRedirects is the error for one more.
var ErrTooManyRedirects = fmt.Errorf("stopped after %d redirects", MaxRedirects)

var (
	httpSchemes  = map[string]string{"ws": "http", "wss": "https"}
	defaultPorts = map[string]string{"http": "80", "https": "443"}
)

// Of returns the origin of u in one spelling. A WebSocket URL has the origin of its HTTP request.
func Of(u *url.URL) string {
	scheme := strings.ToLower(u.Scheme)
	scheme = cmp.Or(httpSchemes[scheme], scheme)
	host := strings.ToLower(u.Hostname())
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	return scheme + "://" + host + ":" + cmp.Or(u.Port(), defaultPorts[scheme])
}

// Same reports whether two URLs have one origin.
func Same(a, b *url.URL) bool { return Of(a) == Of(b) }

// Redact returns a URL without its user, password, query and fragment, any of which may hold a credential.
func Redact(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		authority, _, _ := strings.Cut(rest, "/")
		address = scheme + "://" + rest[strings.LastIndexByte(authority, '@')+1:]
	}
	return address
}
