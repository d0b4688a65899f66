package pi_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

func TestRequests(t *testing.T) {
	bubble(t, "run concurrently and are answered once", func(t *testing.T) {
		a := newApp(t)
		p := a.ready()
		p.request("1", here, "block").request("2", here, "echo", nil).want("2 ok null")
		a.gate <- struct{}{}
		p.want("1 ok")
		p.request("1", here, "echo", "again").want(`1 ok "again"`)
	})
	bubble(t, "of one burst do not wait for those that block", func(t *testing.T) {
		p := newApp(t).ready()
		p.send(request("1", here, "wait"), request("2", here, "wait"), request("3", here, "void"), request("4", here, "wait")).want("3 ok")
		p.cancel("4", here).want("4 cancelled")
		p.cancel("1", here).want("1 cancelled")
	})
	bubble(t, "are checked in order", func(t *testing.T) {
		p := newApp(t).ready().request("busy", here, "wait")
		foreign := &piv8.SessionTarget{ServerID: otherID, SessionID: "s", AttachmentID: "a"}
		p.request("busy", foreign, "void").want("busy invalid_request")
		p.send(&piv8.Request{ID: "1", Target: foreign}).want("1 invalid_request")
		p.request("1", foreign, "void").want("1 wrong_server")
		p.request("1", elsewhere, "void").want("1 wrong_server")
		foreign.ServerID = serverID
		p.request("1", foreign, "void").want("1 session_not_attached")
		p.cancel("busy", here).want("busy cancelled")
	})
	bubble(t, "must be calls", func(t *testing.T) {
		p := newApp(t).ready()
		for _, text := range []string{
			`[]`, `{"serviceId":"s","member":"m"}`, `{"serviceId":"","member":"m","args":[]}`,
			`{"serviceId":"s","member":"m","args":{}}`, `{"serviceId":"s","member":"m","args":[],"more":1}`,
			`{"serviceId":"s","instance":null,"member":"m","args":[]}`,
			`{"serviceId":"s","instance":{"key":"k","generation":0},"member":"m","args":[]}`,
		} {
			p.send(&piv8.Request{ID: "1", Target: here, Call: must(wire.ParseJSON([]byte(text)))}).want("1 invalid_request")
		}
	})
}

// A halfClosed connection reads a fixed stream, and then its end.
type halfClosed struct {
	net.Conn
	stream io.Reader
}

func (c halfClosed) Read(p []byte) (int, error) { return c.stream.Read(p) }

func (c halfClosed) CloseWrite() error { return c.Close() }

func TestAClientThatOnlyStopsWriting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newApp(t, slowConnect)
		near, far := net.Pipe()
		stream := frames(&piv8.ClientHello{Version: 8}, request("1", here, "attach", "s"), request("2", here, "wait"))
		go a.ServeConn(halfClosed{far, bytes.NewReader(stream)})
		a.gate <- struct{}{}
		p := &peer{t: t, conn: near}
		p.listen()
		p.want("hello", "attachment s", "1 ok", "end")
		equal(t, slices.Contains(a.events.take(), "cancelled"), true)
	})
}

func TestCancel(t *testing.T) {
	bubble(t, "needs the id, the target and the connection", func(t *testing.T) {
		a := newApp(t)
		p, other := a.attached("s"), a.attached("s")
		p.request("1", here, "wait").request("2", p.session(), "wait")
		other.cancel("1", here).cancel("2", p.session()).want()
		p.cancel("3", here).cancel("1", elsewhere).cancel("1", p.session()).cancel("2", here).cancel("2", other.session()).want()
		p.cancel("1", here).want("1 cancelled")
		p.cancel("2", p.session()).want("2 cancelled")
		p.cancel("2", p.session()).want()
		a.log.want(t)
	})
	bubble(t, "leaves a success alone", func(t *testing.T) {
		a := newApp(t)
		p := a.ready()
		p.request("1", here, "block").cancel("1", here).want()
		a.gate <- struct{}{}
		p.want("1 ok")
	})
	bubble(t, "makes any failure cancelled", func(t *testing.T) {
		a := newApp(t)
		p := a.ready()
		p.request("1", here, "subscribe-fail", "x").cancel("1", here).want()
		a.gate <- struct{}{}
		p.want("1 cancelled")
	})
}

func TestFailuresStayWithTheirCall(t *testing.T) {
	for _, member := range []string{"fail", "panic"} {
		bubble(t, member, func(t *testing.T) {
			a := newApp(t)
			p := a.ready()
			p.request("1", here, member).want("1 internal_error")
			a.logged("secret")
			p.request("2", here, "void").want("2 ok")
		})
	}
	bubble(t, "only the Error of a wrapped one is sent", func(t *testing.T) {
		_, err := must(newApp(t).Pipe(t.Context())).Server().Call(t.Context(), call("refuse", "no"))
		equal(t, err.Error(), "custom: nono")
	})
	for name, c := range map[string]struct {
		fail func() error
		code string
	}{
		"Goexit":           {func() error { runtime.Goexit(); return nil }, "internal_error"},
		"a nil *Error":     {func() error { return (*pi.Error)(nil) }, "internal_error"},
		"no code":          {func() error { return &pi.Error{Message: "secret"} }, "internal_error"},
		"a code not UTF-8": {func() error { return pi.Code("\xff") }, "internal_error"},
		"words not UTF-8":  {func() error { return pi.Errorf("custom", "\xff") }, "custom"},
	} {
		bubble(t, name, func(t *testing.T) {
			newApp(t, func(_ *app, config *pi.ServerConfig) {
				config.Handler = pi.HandlerFunc(func(context.Context, *pi.Request) (pi.Result, error) { return pi.Result{}, c.fail() })
			}).ready().request("1", here, "any").want("1 " + c.code)
		})
	}
	bubble(t, "too large to send", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxFrameBytes: 1000}))
		p, text := a.ready(), strings.Repeat("x", 600)
		p.request("1", here, "double", text).want("1 internal_error")
		a.logged("cannot send a result")
		p.request("2", here, "refuse", text).want("2 custom")
		p.request("3", here, "void").want("3 ok")
	})
	bubble(t, "a number that the protocol lacks", func(t *testing.T) {
		newApp(t, func(_ *app, config *pi.ServerConfig) {
			config.Handler = pi.HandlerFunc(func(context.Context, *pi.Request) (pi.Result, error) {
				return wire.Some(must(wire.ValueOf(int64(1)<<60, wire.WideNumbers(true)))), nil
			})
		}).ready().request("1", here, "any").want("1 internal_error")
	})
}

func TestACallsContextBehavesAsAnyOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		contexts := make(chan context.Context, 2)
		a := newApp(t, func(_ *app, config *pi.ServerConfig) {
			config.Handler = pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
				if req.Call.Member == "derive" {
					var cancel context.CancelFunc
					ctx, cancel = context.WithTimeout(ctx, time.Hour)
					t.Cleanup(cancel)
				}
				contexts <- ctx
				return pi.Result{}, ctx.Err()
			})
		})
		for _, member := range []string{"derive", "void"} {
			a.ready().request("1", here, member).want("1 ok")
			ctx := <-contexts
			is(t, context.Cause(ctx), context.Canceled)
			<-ctx.Done()
			req, _ := pi.RequestFrom(ctx)
			equal(t, req.Call.Member, member)
		}
	})
}
