package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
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

` + sourceHelp,
		Example: `protogen diff HEAD:chat.yaml chat.yaml
protogen diff -json 'v1.json#/$defs/Request' v2.yaml#Request
# In CI, for every target of go.generate:
protogen diff -against origin/main -fail-on new-readers,old-readers,unknown`,
		Setup: func(flags *flag.FlagSet) cli.Run {
			d := &diffCommand{failOn: diff.Kinds}
			flags.BoolVar(&d.json, "json", false, `print {"findings": [...]}`)
			flags.StringVar(&d.against, "against", "", "compare every target of go.generate with what it was at the git revision `REV`")
			flags.Func("fail-on", "the `KINDS` of finding that give status 1, with commas, or none (default all)", d.setFailOn)
			flags.BoolVar(&d.definitions, "definitions", false, "also compare definitions of the same name, even where the root hides their changes")
			flags.BoolVar(&d.noGo, "wire-only", false, "do not compare the generated Go")
			flags.BoolVar(&d.assertFormats, "assert-formats", false, `enforce the "format" keyword`)
			return d.run
		},
	})
}

type diffCommand struct {
	json, definitions, noGo, assertFormats bool
	against                                string
	failOn                                 []diff.Breaks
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

func (d *diffCommand) run(ctx context.Context, env cli.Env, args []string) error {
	var (
		findings []diff.Finding
		err      error
	)
	switch {
	case d.against != "" && len(args) == 0:
		findings, err = d.compareManifest(ctx, env)
	case d.against == "" && len(args) == 2:
		findings, err = d.compareArguments(ctx, env, args[0], args[1])
	default:
		return cli.Usagef("give two schemas, OLD and NEW, or -against REV alone")
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	diff.Sort(findings)
	report := diff.Text(findings)
	if d.json {
		if report, err = diff.JSON(findings); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(env.Stdout, report); err != nil {
		return err
	}
	if slices.ContainsFunc(findings, func(f diff.Finding) bool { return slices.Contains(d.failOn, f.Breaks) }) {
		return cli.ErrFindings
	}
	return nil
}

func (d *diffCommand) compareArguments(ctx context.Context, env cli.Env, oldArg, newArg string) ([]diff.Finding, error) {
	before, err := parseSource(ctx, oldArg)
	if err != nil {
		return nil, err
	}
	after, err := parseSource(ctx, newArg)
	if err != nil {
		return nil, err
	}
	return d.compare(env, before, after)
}

// A diffSide is a source, loaded and planned.
type diffSide struct {
	source
	catalog *catalog.Catalog
	symbols []plan.Symbol
	err     error
}

// eachSide runs f on both sides at once.
func eachSide(sides [2]*diffSide, f func(*diffSide)) *sync.WaitGroup {
	var group sync.WaitGroup
	for _, s := range sides {
		group.Go(func() { f(s) })
	}
	return &group
}

func (d *diffCommand) compare(env cli.Env, oldSource, newSource source) ([]diff.Finding, error) {
	before, after := &diffSide{source: oldSource}, &diffSide{source: newSource}
	sides := [2]*diffSide{before, after}
	eachSide(sides, func(s *diffSide) {
		s.AssertFormats, s.Strict = s.AssertFormats || d.assertFormats, false
		s.catalog, s.err = s.load()
	}).Wait()
	if err := cmp.Or(before.err, after.err); err != nil {
		return nil, err
	}
	// A warning that both sides have is given once, where it can still be acted on.
	before.catalog.Warnings = slices.DeleteFunc(before.catalog.Warnings, func(was diag.Warning) bool {
		return slices.ContainsFunc(after.catalog.Warnings, func(now diag.Warning) bool { return now.Message == was.Message })
	})
	warnOf(env, before.catalog)
	warnOf(env, after.catalog)
	// A part of one document and the whole of another are not versions of one package.
	if d.noGo || (before.pointer == "") != (after.pointer == "") {
		return d.compareWire(env, before, after), nil
	}
	// Two versions of a file often have different names, which the root's type must not follow.
	if d.against == "" && after.pointer == "" && !after.catalog.Library && !before.catalog.Library &&
		(before.catalog.Root.Title == "" || after.catalog.Root.Title == "") {
		before.Name = rootTypeName(before.catalog, after.catalog)
		after.Name = before.Name
	}
	planning := eachSide(sides, func(s *diffSide) { s.symbols, s.err = s.exportedSymbols() })
	findings := d.compareWire(env, before, after)
	planning.Wait()
	return append(findings, compareGo(env, before, after)...), nil
}

// compareWire compares the messages, and says so where a lenient root hides a change to a definition.
func (d *diffCommand) compareWire(env cli.Env, before, after *diffSide) []diff.Finding {
	definitions := d.definitions || len(after.Select) > 0
	findings := diff.Wire(before.catalog, after.catalog, definitions)
	if findings == nil && !definitions && !after.catalog.Library && after.catalog.Defs != nil {
		if hidden := diff.Wire(before.catalog, after.catalog, true); hidden != nil {
			fmt.Fprintln(env.Stderr, diag.Printable(fmt.Sprintf(
				"%s: note: the root accepts the same messages, but a definition that has a codec of its own differs; -definitions shows how", hidden[0].New)))
		}
	}
	return findings
}

// compareGo compares two planned sides. A side that generates no Go is a result, not a failure.
func compareGo(env cli.Env, before, after *diffSide) []diff.Finding {
	oldRoot, newRoot := diff.PlaceOf(before.catalog.Root), diff.PlaceOf(after.catalog.Root)
	switch {
	case before.err != nil:
		fmt.Fprintln(env.Stderr, diag.Printable("OLD generates no Go, so go-api is not compared: "+firstLine(before.err)))
		return nil
	case after.err != nil:
		return []diff.Finding{{
			Rule: "go-package-removed", Breaks: diff.GoAPI, Message: "NEW generates no Go: " + firstLine(after.err), Old: oldRoot, New: newRoot,
		}}
	}
	return diff.Go(diff.Package{Symbols: before.symbols, Root: oldRoot}, diff.Package{Symbols: after.symbols, Root: newRoot})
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

func firstLine(err error) string {
	if problems, ok := errors.AsType[diag.Problems](err); ok {
		return problems[0].Error()
	}
	return err.Error()
}
