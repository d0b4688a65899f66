package pi_test

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

// A puppet is a server that sends what the test says, and notes in short what it gets.
type puppet struct {
	journal
	t           *testing.T
	conn        net.Conn
	attachments journal // what the client's OnAttachment is told
	client      *pi.Client
	dialled     <-chan error
}

// dialPuppet returns a puppet that has read the client's hello, and no more.
func dialPuppet(ctx context.Context, t *testing.T, config pi.ClientConfig) *puppet {
	near, far := net.Pipe()
	p := &puppet{t: t, conn: far}
	t.Cleanup(func() { _ = far.Close() })
	config.OnAttachment = func(route *pi.Route) {
		if route == nil {
			p.attachments.note("none")
		} else if target, attached := route.Target().(*piv8.SessionTarget); attached {
			p.attachments.note("%s", target.AttachmentID)
		}
	}
	p.dialled = later(func() (err error) {
		p.client, err = pi.NewClient(ctx, near, config)
		return err
	})
	hello := make([]byte, 25)
	must(io.ReadFull(far, hello))
	equal(t, string(hello), "\x00\x00\x00\x15\xa2dtypeehellogversion\x08")
	return p
}

func deafPuppet(t *testing.T, limits pi.Limits) *puppet {
	p := dialPuppet(t.Context(), t, pi.ClientConfig{ServerID: serverID, Limits: limits})
	p.send(&piv8.ServerHello{ServerID: serverID})
	ok(t, <-p.dialled)
	return p
}

func newPuppet(t *testing.T) *puppet {
	p := deafPuppet(t, pi.Limits{})
	go p.listen()
	return p
}

func (p *puppet) listen() {
	short := func(target piv8.Target) string {
		if session, attached := target.(*piv8.SessionTarget); attached {
			return session.AttachmentID
		}
		return "server"
	}
	for message, err := range piv8.ClientMessageCodec.NewReader(p.conn).All() {
		if err != nil {
			break
		}
		switch m := message.(type) {
		case *piv8.Request:
			p.note("%s to %s", m.ID, short(m.Target))
		case *piv8.Cancel:
			p.note("cancel %s to %s", m.ID, short(m.Target))
		}
	}
	p.note("end")
}

func (p *puppet) send(messages ...piv8.ServerMessage) {
	var stream []byte
	for _, message := range messages {
		stream = must(piv8.ServerMessageCodec.AppendFrame(stream, message))
	}
	_, _ = p.conn.Write(stream)
	synctest.Wait()
}

func attachment(server piv8.ServerID, id string) *piv8.Attachment {
	return &piv8.Attachment{Attachment: wire.NonNull(piv8.SessionTarget{ServerID: server, SessionID: "s", AttachmentID: id})}
}

func (p *puppet) attach(id string) *pi.Route {
	p.send(attachment(serverID, id))
	route, _ := p.client.Session()
	return route
}

func start(ctx context.Context, route *pi.Route, args ...any) <-chan error {
	return later(func() error {
		_, err := route.Call(ctx, call("any", args...))
		return err
	})
}

func TestClientHandshake(t *testing.T) {
	for name, c := range map[string]struct {
		first piv8.ServerMessage
		want  error
	}{
		"another server": {&piv8.ServerHello{ServerID: otherID}, pi.CodeWrongServer},
		"a refusal":      {&piv8.HelloError{Error: piv8.Error{Code: "version"}}, pi.CodeVersion},
		"a response":     {&piv8.ResponseOK{ID: "1"}, pi.ErrProtocol},
		"an attachment":  {&piv8.Attachment{}, pi.ErrProtocol},
		"an update":      {&piv8.ServiceUpdate{SubscriptionID: "1"}, pi.ErrProtocol},
	} {
		bubble(t, name, func(t *testing.T) {
			p := dialPuppet(t.Context(), t, pi.ClientConfig{ServerID: serverID})
			p.send(c.first)
			is(t, <-p.dialled, c.want)
			p.listen()
			p.want(t, "end")
		})
	}
	bubble(t, "any server", func(t *testing.T) {
		p := dialPuppet(t.Context(), t, pi.ClientConfig{ServerID: pi.AnyServer})
		p.send(&piv8.ServerHello{ServerID: otherID})
		ok(t, <-p.dialled)
		equal(t, p.client.ServerID(), otherID)
	})
	bubble(t, "silence", func(t *testing.T) {
		begun := time.Now()
		is(t, <-dialPuppet(t.Context(), t, pi.ClientConfig{ServerID: serverID}).dialled, os.ErrDeadlineExceeded)
		equal(t, time.Since(begun), 5*time.Second)
	})
	bubble(t, "a context that ends", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		p := dialPuppet(ctx, t, pi.ClientConfig{ServerID: serverID})
		cancel()
		is(t, <-p.dialled, context.Canceled)
	})
}

