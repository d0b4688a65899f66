package main

import (
	"flag"
	"slices"

	"github.com/protogen/protogen/gen"
)

// loadFlags declares the flags that say how a schema is read, which every command that reads one takes.
// Once they are parsed, finish makes their paths start at dir: see targetPath.
func loadFlags(flags *flag.FlagSet, c *gen.Config) (finish func(dir string)) {
	flags.Func("ref", "`URL=PATH` reads a URL from a file, or all that start with it from a folder; may be repeated", addPairs(&c.Refs, "URL=PATH"))
	flags.Func("patch", "apply the JSON Patch in `FILE` to the schema before reading it; may be repeated", func(path string) error {
		c.Patches = append(c.Patches, path)
		return nil
	})
	flags.StringVar(&c.RPC, "rpc", "", "the method `TABLE`: a file, or mcp, acp or dap to derive it from that protocol's schema")
	return func(dir string) {
		for url, path := range c.Refs {
			c.Refs[url] = targetPath(dir, path)
		}
		for i, path := range c.Patches {
			c.Patches[i] = targetPath(dir, path)
		}
		if !slices.Contains([]string{"", "mcp", "acp", "dap"}, c.RPC) {
			c.RPC = targetPath(dir, c.RPC)
		}
	}
}
