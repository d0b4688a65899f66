// Pictl reads and writes streams of the Pi agent protocol, and talks to its servers.
//
// Run "pictl -h" for the commands.
package main

import "github.com/protogen/protogen/internal/command/cli"

// Each command adds itself from its own file.
var program = &cli.Program{
	Name:    "pictl",
	Help:    "Pictl reads and writes streams of the Pi agent protocol, and talks to its servers.",
	Example: `echo '{"type":"hello","version":8}' | pictl encode -from client | pictl decode -from client`,
}

func main() { program.Main() }

func init() { program.Add(cli.Version(program.Name)) }
