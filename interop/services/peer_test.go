//go:build interop

// Package services_test runs the service layer against Chord and the Pi coding agent.
package services_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/protogen/protogen/runtime/wire"
)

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

func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// socketPath is short, as a test's own temporary folder may not be.
func socketPath(t *testing.T) string {
	dir := must(os.MkdirTemp("", "pi"))
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return filepath.Join(dir, "s.sock")
}

// A peer is a Node script that reads and writes lines of JSON, and ends with its input.
type peer struct {
	t   *testing.T
	in  io.Writer
	out *bufio.Reader
}

func startPeer(t *testing.T, dir string, args ...string) *peer {
	cmd := exec.CommandContext(bounded(t), "node", args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, os.Stderr, 5*time.Second
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	check(t, cmd.Start())
	t.Cleanup(func() {
		_ = in.Close()
		if err := cmd.Wait(); err != nil {
			t.Errorf("%s: %v", args[0], err)
		}
	})
	return &peer{t, in, bufio.NewReader(out)}
}

func (p *peer) send(line ...any) {
	p.t.Helper()
	_, err := fmt.Fprintln(p.in, must(wire.ValueOf(line)))
	check(p.t, err)
}

func (p *peer) read() wire.Value {
	p.t.Helper()
	line, err := p.out.ReadBytes('\n')
	check(p.t, err)
	return must(wire.ParseJSON(line))
}

func (p *peer) expect(line ...any) {
	p.t.Helper()
	if got, want := p.read(), must(wire.ValueOf(line)); !got.Equal(want) {
		p.t.Fatalf("the reference printed\n%s\nwant\n%s", got, want)
	}
}
