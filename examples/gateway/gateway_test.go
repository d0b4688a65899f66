package main

import (
	"context"
	"errors"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
	"github.com/protogen/protogen/runtime/wire"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestGateway(t *testing.T) {
	ctx := t.Context()
	waiting, cancelled := make(chan struct{}), make(chan struct{})
	handler := pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
		switch req.Call.Member {
		case "wait":
			close(waiting)
			<-ctx.Done()
			close(cancelled)
		case "subscribe":
			id, _ := req.Call.Args[0].Text()
			return pi.Result{}, must(req.Subscribe(id)).Send(must(wire.ValueOf("news")))
		}
		return wire.Some(must(wire.ValueOf(req.Attachment != nil))), nil
	})
	behind := must(pi.NewServer(pi.ServerConfig{
		ID: pi.NewServerID(), Handler: pi.ManageSessions(handler),
		OpenSession: func(_ context.Context, id string) (pi.Session, error) {
			if id != "known" {
				return pi.Session{}, pi.CodeSessionNotFound
			}
			return pi.Session{Handler: handler}, nil
		},
	}))
	defer behind.Close()
	socket := filepath.Join(t.TempDir(), "s")
	listener := must(pi.ListenUnix(socket))
	go func() { _ = behind.Serve(listener) }()
	gateway := must(newGateway(socket, "secret"))
	defer gateway.Close()
	web := httptest.NewServer(&piws.Handler{Serve: gateway.ServeConn})
	defer web.Close()

	config := pi.ClientConfig{ServerID: gateway.ID()}
	if _, err := (piws.Dialer{}).Dial(ctx, web.URL+"?token=guess", config); !errors.Is(err, pi.CodeUnauthenticated) {
		t.Fatalf("a wrong token gave %v", err)
	}
	client := must(piws.Dialer{}.Dial(ctx, web.URL+"?token=secret", config))
	defer client.Close()
	if _, err := client.Attach(ctx, "other"); !errors.Is(err, pi.CodeSessionNotFound) {
		t.Errorf("an unknown session gave %v", err)
	}
	session := must(client.Attach(ctx, "known"))
	for route, want := range map[*pi.Route]string{client.Server(): "false", session: "true"} {
		if got := must(route.Call(ctx, chord.Call{ServiceID: "s", Member: "attached"})); got.Value.String() != want {
			t.Errorf("attached() = %v, want %s", got.Value, want)
		}
	}

	updates := make(chan wire.Value, 1)
	defer must(session.Listen("one", func(update wire.Value) { updates <- update }))()
	must(session.Call(ctx, chord.Call{ServiceID: "$chord.service", Member: "subscribe", Args: []wire.Value{must(wire.ValueOf("one"))}}))
	if got := (<-updates).String(); got != `"news"` {
		t.Errorf("the update is %s", got)
	}

	impatient, cancel := context.WithCancel(ctx)
	go func() { <-waiting; cancel() }()
	if _, err := session.Call(impatient, chord.Call{ServiceID: "s", Member: "wait"}); !errors.Is(err, context.Canceled) {
		t.Errorf("wait() gave %v", err)
	}
	<-cancelled

	if err := behind.RemoveSession(ctx, "known"); err != nil {
		t.Fatal(err)
	}
	<-session.Context().Done()
	if err := context.Cause(session.Context()); !errors.Is(err, pi.ErrDetached) {
		t.Errorf("the route ended with %v", err)
	}
}
