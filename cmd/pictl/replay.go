package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"io/fs"
	"maps"
	"slices"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/schema/doc"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
)

func init() {
	program.Add(cli.Command{
		Name:    "replay",
		Usage:   "CLIENT.bin SERVER.bin",
		Summary: "print the state that a recorded connection ends with",
		Help: `Replay reads the two directions of one connection, as tap records them, and prints one
JSON object: subscription id, then state member, then the last value held. The value is
null after a gap. A service with no state is {}, and a subscription that failed has no
entry. A keyed service has each live instance's key between the id and the members.

Where a recording is damaged it prints the state up to there, and the status is 1.`,
		Example: `pictl replay a-client.bin a-server.bin`,
		Setup:   func(*flag.FlagSet) cli.Run { return replay },
	})
}

func replay(ctx context.Context, env cli.Env, args []string) error {
	if len(args) != 2 {
		return cli.Usagef("need CLIENT.bin and SERVER.bin")
	}
	client, err := env.Open(ctx, args[0])
	if err != nil {
		return err
	}
	defer client.Close()
	server, err := env.Open(ctx, args[1])
	if err != nil {
		return err
	}
	defer server.Close()

	subscriptions, damage := consumer.Replay(client, server)
	if _, unreadable := errors.AsType[*fs.PathError](damage); unreadable || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), damage)
	}
	var out []byte
	for _, s := range subscriptions {
		out = appendMember(out, s.ID, recordedJSON(s))
	}
	if _, err := env.Stdout.Write(append(endObject(out), '\n')); err != nil || damage == nil {
		return err
	}
	return cli.Findings(damage)
}

func recordedJSON(s consumer.Recorded) []byte {
	var object []byte
	for _, in := range s.Instances {
		if s.Mode == service.Singleton {
			return statesJSON(in.States)
		}
		object = appendMember(object, in.Address.Key, statesJSON(in.States))
	}
	return endObject(object)
}

func statesJSON(states map[string]delta.Tree) []byte {
	var object []byte
	for _, name := range slices.Sorted(maps.Keys(states)) {
		object = appendMember(object, name, []byte(states[name].String()))
	}
	return endObject(object)
}

// appendMember adds to an unfinished JSON object, which is nil at first.
func appendMember(object []byte, key string, value []byte) []byte {
	separator := byte(',')
	if object == nil {
		separator = '{'
	}
	return append(append(doc.AppendQuote(append(object, separator), key), ':'), value...)
}

func endObject(object []byte) []byte {
	if object == nil {
		return []byte("{}")
	}
	return append(object, '}')
}
