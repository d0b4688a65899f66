package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/runtime/wire"
)

func init() {
	program.Add(cli.Command{
		Name:    "call",
		Usage:   "[flags] ADDRESS SERVICE MEMBER [JSON-ARG...]",
		Summary: "call a method of a server or session",
		Help: "Call prints a method's result as one line of JSON, and nothing for a void result.\n" +
			"Ctrl-C cancels the call. The status is 1 where the server answers with an error.\n\n" + addressHelp,
		Example: `pictl call /tmp/demo.sock demo.echo echo '{"a": [1, 2]}'` + "\n" +
			`pictl call -session notes ws://127.0.0.1:8080 demo.notes append '"some text"'` + "\n" +
			`pictl call -ca ca.pem -token-env PI_TOKEN wss://pi.example.com demo.echo echo 1`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			dialling := newDialFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				call, err := parseCall(args)
				if err != nil {
					return err
				}
				route, err := dialling.connect(ctx, args[0])
				if err != nil {
					return err
				}
				defer route.Client().Close()
				result, err := route.Call(ctx, call)
				if err != nil || !result.Present {
					return refusal(err)
				}
				return printJSON(env.Stdout, result.Value)
			}
		},
	})
}

func parseCall(args []string) (chord.Call, error) {
	if len(args) < 3 || args[1] == "" || args[2] == "" {
		return chord.Call{}, cli.Usagef("need an address, a service and a member")
	}
	call := chord.Call{ServiceID: args[1], Member: args[2]}
	for i, text := range args[3:] {
		value, err := wire.ParseJSON([]byte(text), wire.WideNumbers(false))
		if err != nil {
			return chord.Call{}, fmt.Errorf(`argument %d is not JSON that Pi can carry (text is written '"like this"'): %w`, i+1, err)
		}
		call.Args = append(call.Args, value)
	}
	return call, nil
}
