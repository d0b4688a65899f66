package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"slices"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/pi/consumer"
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
then subscribes again.

` + addressHelp,
		Example: `pictl watch -session notes /tmp/demo.sock demo.notes`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			open := consumerFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 2 {
					return cli.Usagef("need an ADDRESS and a SERVICE")
				}
				err := open(ctx, args[0], func(c *consumer.Consumer) error { return watch(ctx, env, c, args[1]) })
				if ctx.Err() != nil {
					return nil //nolint:nilerr // Ctrl-C is how it ends
				}
				return err
			}
		},
	})
}

func watch(ctx context.Context, env cli.Env, c *consumer.Consumer, id string) error {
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
			fmt.Fprintln(env.Stderr, diag.Printable(id), "is unavailable")
		case event.Kind == service.Interrupted:
			fmt.Fprintf(env.Stderr, "%s; subscribing again\n", diag.Printable(event.Err.Error()))
		case event.Kind == service.Synced && !keyed && !printed:
			return cli.Findings(fmt.Errorf("%s has no state to watch", id))
		}
		if line == nil {
			continue
		}
		if keyed {
			line = append(appendMember(nil, event.Instance.Key, line), '}')
		}
		if _, err := env.Stdout.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}
