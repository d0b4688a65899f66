package main

import (
	"context"
	"flag"
	"os"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/pi"
)

// A serverLine says where a server listens.
type serverLine struct {
	Address  string        `json:"address"`
	ServerID piv8.ServerID `json:"serverId,omitempty"`
}

func init() {
	program.Add(cli.Command{
		Name:    "list",
		Usage:   "DIRECTORY",
		Summary: "find the servers that listen in a directory",
		Help: "List shakes hands with each socket named SERVERID.sock in a directory, and prints\n" +
			"one JSON line with address and serverId for each that answers with that id.",
		Example: "pictl serve /tmp/servers/ &\npictl list /tmp/servers",
		Setup: func(*flag.FlagSet) cli.Run {
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 1 {
					return cli.Usagef("need one directory")
				}
				if _, err := os.Stat(args[0]); err != nil {
					return err // a mistyped name is not an empty list
				}
				servers, err := pi.Discover(ctx, args[0])
				for i := 0; err == nil && i < len(servers); i++ {
					err = printJSON(env.Stdout, serverLine{servers[i].Path, servers[i].ServerID})
				}
				return err
			}
		},
	})
}
