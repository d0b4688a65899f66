package pi_test

import (
	"context"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
)

func TestServerIDsAreChecked(t *testing.T) {
	for _, id := range []piv8.ServerID{"", "server", "00000000-0000-4000-A000-000000000001", "00000000-0000-1000-8000-000000000001"} {
		if _, err := pi.NewServer(pi.ServerConfig{ID: id}); err == nil {
			t.Errorf("a server took the id %q", id)
		}
		near, _ := net.Pipe()
		if _, err := pi.NewClient(t.Context(), near, pi.ClientConfig{ServerID: id}); err == nil || !strings.Contains(err.Error(), "UUID") {
			t.Errorf("a client for the id %q gave %v", id, err)
		}
	}
	if _, err := pi.NewServer(pi.ServerConfig{ID: pi.AnyServer}); err == nil {
		t.Error("a server took AnyServer as its id")
	}
	for range 100 {
		equal(t, piv8.IsServerID(string(pi.NewServerID())), true)
	}
}

func TestShutdown(t *testing.T) {
	bubble(t, "drains", func(t *testing.T) {
		a := newApp(t)
		busy, idle, greeting := a.attached("s"), a.ready(), a.raw()
		busy.request("1", busy.session(), "block").want()
		done := later(func() error { return a.Shutdown(t.Context()) })
		idle.want("end")
		greeting.want("end")
		a.raw().want("end")
		busy.request("2", busy.session(), "void").want("2 server_draining")
		busy.request("3", here, "attach", "t").want("3 server_draining")
		a.events.want(t, "open s")
		a.gate <- struct{}{}
		ok(t, <-done)
		busy.want("1 ok", "end")
		a.events.want(t, "returned", "release s", "close s")
	})
	bubble(t, "closes a session that was still opening", func(t *testing.T) {
		a := newApp(t)
		p := a.ready()
		p.request("1", here, "attach", "slow").want()
		done := later(func() error { return a.Shutdown(t.Context()) })
		a.gate <- struct{}{}
		ok(t, <-done)
		p.want("1 server_draining", "end")
		a.events.want(t, "open slow", "release slow", "close slow")
	})
	bubble(t, "cancels when its context ends", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		p.request("1", p.session(), "wait").want()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		is(t, a.Shutdown(ctx), context.DeadlineExceeded)
		p.want("end")
		a.events.want(t, "open s", "cancelled", "release s", "close s")
	})
	bubble(t, "reports a session that fails to close", func(t *testing.T) {
		a := newApp(t)
		a.attached("sticky")
		is(t, a.Shutdown(t.Context()), io.ErrShortWrite)
	})
	bubble(t, "cuts off a peer that takes nothing for 5 s, and says so", func(t *testing.T) {
		a := newApp(t)
		late, _ := a.deaf().hello(), a.deaf().hello()
		late.request("1", here, "echo", 1).want()
		start, done := time.Now(), later(func() error { return a.Shutdown(t.Context()) })
		time.Sleep(4 * time.Second)
		late.listen()
		late.want("hello", "1 ok 1", "end")
		is(t, <-done, pi.ErrOutputLost)
		equal(t, time.Since(start), 5*time.Second)
	})
}

// A scriptedListener gives out errors until it is closed.
type scriptedListener struct {
	net.Listener
	errs chan error
}

func (l scriptedListener) Accept() (net.Conn, error) {
	if err := <-l.errs; err != nil {
		return nil, err
	}
	return nil, net.ErrClosed
}

func (l scriptedListener) Close() error { close(l.errs); return nil }

func TestServe(t *testing.T) {
	bubble(t, "outlives a shortage of files", func(t *testing.T) {
		a, l := newApp(t), scriptedListener{errs: make(chan error)}
		served := later(func() error { return a.Serve(l) })
		l.errs <- syscall.EMFILE
		l.errs <- syscall.EMFILE
		l.errs <- io.ErrNoProgress
		is(t, <-served, io.ErrNoProgress)
		a.logged("cannot accept")
	})
	bubble(t, "ends with the server", func(t *testing.T) {
		a := newApp(t)
		served := later(func() error { return a.Serve(scriptedListener{errs: make(chan error)}) })
		ok(t, a.Close())
		is(t, <-served, pi.ErrServerClosed)
		is(t, a.Serve(scriptedListener{errs: make(chan error)}), pi.ErrServerClosed)
	})
}
