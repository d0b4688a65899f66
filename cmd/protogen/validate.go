package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/check"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/validate"
	"github.com/protogen/protogen/runtime/impl"
)

func init() {
	program.Add(cli.Command{
		Name:    "validate",
		Usage:   "[flags] SCHEMA [FILE...]",
		Summary: "check JSON, JSON Lines, YAML or framed CBOR against a schema",
		Help: `Validate checks messages against a schema, without compiling anything. It reads the
files, or standard input, and prints the place, path and cause for each message that fails.
For a schema with a method table, and no #Definition, the input is a log of a connection's whole messages.

` + sourceHelp,
		Example: `protogen validate chat.yaml message.json log.jsonl
protogen validate -format cbor -profile pi schema/pi/v8.yaml#ServerMessage < capture.bin`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			format := cli.Choice(flags, "format", "", "the `FORMAT` of the input (default by a file's ending, or else by how it starts)", validate.Formats...)
			profile := cli.Choice(flags, "profile", "default", "the `PROFILE` of wire rules: pi keeps numbers to what JavaScript holds exactly", "default", "pi")
			reading := sourceFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				config := reading(".")
				c, err := loadArgument(ctx, env, args, config)
				if err != nil {
					return err
				}
				if c.RPC != nil && fileSource(args[0], config).pointer == "" && (c.Library || config.RPC != "") {
					anything := &model.Schema{Kinds: impl.AnyKind}
					return validateFiles(ctx, env, &validate.Checker{Schema: anything, Codec: check.Codec(anything, 0), Log: &validate.Log{Table: c.RPC}, Format: *format}, args[1:])
				}
				if err := checkChoice(env, c, strings.TrimSuffix(args[0], "#")); err != nil {
					return err
				}
				rules := impl.Profile(0)
				if *profile == "pi" {
					rules = impl.Narrow
				}
				return validateFiles(ctx, env, &validate.Checker{Schema: c.Any, Codec: check.Codec(c.Any, rules), Format: *format}, args[1:])
			}
		},
	})
}

// checkChoice says so where the schema that arg names would let nearly any message pass.
func checkChoice(env cli.Env, c *catalog.Catalog, arg string) error {
	switch {
	case c.API != nil && len(c.Defs) > 0:
		return cli.Usagef("%s is a document of %s, and no one schema; choose what to check against, as in %[1]s#%[3]s", arg, c.API.Format, c.Defs[0].Name)
	case c.Library:
		notef(env, "note: %s has definitions alone, so a message passes if any that no other uses accepts it; choose one with %[1]s#NAME", arg)
	case !c.Root.Constrains():
		notef(env, "note: %s accepts every value, so only the syntax of the messages is checked", arg)
	}
	return nil
}

func validateFiles(ctx context.Context, env cli.Env, checker *validate.Checker, names []string) error {
	if len(names) == 0 {
		names = []string{"-"}
	}
	checker.Report = func(line string) error {
		_, err := fmt.Fprintln(env.Stdout, diag.Printable(line))
		return err
	}
	for _, name := range names {
		input, err := env.Open(ctx, name)
		if err != nil {
			return err
		}
		if name == "-" {
			name = "stdin"
		}
		if err := cmp.Or(checker.Check(name, input), input.Close()); err != nil {
			return err
		}
	}
	if checker.Valid+checker.Invalid == 0 {
		return cli.Findings(errors.New("the input holds no message, so nothing was checked"))
	}
	if _, err := fmt.Fprintf(env.Stdout, "%d valid, %d invalid\n", checker.Valid, checker.Invalid); err != nil || checker.Invalid == 0 {
		return err
	}
	return cli.ErrFindings
}
