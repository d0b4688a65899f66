// Package piws carries Pi connections over WebSocket.
//
//	http.Handle("/pi", &piws.Handler{Serve: server.ServeConn})
//
//	client, err := piws.Dialer{}.Dial(ctx, "ws://localhost:8080/pi", pi.ClientConfig{ServerID: id})
//
// The binary messages of each direction form one byte stream, so a message may hold
// several frames or part of one. A text message ends the connection.
package piws

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"

	"github.com/protogen/protogen/internal/wsguard"
	"github.com/protogen/protogen/pi"
)

// A Handler upgrades HTTP requests and serves them as Pi connections.
// An http.Server's Shutdown does not end those: shut the Pi server down too.
type Handler struct {
	// Serve serves one connection and closes it. It is usually the ServeConn of a [pi.Server].
	Serve func(net.Conn)
	// Origins lists the origins, besides the request's own host, whose pages may connect:
	// path.Match patterns such as "app.example.com" or "https://*.example.com". An IPv6 address
	// in brackets, a trailing slash and a default port are understood; [CheckOrigin] finds mistakes.
	// A request without an Origin header does not come from a page, and is let in.
	//
	// On a loopback address without TLS, only localhost and IP addresses count as the own
	// host. Behind a proxy on the same machine, list the public name.
	Origins []string
	// Subprotocols lists the subprotocols to agree to, best first. Pi has none of its own, so by
	// default the first that the client offers is taken: a browser hangs up unless one is.
	Subprotocols []string
}

// ServeHTTP returns when the connection has ended.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, under, err := wsguard.Accept(w, r, h.Origins, h.Subprotocols)
	if err != nil {
		return // Accept has answered
	}
	h.Serve(newStream(socket, r, under))
}

// CheckOrigin returns an error for an entry of [Handler.Origins] that no page's origin can match.
func CheckOrigin(origin string) error { return wsguard.CheckOrigin(origin) }

// Request returns the HTTP request that conn began with, or nil if it did not come through a [Handler].
func Request(conn *pi.Conn) *http.Request {
	if c, ok := conn.NetConn().(*stream); ok {
		return c.request
	}
	return nil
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
}

const upgradeTimeout = 5 * time.Second

// Dial connects and shakes hands, each within the HandshakeTimeout. Once it has returned, ctx has no effect.
func (d Dialer) Dial(ctx context.Context, address string, config pi.ClientConfig) (*pi.Client, error) {
	upgrading, cancel := context.WithTimeout(ctx, cmp.Or(config.Limits.HandshakeTimeout, upgradeTimeout))
	defer cancel()
	conn, err := d.DialConn(upgrading, address)
	if err != nil {
		return nil, err
	}
	return pi.NewClient(ctx, conn, config)
}

// DialConn returns the bare byte stream, without a Pi handshake.
func (d Dialer) DialConn(ctx context.Context, address string) (net.Conn, error) {
	socket, err := wsguard.Dialer(d).Dial(ctx, address)
	if err != nil {
		return nil, err
	}
	return newStream(socket, nil, nil), nil
}

type stream struct {
	net.Conn
	socket  *websocket.Conn
	request *http.Request // nil for a dialled one
	under   net.Conn      // likewise
	cancel  context.CancelFunc
}

func newStream(socket *websocket.Conn, request *http.Request, under net.Conn) net.Conn {
	ctx, cancel := context.WithCancel(context.Background())
	return &stream{websocket.NetConn(ctx, socket, websocket.MessageBinary), socket, request, under, cancel}
}

// NetConn lets the server ask the kernel whether a slow peer still reads.
func (s *stream) NetConn() net.Conn { return s.under }

// CloseWrite says goodbye in WebSocket's way, so that the peer sees a clean end.
func (s *stream) CloseWrite() error { return s.socket.Close(websocket.StatusNormalClosure, "") }

// Close does not wait for the peer.
func (s *stream) Close() error {
	s.cancel() // interrupts a CloseWrite, which CloseNow would wait for
	err := s.socket.CloseNow()
	_ = s.Conn.Close() // stops its timers
	return err
}

// ConnectionState serves [pi.Conn.TLS].
func (s *stream) ConnectionState() tls.ConnectionState {
	if s.request == nil || s.request.TLS == nil {
		return tls.ConnectionState{}
	}
	return *s.request.TLS
}
