package main

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"strings"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
	"github.com/protogen/protogen/runtime/wire"
)

func newGateway(socket, token string) (*pi.Server, error) {
	dial := func(ctx context.Context) (*pi.Client, error) {
		return pi.Dial(ctx, "unix", socket, pi.ClientConfig{ServerID: pi.AnyServer})
	}

	// Each attachment has its own connection to the server behind, attached to the same session.
	attach := func(ctx context.Context, a *pi.Attachment) (pi.Handler, func(), error) {
		behind, err := dial(ctx)
		if err != nil {
			return nil, nil, err
		}
		route, err := behind.Attach(ctx, a.Target().SessionID)
		if err != nil {
			return nil, nil, errors.Join(err, behind.Close())
		}
		context.AfterFunc(route.Context(), a.End)
		return forward(route), func() { _ = behind.Close() }, nil
	}

	return pi.NewServer(pi.ServerConfig{
		ID: pi.NewServerID(),
		Authenticate: func(_ context.Context, conn *pi.Conn) (any, error) {
			r := piws.Request(conn)
			// A page cannot set headers on a WebSocket.
			given := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.URL.Query().Get("token"))
			if subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
				return nil, errors.New("wrong token")
			}
			return nil, nil
		},
		Connect: func(ctx context.Context, conn *pi.Conn) (pi.Handler, func(), error) {
			behind, err := dial(ctx)
			if err != nil {
				return nil, nil, err
			}
			context.AfterFunc(behind.Server().Context(), func() { _ = conn.Close() })
			return pi.ManageSessions(forward(behind.Server())), func() { _ = behind.Close() }, nil
		},
		OpenSession: func(context.Context, string) (pi.Session, error) { return pi.Session{Attach: attach}, nil },
	})
}

// forward passes calls on to route. Results, errors and cancels need no code;
// only subscriptions do, so that their updates find the way back.
func forward(route *pi.Route) pi.Handler {
	return pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
		if call := req.Call; call.ServiceID == "$chord.service" && len(call.Args) > 0 {
			switch id, _ := call.Args[0].Text(); call.Member {
			case "subscribe":
				if err := relayUpdates(req, route, id); err != nil {
					return pi.Result{}, err
				}
			case "unsubscribe":
				req.Unsubscribe(id)
			}
		}
		return route.Call(ctx, req.Call)
	})
}

func relayUpdates(req *pi.Request, route *pi.Route, id string) error {
	subscription, err := req.Subscribe(id)
	if err != nil {
		return err
	}
	stop, err := route.Listen(id, func(update wire.Value) { _ = subscription.Send(update) })
	if err != nil {
		return err
	}
	context.AfterFunc(subscription.Context(), stop)
	return nil
}
