// Package rpcws carries RPC connections over WebSocket, with one message of JSON in each text message.
//
//	http.Handle("/rpc", &rpcws.Handler{Serve: func(t rpc.Transport, r *http.Request) {
//		rpc.NewConn(t, build.ServeWorker(worker{})).Wait()
//	}})
//
//	t, err := rpcws.Dial(ctx, "ws://localhost:8080/rpc")
//	conn := rpc.NewConn(t, build.ServeEditor(editor{}))
//
// The [rpc.Limits] of the connection apply. Each end pings the other, and a peer that has
// neither answered nor sent anything for two intervals ends the connection with [ErrDeadPeer].
package rpcws

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/protogen/protogen/internal/wsguard"
	"github.com/protogen/protogen/runtime/rpc"
)

// ErrDeadPeer is the cause of a connection's end where the peer has stopped answering.
var ErrDeadPeer = errors.New("the peer does not answer pings")

// A Handler upgrades HTTP requests to WebSockets. An http.Server's Shutdown does not end those.
type Handler struct {
	// Serve serves one connection, which is closed when it returns. Check the credentials of r before
	// the upgrade, in middleware, to refuse them with a status of HTTP.
	Serve func(t rpc.Transport, r *http.Request)
	// Origins lists the origins, besides the request's own host, whose pages may connect: path.Match patterns
	// such as "app.example.com" or "https://*.example.com". A request without an Origin header does not come from a page, and is let in.
	//
	// On a loopback address without TLS, only localhost and IP addresses count as the own
	// host. Behind a proxy on the same machine, list the public name.
	Origins []string
	// Subprotocols lists the subprotocols to agree to, best first. By default the first that the client offers is taken.
	Subprotocols []string
	// PingInterval is 15 seconds where it is 0. A negative one turns pings off.
	PingInterval time.Duration
}

// ServeHTTP returns when Serve has.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, under, err := wsguard.Accept(w, r, h.Origins, h.Subprotocols)
	if err != nil {
		return // Accept has answered
	}
	t := newTransport(socket, under, h.PingInterval)
	defer t.Close()
	h.Serve(t, r)
}

// A Dialer connects to ws:// and wss:// URLs. The zero Dialer is ready for use.
// It follows up to 10 redirects within the origin that was dialled, and none to another scheme, host or port.
// In a browser (js/wasm), Header and HTTPClient must be left unset.
type Dialer struct {
	// Header is sent with the request, for credentials.
	Header http.Header
	// HTTPClient sets TLS and proxies. The default is http.DefaultClient.
	HTTPClient *http.Client
	// Subprotocols are offered to the server.
	Subprotocols []string
	// PingInterval is as in a [Handler].
	PingInterval time.Duration
}

// Dial connects to address. Once it has returned, ctx has no effect.
func (d Dialer) Dial(ctx context.Context, address string) (rpc.Transport, error) {
	socket, err := wsguard.Dialer{Header: d.Header, HTTPClient: d.HTTPClient, Subprotocols: d.Subprotocols}.Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	return newTransport(socket, nil, d.PingInterval), nil
}

// Dial connects with the zero [Dialer].
func Dial(ctx context.Context, address string) (rpc.Transport, error) {
	return Dialer{}.Dial(ctx, address)
}
