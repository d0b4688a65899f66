//go:build interop

package peers_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

// startReference runs the reference server until stop, or the end of the test.
func startReference(t *testing.T, path string, id piv8.ServerID) (stop func()) {
	cmd := exec.Command("node", "server.mjs", path, string(id))
	cmd.Stderr = os.Stderr
	stdin, stdout := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		if err := errors.Join(stdin.Close(), cmd.Wait()); err != nil {
			t.Errorf("the reference server: %v", err)
		}
	})
	t.Cleanup(stop)
	if line, err := bufio.NewReader(stdout).ReadString('\n'); line != "listening\n" {
		t.Fatalf("the reference server printed %q, %v", line, err)
	}
	return stop
}

// A forgery replaces text in all that is written.
type forgery struct {
	net.Conn
	old, forged string
}

func (f forgery) Write(p []byte) (int, error) {
	return f.Conn.Write(bytes.ReplaceAll(p, []byte(f.old), []byte(f.forged)))
}

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func second[T any](_ T, err error) error { return err }

func TestOurClientCallsTheReferenceServer(t *testing.T) {
	ctx, dir, id := limited(t), socketDir(t), pi.NewServerID()
	path, config := pi.SocketPath(dir, id), pi.ClientConfig{ServerID: id}
	stop := startReference(t, path, id)
	forge := func(old, forged string) (*pi.Client, error) {
		return pi.NewClient(ctx, forgery{must(net.Dial("unix", path)), old, forged}, config)
	}
	expect := func(t *testing.T, route *pi.Route, want any, member string, args ...any) {
		t.Helper()
		if got, err := route.Call(ctx, call(member, args...)); err != nil || !got.Present || !got.Value.Equal(must(wire.ValueOf(want))) {
			t.Errorf("%s gave %.100v, %v; want %.100v", member, got.Value, err, want)
		}
	}

	t.Run("handshakes", func(t *testing.T) {
		is(t, second(pi.Dial(ctx, "unix", path, pi.ClientConfig{ServerID: pi.NewServerID()})), pi.CodeWrongServer)
		is(t, second(forge("version\x08", "version\x07")), pi.CodeVersion)
		is(t, second(forge("hello", "hullo")), pi.CodeInvalidRequest)
		late := must(forge("target", "tarjet"))
		is(t, second(late.Server().Call(ctx, call("void"))), pi.CodeInvalidRequest)
		is(t, late.Err(), pi.ErrClosed)
	})
	t.Run("the socket", func(t *testing.T) {
		if found := must(pi.Discover(ctx, dir)); !slices.Equal(found, []pi.Found{{ServerID: id, Path: path}}) {
			t.Errorf("found %v", found)
		}
		if _, err := pi.ListenUnix(path); err == nil {
			t.Error("took the socket of a live server")
		}
	})

	var changes []string
	config.OnAttachment = func(route *pi.Route) {
		if route == nil {
			changes = append(changes, "none")
		} else if target, ok := route.Target().(*piv8.SessionTarget); ok {
			changes = append(changes, target.SessionID)
		}
	}
	client := must(pi.Dial(ctx, "unix", path, config))
	defer client.Close()
	server := client.Server()

	t.Run("calls", func(t *testing.T) {
		values := []any{nil, true, -1.5, int64(1)<<53 - 1, "é😀\x00", map[string]any{"b": []any{}}, strings.Repeat("x", 3<<20)}
		for i := range 200 {
			values = append(values, i)
		}
		var calls sync.WaitGroup
		for _, value := range values {
			calls.Go(func() { expect(t, server, value, "echo", value) })
		}
		calls.Wait()
		if must(server.Call(ctx, call("void"))).Present {
			t.Error("a void call has a result")
		}
		is(t, second(server.Call(ctx, call("fail"))), pi.CodeInternal)
	})
	t.Run("attachments and cancels", func(t *testing.T) {
		first := must(client.Attach(ctx, "one"))
		if must(client.Attach(ctx, "one")) != first {
			t.Error("attaching again changed the route")
		}
		for i, route := range []*pi.Route{server, first} {
			is(t, second(route.Call(cancelledOnceSent(ctx), call("wait"))), context.Canceled)
			for must(server.Call(ctx, call("cancelled"))).Value.String() != strconv.Itoa(i+1) {
				continue
			}
		}
		is(t, second(client.Attach(ctx, "unknown")), pi.CodeSessionNotFound)
		expect(t, first, "one", "where")
		two := must(client.Attach(ctx, "two"))
		expect(t, two, "two", "where")
		is(t, second(first.Call(ctx, call("where"))), pi.CodeSessionNotAttached)
		is(t, client.Detach(ctx), nil)
		is(t, second(two.Call(ctx, call("where"))), pi.CodeSessionNotAttached)
		again := must(client.Attach(ctx, "one"))
		is(t, second(first.Call(ctx, call("where"))), pi.CodeSessionNotAttached)
		must(server.Call(ctx, call("remove", "one")))
		is(t, context.Cause(again.Context()), pi.ErrDetached)
		if want := []string{"one", "two", "none", "one", "none"}; !slices.Equal(changes, want) {
			t.Errorf("the attachments were %q, want %q", changes, want)
		}
	})
	stop()
	<-client.Done()
	is(t, client.Err(), io.EOF)
}

// cancelledOnceSent returns a context that ends when a call first waits on it.
func cancelledOnceSent(parent context.Context) context.Context {
	ctx, cancel := context.WithCancel(parent)
	return impatient{ctx, cancel}
}

type impatient struct {
	context.Context
	cancel func()
}

func (i impatient) Done() <-chan struct{} {
	i.cancel()
	return i.Context.Done()
}
