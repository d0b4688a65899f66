package rpc_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// A script is the far end of a generated peer's connection. It sends and expects whole messages.
type script struct {
	t    *testing.T
	ctx  context.Context
	conn *rpc.Conn
	far  rpc.Transport
	came chan string
}

func newScript(t *testing.T, service *rpc.Service) *script {
	t.Helper()
	near, far := rpc.Pipe()
	s := &script{t, bounded(t), rpc.NewConn(near, service, rpc.WithLogger(slog.New(slog.DiscardHandler))), far, make(chan string, 100)}
	go func() {
		for {
			message, err := far.ReadMessage(1 << 20)
			if err != nil {
				return
			}
			s.came <- string(message)
		}
	}()
	t.Cleanup(func() { check(t, s.conn.Close()) })
	return s
}

func (s *script) send(messages ...string) {
	s.t.Helper()
	for _, message := range messages {
		check(s.t, s.far.WriteMessage([]byte(message)))
	}
}

// expect takes the next message, which must have each of parts, and returns its id.
func (s *script) expect(parts ...string) string {
	s.t.Helper()
	message := await(s.ctx, s.t, strings.Join(parts, " "), s.came)
	for _, part := range parts {
		if !strings.Contains(message, part) {
			s.t.Fatalf("got %s, want %s in it", message, part)
		}
	}
	var envelope struct{ ID json.RawMessage }
	check(s.t, json.Unmarshal([]byte(message), &envelope))
	return string(envelope.ID)
}

// answer makes a call, which the script answers with result.
func answer[R any](s *script, result string, call func() (R, error)) (R, error) {
	s.t.Helper()
	var (
		got  R
		err  error
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		got, err = call()
	}()
	s.send(`{"jsonrpc":"2.0","id":` + s.expect(`"method"`) + `,"result":` + result + `}`)
	await(s.ctx, s.t, "the call", done)
	return got, err
}

func request(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":` + params + `}`
}

func notification(method, params string) string {
	return `{"jsonrpc":"2.0","method":"` + method + `","params":` + params + `}`
}

func decodes[T any](t *testing.T, codec *wire.Codec[T], text string) {
	t.Helper()
	v, err := codec.DecodeJSON([]byte(text))
	if out, _ := codec.AppendJSON(nil, v); err != nil || string(out) != text {
		t.Errorf("%s comes back as %s, %v", text, out, err)
	}
}
