package pi_test

import (
	"context"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

func (a *app) subscribe(p *peer, target piv8.Target, id string) *pi.Subscription {
	a.t.Helper()
	p.request("s", target, "subscribe", id)
	a.gate <- struct{}{}
	p.want("s ok")
	return <-a.subscriptions
}

func ended(t *testing.T, sub *pi.Subscription) {
	t.Helper()
	is(t, sub.Context().Err(), context.Canceled)
	is(t, sub.Send(value(0)), pi.ErrClosed)
}

func TestSubscription(t *testing.T) {
	bubble(t, "no update overtakes the response", func(t *testing.T) {
		a := newApp(t)
		p := a.ready().request("1", here, "subscribe", "x")
		sub := <-a.subscriptions
		ok(t, sub.Send(value(1)))
		ok(t, sub.Send(value(2)))
		p.want()
		a.gate <- struct{}{}
		p.want("1 ok", "update x 1", "update x 2")
		ok(t, sub.Send(value(3)))
		p.want("update x 3")
	})
	bubble(t, "ends with a failed call", func(t *testing.T) {
		a := newApp(t)
		p := a.ready().request("1", here, "subscribe-fail", "x")
		sub := <-a.subscriptions
		ok(t, sub.Send(value(1)))
		a.gate <- struct{}{}
		p.want("1 custom")
		ended(t, sub)
		a.subscribe(p, here, "x")
	})
	bubble(t, "ids span the connection's targets", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		sub := a.subscribe(p, here, "x")
		a.subscribe(a.ready(), here, "x")
		p.request("1", p.session(), "subscribe", "x").want("1 invalid_request")
		p.request("2", here, "subscribe", "").want("2 invalid_request")
		p.request("3", p.session(), "unsubscribe", "x").want("3 ok false")
		p.request("4", here, "unsubscribe", "x").want("4 ok true")
		ended(t, sub)
	})
	bubble(t, "ends with its attachment or connection", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		ofServer, ofSession := a.subscribe(p, here, "x"), a.subscribe(p, p.session(), "y")
		p.request("1", here, "detach").want("attachment null", "1 ok")
		ended(t, ofSession)
		ok(t, ofServer.Send(value(1)))
		p.want("update x 1")
		ok(t, p.conn.Close())
		<-ofServer.Context().Done()
		ended(t, ofServer)
	})
	bubble(t, "is counted", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxSubscriptions: 1}))
		p := a.ready()
		sub := a.subscribe(p, here, "x")
		p.request("1", here, "subscribe", "y").want("1 overloaded")
		sub.Close()
		a.subscribe(p, here, "y")
	})
	bubble(t, "outlives an update that is too large", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxFrameBytes: 1000}))
		p := a.ready()
		sub := a.subscribe(p, here, "x")
		is(t, sub.Send(value(strings.Repeat("x", 1000))), wire.ErrLimit)
		ok(t, sub.Send(value(1)))
		p.want("update x 1")
	})
	bubble(t, "held updates count as queued output", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxFrameBytes: 1000}))
		p := a.ready()
		p.request("1", here, "subscribe", "x").want()
		sub, update := <-a.subscriptions, value(strings.Repeat("x", 900))
		for range 4 {
			ok(t, sub.Send(update))
		}
		is(t, sub.Send(update), pi.ErrClosed)
		p.want("end")
	})
}
