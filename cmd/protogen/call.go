package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/call"
	"github.com/protogen/protogen/runtime/rest"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/rpc/rpcws"
	"github.com/protogen/protogen/runtime/wire"
)

func init() {
	program.Add(cli.Command{
		Name:    "call",
		Usage:   "-schema FILE (-url URL | -- COMMAND...) [flags] METHOD [JSON]",
		Summary: "call a method or an HTTP operation, with nothing compiled",
		Help: `Call checks the parameters, sends them, and prints the result as a line of JSON. Notifications and the
items of a stream are printed as they come. Where a reply breaks the schema, standard error says where.
With no METHOD it lists them, and "protogen sample FILE#METHOD" prints parameters to start from.
JSON may be @FILE, or - for standard input. For an HTTP operation it has a key for each parameter, and "body".
Several pairs of METHOD and JSON are sent in turn over one connection; write them before any --.
The status is 1 where the peer answers with a failure or breaks the schema.`,
		Example: `protogen call -schema builder.yaml
protogen call -schema builder.yaml -url ws://localhost:8080/rpc build '{"target":"app","sources":["main.c"]}'
protogen call -schema builder.yaml -- go run ./worker build @job.json
protogen call -schema openapi.yaml -url http://localhost:8080 -token-env TOKEN getParcel '{"id":"1"}'`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			c, reading := new(callCommand), sourceFlags(flags)
			schema := flags.String("schema", "", "the `FILE` of a schema with a method table, or of an OpenAPI, Swagger or OpenRPC document")
			flags.StringVar(&c.url, "url", "", "the `URL` of the peer: ws://, wss://, http:// or https://")
			flags.StringVar(&c.until, "until", "", "after the last result, go on printing up to the notification `METHOD`")
			flags.BoolVar(&c.stream, "stream", false, "ask for the stream of an operation that has another answer too")
			c.framing = cli.Choice(flags, "framing", "", "the `FRAMING` of a command's messages (default headers for the envelope dap, or else lines)", "lines", "headers")
			c.token.Declare(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				if *schema == "" {
					return cli.Usagef("-schema is required")
				}
				s, err := parseSource(ctx, *schema, reading("."))
				if err != nil {
					return err
				}
				s.asTheyTravel = true
				loaded, err := s.load()
				if err != nil {
					return err
				}
				c.env, c.document, c.printer = env, loaded.Document, &call.Printer{Out: env.Stdout, Log: cli.Locked(env.Stderr)}
				err = c.run(ctx, args)
				if _, refused := errors.AsType[call.Refusal](err); refused {
					return cli.Findings(err)
				} else if err == nil && c.printer.Broken() {
					return cli.ErrFindings
				}
				return err
			}
		},
	})
}

type callCommand struct {
	url, until string
	framing    *string
	stream     bool
	token      cli.Token

	env      cli.Env
	document *model.Document
	printer  *call.Printer
}

func (c *callCommand) run(ctx context.Context, args []string) error {
	names := call.Names(c.document)
	calls, command := c.env.SplitAtDashes(args)
	if n := len(command); len(calls) == 0 && n > 1 { // the method may follow the command
		if n > 2 && (slices.Contains(names, command[n-2]) || strings.HasPrefix(command[n-1], "{")) {
			calls, command = command[n-2:], command[:n-2]
		} else if slices.Contains(names, command[n-1]) || diag.Suggest(command[n-1], names) != "" {
			calls, command = command[n-1:], command[:n-1]
		}
	}
	switch {
	case names == nil:
		return fmt.Errorf("%s has no method table and no operation; -rpc gives it a table", c.document.File)
	case len(calls) == 0:
		return call.List(c.env.Stdout, c.document)
	case !slices.Contains(names, calls[0]):
		return cli.Usagef("no method or operation is named %q%s", calls[0], diag.Suggest(calls[0], names))
	case c.until != "" && !slices.Contains(names, c.until):
		return cli.Usagef("-until: no method is named %q%s", c.until, diag.Suggest(c.until, names))
	case (c.url == "") == (len(command) == 0):
		return cli.Usagef("give the peer as -url URL, or as a command after --")
	}
	if x := call.OperationNamed(c.document, calls[0]); x != nil {
		return c.callOperation(ctx, x, calls[1:])
	}
	var requests []call.Request
	for len(calls) > 0 {
		name, text := calls[0], ""
		if calls = calls[1:]; len(calls) > 0 && !slices.Contains(names, calls[0]) {
			text, calls = calls[0], calls[1:]
		}
		params, err := c.readJSON(ctx, text)
		if err != nil {
			return err
		}
		request, err := call.NewRequest(c.document.RPC, name, params)
		if requests = append(requests, request); err != nil {
			return err
		}
	}
	t, err := c.connect(ctx, command)
	if err != nil {
		return err
	}
	return call.Methods(ctx, c.printer, t, c.document.RPC, requests, c.until)
}

// readJSON reads an argument, or the file that it names. An empty one is null.
func (c *callCommand) readJSON(ctx context.Context, argument string) (wire.Value, error) {
	text := []byte(cmp.Or(argument, "null"))
	if path, isFile := strings.CutPrefix(argument, "@"); isFile || argument == "-" {
		input, err := c.env.Open(ctx, path)
		if err != nil {
			return wire.Value{}, err
		}
		defer input.Close()
		if text, err = io.ReadAll(io.LimitReader(input, wire.DefaultMaxBytes+1)); err != nil {
			return wire.Value{}, err
		}
	}
	value, err := wire.ParseJSON(bytes.TrimPrefix(text, []byte("\ufeff")))
	if err != nil {
		return value, fmt.Errorf("%.40q is neither a method nor JSON: %w", argument, err)
	}
	return value, nil
}

func (c *callCommand) callOperation(ctx context.Context, x *model.Exchange, args []string) error {
	if len(args) > 1 || c.url == "" {
		return cli.Usagef("an HTTP operation takes -url, and its arguments as one JSON object")
	}
	arguments, err := c.readJSON(ctx, cmp.Or(args...))
	if err != nil {
		return err
	}
	h := call.HTTP{URL: c.url, Stream: c.stream}
	if h.Credential, err = c.token.Read(); err != nil {
		return err
	}
	if c.token.Header != "" {
		h.Options, h.Credential = []rest.Option{rest.WithHeader(c.token.Header, h.Credential)}, ""
	}
	return h.Call(ctx, c.printer, x, arguments)
}

func (c *callCommand) connect(ctx context.Context, command []string) (rpc.Transport, error) {
	header, err := c.token.HTTPHeader()
	switch scheme, _, _ := strings.Cut(strings.ToLower(c.url), "://"); {
	case err != nil:
		return nil, err
	case scheme == "ws" || scheme == "wss":
		return rpcws.Dialer{Header: header}.Dial(ctx, c.url)
	case scheme == "http" || scheme == "https":
		return call.Post(ctx, c.url, header), nil
	case c.url != "":
		return nil, cli.Usagef("-url must start with ws://, wss://, http:// or https://")
	case len(header) > 0:
		return nil, cli.Usagef("a token travels in a header, so it needs -url")
	}
	cmd, framing := exec.Command(command[0], command[1:]...), rpc.Lines // it is the user's, and closing the transport ends it
	if cmd.Stderr = c.printer.Log; *c.framing == "headers" || *c.framing == "" && c.document.RPC.Envelope == envelope.DAP {
		framing = rpc.Headers
	}
	return rpc.Command(cmd, framing)
}
