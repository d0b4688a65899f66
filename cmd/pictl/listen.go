package main

import (
	"cmp"
	"crypto/tls"
	"flag"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
)

// listenFlags are the flags of the commands that listen.
type listenFlags struct {
	public    bool
	cert, key string
	origins   []string
}

func newListenFlags(flags *flag.FlagSet) *listenFlags {
	f := new(listenFlags)
	flags.BoolVar(&f.public, "public", false, "allow an address that is not loopback, although nobody is authenticated")
	flags.StringVar(&f.cert, "cert", "", "the PEM `file` of the certificate for tls:// or wss://")
	flags.StringVar(&f.key, "key", "", "the PEM `file` of its private key")
	flags.Func("origin", "let pages of this `host` open a WebSocket; may be repeated and hold *", func(origin string) error {
		f.origins = append(f.origins, origin)
		return piws.CheckOrigin(origin)
	})
	return f
}

// listen returns a listener for address, and the address with the port that it got.
func (f *listenFlags) listen(address string, logger *slog.Logger) (net.Listener, string, error) {
	u, err := parseAddress(address)
	if err != nil {
		return nil, "", err
	}
	secure := isSecure(u)
	if (f.cert != "") != secure || (f.key != "") != secure {
		return nil, "", cli.Usagef("a tls:// or wss:// address needs -cert and -key, and no other takes them")
	}
	if u == nil {
		l, err := pi.ListenUnix(address)
		return l, address, err
	}
	var config *tls.Config
	if secure {
		pair, err := loadKeyPair(f.cert, f.key)
		if err != nil {
			return nil, "", err
		}
		config = &tls.Config{Certificates: []tls.Certificate{pair}}
	}
	l, err := f.listenTCP(u)
	if err != nil {
		return nil, "", err
	}
	if secure {
		l = tls.NewListener(l, config)
	}
	if isWebSocket(u) {
		l = newSocketListener(l, cmp.Or(u.Path, "/"), f.origins, logger)
	}
	return l, u.String(), nil
}

// permitted returns the address that u names, if the flags allow listening there.
func (f *listenFlags) permitted(u *url.URL) (*net.TCPAddr, error) {
	port := cmp.Or(u.Port(), map[string]string{"ws": "80", "wss": "443"}[u.Scheme])
	at, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(u.Hostname(), port))
	if err != nil {
		return nil, err
	}
	if !at.IP.IsLoopback() && !f.public {
		return nil, cli.Usagef("%s is not a loopback address and nobody is authenticated; pass -public to listen there anyway", u.Host)
	}
	return at, nil
}

// listenTCP also puts the port that it got into u.
func (f *listenFlags) listenTCP(u *url.URL) (net.Listener, error) {
	at, err := f.permitted(u)
	if err != nil {
		return nil, err
	}
	l, err := net.ListenTCP("tcp", at)
	if err != nil {
		return nil, err
	}
	if bound, ok := l.Addr().(*net.TCPAddr); ok {
		u.Host = net.JoinHostPort(u.Hostname(), strconv.Itoa(bound.Port))
	}
	return l, nil
}

// A socketListener accepts the WebSocket connections to one path.
type socketListener struct {
	net.Listener
	http     *http.Server
	accepted chan net.Conn
	done     chan struct{}
	err      error // why done is closed
}

func newSocketListener(inner net.Listener, path string, origins []string, logger *slog.Logger) *socketListener {
	l := &socketListener{Listener: inner, accepted: make(chan net.Conn), done: make(chan struct{})}
	sockets := &piws.Handler{Origins: origins, Serve: func(conn net.Conn) {
		select {
		case l.accepted <- conn:
		case <-l.done:
			_ = conn.Close()
		}
	}}
	l.http = &http.Server{
		ReadHeaderTimeout: 5 * time.Second,
		IdleTimeout:       5 * time.Second,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != path {
				http.NotFound(w, r)
				return
			}
			sockets.ServeHTTP(w, r)
		}),
	}
	go func() {
		defer close(l.done)
		l.err = l.http.Serve(inner)
	}()
	return l
}

func (l *socketListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.accepted:
		return conn, nil
	case <-l.done:
		return nil, l.err
	}
}

func (l *socketListener) Close() error {
	err := l.http.Close()
	<-l.done
	return err
}
