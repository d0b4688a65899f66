package pi_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
)

func TestHandshakeEndsWithHelloError(t *testing.T) {
	hello := frames(&piv8.ClientHello{Version: 8})
	for _, c := range []struct {
		name   string
		stream []byte
		code   string
	}{
		{"an older version", frames(&piv8.ClientHello{Version: 7}), "version"},
		{"a newer version", frames(&piv8.ClientHello{Version: 9}, request("1", here, "void")), "version"},
		{"a request first", frames(request("1", here, "void")), "invalid_request"},
		{"a cancel first", frames(&piv8.Cancel{ID: "1", Target: here}), "invalid_request"},
	} {
		bubble(t, c.name, func(t *testing.T) { newApp(t).raw().write(c.stream).want("hello_error "+c.code, "end") })
	}
	for name, stream := range map[string][]byte{
		"an empty frame":   {0, 0, 0, 0},
		"bad CBOR":         {0, 0, 0, 1, 0xff},
		"not a message":    {0, 0, 0, 1, 0xa0},
		"a header too big": {0xff, 0xff, 0xff, 0xff},
	} {
		bubble(t, name+" first", func(t *testing.T) { newApp(t).raw().write(stream).want("hello_error invalid_request", "end") })
		bubble(t, name+" long after", func(t *testing.T) {
			a := newApp(t)
			p := a.ready().request("1", here, "wait")
			time.Sleep(time.Hour)
			p.write(stream).want("hello_error invalid_request", "end")
			a.events.want(t, "cancelled")
		})
	}
	bubble(t, "a second hello", func(t *testing.T) { newApp(t).ready().write(hello).want("hello_error invalid_request", "end") })
	bubble(t, "a second hello during the handshake", func(t *testing.T) {
		newApp(t, slowConnect).raw().hello().hello().want("hello_error invalid_request", "end")
	})
}

func TestHandshakeTimeout(t *testing.T) {
	expire := func(p *peer, after time.Duration) {
		p.t.Helper()
		time.Sleep(after - 1)
		p.want()
		time.Sleep(time.Nanosecond)
		p.want("hello_error invalid_request", "end")
	}
	bubble(t, "silence", func(t *testing.T) { expire(newApp(t).raw(), 5*time.Second) })
	bubble(t, "half a hello", func(t *testing.T) { expire(newApp(t).raw().write([]byte{0, 0, 0, 21, 0xa2}), 5*time.Second) })
	bubble(t, "set", func(t *testing.T) {
		expire(newApp(t, limited(pi.Limits{HandshakeTimeout: time.Minute})).raw(), time.Minute)
	})
	bubble(t, "a slow Connect is still released", func(t *testing.T) {
		a := newApp(t, slowConnect)
		expire(a.raw().hello(), 5*time.Second)
		a.gate <- struct{}{}
		a.events.want(t, "disconnect")
	})
	bubble(t, "a slow Authenticate", func(t *testing.T) {
		expire(newApp(t, authenticate(func(ctx context.Context, _ *pi.Conn) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})).raw(), 5*time.Second)
	})
	bubble(t, "not once ready", func(t *testing.T) {
		p := newApp(t).ready()
		time.Sleep(time.Hour)
		p.request("1", here, "void").want("1 ok")
	})
}

func TestMessagesDuringTheHandshake(t *testing.T) {
	bubble(t, "follow it in order", func(t *testing.T) {
		a := newApp(t, slowConnect)
		p := a.raw().hello().cancel("2", here).request("1", here, "wait").request("2", here, "wait").cancel("1", here)
		p.want()
		a.gate <- struct{}{}
		p.want("hello", "1 cancelled")
	})
	bubble(t, "in the chunk of the hello", func(t *testing.T) {
		newApp(t).raw().send(&piv8.ClientHello{Version: 8}, request("1", here, "echo", 1)).want("hello", "1 ok 1")
	})
	bubble(t, "are bounded", func(t *testing.T) {
		message := request("1", here, "void")
		p := newApp(t, slowConnect, limited(pi.Limits{MaxHandshakeBytes: int64(len(frames(message, message)))})).raw()
		p.hello().send(message, message).want()
		p.send(message).want("hello_error overloaded", "end")
	})
	bubble(t, "are not run for a client that left", func(t *testing.T) {
		a := newApp(t, slowConnect)
		ok(t, a.raw().hello().request("1", here, "wait").conn.Close())
		a.events.want(t)
		a.gate <- struct{}{}
		a.events.want(t, "disconnect")
	})
}

func authenticate(f func(context.Context, *pi.Conn) (any, error)) func(*app, *pi.ServerConfig) {
	return func(_ *app, config *pi.ServerConfig) { config.Authenticate = f }
}

func TestAuthenticate(t *testing.T) {
	bubble(t, "handlers get the identity", func(t *testing.T) {
		a := newApp(t, authenticate(func(context.Context, *pi.Conn) (any, error) { return "ada", nil }))
		a.attached("s").request("1", here, "who").want(`1 ok "ada"`)
	})
	for want, refuse := range map[pi.Code]func() error{
		pi.CodeUnauthenticated: func() error { return errors.New("secret") },
		"expired":              func() error { return pi.Errorf("expired", "log in again") },
		pi.CodeInternal:        func() error { panic("secret") },
	} {
		bubble(t, string(want), func(t *testing.T) {
			a := newApp(t, slowConnect, authenticate(func(context.Context, *pi.Conn) (any, error) { return nil, refuse() }))
			_, err := a.Pipe(t.Context())
			is(t, err, want)
			equal(t, strings.Contains(err.Error(), "secret"), false)
		})
	}
}

func TestConnect(t *testing.T) {
	connect := func(f func(context.Context, *pi.Conn) (pi.Handler, func(), error)) func(*app, *pi.ServerConfig) {
		return func(_ *app, config *pi.ServerConfig) { config.Connect = f }
	}
	bubble(t, "an error refuses", func(t *testing.T) {
		a := newApp(t, connect(func(context.Context, *pi.Conn) (pi.Handler, func(), error) {
			return nil, func() { t.Error("released") }, errors.New("secret")
		}))
		a.raw().hello().want("hello_error internal_error", "end")
		a.logged("secret")
	})
	bubble(t, "its attachment follows the hello", func(t *testing.T) {
		newApp(t, connect(func(ctx context.Context, conn *pi.Conn) (pi.Handler, func(), error) {
			return nil, nil, conn.Attach(ctx, "s")
		})).raw().hello().want("hello", "attachment s")
	})
	bubble(t, "its handler serves, and its release may panic", func(t *testing.T) {
		a := newApp(t, connect(func(context.Context, *pi.Conn) (pi.Handler, func(), error) {
			return pi.ManageSessions(nil), func() { panic("late") }, nil
		}))
		p := a.ready()
		p.request("1", here, "echo", 1).want("1 service_not_allowed")
		ok(t, p.conn.Close())
		a.logged("late")
	})
	bubble(t, "release follows the calls and the attachment", func(t *testing.T) {
		a := newApp(t, slowConnect)
		p := a.raw().hello()
		a.gate <- struct{}{}
		p.request("1", here, "attach", "s").want("hello", "attachment s", "1 ok")
		ok(t, p.request("2", p.session(), "block").conn.Close())
		a.events.want(t, "open s")
		a.gate <- struct{}{}
		a.events.want(t, "returned", "release s", "disconnect")
	})
}
