package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/output"
	"github.com/protogen/protogen/internal/diag"
	"github.com/protogen/protogen/internal/textfile"
)

// A target is a line of a manifest, or a command line, that makes files.
type target interface {
	// build makes the files in memory. Each warning is a line, and repeats are folded unless verbose is set.
	build(verbose bool) (out output.Set, warnings []string, err error)
}

// A targetFunc makes a target once its flags are parsed. Relative paths start at dir: see targetPath.
// args are the words that are not flags.
type targetFunc func(dir string, args []string) (target, error)

// targetKinds maps the first word of a manifest line to the function that declares its flags.
// A line that starts with a flag is a generate target. Each kind adds itself from its own file.
var targetKinds = map[string]func(*flag.FlagSet) targetFunc{}

// targetPath returns a target's path as seen from the working directory.
func targetPath(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// readSchema reads a schema or manifest. It refuses what is too large, and devices and pipes, which may never end.
func readSchema(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		err = errors.Unwrap(err)
	case info.IsDir():
		err = errors.New("it is a folder")
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > textfile.MaxBytes:
		err = fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), textfile.MaxBytes)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "cannot read", Path: path, Err: err}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, textfile.MaxBytes+1)) // a file that grows is still refused, by doc.Parse
}

// listFiles returns the names in dir that are no folder.
func listFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

// buildTargets builds every target and then writes all their files, or none.
func buildTargets(ctx context.Context, env cli.Env, targets ...target) error {
	_, changes, err := compareTargets(ctx, env, targets)
	if err != nil {
		return err
	}
	if err := output.Apply(deferRemovals(changes)); err != nil {
		return err
	}
	for _, c := range changes {
		if c.State == output.LeftOver && !isSelfRemoving(c) {
			fmt.Fprintln(env.Stderr, diag.Printable("removed "+c.Path+", which is no longer generated"))
		}
	}
	return nil
}

// compareTargets builds the targets in memory, prints their warnings, and returns what they want
// and how the disk differs from that. Its error holds that of every target.
func compareTargets(ctx context.Context, env cli.Env, targets []target) (sets []output.Set, changes []output.Change, err error) {
	if os.Getenv("GOGC") == "" {
		// Most of what a build allocates lives to its end, so collecting as often as usual costs a fifth of the time and frees little.
		defer debug.SetGCPercent(debug.SetGCPercent(300))
	}
	owners := map[string]target{}
	for _, t := range targets {
		set, warnings, buildErr := t.build(env.Verbose)
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		for _, warning := range warnings {
			fmt.Fprintln(env.Stderr, diag.Printable(warning))
		}
		if buildErr == nil {
			buildErr = claimOutput(owners, t, set)
		}
		var differences []output.Change
		if buildErr == nil {
			differences, buildErr = set.Compare()
		}
		sets, changes = append(sets, set), append(changes, differences...)
		err = errors.Join(err, locateInManifest(t, buildErr))
	}
	return sets, changes, err
}

func claimOutput(owners map[string]target, t target, set output.Set) error {
	for _, claim := range set.Claims() {
		if first, ok := owners[claim].(manifestTarget); ok {
			return fmt.Errorf("the target on line %d has the same output in %s; give each target its own -out", first.pos.Line, set.Dir)
		}
		owners[claim] = t
	}
	return nil
}
