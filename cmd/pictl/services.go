package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/service"
)

func init() {
	program.Add(cli.Command{
		Name:    "services",
		Usage:   "[flags] ADDRESS",
		Summary: "list the services of a server or session, and their members",
		Help: `Services prints each service with its mode, and under it its states and methods.
Members are learnt by subscribing, so a keyed service shows those of its live instances.
The status is 1 where a service refuses that.

` + addressHelp,
		Example: `pictl services /tmp/demo.sock
pictl services -session notes /tmp/demo.sock`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			open := consumerFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 1 {
					return cli.Usagef("need one ADDRESS")
				}
				return open(ctx, args[0], func(c *consumer.Consumer) error { return listServices(ctx, env, c) })
			}
		},
	})
}

// consumerFlags declares the flags that pick a route. The function it returns connects for as long as use runs.
func consumerFlags(flags *flag.FlagSet) func(ctx context.Context, address string, use func(*consumer.Consumer) error) error {
	session := flags.String("session", "", "first attach to the session with this `id`, and use its services")
	serverID := flags.String("server-id", "", "accept only the server with this `id`")
	return func(ctx context.Context, address string, use func(*consumer.Consumer) error) error {
		route, err := connect(ctx, address, *serverID, *session)
		if err != nil {
			return err
		}
		defer route.Client().Close()
		return refusal(use(consumer.New(route)))
	}
}

func listServices(ctx context.Context, env cli.Env, c *consumer.Consumer) error {
	catalogue, err := c.Catalogue(ctx)
	if err != nil {
		return err
	}
	var findings error
	for _, entry := range catalogue {
		lines := []string{fmt.Sprintf("%s (%s)", entry.ID, entry.Mode)}
		replica, err := c.Subscribe(ctx, entry.ID, entry.Mode)
		if refusal, ok := errors.AsType[*pi.Error](err); ok {
			lines, findings = append(lines, "  members unknown: "+refusal.Error()), cli.ErrFindings
		} else if err != nil {
			return err
		} else {
			lines = append(lines, memberLines(entry.Mode, replica.Instances())...)
			if err := replica.Unsubscribe(ctx); err != nil {
				return err
			}
		}
		for i, line := range lines {
			lines[i] = diag.Printable(line)
		}
		if _, err := fmt.Fprintln(env.Stdout, strings.Join(lines, "\n")); err != nil {
			return err
		}
	}
	return findings
}

func memberLines(mode service.Mode, instances []consumer.Instance) []string {
	if len(instances) == 0 {
		return []string{"  no instances"}
	}
	var lines []string
	for _, in := range instances {
		indent := "  "
		if mode == service.Keyed {
			lines, indent = append(lines, "  instance "+in.Address.String()), "    "
		}
		for _, name := range slices.Sorted(maps.Keys(in.States)) {
			lines = append(lines, indent+"state  "+name)
		}
		for _, name := range in.Methods {
			lines = append(lines, indent+"method "+name)
		}
	}
	return lines
}
