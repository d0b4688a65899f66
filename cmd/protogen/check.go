package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/command/manifest"
	"github.com/protogen/protogen/internal/command/output"
	"github.com/protogen/protogen/internal/diag"
)

func init() {
	program.Add(cli.Command{
		Name:    "check",
		Summary: "report generated files that are stale, missing or left over",
		Help: `Check builds every target of the nearest go.generate in memory and compares the result with
the disk. It names each file that is stale, missing or left over, shows a unified diff for the
stale ones, and then exits with status 1. It writes nothing.`,
		Example: "# In CI:\ngo tool protogen check",
		Setup:   func(*flag.FlagSet) cli.Run { return checkManifest },
	})
}

func checkManifest(ctx context.Context, env cli.Env, args []string) error {
	if err := cli.NoArgs(args); err != nil {
		return err
	}
	dir, targets, err := nearestManifest()
	if err != nil {
		return err
	}
	sets, changes, err := compareTargets(ctx, env, targets)
	if err != nil {
		return err
	}
	for _, stray := range strayPackages(dir, sets) {
		notef(env, "warning: %s holds generated code that no target writes; delete it or add its target to %s", stray, manifest.Name)
	}
	if changes = slices.DeleteFunc(changes, isSelfRemoving); len(changes) == 0 {
		return nil
	}
	for _, c := range changes {
		fmt.Fprintln(env.Stdout, diag.Printable(c.String()))
		if c.State == output.Stale {
			fmt.Fprint(env.Stdout, cli.PrintableText(c.Diff()))
		}
	}
	return cli.Findings(errors.New(`the output is out of date; run "protogen" to bring it up to date`))
}

// strayPackages returns the folders below root that hold protogen's Go files and are no target's output,
// as after a change of -out. Another command may own them, so they are never removed.
func strayPackages(root string, sets []output.Set) (strays []string) {
	wanted := map[string]bool{}
	for _, set := range sets {
		if set.Sweep != "" {
			wanted[output.RealPath(set.Dir)] = true
		}
	}
	// The search is advice: what cannot be read is passed over.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, _ error) error {
		switch dir := filepath.Dir(path); {
		case entry == nil || path == root:
		case entry.IsDir() && outsideManifest(path):
			return filepath.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, ".gen.go") && !slices.Contains(strays, dir) && !wanted[output.RealPath(dir)]:
			if content, _ := os.ReadFile(path); gen.IsGenerated(content) {
				strays = append(strays, dir)
			}
		}
		return nil
	})
	return strays
}

// outsideManifest reports whether dir is skipped by the go command, or is a module or has a manifest of its own.
func outsideManifest(dir string) bool {
	name := filepath.Base(dir)
	if name[0] == '.' || name[0] == '_' || slices.Contains([]string{"testdata", "vendor", "node_modules"}, name) {
		return true
	}
	return slices.ContainsFunc([]string{manifest.Name, "go.mod"}, func(marker string) bool {
		_, err := os.Lstat(filepath.Join(dir, marker))
		return err == nil
	})
}
