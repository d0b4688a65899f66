package piws_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/coder/websocket"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
	"github.com/protogen/protogen/runtime/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var anyServer = pi.ClientConfig{ServerID: pi.AnyServer}

// newServer echoes an argument, and without one says who calls.
func newServer(t *testing.T) *pi.Server {
	server := must(pi.NewServer(pi.ServerConfig{
		ID: pi.NewServerID(), Logger: slog.New(slog.DiscardHandler),
		Authenticate: func(_ context.Context, conn *pi.Conn) (any, error) {
			user := piws.Request(conn).Header.Get("User")
			if user == "mallory" {
				return nil, errors.New("banned")
			}
			return fmt.Sprint(user, " ", conn.TLS() != nil), nil
		},
		Handler: pi.HandlerFunc(func(_ context.Context, req *pi.Request) (pi.Result, error) {
			return wire.Some(append(req.Call.Args, must(wire.ValueOf(req.Conn.Identity())))[0]), nil
		}),
	}))
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestCalls(t *testing.T) {
	for identity, start := range map[string]func(http.Handler) *httptest.Server{
		`"ada false"`: httptest.NewServer, `"ada true"`: httptest.NewTLSServer,
	} {
		server := newServer(t)
		web := start(&piws.Handler{Serve: server.ServeConn})
		defer web.Close()
		dial := func(user string) (*pi.Client, error) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel() // which must not end the connection
			dialer := piws.Dialer{Header: http.Header{"User": {user}}, HTTPClient: web.Client()}
			return dialer.Dial(ctx, strings.Replace(web.URL, "http", "ws", 1), anyServer)
		}
		if _, err := dial("mallory"); !errors.Is(err, pi.CodeUnauthenticated) {
			t.Errorf("a refused user got %v", err)
		}
		client, call := must(dial("ada")), chord.Call{ServiceID: "s", Member: "m"}
		if got := must(client.Server().Call(t.Context(), call)).Value.String(); got != identity {
			t.Errorf("the identity is %s, want %s", got, identity)
		}
		call.Args = []wire.Value{must(wire.ValueOf(strings.Repeat("x", 1<<20)))}
		if must(client.Server().Call(t.Context(), call)).Value != call.Args[0] {
			t.Error("a large value changed")
		}
		if err := server.Shutdown(t.Context()); err != nil {
			t.Error(err)
		}
		if <-client.Done(); !errors.Is(client.Err(), io.EOF) {
			t.Errorf("a shutdown ended the client with %v", client.Err())
		}
	}
}

func TestOrigins(t *testing.T) {
	server := newServer(t)
	for _, c := range []struct {
		host, origin string
		listed       []string
		want         int
	}{
		{"name.example", "", nil, http.StatusSwitchingProtocols},
		{"127.0.0.1:80", "http://127.0.0.1:80", nil, http.StatusSwitchingProtocols},
		{"LocalHost:80", "http://localhost:80", nil, http.StatusSwitchingProtocols},
		{"localhost:80", "http://localhost:81", nil, http.StatusForbidden},
		{"localhost:80", "https://other.example", nil, http.StatusForbidden},
		{"localhost:80", "null", nil, http.StatusForbidden},
		{"rebound.example", "http://rebound.example", nil, http.StatusForbidden},
		{"rebound.example", "http://rebound.example", []string{"app.example"}, http.StatusForbidden},
		{"app.example", "https://app.example", []string{"app.example"}, http.StatusSwitchingProtocols},
		{"localhost:80", "https://app.example", []string{"https://*.example"}, http.StatusSwitchingProtocols},
		{"localhost:80", "https://other.example", []string{"app.example"}, http.StatusForbidden},
		{"localhost:80", "http://[::1]:5173", []string{"[::1]:5173"}, http.StatusSwitchingProtocols},
		{"localhost:80", "http://[::1]:5173", []string{"HTTP://[0:0::1]:*/"}, http.StatusSwitchingProtocols},
		{"localhost:80", "http://[::1]:5173", []string{`\[::1\]:5173`}, http.StatusSwitchingProtocols},
		{"localhost:80", "http://1:5173", []string{"[::1]:5173"}, http.StatusForbidden},
		{"localhost:80", "https://app.example", []string{"[", "https://app.example:443/"}, http.StatusSwitchingProtocols},
		{"localhost:80", "https://a2.example", []string{"a[12].example"}, http.StatusSwitchingProtocols},
	} {
		web := httptest.NewServer(&piws.Handler{Serve: server.ServeConn, Origins: c.listed})
		options := &websocket.DialOptions{Host: c.host, HTTPHeader: http.Header{"Origin": {c.origin}}}
		socket, response, err := websocket.Dial(t.Context(), web.URL, options) //nolint:bodyclose // Dial closes it
		if response == nil || response.StatusCode != c.want {
			t.Errorf("%+v gave %v", c, err)
		}
		if err == nil {
			_ = socket.CloseNow()
		}
		web.Close()
	}
}

