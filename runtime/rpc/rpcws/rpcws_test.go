package rpcws_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/rpc/rpcws"
	"github.com/protogen/protogen/runtime/wire"
)

func echo(_ context.Context, r *rpc.Request) (json.RawMessage, error) { return r.Params, nil }

func Example() {
	server := httptest.NewServer(&rpcws.Handler{Serve: func(t rpc.Transport, _ *http.Request) {
		_ = rpc.NewConn(t, &rpc.Service{Requests: map[string]rpc.Handler{"echo": echo}}).Wait()
	}})
	defer server.Close()

	t, err := rpcws.Dial(context.Background(), strings.Replace(server.URL, "http", "ws", 1))
	if err != nil {
		panic(err)
	}
	conn := rpc.NewConn(t, nil)
	result, err := conn.Call(context.Background(), "echo", json.RawMessage(`["hello"]`))
	fmt.Println(string(result), err, conn.Close())
	// Output: ["hello"] <nil> <nil>
}

// serve returns the URL of a server, and a channel with how each of its connections has ended.
func serve(t *testing.T, interval time.Duration, handler rpc.Handler) (string, <-chan error) {
	t.Helper()
	ended := make(chan error, 1)
	server := httptest.NewServer(&rpcws.Handler{PingInterval: interval, Serve: func(t rpc.Transport, _ *http.Request) {
		ended <- rpc.NewConn(t, nil, rpc.WithFallback(handler), rpc.WithLogger(slog.New(slog.DiscardHandler)),
			rpc.WithLimits(rpc.Limits{MaxMessageBytes: 1 << 20, Grace: time.Hour})).Wait()
	}})
	t.Cleanup(server.Close)
	return server.URL, ended
}

func dial(t *testing.T, url string) *rpc.Conn {
	t.Helper()
	transport, err := rpcws.Dial(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	conn := rpc.NewConn(transport, nil, rpc.WithLogger(slog.New(slog.DiscardHandler)))
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func TestTheConnectionsLimitApplies(t *testing.T) {
	t.Parallel()
	url, ended := serve(t, 0, echo)
	conn := dial(t, url)
	text := func(n int) json.RawMessage { return json.RawMessage(`["` + strings.Repeat("a", n) + `"]`) }
	if result, err := conn.Call(t.Context(), "echo", text(1_000_000)); err != nil || len(result) != 1_000_004 {
		t.Fatalf("got %d bytes, %v", len(result), err)
	}
	if _, err := conn.Call(t.Context(), "echo", text(2<<20)); err == nil || !errors.Is(<-ended, wire.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func TestClosingCancelsCallsAtOnce(t *testing.T) {
	t.Parallel()
	started := make(chan struct{})
	url, ended := serve(t, 0, func(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
		close(started)
		<-ctx.Done()
		return nil, ctx.Err()
	})
	conn := dial(t, url)
	go func() {
		<-started
		_ = conn.Close()
	}()
	if _, err := conn.Call(t.Context(), "wait", nil); !errors.Is(err, rpc.ErrClosed) {
		t.Errorf("the call ends with %v", err)
	}
	if err := <-ended; err != nil {
		t.Errorf("the server's end is %v", err)
	}
}

func TestADeadPeerIsNoticedAndAQuietOneIsKept(t *testing.T) {
	t.Parallel()
	const interval = 250 * time.Millisecond
	url, ended := serve(t, interval, echo)
	quiet := dial(t, url)
	dead, _, err := websocket.Dial(t.Context(), url, nil) //nolint:bodyclose // it never reads, and so answers no ping
	if err != nil {
		t.Fatal(err)
	}
	defer dead.CloseNow() //nolint:errcheck // the server has closed it
	if err := <-ended; !errors.Is(err, rpcws.ErrDeadPeer) {
		t.Errorf("got %v", err)
	}
	time.Sleep(3 * interval)
	if _, err := quiet.Call(t.Context(), "echo", nil); err != nil {
		t.Error(err)
	}
}

func TestOriginsAndRedirects(t *testing.T) {
	t.Parallel()
	url, _ := serve(t, 0, echo)
	if _, err := (rpcws.Dialer{Header: http.Header{"Origin": {"https://elsewhere.example"}}}).Dial(t.Context(), url); err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("a foreign page gets %v", err)
	}
	redirecting := httptest.NewServer(http.RedirectHandler(url, http.StatusFound))
	defer redirecting.Close()
	if _, err := rpcws.Dial(t.Context(), redirecting.URL); err == nil || !strings.Contains(err.Error(), "another origin") {
		t.Errorf("a redirect gives %v", err)
	}
}