func TestClientCalls(t *testing.T) {
	bubble(t, "are numbered and answered in any order", func(t *testing.T) {
		p := newPuppet(t)
		first, second := start(t.Context(), p.client.Server()), start(t.Context(), p.attach("a"))
		p.want(t, "request-1 to server", "request-2 to a")
		p.send(&piv8.ResponseError{ID: "request-2", Error: piv8.Error{Code: "custom", Message: "a\x1b[2J"}})
		err := <-second
		failure, _ := errors.AsType[*pi.Error](err)
		equal(t, *failure, pi.Error{Code: "custom", Message: "a\x1b[2J"})
		equal(t, err.Error(), `custom: "a\x1b[2J"`)
		equal(t, len(first), 0)
		p.send(&piv8.ResponseOK{ID: "request-1"})
		ok(t, <-first)
	})
	bubble(t, "tell void from null", func(t *testing.T) {
		route := must(newApp(t).Pipe(t.Context())).Server()
		equal(t, must(route.Call(t.Context(), call("void"))), pi.Result{})
		equal(t, must(route.Call(t.Context(), call("echo", nil))), wire.Some(wire.Value{}))
	})
	bubble(t, "return at once when cancelled, and still expect their response", func(t *testing.T) {
		p := newPuppet(t)
		ctx, cancel := context.WithCancel(t.Context())
		done := start(ctx, p.attach("a"))
		p.attach("b")
		cancel()
		is(t, <-done, context.Canceled)
		is(t, <-start(ctx, p.client.Server()), context.Canceled)
		p.want(t, "request-1 to a", "cancel request-1 to a")
		p.send(&piv8.ResponseOK{ID: "request-1"})
		ok(t, p.client.Err())
		p.send(&piv8.ResponseOK{ID: "request-1"})
		is(t, p.client.Err(), pi.ErrProtocol)
	})
	bubble(t, "that cannot be sent fail alone", func(t *testing.T) {
		p := deafPuppet(t, pi.Limits{MaxFrameBytes: 200})
		go p.listen()
		is(t, <-start(t.Context(), p.client.Server(), strings.Repeat("x", 150)), wire.ErrLimit)
		_, err := p.client.Server().Call(t.Context(), call(""))
		is(t, err, wire.ErrSchema)
		start(t.Context(), p.client.Server())
		p.want(t, "request-1 to server")
	})
	bubble(t, "wait for room in the queue", func(t *testing.T) {
		p, text := deafPuppet(t, pi.Limits{MaxFrameBytes: 1000, MaxQueuedBytes: 1004}), strings.Repeat("x", 600)
		ctx, cancel := context.WithCancel(t.Context())
		start(t.Context(), p.client.Server(), text)
		abandoned := start(ctx, p.client.Server(), text)
		start(t.Context(), p.client.Server(), text)
		cancel()
		is(t, <-abandoned, context.Canceled)
		go p.listen()
		p.want(t, "request-1 to server", "request-2 to server")
	})
}