func TestCheckOrigin(t *testing.T) {
	for origin, valid := range map[string]bool{
		"*": true, "[::1]:5173": true, "http://localhost:5173/": true, "chrome-extension://*": true,
		"": false, "null": false, "::1": false, "[::1": false, "ws://app.example": false, "app.example/page": false,
		"a.example,b.example": false, "bücher.example": false, "https://": false, "user@app.example": false,
	} {
		if err := piws.CheckOrigin(origin); (err == nil) != valid {
			t.Errorf("%q gave %v", origin, err)
		}
	}
}

func TestSubprotocols(t *testing.T) {
	server := newServer(t)
	for want, c := range map[string]struct{ offered, listed []string }{
		"first": {[]string{"first", "second"}, nil},
		"pi":    {[]string{"token", "pi"}, []string{"pi"}},
		"":      {nil, nil},
	} {
		web := httptest.NewServer(&piws.Handler{Serve: server.ServeConn, Subprotocols: c.listed})
		socket, _, err := websocket.Dial(t.Context(), web.URL, &websocket.DialOptions{Subprotocols: c.offered}) //nolint:bodyclose // Dial closes it
		if got := must(socket, err).Subprotocol(); got != want {
			t.Errorf("%+v gave %q", c, got)
		}
		_ = socket.CloseNow()
		web.Close()
	}
}

func TestMessagesAreOneByteStream(t *testing.T) {
	web := httptest.NewServer(&piws.Handler{Serve: newServer(t).ServeConn})
	defer web.Close()
	socket, _, err := websocket.Dial(t.Context(), web.URL, nil) //nolint:bodyclose // Dial closes it
	for _, b := range must(piv8.ClientMessageCodec.AppendFrame(nil, &piv8.ClientHello{Version: 8})) {
		err = errors.Join(err, socket.Write(t.Context(), websocket.MessageBinary, []byte{b}))
	}
	_, answer, readErr := socket.Read(t.Context())
	if err = errors.Join(err, readErr, socket.Write(t.Context(), websocket.MessageText, []byte("text"))); err != nil {
		t.Fatal(err)
	}
	if _, ok := must(piv8.ServerMessageCodec.DecodeCBOR(answer[4:])).(*piv8.ServerHello); !ok {
		t.Errorf("the answer is %x", answer)
	}
	if _, _, err := socket.Read(t.Context()); websocket.CloseStatus(err) != websocket.StatusUnsupportedData {
		t.Errorf("a text message gave %v", err)
	}
}

func TestDialGivesUpOnASilentServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer far.Close()
		transport := &http.Transport{DialContext: func(context.Context, string, string) (net.Conn, error) { return near, nil }}
		_, err := piws.Dialer{HTTPClient: &http.Client{Transport: transport}}.Dial(t.Context(), "ws://localhost/?token=secret", anyServer)
		if !errors.Is(err, context.DeadlineExceeded) || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
	})
}
