// Protogen turns a message schema into a Go package with typed, validating codecs.
//
// With no arguments it builds every target of the nearest go.generate file, so a package needs only
//
//	//go:generate go tool protogen
//
// Run "protogen -h" for the commands.
package main

import "github.com/protogen/protogen/internal/command/cli"

// Each command adds itself from its own file.
var program = &cli.Program{
	Name:    "protogen",
	Verbose: "list every warning, and not only the first of each kind",
	Help: `Protogen turns a message schema into a Go package with typed, validating codecs.
With no command it builds every target of the nearest go.generate file: one target
a line, written as the flags of "protogen generate". "protogen -v" lists every warning.`,
	Example: `echo '-schema chat.yaml -out chat' > go.generate
protogen`,
}

func main() { program.Main() }

func init() { program.Add(cli.Version(program.Name)) }
