package pi_test

import (
	"context"
	"strconv"
	"testing"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
)

func TestAttachAndDetachKeepTheirOrder(t *testing.T) {
	bubble(t, "in a burst", func(t *testing.T) {
		p := newApp(t).ready()
		var burst []piv8.ClientMessage
		var want []string
		for i := range 100 {
			id := strconv.Itoa(i)
			burst = append(burst, request("a"+id, here, "attach", id), request("d"+id, here, "detach"))
			want = append(want, "attachment "+id, "a"+id+" ok", "attachment null", "d"+id+" ok")
		}
		p.send(burst...).want(want...)
	})
	bubble(t, "past one that is cancelled", func(t *testing.T) {
		a := newApp(t)
		p := a.ready().request("1", here, "attach", "slow").request("2", here, "attach", "b").request("3", here, "attach", "c")
		p.request("4", here, "void").want("4 ok")
		p.cancel("2", here).want("2 cancelled")
		a.gate <- struct{}{}
		p.want("attachment slow", "1 ok", "attachment c", "3 ok")
	})
}

func TestACancelDoesNotLeaveASwitchHalfDone(t *testing.T) {
	bubble(t, "with a call running", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("a")
		p.request("1", p.session(), "block").request("2", here, "attach", "b").want()
		p.cancel("2", here).want()
		a.gate <- struct{}{}
		p.want("1 ok", "attachment b", "2 ok")
	})
}

func TestASessionThatHasJustDiedOpensAnew(t *testing.T) {
	bubble(t, "before its death is noticed", func(t *testing.T) {
		lives := make(chan chan struct{}, 1)
		a := newApp(t, func(_ *app, config *pi.ServerConfig) {
			config.OpenSession = func(context.Context, string) (pi.Session, error) {
				done := make(chan struct{})
				lives <- done
				return pi.Session{Done: done}, nil
			}
			config.Handler = pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
				for range 100 {
					if err := req.Conn.Attach(ctx, "a"); err != nil {
						return pi.Result{}, err
					}
					close(<-lives)
				}
				return pi.Result{}, nil
			})
		})
		ok(t, <-start(t.Context(), must(a.Pipe(t.Context())).Server()))
	})
}

func TestANilPointerInAnErrorIsInternal(t *testing.T) {
	bubble(t, "from a handler and a hook", func(t *testing.T) {
		p := newApp(t).ready()
		p.request("1", here, "nil").want("1 internal_error")
		p.request("2", here, "attach", "nil").want("2 internal_error")
	})
}

func TestSessionLimit(t *testing.T) {
	bubble(t, "refuses until one is removed", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxSessions: 1}))
		a.attached("a")
		p := a.attached("a")
		p.request("1", here, "attach", "b").want("1 overloaded")
		ok(t, a.RemoveSession(t.Context(), "a"))
		p.request("2", here, "attach", "b").want("attachment null", "attachment b", "2 ok")
	})
}

func TestManyArgumentsCountAsMemory(t *testing.T) {
	bubble(t, "towards MaxRequestBytes", func(t *testing.T) {
		p := newApp(t, limited(pi.Limits{MaxRequestBytes: 1 << 20})).ready()
		p.request("1", here, "wait", make([]any, 50_000)...).request("2", here, "void")
		time.Sleep(time.Second)
		p.want("2 overloaded")
	})
}
