//go:build interop

// Package peers_test runs our client and server against the reference's.
package peers_test

import (
	"context"
	"errors"
	"log/slog"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func limited(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// node runs a script, which fails by its exit status and must end its output with "passed".
func node(t *testing.T, args ...string) {
	t.Helper()
	out, err := exec.CommandContext(limited(t), "node", args...).CombinedOutput()
	if err != nil || !strings.HasSuffix(string(out), "passed\n") {
		t.Fatalf("%s: %v\n%s", args[0], err, out)
	}
}

// newServer returns our server with the service that server.mjs gives the reference.
func newServer(t *testing.T, authenticate func(context.Context, *pi.Conn) (any, error)) *pi.Server {
	var cancelled atomic.Int64
	handler := pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
		switch req.Call.Member {
		case "echo":
			return wire.Some(req.Call.Args[0]), nil
		case "wait":
			<-ctx.Done()
			cancelled.Add(1)
			return pi.Result{}, ctx.Err()
		case "cancelled":
			return wire.Some(must(wire.ValueOf(cancelled.Load()))), nil
		case "where":
			return wire.Some(must(wire.ValueOf(req.Attachment.Target().SessionID))), nil
		case "remove":
			id, _ := req.Call.Args[0].Text()
			return pi.Result{}, req.Conn.Server().RemoveSession(ctx, id)
		case "hangUp":
			return pi.Result{}, req.Conn.Close()
		case "fail":
			return pi.Result{}, errors.New("secret")
		}
		return pi.Result{}, nil
	})
	server := must(pi.NewServer(pi.ServerConfig{
		ID: pi.NewServerID(), Handler: pi.ManageSessions(handler), Authenticate: authenticate, Logger: slog.New(slog.DiscardHandler),
		OpenSession: func(_ context.Context, id string) (pi.Session, error) {
			if id == "unknown" {
				return pi.Session{}, pi.CodeSessionNotFound
			}
			return pi.Session{Handler: handler}, nil
		},
	}))
	t.Cleanup(func() { _ = server.Close() })
	return server
}

func call(member string, args ...any) chord.Call {
	c := chord.Call{ServiceID: "test", Member: member}
	for _, arg := range args {
		c.Args = append(c.Args, must(wire.ValueOf(arg)))
	}
	return c
}
