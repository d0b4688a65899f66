package cli

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

func (p *Program) help(w io.Writer) {
	fmt.Fprintf(w, "%s\n\nUsage:\n  %s COMMAND [flags] [arguments]\n\nCommands:\n", strings.TrimSpace(p.Help), p.Name)
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, name := range p.Names() {
		fmt.Fprintf(table, "  %s\t%s\n", name, p.commands[name].Summary)
	}
	table.Flush()
	example(w, p.Example)
	fmt.Fprintf(w, "\nRun '%s COMMAND -h' for a command's flags. Exit status: 0 fine, 1 findings, 2 failure.\n", p.Name)
}

func (c Command) help(w io.Writer, program string, flags *flag.FlagSet) {
	fmt.Fprintf(w, "%s\n\nUsage:\n  %s\n", strings.TrimSpace(c.Help), strings.TrimSpace(program+" "+c.Name+" "+c.Usage))
	var defaults strings.Builder
	listed := NewFlagSet()
	flags.VisitAll(func(f *flag.Flag) {
		if f.Usage != "" {
			listed.Var(f.Value, f.Name, f.Usage)
			listed.Lookup(f.Name).DefValue = f.DefValue
		}
	})
	listed.SetOutput(&defaults)
	listed.PrintDefaults()
	if defaults.Len() > 0 {
		fmt.Fprintf(w, "\nFlags:\n%s", &defaults)
	}
	example(w, c.Example)
}

func example(w io.Writer, text string) {
	fmt.Fprint(w, "\nExample:\n")
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		fmt.Fprintf(w, "  %s\n", line)
	}
}
