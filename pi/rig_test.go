package pi_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

const (
	serverID piv8.ServerID = "00000000-0000-4000-8000-000000000001"
	otherID  piv8.ServerID = "00000000-0000-4000-8000-000000000002"
)

var (
	here      = &piv8.ServerTarget{ServerID: serverID}
	elsewhere = &piv8.ServerTarget{ServerID: otherID}
)

// bubble runs a test on a fake clock, and fails it if it leaves a goroutine behind.
func bubble(t *testing.T, name string, test func(t *testing.T)) {
	t.Helper()
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func is(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Fatalf("got the error %v, want %v", err, target)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func value(v any) wire.Value { return must(wire.ValueOf(v)) }

func call(member string, args ...any) chord.Call {
	c := chord.Call{ServiceID: "test", Member: member}
	if member == "attach" || member == "detach" {
		c.ServiceID = "pi.session-management"
	}
	for _, arg := range args {
		c.Args = append(c.Args, value(arg))
	}
	return c
}

// later runs f in a goroutine until it blocks or returns.
func later(f func() error) <-chan error {
	done := make(chan error, 1)
	go func() { done <- f() }()
	synctest.Wait()
	return done
}

// A journal collects what happens in several goroutines.
type journal struct {
	mu      sync.Mutex
	entries []string
}

func (j *journal) note(format string, args ...any) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = append(j.entries, fmt.Sprintf(format, args...))
}

func (j *journal) Write(p []byte) (int, error) {
	j.note("%s", bytes.TrimSpace(p))
	return len(p), nil
}

// take returns the entries since its last use, once all goroutines have come to rest.
func (j *journal) take() []string {
	synctest.Wait()
	j.mu.Lock()
	defer j.mu.Unlock()
	entries := j.entries
	j.entries = nil
	return entries
}

func (j *journal) want(t *testing.T, want ...string) {
	t.Helper()
	if got := j.take(); !slices.Equal(got, want) {
		t.Fatalf("got  %q\nwant %q", got, want)
	}
}

// An app is a server with a member for each kind of behaviour.
type app struct {
	*pi.Server
	t             *testing.T
	events, log   journal
	gate          chan struct{} // each value lets one blocked step go on
	death         chan struct{} // a value kills the session "mortal"
	subscriptions chan *pi.Subscription
}

func newApp(t *testing.T, adjust ...func(*app, *pi.ServerConfig)) *app {
	a := &app{t: t, gate: make(chan struct{}), death: make(chan struct{}), subscriptions: make(chan *pi.Subscription, 16)}
	config := pi.ServerConfig{
		ID: serverID, Handler: pi.ManageSessions(a), OpenSession: a.open, Logger: slog.New(slog.NewTextHandler(&a.log, nil)),
	}
	for _, f := range adjust {
		f(a, &config)
	}
	a.Server = must(pi.NewServer(config))
	t.Cleanup(func() {
		close(a.gate)
		_ = a.Close()
	})
	return a
}

func limited(limits pi.Limits) func(*app, *pi.ServerConfig) {
	return func(_ *app, config *pi.ServerConfig) { config.Limits = limits }
}

// slowConnect keeps each connection in its handshake until the gate opens.
func slowConnect(a *app, config *pi.ServerConfig) {
	config.Connect = func(context.Context, *pi.Conn) (pi.Handler, func(), error) {
		<-a.gate
		return nil, func() { a.events.note("disconnect") }, nil
	}
}

func (a *app) open(_ context.Context, id string) (pi.Session, error) {
	a.events.note("open %s", id)
	session := pi.Session{
		Handler: a,
		Attach: func(context.Context, *pi.Attachment) (pi.Handler, func(), error) {
			switch id {
			case "locked":
				return nil, nil, pi.Code("forbidden")
			case "hesitant":
				<-a.gate
			}
			return nil, func() { a.events.note("release %s", id) }, nil
		},
		Close: func() error {
			if a.events.note("close %s", id); id == "sticky" {
				return io.ErrShortWrite
			}
			return nil
		},
	}
	switch id {
	case "unknown":
		return session, pi.Errorf(pi.CodeSessionNotFound, "no")
	case "twins":
		return session, pi.CodeSessionAmbiguous
	case "broken":
		panic("secret")
	case "nil":
		return session, (*fs.PathError)(nil)
	case "slow":
		<-a.gate
	case "mortal":
		session.Done = a.death
	}
	return session, nil
}

func (a *app) ServeCall(ctx context.Context, req *pi.Request) (pi.Result, error) {
	var text string
	if len(req.Call.Args) > 0 {
		text, _ = req.Call.Args[0].Text()
	}
	switch req.Call.Member {
	case "echo":
		return wire.Some(req.Call.Args[0]), nil
	case "wait":
		<-ctx.Done()
		a.events.note("cancelled")
		return pi.Result{}, ctx.Err()
	case "block": // ignores a cancel
		<-a.gate
		a.events.note("returned")
	case "where":
		return wire.Some(value(req.Attachment.Target().SessionID)), nil
	case "leave":
		req.Attachment.End()
	case "who":
		req, _ := pi.RequestFrom(ctx)
		return wire.Some(value(req.Conn.Identity())), nil
	case "double":
		return wire.Some(value(text + text)), nil
	case "refuse":
		return pi.Result{}, fmt.Errorf("secret: %w", &pi.Error{Code: "custom", Message: text + text})
	case "fail":
		return pi.Result{}, errors.New("secret")
	case "nil":
		return pi.Result{}, (*fs.PathError)(nil)
	case "panic":
		panic(pi.Errorf("secret", "secret"))
	case "subscribe", "subscribe-fail":
		sub, err := req.Subscribe(text)
		if err != nil {
			return pi.Result{}, err
		}
		a.subscriptions <- sub
		if <-a.gate; req.Call.Member == "subscribe-fail" {
			return pi.Result{}, pi.Code("custom")
		}
	case "unsubscribe":
		return wire.Some(value(req.Unsubscribe(text))), nil
	}
	return pi.Result{}, nil
}

// A peer speaks raw frames to a server, and notes in short what comes back.
type peer struct {
	journal
	t    *testing.T
	conn net.Conn

	routeMu sync.Mutex
	route   *piv8.SessionTarget // the last attachment
}

// deaf connects a peer that does not read.
func (a *app) deaf() *peer {
	near, far := net.Pipe()
	go a.ServeConn(far)
	a.t.Cleanup(func() { _ = near.Close() })
	return &peer{t: a.t, conn: near}
}

// raw connects a peer that has sent nothing yet.
func (a *app) raw() *peer {
	p := a.deaf()
	go p.listen()
	return p
}

// ready connects a peer and shakes hands.
func (a *app) ready() *peer {
	a.t.Helper()
	p := a.raw()
	p.hello().want("hello")
	return p
}

// attached connects a peer and attaches it.
func (a *app) attached(session string) *peer {
	a.t.Helper()
	p := a.ready()
	p.request("a", here, "attach", session).want("attachment "+session, "a ok")
	return p
}

func (p *peer) listen() {
	for message, err := range piv8.ServerMessageCodec.NewReader(p.conn).All() {
		switch m := message.(type) {
		case *piv8.ServerHello:
			p.note("hello")
		case *piv8.HelloError:
			p.note("hello_error %s", m.Error.Code)
		case *piv8.ResponseOK:
			if result, present := m.Result.Get(); present {
				p.note("%s ok %v", m.ID, result)
			} else {
				p.note("%s ok", m.ID)
			}
		case *piv8.ResponseError:
			if strings.Contains(m.Error.Message, "secret") {
				p.note("leak")
			}
			p.note("%s %s", m.ID, m.Error.Code)
		case *piv8.ServiceUpdate:
			p.note("update %s %v", m.SubscriptionID, m.Update)
		case *piv8.Attachment:
			if target, attached := m.Attachment.Get(); attached {
				p.routeMu.Lock()
				p.route = &target
				p.routeMu.Unlock()
				p.note("attachment %s", target.SessionID)
			} else {
				p.note("attachment null")
			}
		default:
			p.note("error %v", err)
		}
	}
	p.note("end")
}

func (p *peer) session() *piv8.SessionTarget {
	p.routeMu.Lock()
	defer p.routeMu.Unlock()
	return new(*p.route)
}

func frames(messages ...piv8.ClientMessage) (stream []byte) {
	for _, message := range messages {
		stream = must(piv8.ClientMessageCodec.AppendFrame(stream, message))
	}
	return stream
}

func request(id string, target piv8.Target, member string, args ...any) *piv8.Request {
	return &piv8.Request{ID: id, Target: target, Call: must(chord.CallCodec.EncodeValue(call(member, args...)))}
}

// write ignores errors: that the server hung up shows in the journal.
func (p *peer) write(stream []byte) *peer {
	_, _ = p.conn.Write(stream)
	return p
}

func (p *peer) send(messages ...piv8.ClientMessage) *peer { return p.write(frames(messages...)) }

func (p *peer) hello() *peer { return p.send(&piv8.ClientHello{Version: piv8.Version}) }

func (p *peer) request(id string, target piv8.Target, member string, args ...any) *peer {
	return p.send(request(id, target, member, args...))
}

func (p *peer) cancel(id string, target piv8.Target) *peer {
	return p.send(&piv8.Cancel{ID: id, Target: target})
}

func (p *peer) want(want ...string) {
	p.t.Helper()
	p.journal.want(p.t, want...)
}

// logged fails the test unless the server has logged text since the last look.
func (a *app) logged(text string) {
	a.t.Helper()
	if log := strings.Join(a.log.take(), "\n"); !strings.Contains(log, text) {
		a.t.Fatalf("the log lacks %q:\n%s", text, log)
	}
}
