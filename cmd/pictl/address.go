package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
)

const (
	addressHelp = "An ADDRESS is the path of a Unix socket, or a tcp://, ws:// or wss:// URL."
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
	case u.Scheme != "tcp" && u.Scheme != "ws" && u.Scheme != "wss":
		return nil, cli.Usagef("unknown scheme %q: use tcp://, ws://, wss:// or the path of a socket", u.Scheme)
	case u.Host == "":
		return nil, cli.Usagef("the address %q has no host", u.Redacted())
	case u.Scheme == "tcp" && (u.Port() == "" || strings.Trim(u.Path, "/") != ""):
		return nil, cli.Usagef("the address %q is not of the form tcp://HOST:PORT", u.Redacted())
	}
	return u, nil
}

// dialAddress opens the byte stream to address.
func dialAddress(ctx context.Context, address string) (net.Conn, error) {
	u, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	switch {
	case u == nil:
		return new(net.Dialer).DialContext(ctx, "unix", address)
	case u.Scheme == "tcp":
		return new(net.Dialer).DialContext(ctx, "tcp", u.Host)
	}
	return piws.Dialer{}.DialConn(ctx, u.String())
}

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

// connect returns the route to the server at address, or to its session if sessionID is not empty.
// An empty serverID accepts any server. The caller closes the route's client.
func connect(ctx context.Context, address, serverID, sessionID string) (*pi.Route, error) {
	id, err := parseServerID(serverID, pi.AnyServer)
	if err != nil {
		return nil, err
	}
	conn, err := dialAddress(ctx, address)
	if err != nil {
		return nil, err
	}
	client, err := pi.NewClient(ctx, conn, pi.ClientConfig{ServerID: id})
	if err != nil {
		return nil, err
	}
	if sessionID == "" {
		return client.Server(), nil
	}
	route, err := client.Attach(ctx, sessionID)
	if err != nil {
		_ = client.Close()
		return nil, refusal(fmt.Errorf("attach to session %q: %w", sessionID, err))
	}
	return route, nil
}

// refusal makes a finding of the server's own answer to a call. A broken connection stays a failure.
func refusal(err error) error {
	if _, answered := errors.AsType[*pi.Error](err); answered && !errors.Is(err, pi.ErrClosed) {
		return cli.Findings(err)
	}
	return err
}
