package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/revision"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/golang/plan"
	"github.com/protogen/protogen/internal/schema/catalog"
	"github.com/protogen/protogen/internal/schema/load"
)

const sourceHelp = `A schema is FILE, or FILE#/pointer or FILE#Definition for a part of it. With REV: in front
it is read from git, where a path starts at the top of the repository, or with ./ here.`

// A source is a schema as a command line names it.
type source struct {
	gen.Config
	// pointer is what follows the #, and revision what comes before the colon.
	pointer, revision string
}

// fileSource reads FILE#/pointer. A file whose own name has a # is taken whole.
func fileSource(arg string) source {
	s := source{Config: gen.Config{Schema: arg, ReadFile: readSchema}}
	for i, r := range arg {
		if r == '#' && !exists(arg) && (strings.HasPrefix(arg[i:], "#/") || !strings.Contains(arg[i:], "/")) {
			s.Schema, s.pointer = arg[:i], arg[i+1:]
			break
		}
	}
	return s
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// parseSource reads [REV:]FILE[#/pointer].
func parseSource(ctx context.Context, arg string) (source, error) {
	s := fileSource(arg)
	name, path, ok := strings.Cut(s.Schema, ":")
	if !ok || exists(s.Schema) || filepath.VolumeName(s.Schema) != "" {
		return s, nil
	}
	rev, err := revision.Open(ctx, name)
	if err != nil {
		return s, fmt.Errorf("%s is not a file, and %w", s.Schema, err)
	}
	s.Schema, s.ReadFile, s.revision = rev.Local(path), rev.ReadFile, name
	return s, nil
}

// loadOptions returns the options with which the generator would read the schema.
func (s source) loadOptions() load.Options {
	return load.Options{ReadFile: s.ReadFile, Select: s.selection(), AssertFormats: s.AssertFormats, Refs: s.Refs, Patches: s.Patches, RPC: s.RPC}
}

// load reads the schema. Its places name the revision, if there is one.
func (s source) load() (*catalog.Catalog, error) {
	options := s.loadOptions()
	if strings.HasPrefix(s.pointer, "/") {
		options.Pointer, options.Select = s.pointer, nil
	}
	d, err := load.File(s.Schema, options)
	if err != nil && s.revision != "" {
		return nil, fmt.Errorf("at %s: %w", s.revision, err)
	} else if err != nil {
		return nil, err
	}
	if d.Root == nil && s.pointer != "" {
		d.Root, d.Defs = d.Defs[0], nil
	}
	c := catalog.New(d)
	for _, p := range c.All {
		s.nameRevision(&p.Pos)
	}
	return c, nil
}

// exportedSymbols returns those of the package that the schema generates. It loads a document
// of its own, since a plan and a catalog each change theirs.
func (s source) exportedSymbols() ([]plan.Symbol, error) {
	d, err := load.File(s.Schema, s.loadOptions())
	if err != nil {
		return nil, err
	}
	p, err := plan.Make(d, planOptions(s.Config))
	if err != nil {
		return nil, err
	}
	symbols := p.Symbols()
	for i := range symbols {
		s.nameRevision(&symbols[i].Pos)
	}
	return symbols, nil
}

func (s source) nameRevision(pos *diag.Pos) {
	if s.revision != "" && pos.File != "" {
		pos.File = s.revision + ":" + filepath.ToSlash(pos.File)
	}
}

// selection returns the pointer or the selected definitions, as the generator takes them.
func (s source) selection() []string {
	switch {
	case s.pointer == "":
		return s.Select
	case s.pointer[0] == '/':
		return []string{"#" + s.pointer}
	}
	return []string{s.pointer}
}

// loadArgument loads the schema that a command's first argument names, and prints its warnings.
func loadArgument(ctx context.Context, env cli.Env, args []string, assertFormats bool) (*catalog.Catalog, error) {
	if len(args) == 0 {
		return nil, cli.Usagef("a schema is required")
	}
	s, err := parseSource(ctx, args[0])
	if err != nil {
		return nil, err
	}
	s.AssertFormats = assertFormats
	c, err := s.load()
	if err == nil {
		warnOf(env, c)
	}
	return c, err
}

func warnOf(env cli.Env, c *catalog.Catalog) {
	for _, warning := range c.Warnings {
		fmt.Fprintln(env.Stderr, warning)
	}
}
