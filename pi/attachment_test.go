package pi_test

import (
	"io"
	"testing"

	"github.com/protogen/protogen/pi"
)

func TestAttach(t *testing.T) {
	bubble(t, "routes session calls", func(t *testing.T) {
		p := newApp(t).attached("s")
		p.request("1", p.session(), "where").want(`1 ok "s"`)
	})
	bubble(t, "opens a session once for many", func(t *testing.T) {
		a := newApp(t)
		peers := []*peer{a.ready(), a.ready(), a.ready()}
		for _, p := range peers {
			p.request("1", here, "attach", "slow").want()
		}
		peers[0].cancel("1", here).want("1 cancelled") // the one that began the opening
		a.gate <- struct{}{}
		for _, p := range peers[1:] {
			p.want("attachment slow", "1 ok")
		}
		peers[1].request("2", here, "detach").want("attachment null", "2 ok")
		a.attached("slow")
		a.events.want(t, "open slow", "release slow")
	})
	bubble(t, "to the current session changes nothing", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		p.request("1", here, "attach", "s").want("1 ok")
		p.request("2", p.session(), "void").want("2 ok")
		a.events.want(t, "open s")
	})
	bubble(t, "switches without a null, to a new id", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		first := p.session()
		p.request("1", here, "attach", "t").want("attachment t", "1 ok")
		a.events.want(t, "open s", "open t", "release s")
		p.request("2", first, "where").want("2 session_not_attached")
		p.request("3", here, "attach", "s").want("attachment s", "3 ok")
		p.request("4", first, "where").want("4 session_not_attached")
		p.request("5", p.session(), "where").want(`5 ok "s"`)
	})
	bubble(t, "fences by session id and by attachment id", func(t *testing.T) {
		a := newApp(t)
		p, other := a.attached("s"), a.attached("s")
		renamed := p.session()
		renamed.SessionID = "t"
		p.request("1", renamed, "void").want("1 session_not_attached")
		p.request("2", other.session(), "void").want("2 session_not_attached")
	})
	for session, code := range map[string]string{
		"unknown": "session_not_found", "": "session_not_found", "twins": "session_ambiguous",
		"broken": "internal_error", "locked": "forbidden",
	} {
		bubble(t, "keeps the old route after "+code, func(t *testing.T) {
			p := newApp(t).attached("s")
			p.request("1", here, "attach", session).want("1 " + code)
			p.request("2", p.session(), "where").want(`2 ok "s"`)
		})
	}
	bubble(t, "tries again after a failure to open", func(t *testing.T) {
		a := newApp(t)
		p := a.ready()
		p.request("1", here, "attach", "unknown").want("1 session_not_found")
		p.request("2", here, "attach", "unknown").want("2 session_not_found")
		a.events.want(t, "open unknown", "open unknown")
	})
	bubble(t, "needs one text", func(t *testing.T) {
		p := newApp(t).ready()
		p.request("1", here, "attach").want("1 invalid_request")
		p.request("2", here, "attach", 7).want("2 invalid_request")
	})
	bubble(t, "finds nothing on a server without sessions", func(t *testing.T) {
		a := newApp(t, func(_ *app, config *pi.ServerConfig) { config.OpenSession = nil })
		a.ready().request("1", here, "attach", "s").want("1 session_not_found")
	})
}

func TestRelease(t *testing.T) {
	for member, last := range map[string]string{"detach": "attachment null", "attach": "attachment t"} {
		bubble(t, member+" waits for admitted calls", func(t *testing.T) {
			a := newApp(t)
			p := a.attached("s")
			a.attached("t")
			p.request("1", p.session(), "block").request("2", here, member, "t").want()
			p.request("3", p.session(), "void").want("3 session_not_attached")
			a.events.want(t, "open s", "open t")
			a.gate <- struct{}{}
			p.want("1 ok", last, "2 ok")
			a.events.want(t, "returned", "release s")
		})
	}
	bubble(t, "a call that holds up a detach can be cancelled", func(t *testing.T) {
		p := newApp(t).attached("s")
		p.request("1", p.session(), "wait").request("2", here, "detach").want()
		p.cancel("1", p.session()).want("1 cancelled", "attachment null", "2 ok")
	})
	bubble(t, "a switch that has begun its release outlasts a cancel", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		p.request("1", p.session(), "block").request("2", here, "attach", "t").want()
		p.cancel("2", here).want()
		a.gate <- struct{}{}
		p.want("1 ok", "attachment t", "2 ok")
		a.events.want(t, "open s", "open t", "returned", "release s")
	})
	bubble(t, "detach without an attachment sends none", func(t *testing.T) {
		newApp(t).ready().request("1", here, "detach").want("1 ok")
	})
	bubble(t, "a session call ends its own attachment", func(t *testing.T) {
		p := newApp(t).attached("s")
		p.request("1", p.session(), "leave").want("1 ok", "attachment null")
	})
	bubble(t, "a disconnect cancels and then releases", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		ok(t, p.request("1", p.session(), "wait").conn.Close())
		a.events.want(t, "open s", "cancelled", "release s")
	})
	bubble(t, "a disconnect during the attach releases too", func(t *testing.T) {
		a := newApp(t)
		p := a.ready()
		p.request("1", here, "attach", "hesitant").want()
		ok(t, p.conn.Close())
		a.events.want(t, "open hesitant")
		a.gate <- struct{}{}
		a.events.want(t, "release hesitant")
	})
}

func TestSessionEnd(t *testing.T) {
	bubble(t, "removal", func(t *testing.T) {
		a := newApp(t)
		busy, idle, late := a.attached("s"), a.attached("s"), a.ready()
		busy.request("1", busy.session(), "block").want()
		removed := later(func() error { return a.RemoveSession(t.Context(), "s") })
		idle.want("attachment null")
		late.request("1", here, "attach", "s").want()
		a.events.want(t, "open s", "release s")
		a.gate <- struct{}{}
		ok(t, <-removed)
		busy.want("1 ok", "attachment null")
		late.want("attachment s", "1 ok")
		a.events.want(t, "returned", "release s", "close s", "open s")
	})
	bubble(t, "removal during an attach", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("s")
		p.request("1", here, "attach", "hesitant").want()
		removed := later(func() error { return a.RemoveSession(t.Context(), "hesitant") })
		a.gate <- struct{}{}
		ok(t, <-removed)
		p.want("1 session_not_found")
		a.events.want(t, "open s", "open hesitant", "release hesitant", "close hesitant")
	})
	bubble(t, "removal reports Close's error", func(t *testing.T) {
		a := newApp(t)
		a.attached("sticky")
		is(t, a.RemoveSession(t.Context(), "sticky"), io.ErrShortWrite)
		ok(t, a.RemoveSession(t.Context(), "sticky"))
	})
	bubble(t, "death", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("mortal")
		a.death <- struct{}{}
		p.want("attachment null")
		p.request("1", p.session(), "void").want("1 session_not_attached")
		p.request("2", here, "attach", "mortal").want("attachment mortal", "2 ok")
		a.events.want(t, "open mortal", "release mortal", "close mortal", "open mortal")
	})
	bubble(t, "a call that hangs on a dead session holds up nobody else", func(t *testing.T) {
		a := newApp(t)
		p := a.attached("mortal")
		p.request("1", p.session(), "block").want()
		a.death <- struct{}{}
		p.want()
		a.attached("mortal")
	})
}