func TestClientEnd(t *testing.T) {
	sends := func(message piv8.ServerMessage) func(*puppet) { return func(p *puppet) { p.send(message) } }
	for name, c := range map[string]struct {
		act  func(*puppet)
		want error
	}{
		"a second hello":         {sends(&piv8.ServerHello{ServerID: serverID}), pi.ErrProtocol},
		"a late hello_error":     {sends(&piv8.HelloError{Error: piv8.Error{Code: "invalid_request"}}), pi.CodeInvalidRequest},
		"a response for nothing": {sends(&piv8.ResponseOK{ID: "request-2"}), pi.ErrProtocol},
		"a foreign attachment":   {sends(attachment(otherID, "b")), pi.ErrProtocol},
		"a bad frame":            {func(p *puppet) { must(p.conn.Write([]byte{0, 0, 0, 0})) }, wire.ErrMalformed},
		"a cut frame":            {func(p *puppet) { must(p.conn.Write([]byte{0})); _ = p.conn.Close() }, wire.ErrTruncated},
		"a hang-up":              {func(p *puppet) { _ = p.conn.Close() }, io.EOF},
		"Close":                  {func(p *puppet) { _ = p.client.Close() }, pi.ErrClosed},
		"Abort":                  {func(p *puppet) { p.client.Abort(io.ErrNoProgress) }, io.ErrNoProgress},
	} {
		bubble(t, name, func(t *testing.T) {
			p := newPuppet(t)
			route := p.attach("a")
			pending := start(t.Context(), route)
			c.act(p)
			<-p.client.Done()
			for _, err := range []error{p.client.Err(), <-pending, <-start(t.Context(), route), context.Cause(route.Context())} {
				is(t, err, pi.ErrClosed, c.want)
			}
			_, attached := p.client.Session()
			equal(t, attached, false)
			p.attachments.want(t, "a", "none")
			p.want(t, "request-1 to a", "end") // and nothing again
		})
	}
	bubble(t, "Close sends what is queued", func(t *testing.T) {
		p := deafPuppet(t, pi.Limits{})
		ctx, cancel := context.WithCancel(t.Context())
		done := start(ctx, p.client.Server())
		cancel()
		is(t, <-done, context.Canceled)
		later(p.client.Close)
		p.listen()
		p.want(t, "request-1 to server", "cancel request-1 to server", "end")
	})
	bubble(t, "Close waits 5 s at most", func(t *testing.T) {
		p, begun := deafPuppet(t, pi.Limits{}), time.Now()
		start(t.Context(), p.client.Server())
		ok(t, p.client.Close())
		equal(t, time.Since(begun), 5*time.Second)
	})
	bubble(t, "a server that stops reading", func(t *testing.T) {
		is(t, <-start(t.Context(), deafPuppet(t, pi.Limits{}).client.Server()), pi.ErrClosed)
	})
}

func TestClientAttachment(t *testing.T) {
	bubble(t, "changes", func(t *testing.T) {
		p := newPuppet(t)
		p.send(&piv8.Attachment{})
		first := p.attach("a")
		equal(t, p.attach("a"), first)
		ok(t, first.Context().Err())
		second := p.attach("b")
		is(t, context.Cause(first.Context()), pi.ErrDetached)
		p.send(&piv8.Attachment{})
		is(t, context.Cause(second.Context()), pi.ErrDetached)
		p.attachments.want(t, "a", "b", "none")
	})
	bubble(t, "Attach and Detach", func(t *testing.T) {
		client := must(newApp(t).Pipe(t.Context()))
		route := must(client.Attach(t.Context(), "s"))
		equal(t, must(route.Call(t.Context(), call("where"))).Value, value("s"))
		ok(t, client.Detach(t.Context()))
		is(t, <-start(t.Context(), route), pi.CodeSessionNotAttached)
	})
	bubble(t, "Attach never returns another session's route", func(t *testing.T) {
		p := newPuppet(t)
		done := later(func() error { _, err := p.client.Attach(t.Context(), "wanted"); return err })
		p.send(attachment(serverID, "a"), &piv8.ResponseOK{ID: "request-1"})
		is(t, <-done, pi.ErrDetached)
	})
}

func TestClientUpdates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPuppet(t)
		var got journal
		note := func(update wire.Value) { got.note("%v", update) }
		update := func(id string, n int) piv8.ServerMessage {
			return &piv8.ServiceUpdate{SubscriptionID: id, Update: value(n)}
		}
		server, session := p.client.Server(), p.attach("a")
		x, y := server.NewSubscriptionID(), session.NewSubscriptionID()
		equal(t, x+" "+y, "service-1 service-2")
		stop := must(server.Listen(x, note))
		must(session.Listen(y, note))
		if _, err := session.Listen(x, note); err == nil {
			t.Error("an id was taken twice")
		}
		p.send(update(x, 1), update("unknown", 2), update(y, 3), &piv8.Attachment{}, update(y, 4), update(x, 5))
		stop()
		p.send(update(x, 6))
		got.want(t, "1", "3", "5")
		ok(t, p.client.Err())
		_, err := session.Listen("z", note)
		is(t, err, pi.ErrDetached)
	})
}
