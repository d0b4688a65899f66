package rpc_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// must is for what cannot fail unless a peer is broken, and then ends the tests with its place.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func from[T any](codec *wire.Codec[T], text string) T { return must(codec.DecodeJSON([]byte(text))) }

func peerError(t *testing.T, err error) *rpc.Error {
	t.Helper()
	e, ok := errors.AsType[*rpc.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *rpc.Error", err)
	}
	return e
}

func bounded(t *testing.T) context.Context {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func await[T any](ctx context.Context, t *testing.T, what string, c <-chan T) (v T) {
	t.Helper()
	select {
	case v = <-c:
	case <-ctx.Done():
		t.Fatalf("waiting for %s: %v", what, ctx.Err())
	}
	return v
}

func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = os.Stderr
	return cmd
}

func output(ctx context.Context, name string, args ...string) string {
	return strings.TrimSpace(string(must(command(ctx, name, args...).Output())))
}

// tool returns the path of one of the module's tools, built.
func tool(ctx context.Context, name string) string { return output(ctx, "go", "tool", "-n", name) }

func build(ctx context.Context, t *testing.T, pkg string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(pkg))
	output(ctx, "go", append(append([]string{"build", "-o", path}, flags...), pkg)...)
	return path
}

// roles are the peers that the test binary can be, as a child process. Its first argument chooses one.
var roles = map[string]func() error{
	"our-mcp-server": serveOurMCP,
	"sdk-mcp-server": serveSDKMCP,
	"our-acp-agent":  serveOurAgent,
}

func TestMain(m *testing.M) {
	if len(os.Args) < 2 || roles[os.Args[1]] == nil {
		os.Exit(m.Run())
	}
	if err := roles[os.Args[1]](); err != nil {
		panic(err)
	}
}

func self() string { return must(os.Executable()) }

func stdio() rpc.Transport { return rpc.Lines(os.Stdin, os.Stdout) }
