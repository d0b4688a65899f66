package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/protogen/protogen/gen"
	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/internal/diag"
)

// assumeImports gives c a target for each file that -import names: one with c's own flags, as far as they
// are about no names. In a manifest, linkImports then puts the real target in its place.
func assumeImports(c *gen.Config, dir string, paths map[string]string) error {
	formats := maps.Clone(c.Types)
	maps.DeleteFunc(formats, func(what, _ string) bool { return !strings.HasPrefix(what, "format:") })
	for _, file := range slices.Sorted(maps.Keys(paths)) {
		if c.Imports == nil {
			c.Imports = map[string]*gen.Config{}
		} else if first := c.Imports[paths[file]]; first != nil {
			return cli.Usagef("-import gives %s for both %s and %s; a package comes from one schema", paths[file], first.Schema, file)
		}
		c.Imports[paths[file]] = &gen.Config{
			Schema: targetPath(dir, file), Profile: c.Profile, Tolerant: c.Tolerant,
			AssertFormats: c.AssertFormats, TypedFormats: c.TypedFormats || c.HTTP != "", Types: formats, Refs: c.Refs,
		}
	}
	return nil
}

// linkImports finds each imported schema's target in the manifest, if it is there. That is
// the one whose folder the import path ends with, or is the top of a module.
func linkImports(targets []manifestTarget) (problems diag.Problems) {
	var packages []*generateTarget
	for _, line := range targets {
		if t, ok := line.target.(generateTarget); ok {
			packages = append(packages, &t)
		}
	}
	for _, line := range targets {
		t, _ := line.target.(generateTarget)
		for path, assumed := range t.config.Imports {
			found := slices.DeleteFunc(slices.Clone(packages), func(other *generateTarget) bool {
				return filepath.Clean(other.config.Schema) != filepath.Clean(assumed.Schema)
			})
			generated := len(found)
			found = slices.DeleteFunc(found, func(other *generateTarget) bool {
				return !strings.HasSuffix("/"+path, "/"+filepath.Base(other.out)) && !exists(filepath.Join(other.out, "go.mod"))
			})
			if generated > 0 && len(found) != 1 {
				problems.Addf(line.pos, "cannot import %s: it must end with the -out of exactly one of the targets for %s", path, assumed.Schema)
			}
			if len(found) == 1 {
				t.config.Imports[path] = &found[0].config
			}
		}
	}
	return problems
}
