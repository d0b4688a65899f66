package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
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
	// unversioned holds the files that were read from the disk, since no revision has them.
	unversioned map[string]bool
	// asTheyTravel asks for whole operations, whose requests and responses each have schemas of their own.
	asTheyTravel bool
}

// sourceFlags declares the flags that say how a schema is read. Once they are
// parsed, the result returns them with paths that start at dir: see targetPath.
func sourceFlags(flags *flag.FlagSet) func(dir string) gen.Config {
	c := gen.Config{ReadFile: readSchema, ReadDir: listFiles}
	flags.BoolVar(&c.AssertFormats, "assert-formats", false, `enforce the "format" keyword`)
	finish := loadFlags(flags, &c)
	return func(dir string) gen.Config {
		finish(dir)
		return c
	}
}

// fileSource reads FILE#/pointer. A file whose own name has a # is taken whole.
func fileSource(arg string, c gen.Config) source {
	c.Schema = arg
	s := source{Config: c}
	for i, r := range arg {
		if r == '#' && !exists(arg) && (strings.HasPrefix(arg[i:], "#/") || !strings.Contains(arg[i:], "/") || isFile(arg[:i])) {
			s.Schema, s.pointer = arg[:i], arg[i+1:]
			break
		}
	}
	return s
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// parseSource reads [REV:]FILE[#/pointer].
func parseSource(ctx context.Context, arg string, c gen.Config) (source, error) {
	s := fileSource(arg, c)
	name, path, ok := strings.Cut(s.Schema, ":")
	if !ok || exists(s.Schema) || filepath.VolumeName(s.Schema) != "" {
		return s, nil
	}
	rev, err := revision.Open(ctx, name)
	if err != nil {
		return s, fmt.Errorf("%s is not a file, and %w", s.Schema, err)
	}
	s.Schema = rev.Local(path)
	if _, err := rev.ReadFile(s.Schema); errors.Is(err, revision.ErrNoHistory) {
		return s, fmt.Errorf("at %s: %s: %w", name, path, err)
	}
	return s.at(rev), nil
}

// at returns s as it was at a revision. A file of which git has no history is read from
// the disk, and so is one that a flag names and the revision lacks.
func (s source) at(rev *revision.Revision) source {
	s.revision, s.unversioned = rev.Name, map[string]bool{}
	onDisk := func(path string, err error) bool {
		return errors.Is(err, revision.ErrNoHistory) || (errors.Is(err, fs.ErrNotExist) && s.flagNames(path))
	}
	s.ReadFile = func(path string) ([]byte, error) {
		data, gitErr := rev.ReadFile(path)
		if !onDisk(path, gitErr) {
			return data, gitErr
		}
		data, err := readSchema(path)
		if err == nil && errors.Is(gitErr, revision.ErrNoHistory) {
			s.unversioned[path] = true
		}
		return data, err
	}
	s.ReadDir = func(dir string) ([]string, error) {
		if names, err := rev.ListFiles(dir); !onDisk(dir, err) {
			return names, err
		}
		return listFiles(dir)
	}
	return s
}

// flagNames reports whether -patch, -rpc or -ref names path, or a folder that holds it and not the schema.
func (s source) flagNames(path string) bool {
	within := func(dir, path string) bool {
		rest, err := filepath.Rel(dir, path)
		return err == nil && filepath.IsLocal(rest)
	}
	return slices.ContainsFunc(slices.AppendSeq(append([]string{s.RPC}, s.Patches...), maps.Values(s.Refs)), func(named string) bool {
		return named != "" && within(named, path) && !within(named, s.Schema)
	})
}

// loadOptions returns the options with which the generator would read the schema.
func (s source) loadOptions() load.Options {
	return load.Options{
		ReadFile: s.ReadFile, ReadDir: s.ReadDir, Select: s.selection(), AssertFormats: s.AssertFormats, Refs: s.Refs, Patches: s.Patches, RPC: s.RPC,
		AsTheyTravel: s.asTheyTravel, WholeOperations: s.asTheyTravel,
	}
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
	if d.Root == nil && s.pointer != "" && d.Defs != nil { // a method's name selects no definition
		d.Root, d.Defs = d.Defs[0], nil
	}
	c := catalog.New(d)
	for _, p := range c.All {
		s.nameRevision(&p.Pos)
	}
	for _, e := range c.Exchanges {
		s.nameRevision(&e.Pos)
	}
	if c.RPC != nil {
		s.nameRevision(&c.RPC.Pos)
		for _, m := range c.RPC.Methods {
			s.nameRevision(&m.Pos)
		}
	}
	return c, nil
}

// exportedSymbols returns those of the package that the schema generates. It loads a document
// of its own, since a plan and a catalog each change theirs.
func (s source) exportedSymbols() ([]plan.Symbol, error) {
	s.Select = s.selection()
	p, err := gen.Plan(s.Config)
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
func loadArgument(ctx context.Context, env cli.Env, args []string, config gen.Config) (*catalog.Catalog, error) {
	if len(args) == 0 {
		return nil, cli.Usagef("a schema is required")
	}
	s, err := parseSource(ctx, args[0], config)
	if err != nil {
		return nil, err
	}
	c, err := s.load()
	if err == nil {
		warnOf(env, c)
	}
	return c, err
}

// notef prints a line that is no part of a command's result.
func notef(env cli.Env, format string, args ...any) {
	fmt.Fprintln(env.Stderr, diag.Printable(fmt.Sprintf(format, args...)))
}

func warnOf(env cli.Env, c *catalog.Catalog) {
	for _, warning := range c.Warnings.Lines(env.Verbose) {
		fmt.Fprintln(env.Stderr, warning)
	}
}
