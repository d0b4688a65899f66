package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"time"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/pi/reconnect"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
)

func init() {
	program.Add(cli.Command{
		Name:    "watch",
		Usage:   "[flags] ADDRESS SERVICE",
		Summary: "print a service's state at each change",
		Help: `Watch prints a line of JSON for the state as it is, and another at each change, until
Ctrl-C. A line is {MEMBER: VALUE}, and for a keyed service {KEY: {MEMBER: VALUE}}, with
null for an instance that has closed. Gaps are reported on standard error, and watch
then subscribes again. With -reconnect it also outlasts its connection, and a server
that is not up yet.

` + addressHelp,
		Example: `pictl watch -session notes /tmp/demo.sock demo.notes
pictl watch -reconnect -ca ca.pem -cert me.pem -key me.key tls://pi.example.com:7000 chat.room`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			dialling := newDialFlags(flags)
			persist := flags.Bool("reconnect", false, "dial again whenever the connection ends")
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 2 {
					return cli.Usagef("need an ADDRESS and a SERVICE")
				}
				w := watcher{dialling: dialling, address: args[0], id: args[1], stdout: env.Stdout, notes: log.New(env.Stderr, "", 0)}
				run := w.once
				if *persist {
					run = w.persistently
				}
				err := run(ctx)
				if ctx.Err() != nil {
					return nil //nolint:nilerr // Ctrl-C is how it ends
				}
				return err
			}
		},
	})
}

// A watcher follows one service.
type watcher struct {
	dialling    *dialFlags
	address, id string
	stdout      io.Writer
	notes       *log.Logger
}

// A source is the services behind a route, on one connection or on one after another.
type source interface {
	service.Caller
	Catalogue(ctx context.Context) ([]consumer.Entry, error)
}

func (w watcher) once(ctx context.Context) error {
	route, err := w.dialling.connect(ctx, w.address)
	if err != nil {
		return err
	}
	defer route.Client().Close()
	return refusal(w.watch(ctx, consumer.New(route)))
}

func (w watcher) persistently(ctx context.Context) error {
	id, err := parseServerID(w.dialling.serverID, pi.AnyServer)
	if err != nil {
		return err
	}
	if _, err := w.dialling.endpoint(w.address); err != nil {
		return err
	}
	client, err := reconnect.New(reconnect.Config{
		Dial:     func(ctx context.Context) (net.Conn, error) { return w.dialling.dial(ctx, w.address) },
		ServerID: id,
		MaxWait:  2 * time.Second,
		Retry: func(err error) bool {
			_, distrusted := errors.AsType[*tls.CertificateVerificationError](err)
			return !distrusted && reconnect.Passing(err)
		},
		OnState: func(state reconnect.State) {
			if state.Phase == reconnect.Waiting {
				w.notes.Printf("%s; reconnecting in %v", diag.Printable(state.Err.Error()), state.Wait.Round(time.Millisecond))
			}
		},
	})
	if err != nil {
		return err
	}
	defer client.Close()
	route := client.Server()
	if w.dialling.session != "" {
		if route, err = client.Attach(ctx, w.dialling.session); err != nil {
			return refusal(w.dialling.attachFailed(err))
		}
	}
	return refusal(w.watch(ctx, route))
}

func (w watcher) watch(ctx context.Context, c source) error {
	id := w.id
	catalogue, err := c.Catalogue(ctx)
	if err != nil {
		return err
	}
	var ids []string
	for _, entry := range catalogue {
		ids = append(ids, entry.ID)
	}
	at := slices.Index(ids, id)
	if at < 0 {
		return cli.Findings(fmt.Errorf("there is no service %q here%s", id, cmp.Or(diag.Suggest(id, ids), "; a session's services need -session")))
	}
	keyed, printed := catalogue[at].Mode == service.Keyed, false
	for event, err := range c.Watch(ctx, id, catalogue[at].Mode) {
		var line []byte
		switch {
		case err != nil:
			return err
		case event.Kind == service.Changed:
			line, printed = statesJSON(map[string]delta.Tree{event.Member: event.Value}), true
		case event.Kind == service.Closed && keyed:
			line = []byte("null")
		case event.Kind == service.Closed:
			w.notes.Println(diag.Printable(id), "is unavailable")
		case event.Kind == service.Interrupted:
			w.notes.Printf("%s; subscribing again", diag.Printable(event.Err.Error()))
		case event.Kind == service.Synced && !keyed && !printed:
			return cli.Findings(fmt.Errorf("%s has no state to watch", id))
		}
		if line == nil {
			continue
		}
		if keyed {
			line = append(appendMember(nil, event.Instance.Key, line), '}')
		}
		if _, err := w.stdout.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}
