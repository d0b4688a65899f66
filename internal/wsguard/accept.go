// Package wsguard holds the rules that every WebSocket of this module follows: which pages
// may connect to a server, and which redirects a client follows.
package wsguard

import (
	"bufio"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
)

// Accept upgrades a request whose Origin is the server's own host or matches one of origins. It agrees to the
// first of subprotocols that the client offers, or without any to the client's first. It also returns
// the connection under the WebSocket. After an error it has already answered the request.
func Accept(w http.ResponseWriter, r *http.Request, origins, subprotocols []string) (*websocket.Conn, net.Conn, error) {
	if mayBeRebound(r) {
		r = r.WithContext(r.Context())
		r.Host = "localhost" // so that only a listed origin passes
	}
	options := &websocket.AcceptOptions{OriginPatterns: originPatterns(origins), Subprotocols: subprotocols}
	if len(subprotocols) == 0 {
		first, _, _ := strings.Cut(r.Header.Get("Sec-WebSocket-Protocol"), ",")
		options.Subprotocols = []string{strings.TrimSpace(first)}
	}
	hijacked := &hijacker{ResponseWriter: w}
	socket, err := websocket.Accept(hijacked, r, options)
	return socket, hijacked.conn, err
}

// A hijacker remembers the connection that a WebSocket takes over.
type hijacker struct {
	http.ResponseWriter
	conn net.Conn
}

func (h *hijacker) Hijack() (_ net.Conn, buffered *bufio.ReadWriter, err error) {
	h.conn, buffered, err = http.NewResponseController(h.ResponseWriter).Hijack()
	return h.conn, buffered, err
}

// WriteHeaderNow is how package websocket has a framework that delays the status, as Gin does, send it.
func (h *hijacker) WriteHeaderNow() {
	if delayed, ok := h.ResponseWriter.(interface{ WriteHeaderNow() }); ok {
		delayed.WriteHeaderNow()
	}
}

// mayBeRebound reports whether r has reached a loopback address under a foreign name, with no
// certificate to vouch for it. Whoever owns a name can point it there, and so pass for the server's own host.
func mayBeRebound(r *http.Request) bool {
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || !local.IP.IsLoopback() || r.TLS != nil {
		return false
	}
	name := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	return name != "localhost" && !strings.HasSuffix(name, ".localhost") && net.ParseIP(name) == nil
}
