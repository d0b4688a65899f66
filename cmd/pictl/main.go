// Pictl prompts the Pi coding agent. It also reads and writes streams of Pi's binary protocol, and talks to its servers.
//
// Run "pictl -h" for the commands.
package main

import "github.com/protogen/protogen/internal/command/cli"

// Each command adds itself from its own file.
var program = &cli.Program{
	Name: "pictl",
	Help: `Pictl prompts the Pi coding agent with "pictl prompt". The other commands are for Pi's binary protocol,
which Pi had until version 0.85.1: they read and write its streams, and talk to its servers.`,
	Example: `pictl prompt 'What does main.go do?'
echo '{"type":"hello","version":8}' | pictl encode -from client | pictl decode -from client`,
}

func main() { program.Main() }

func init() { program.Add(cli.Version(program.Name)) }
