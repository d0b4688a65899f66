package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/output"
)

func init() {
	targetKinds["generate"] = generateFlags
	program.Add(cli.Command{
		Name:    "generate",
		Usage:   "-schema FILE -out DIR [flags]",
		Summary: "turn one schema into a Go package",
		Help: `Generate turns a JSON Schema, in JSON or YAML, into a Go package. It replaces what it wrote
in DIR before, touches no other file, and changes nothing if it fails.
The same flags, written on a line of go.generate, make a target for "protogen" and "protogen check".`,
		Example: `protogen generate -schema wire.json -name Message -profile pi -out wire
protogen generate -schema openapi.yaml -http client,server -out api
protogen generate -schema mcp.json -select CallToolRequest,CallToolResult -rename Tool=ToolInfo -out mcp`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			finish := generateFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				t, err := finish(".", args)
				if err != nil {
					return err
				}
				return buildTargets(ctx, env, t)
			}
		},
	})
}

// A generateTarget makes a Go package.
type generateTarget struct {
	config gen.Config
	out    string
}

func generateFlags(flags *flag.FlagSet) targetFunc {
	t := generateTarget{config: gen.Config{ReadFile: readSchema, ReadDir: listFiles}}
	c := &t.config
	flags.StringVar(&c.Schema, "schema", "", "the schema `FILE`: YAML if it ends in .yaml or .yml, otherwise JSON")
	flags.StringVar(&t.out, "out", "", "the package's folder `DIR`, which is made if need be")
	flags.StringVar(&c.Package, "package", "", "the package's `NAME` (default that of the Go files in DIR, or else DIR's own)")
	flags.StringVar(&c.Name, "name", "", "the Go `NAME` of the document's root schema (default its title, or else the file's name)")
	profile := cli.Choice(flags, "profile", "default", "the `PROFILE` of wire rules: pi keeps numbers to what JavaScript holds exactly", "default", "pi")
	flags.Func("select", "generate only these `NAMES` and what they need: definitions, #/pointers, methods, operation ids, 'GET /path' or tag:NAME, with commas; may be repeated", addNames(&c.Select))
	flags.Func("http", "generate an HTTP client, a server or both from an OpenAPI or Swagger document: `SIDES` is client, server or client,server", func(sides string) error {
		c.HTTP = strings.ReplaceAll(sides, " ", "")
		return nil
	})
	flags.BoolVar(&c.MCPTools, "mcp-tools", false, "serve the requests of the method table, or the operations of -http, as tools of an MCP server")
	flags.Func("codecs", "export a codec only for these `TYPES`, with commas, which makes a large package cheaper to compile (default all, or none with -http); may be repeated", addNames(&c.Codecs))
	flags.Func("inline", "give inlined code, which is faster but slower to compile, to all, none or these `TYPES` (default all in a package of up to 150 types)", addNames(&c.Inline))
	flags.Func("rename", "`OLD=NEW` gives another name to a Type, Constant, Type.Field or #/pointer; may be repeated", addPairs(&c.Rename, "OLD=NEW"))
	flags.BoolVar(&c.Strict, "strict", false, "make errors of warnings, such as those for unknown keywords")
	flags.BoolVar(&c.AssertFormats, "assert-formats", false, `enforce the "format" keyword`)
	editionFlag(flags)
	flags.BoolVar(&c.Tolerant, "tolerant", false, "accept and keep the keys, enum values and variants that a newer peer sends")
	flags.BoolVar(&c.TypedFormats, "typed-formats", false, "use time.Time, []byte and sized numbers for the formats that have one")
	flags.Func("type", "`WHAT=import/path.Type` uses your own type for a format:NAME, a definition or a #/pointer; may be repeated", addPairs(&c.Types, "WHAT=import/path.Type"))
	var imports map[string]string
	flags.Func("import", "`FILE=IMPORTPATH` uses that generated package's types for references into FILE; may be repeated", addPairs(&imports, "FILE=IMPORTPATH"))
	flags.Func("tag", "add a struct `TAG`: a key such as yaml to every field, or Type.Field=KEY:VALUE to one; may be repeated", func(tag string) error {
		c.Tags = append(c.Tags, tag)
		return nil
	})
	flags.Func("schemas", "give these `TYPES`, with commas, or all, a constant with their JSON Schema; may be repeated", addNames(&c.Schemas))
	finishLoading := loadFlags(flags, c)
	return func(dir string, args []string) (target, error) {
		switch {
		case len(args) > 0:
			return nil, cli.Usagef("unexpected argument %q: every value follows a flag, and one with spaces needs quotes", args[0])
		case c.Schema == "":
			return nil, cli.Usagef("-schema is required")
		case t.out == "":
			return nil, cli.Usagef("-out is required")
		case strings.HasSuffix(t.out, ".go"):
			return nil, cli.Usagef("-out names a package's folder, not a Go file such as %s", t.out)
		}
		c.Schema, t.out, c.Profile = targetPath(dir, c.Schema), targetPath(dir, t.out), *profile
		finishLoading(dir)
		var err error
		if c.Package, err = packageName(c.Package, t.out); err != nil {
			return nil, err
		}
		c.Declared = declaredIn(t.out, c.Package)
		return t, assumeImports(c, dir, imports)
	}
}

// addNames returns the setter of a flag that takes names with commas between them.
func addNames(names *[]string) func(string) error {
	return func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			if name = strings.TrimSpace(name); name == "" {
				return errors.New("a name is empty")
			}
			*names = append(*names, name)
		}
		return nil
	}
}

// addPairs returns the setter of a flag that takes KEY=VALUE, as form spells that. A key may hold an =, and a value cannot.
func addPairs(pairs *map[string]string, form string) func(string) error {
	return func(pair string) error {
		at := strings.LastIndex(pair, "=")
		if at <= 0 || at == len(pair)-1 {
			return errors.New("it must be " + form)
		}
		key, value := pair[:at], pair[at+1:]
		if first, ok := (*pairs)[key]; ok && first != value {
			return fmt.Errorf("%s is already given as %s", key, first)
		}
		if *pairs == nil {
			*pairs = map[string]string{}
		}
		(*pairs)[key] = value
		return nil
	}
}

func (t generateTarget) build(verbose bool) (output.Set, []string, error) {
	t.config.Verbose = verbose
	result, err := gen.Generate(t.config)
	if err != nil {
		return output.Set{}, nil, err
	}
	return output.Set{Dir: t.out, Files: result.Files, Owns: gen.IsGenerated, Sweep: ".go"}, append(result.Warnings, result.Notes...), nil
}
