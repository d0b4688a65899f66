package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/pi"
)

// serveGrace is how long running calls may go on after Ctrl-C.
const serveGrace = time.Second

func init() {
	program.Add(cli.Command{
		Name:    "serve",
		Usage:   "[flags] ADDRESS",
		Summary: "run a demonstration server",
		Help: "Serve prints one JSON line with address and serverId, and serves until Ctrl-C.\n\n" + demoHelp + "\n\n" +
			addressHelp + "\nPort 0 takes a free port. In a directory, the socket is named SERVERID.sock, which list finds.",
		Example: "pictl serve /tmp/demo.sock\npictl serve ws://127.0.0.1:8080",
		Setup: func(flags *flag.FlagSet) cli.Run {
			listening := newListenFlags(flags)
			serverID := flags.String("server-id", "", "the server's `id`; the default is that in the socket's name, or a random one")
			return func(ctx context.Context, env cli.Env, args []string) error {
				if len(args) != 1 {
					return cli.Usagef("need one address")
				}
				address, id, err := serveIdentity(args[0], *serverID)
				if err != nil {
					return err
				}
				return serveDemo(ctx, env, listening, address, id)
			}
		},
	})
}

// serveIdentity makes a socket's name and the server's id agree, where the user left one open.
func serveIdentity(address, serverID string) (string, piv8.ServerID, error) {
	id := pi.NewServerID()
	u, err := parseAddress(address)
	if err != nil {
		return "", "", err
	}
	if name, ok := strings.CutSuffix(filepath.Base(address), ".sock"); ok && piv8.IsServerID(name) {
		id = piv8.ServerID(name)
	}
	if id, err = parseServerID(serverID, id); err != nil || u != nil {
		return address, id, err
	}
	if info, err := os.Stat(address); err == nil && info.IsDir() || os.IsPathSeparator(address[len(address)-1]) {
		address = pi.SocketPath(address, id)
	}
	return address, id, nil
}

func serveDemo(ctx context.Context, env cli.Env, listening *listenFlags, address string, id piv8.ServerID) error {
	config := demoConfig()
	config.ID, config.Logger = id, slog.New(slog.NewTextHandler(env.Stderr, nil))
	server, err := pi.NewServer(config)
	if err != nil {
		return err
	}
	l, address, err := listening.listen(address, config.Logger)
	if err != nil {
		return err
	}
	if err := printJSON(env.Stdout, serverLine{address, id}); err != nil {
		return errors.Join(err, l.Close())
	}
	served := make(chan error, 1)
	go func() { served <- server.Serve(l) }()
	select {
	case err := <-served:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), serveGrace)
	defer cancel()
	_ = server.Shutdown(grace) // Close gives the errors that matter
	if err := <-served; !errors.Is(err, pi.ErrServerClosed) {
		return errors.Join(err, server.Close())
	}
	return server.Close()
}
