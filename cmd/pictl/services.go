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
			dialling := newDialFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 1 {
					return cli.Usagef("need one ADDRESS")
				}
				route, err := dialling.connect(ctx, args[0])
				if err != nil {
					return err
				}
				defer route.Client().Close()
				return refusal(listServices(ctx, env, consumer.New(route)))
			}
		},
	})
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
