package rpc_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"github.com/protogen/protogen/runtime/rpc"
)

// Most tests run in a synctest bubble. There time passes only when every goroutine waits,
// a deadlock is a failure at once, and so is a goroutine that is left over.

type handlers = map[string]rpc.Handler

var testCancel = rpc.Cancel{Method: "$/cancel", ID: "/id"}

func echo(_ context.Context, r *rpc.Request) (json.RawMessage, error) { return r.Params, nil }

// hang returns when its context ends.
func hang(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

// until returns a handler that echoes once gate is closed.
func until(gate <-chan struct{}) rpc.Handler {
	return func(_ context.Context, r *rpc.Request) (json.RawMessage, error) {
		<-gate
		return r.Params, nil
	}
}

func failWith(err error) rpc.Handler {
	return func(context.Context, *rpc.Request) (json.RawMessage, error) { return nil, err }
}

// relay calls method on the peer, with its own parameters.
func relay(method string) rpc.Handler {
	return func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		return rpc.ConnFrom(ctx).Call(ctx, method, r.Params)
	}
}

func serving(requests, notifications handlers) *rpc.Service {
	return &rpc.Service{Cancel: testCancel, Requests: requests, Notifications: notifications}
}

// A record is text that many goroutines add to.
type record struct {
	mu   sync.Mutex
	text strings.Builder
}

func (r *record) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *record) String() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.String()
}

// note is a handler that adds its parameters.
func (r *record) note(_ context.Context, request *rpc.Request) (json.RawMessage, error) {
	_, err := r.Write(request.Params)
	return nil, err
}

func start(t *testing.T, transport rpc.Transport, s *rpc.Service, options ...rpc.Option) *rpc.Conn {
	t.Helper()
	conn := rpc.NewConn(transport, s, append([]rpc.Option{rpc.WithLogger(slog.New(slog.DiscardHandler))}, options...)...)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// pair joins two services in memory.
func pair(t *testing.T, a, b *rpc.Service, options ...rpc.Option) (_, _ *rpc.Conn) {
	t.Helper()
	near, far := rpc.Pipe()
	return start(t, near, a, options...), start(t, far, b, options...)
}

// A peer is the far end of a connection, played line by line.
type peer struct {
	*testing.T
	conn *rpc.Conn
	log  *record
	in   *bufio.Reader
	out  *io.PipeWriter
}

func newPeer(t *testing.T, s *rpc.Service, options ...rpc.Option) *peer {
	t.Helper()
	connReads, out := io.Pipe()
	in, connWrites := io.Pipe()
	p := &peer{T: t, log: new(record), in: bufio.NewReader(in), out: out}
	p.conn = start(t, rpc.Lines(connReads, connWrites), s, append(options, rpc.WithLogger(slog.New(slog.NewTextHandler(p.log, nil))))...)
	return p
}

func (p *peer) send(lines ...string) {
	p.Helper()
	if _, err := io.WriteString(p.out, strings.Join(lines, "\n")+"\n"); err != nil {
		p.Fatal(err)
	}
}

func (p *peer) expect(want string) {
	p.Helper()
	if got, err := p.in.ReadString('\n'); got != want+"\n" {
		p.Fatalf("read %s(%v)\nwant %s", got, err, want)
	}
}

// finish ends the input, and returns the rest of the output and what Wait does.
func (p *peer) finish() (string, error) {
	_ = p.out.Close()
	rest, _ := io.ReadAll(p.in)
	return strings.TrimSpace(string(rest)), p.conn.Wait()
}

func call(id, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"method":%q,"params":%s}`, id, method, params)
}

func notice(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","method":%q,"params":%s}`, method, params)
}

func result(id, value string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":%s}`, id, value)
}

func failure(id string, code int, message string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, code, message)
}

// A future is a call in a goroutine of its own.
type future struct {
	done   chan struct{}
	result json.RawMessage
	err    error
}

func goCall(ctx context.Context, conn *rpc.Conn, method, params string) *future {
	f := &future{done: make(chan struct{})}
	go func() {
		defer close(f.done)
		f.result, f.err = conn.Call(ctx, method, []byte(params))
	}()
	return f
}

func (f *future) wait() (string, error) {
	<-f.done
	return string(f.result), f.err
}

func (f *future) want(t *testing.T, want string) {
	t.Helper()
	if got, err := f.wait(); got != want || err != nil {
		t.Fatalf("got %.200s, %v; want %.200s", got, err, want)
	}
}

// blob is parameters of about size bytes.
func blob(size int) string { return `["` + strings.Repeat("x", size) + `"]` }
