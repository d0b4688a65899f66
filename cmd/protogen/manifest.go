package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/manifest"
	"github.com/protogen/protogen/internal/diag"
)

func init() {
	program.Default = func(ctx context.Context, env cli.Env, _ []string) error {
		_, targets, err := nearestManifest()
		if err != nil {
			return err
		}
		return buildTargets(ctx, env, targets...)
	}
}

// A manifestTarget is a target and the place of its line.
type manifestTarget struct {
	target
	pos diag.Pos
}

// locateInManifest gives err the place of t's line, unless it has places of its own.
func locateInManifest(t target, err error) error {
	line, ok := t.(manifestTarget)
	if !ok || err == nil || cli.HasPlace(err) {
		return err
	}
	return diag.Problemf(line.pos, "%v", err)
}

// nearestManifest returns the folder and the targets of the manifest that governs the working directory.
func nearestManifest() (dir string, _ []target, _ error) {
	path, err := manifest.Find(".")
	if errors.Is(err, manifest.ErrNotFound) {
		return "", nil, cli.Usagef("%w; write one with a line such as: -schema chat.yaml -out chat", err)
	}
	if err != nil {
		return "", nil, err
	}
	data, err := readSchema(path)
	if err != nil {
		return "", nil, err
	}
	lines, err := manifestTargets(path, data, false)
	if err == nil && len(lines) == 0 {
		err = fmt.Errorf("%s has no targets; add a line such as: -schema chat.yaml -out chat", path)
	}
	targets := make([]target, len(lines))
	for i, line := range lines {
		targets[i] = line
	}
	return filepath.Dir(path), targets, err
}

// manifestTargets reads a manifest. past is set for that of an earlier commit.
func manifestTargets(path string, data []byte, past bool) ([]manifestTarget, error) {
	lines, err := manifest.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if past {
		lines = withoutEditions(lines)
	}
	var targets []manifestTarget
	var problems diag.Problems
	for _, line := range lines {
		if line[0].Text == "edition" {
			if err := checkEdition(strings.Join(line[1:].Args(), " ")); err != nil {
				problems.Addf(line[0].Pos, "%v", err)
			}
			continue
		}
		t, pos, err := parseTarget(filepath.Dir(path), line)
		if err != nil {
			problems.Addf(pos, "%v", err)
			continue
		}
		targets = append(targets, manifestTarget{t, pos})
	}
	return targets, append(problems, linkImports(targets)...).Err()
}

// parseTarget returns a line's target and place, or an error and the place of the word at fault.
func parseTarget(dir string, line manifest.Line) (target, diag.Pos, error) {
	pos, kind := line[0].Pos, "generate"
	if !strings.HasPrefix(line[0].Text, "-") {
		kind, line = line[0].Text, line[1:]
	}
	declare, ok := targetKinds[kind]
	if !ok {
		kinds := slices.Sorted(maps.Keys(targetKinds))
		return nil, pos, fmt.Errorf("a line starts with a flag or with %s, not %q%s", strings.Join(kinds, " or "), kind, diag.Suggest(kind, kinds))
	}
	flags := cli.NewFlagSet()
	finish := declare(flags)
	args, err := cli.Parse(flags, line.Args())
	if fault, ok := errors.AsType[*cli.ArgError](err); ok {
		return nil, line[fault.Index].Pos, err
	}
	for _, name := range []string{"schema", "out"} {
		// Elsewhere than on Windows a backslash would silently become part of a name.
		if f := flags.Lookup(name); f != nil && strings.Contains(f.Value.String(), `\`) {
			return nil, pos, fmt.Errorf(`-%s has a \; write paths with /, which works on every system, and quote those with spaces`, name)
		}
	}
	t, err := finish(dir, args)
	if err != nil && len(args) > 0 {
		pos = line[slices.Index(line.Args(), args[0])].Pos
	}
	return t, pos, err
}
