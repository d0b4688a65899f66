package cli

import (
	"context"
	"flag"
	"fmt"
	"runtime/debug"
)

// Version returns the version command of a program.
func Version(program string) Command {
	return Command{
		Name:    "version",
		Summary: "print the version",
		Help:    "Version prints the module version that this program was built from, and the Go version.",
		Example: program + " version",
		Setup: func(*flag.FlagSet) Run {
			return func(_ context.Context, env Env, args []string) error {
				if err := NoArgs(args); err != nil {
					return err
				}
				version := "(unknown)"
				if info, ok := debug.ReadBuildInfo(); ok {
					module := &info.Main
					if module.Replace != nil {
						module = module.Replace
					}
					version = module.Version + " " + info.GoVersion
				}
				_, err := fmt.Fprintln(env.Stdout, program, version)
				return err
			}
		},
	}
}
