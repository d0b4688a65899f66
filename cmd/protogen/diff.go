package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/manifest"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/internal/tools/diff"
)

func init() {
	program.Add(cli.Command{
		Name:    "diff",
		Usage:   "[flags] OLD NEW | [flags] -against REV",
		Summary: "prove what a change to a schema breaks",
		Help: `Diff compares which messages two schemas accept, and the Go packages they generate.
Each finding says whom it breaks:

  new-readers  OLD accepts a message that NEW rejects; the finding shows one
  old-readers  NEW accepts a message that OLD rejects; the finding shows one
  go-api       a generated name or type changes
  unknown      the change is neither proved safe nor shown to break

The messages of an API document or a method table are judged in the direction that they travel.

` + sourceHelp,
		Example: `protogen diff HEAD:chat.yaml chat.yaml
protogen diff -json 'v1.json#/$defs/Request' v2.yaml#Request
# In CI, for every target of go.generate:
protogen diff -against origin/main -fail-on new-readers,old-readers,unknown`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			d := &diffCommand{failOn: diff.Kinds}
			flags.BoolVar(&d.json, "json", false, `print {"findings": [...]}`)
			flags.StringVar(&d.against, "against", "", "compare every target of go.generate with what it was at the git revision `REV`, which may be main...HEAD")
			flags.Func("fail-on", "the `KINDS` of finding that give status 1, with commas, or none (default all)", d.setFailOn)
			flags.BoolVar(&d.definitions, "definitions", false, "also compare definitions of the same name, even where the root hides their changes")
			flags.BoolVar(&d.noGo, "wire-only", false, "do not compare the generated Go")
			flags.StringVar(&d.first, "first", "", "the `SIDE` that gets NEW first, or any (default an API document's server, and for a method table any)")
			tolerant := flags.Bool("tolerant", false, "take both sides for generated with -tolerant")
			typedFormats := flags.Bool("typed-formats", false, "take both sides for generated with -typed-formats")
			editionFlag(flags)
			reading := sourceFlags(flags)
			return func(ctx context.Context, env cli.Env, args []string) error {
				d.env, d.given = env, reading(".")
				d.given.Tolerant, d.given.TypedFormats = *tolerant, *typedFormats
				return d.run(ctx, args)
			}
		},
	})
}

type diffCommand struct {
	env                     cli.Env
	json, definitions, noGo bool
	against, first          string
	failOn                  []diff.Breaks
	// given holds what the flags say about the schemas of both sides.
	given gen.Config

	findings []diff.Finding
	// skipped has a line for each target or file that could not be compared.
	skipped []string
	// sides holds those of each method table and API document that was compared.
	sides []string
}

func (d *diffCommand) setFailOn(list string) error {
	d.failOn = nil
	for word := range strings.SplitSeq(list, ",") {
		switch kind := diff.Breaks(strings.TrimSpace(word)); {
		case kind == "all":
			d.failOn = append(d.failOn, diff.Kinds...)
		case slices.Contains(diff.Kinds, kind):
			d.failOn = append(d.failOn, kind)
		case kind != "none":
			return fmt.Errorf("%q is not new-readers, old-readers, unknown, go-api, all or none", word)
		}
	}
	return nil
}

func (d *diffCommand) run(ctx context.Context, args []string) error {
	var err error
	switch {
	case d.against == "" && len(args) == 2:
		err = d.compareArguments(ctx, args[0], args[1])
	case d.against == "" || len(args) > 0:
		return cli.Usagef("give two schemas, OLD and NEW, or -against REV alone")
	case d.given.Refs != nil || d.given.Patches != nil || d.given.RPC != "":
		return cli.Usagef("with -against, each target takes -ref, -patch and -rpc from its line of %s", manifest.Name)
	default:
		err = d.compareManifest(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil && d.findings == nil:
		return err
	case err == nil && d.first != "" && d.first != diff.AnySide && !slices.Contains(d.sides, d.first):
		return cli.Usagef("-first takes %s here, not %q", strings.Join(append(slices.Compact(slices.Sorted(slices.Values(d.sides))), diff.AnySide), " or "), d.first)
	}
	// What the other targets show is worth printing, though one has failed.
	if err := cmp.Or(d.print(diff.NewReport(d.findings, d.skipped...)), err); err != nil {
		return err
	}
	if slices.ContainsFunc(d.findings, func(f diff.Finding) bool { return slices.Contains(d.failOn, f.Breaks) }) {
		return cli.ErrFindings
	}
	return nil
}

func (d *diffCommand) print(report diff.Report) (err error) {
	text := report.String()
	if d.json {
		if text, err = report.JSON(); err != nil {
			return err
		}
	}
	_, err = io.WriteString(d.env.Stdout, text)
	return err
}

func (d *diffCommand) compareArguments(ctx context.Context, oldArg, newArg string) error {
	oldSource, err := parseSource(ctx, oldArg, d.given)
	if err != nil {
		return err
	}
	newSource, err := parseSource(ctx, newArg, d.given)
	if err != nil {
		return err
	}
	before, after := d.loadPair(oldSource, newSource)
	if err := cmp.Or(before.err, after.err); err != nil {
		return err
	}
	// Two versions of a file often have different names, which the root's type must not follow.
	if after.pointer == "" && !after.catalog.Library && !before.catalog.Library && (before.catalog.Root.Title == "" || after.catalog.Root.Title == "") {
		before.Name = rootTypeName(before.catalog, after.catalog)
		after.Name = before.Name
	}
	// A part of one document and the whole of another are not versions of one package.
	d.comparePair(ctx, before, after, (before.pointer == "") == (after.pointer == ""))
	return nil
}

// rootTypeName returns a name that no definition of either document has.
func rootTypeName(before, after *catalog.Catalog) string {
	name := "Root"
	for slices.ContainsFunc(slices.Concat(before.All, after.All), func(p *model.Schema) bool {
		return strings.EqualFold(p.Name, name) || p.GoName == name
	}) {
		name += "Schema"
	}
	return name
}
