package main

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/pi"
)

const (
	addressHelp = "An ADDRESS is the path of a Unix socket, or a tcp://, tls://, ws:// or wss:// URL."
	dialTimeout = 10 * time.Second
)

// parseAddress returns the URL that address is, or nil for a socket's path.
func parseAddress(address string) (*url.URL, error) {
	if address == "" {
		return nil, cli.Usagef("the address is empty")
	}
	if !strings.Contains(address, "://") {
		return nil, nil
	}
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return nil, cli.Usagef("bad address: %v", errors.Unwrap(err))
	case u.Scheme != "tcp" && u.Scheme != "tls" && !isWebSocket(u):
		return nil, cli.Usagef("unknown scheme %q: use tcp://, tls://, ws://, wss:// or the path of a socket", u.Scheme)
	case u.Host == "":
		return nil, cli.Usagef("the address %q has no host", u.Redacted())
	case !isWebSocket(u) && (u.Port() == "" || strings.Trim(u.Path, "/") != ""):
		return nil, cli.Usagef("the address %q is not of the form %s://HOST:PORT", u.Redacted(), u.Scheme)
	}
	return u, nil
}

func isWebSocket(u *url.URL) bool { return u != nil && (u.Scheme == "ws" || u.Scheme == "wss") }

func isSecure(u *url.URL) bool { return u != nil && (u.Scheme == "tls" || u.Scheme == "wss") }

// parseServerID checks the value of a -server-id flag, and returns fallback where it is empty.
func parseServerID(text string, fallback piv8.ServerID) (piv8.ServerID, error) {
	if text == "" {
		return fallback, nil
	}
	if !piv8.IsServerID(text) {
		return "", cli.Usagef("-server-id %q is not a lowercase UUID of version 4", text)
	}
	return piv8.ServerID(text), nil
}

// refusal makes a finding of the server's own answer to a call. A broken connection stays a failure.
func refusal(err error) error {
	if _, answered := errors.AsType[*pi.Error](err); answered && !errors.Is(err, pi.ErrClosed) {
		return cli.Findings(err)
	}
	return err
}
