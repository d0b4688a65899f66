package http_test

import (
	"bufio"
	"context"
	"io"
	"iter"
	"net"
	"os"
	"os/exec"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"
)

// must is for what cannot fail unless a peer is broken, and then ends the tests with its place.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// take returns the first n items, or all where there are fewer.
func take[T any](items iter.Seq2[T, error], n int) (taken []T, _ error) {
	for item, err := range items {
		if taken = append(taken, item); err != nil || len(taken) == n {
			return taken, err
		}
	}
	return taken, nil
}

// start runs a peer until the end of the test, and returns its output.
func start(t *testing.T, dir, name string, args ...string) *bufio.Reader {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = dir, os.Stderr, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel, cmd.WaitDelay = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }, 10*time.Second
	must(cmd.StdinPipe())
	out := must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	return bufio.NewReader(out)
}

// startOnPort starts a server, with a free port of the loopback address for each "PORT" in args. It returns the URL once that listens.
func startOnPort(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	address := listener.Addr().String()
	_ = listener.Close()
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "PORT", strings.TrimPrefix(address, "127.0.0.1:"))
	}
	go io.Copy(io.Discard, start(t, dir, name, args...)) //nolint:errcheck // it ends with the server
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", address); err == nil {
			_ = conn.Close()
			return "http://" + address
		}
	}
	t.Fatalf("%s does not listen", name)
	return ""
}
