package main

import (
	"context"
	"flag"
	"path/filepath"
	"strings"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/output"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/tools/export"
)

func init() {
	targetKinds["export"] = func(flags *flag.FlagSet) targetFunc {
		t := exportFlags(flags)
		return func(dir string, args []string) (target, error) {
			if err := t.finish(args); err != nil {
				return nil, err
			}
			if t.out == "" {
				return nil, cli.Usagef("-out is required")
			}
			t.source, t.out = fileSource(t.schema, t.reading(dir)), targetPath(dir, t.out)
			t.source.Schema = targetPath(dir, t.source.Schema)
			return t, nil
		}
	}
	program.Add(cli.Command{
		Name:    "export",
		Usage:   "[-format FORMAT] [-out FILE] [flags] SCHEMA",
		Summary: "write a schema as JSON Schema, TypeScript or Markdown",
		Help: `Export writes a schema as one self-contained JSON Schema 2020-12 document, as TypeScript
declarations, or as a Markdown reference. It replaces only a file that it wrote itself.
A line of go.generate that starts with "export" is a target, which "protogen check" guards.

` + sourceHelp,
		Example: `protogen export chat.yaml
protogen export -format typescript chat.yaml
echo 'export -schema chat.yaml -out docs/messages.md' >> go.generate`,
		Setup: func(flags *flag.FlagSet) cli.Run { return exportFlags(flags).run },
	})
}

// An exportTarget makes one file for another tool.
type exportTarget struct {
	schema, out, name string
	format            *string
	reading           func(dir string) gen.Config
	source            source
}

func exportFlags(flags *flag.FlagSet) *exportTarget {
	t := &exportTarget{reading: sourceFlags(flags)}
	flags.StringVar(&t.schema, "schema", "", "the `SCHEMA`, in place of the argument")
	flags.StringVar(&t.out, "out", "", "the `FILE` to write (default standard output)")
	flags.StringVar(&t.name, "name", "", "the `NAME` of the root in TypeScript and Markdown (default its title, or else the file's name)")
	t.format = cli.Choice(flags, "format", "", "the `FORMAT` (default by the ending of -out: .ts, .md, or else jsonschema)", "jsonschema", "typescript", "markdown")
	return t
}

func (t *exportTarget) finish(args []string) error {
	if t.schema == "" && len(args) > 0 {
		t.schema, args = args[0], args[1:]
	}
	if t.schema == "" {
		return cli.Usagef("a schema is required")
	}
	if *t.format == "" {
		switch strings.ToLower(filepath.Ext(t.out)) {
		case ".ts", ".mts", ".cts":
			*t.format = "typescript"
		case ".md":
			*t.format = "markdown"
		}
	}
	return cli.NoArgs(args)
}

func (t *exportTarget) run(ctx context.Context, env cli.Env, args []string) error {
	if err := t.finish(args); err != nil {
		return err
	}
	if t.out != "" && t.out != "-" {
		var err error
		if t.source, err = parseSource(ctx, t.schema, t.reading(".")); err != nil {
			return err
		}
		return buildTargets(ctx, env, t)
	}
	c, err := loadArgument(ctx, env, []string{t.schema}, t.reading("."))
	if err != nil {
		return err
	}
	content, err := t.render(c)
	if err == nil {
		_, err = env.Stdout.Write(content)
	}
	return err
}

func (t *exportTarget) render(c *catalog.Catalog) ([]byte, error) {
	switch *t.format {
	case "typescript":
		return export.TypeScript(c, t.name), nil
	case "markdown":
		return export.Markdown(c, t.name), nil
	}
	return export.JSONSchema(c)
}

func (t *exportTarget) build(verbose bool) (output.Set, []string, error) {
	c, err := t.source.load()
	if err != nil {
		return output.Set{}, nil, err
	}
	content, err := t.render(c)
	return output.File(t.out, content, export.IsExported), c.Warnings.Lines(verbose), err
}
