package main

import (
	"context"
	"strings"
	"sync"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

const demoHelp = `Server services:
  demo.echo               echo(value); wait(), which ends only when cancelled
  pi.session-management   attach(id), where any id opens a session; detach()
Session service:
  demo.notes              append(text)`

// demoConfig returns the services of pictl serve.
func demoConfig() pi.ServerConfig {
	return pi.ServerConfig{
		Handler: pi.ManageSessions(pi.HandlerFunc(demoEcho)),
		OpenSession: func(context.Context, string) (pi.Session, error) {
			return pi.Session{Handler: new(demoNotes)}, nil
		},
	}
}

func demoEcho(ctx context.Context, req *pi.Request) (pi.Result, error) {
	switch call := req.Call; {
	case call.ServiceID != "demo.echo":
		return pi.Result{}, pi.Errorf("service_not_allowed", "The server has no service %.100q", call.ServiceID)
	case call.Member == "wait":
		<-ctx.Done()
		return pi.Result{}, ctx.Err()
	case call.Member != "echo":
		return pi.Result{}, pi.Errorf("service_member_not_found", "demo.echo has no member %.100q", call.Member)
	case len(call.Args) != 1:
		return pi.Result{}, pi.Errorf("service_invalid_value", "echo takes one argument")
	default:
		return wire.Some(call.Args[0]), nil
	}
}

type demoNotes struct {
	mu   sync.Mutex
	text strings.Builder
}

func (n *demoNotes) ServeCall(_ context.Context, req *pi.Request) (pi.Result, error) {
	switch call := req.Call; {
	case call.ServiceID != "demo.notes":
		return pi.Result{}, pi.Errorf("service_not_allowed", "The session has no service %.100q", call.ServiceID)
	case call.Member != "append":
		return pi.Result{}, pi.Errorf("service_member_not_found", "demo.notes has no member %.100q", call.Member)
	case len(call.Args) != 1 || call.Args[0].Kind() != wire.KindString:
		return pi.Result{}, pi.Errorf("service_invalid_value", "append takes one text")
	}
	text, _ := req.Call.Args[0].Text()
	n.mu.Lock()
	defer n.mu.Unlock()
	n.text.WriteString(text)
	return pi.Result{}, nil
}
