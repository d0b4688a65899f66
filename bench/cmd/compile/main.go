//go:build unix

// Command compile prints what generated code costs to compile and link, beside the code of a release.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"text/tabwriter"

	"github.com/protogen/protogen/bench/codec"
)

const usage = `Usage: go run ./cmd/compile [flags]

Generates a schema with this checkout and with a release, and prints the CPU time and memory
that each package takes to compile, and the size of programs that use it.

Example:
  go run ./cmd/compile -schema acp.schema.json -large

Flags:
`

type settings struct {
	schema, codecs, constant, release string
	rounds                            int
	large                             bool
}

func main() {
	log.SetFlags(0)
	var s settings
	if shared := os.Getenv("PROTOGEN_SHARED"); shared != "" {
		s.schema = filepath.Join(shared, "outside", "protocols", "acp.schema.json")
	}
	flag.StringVar(&s.schema, "schema", s.schema, "the schema, as a JSON `file`; the other defaults suit ACP's")
	flag.StringVar(&s.codecs, "codecs", "AgentRequest,ClientRequest,SessionNotification", "the `types` for -codecs; a program uses the last")
	flag.StringVar(&s.constant, "constant", "RoleUser", "the `name` of an enum's constant, which a program uses alone")
	flag.StringVar(&s.release, "release", "6a54587", "the `commit` to compare with")
	flag.IntVar(&s.rounds, "rounds", 1, "how often each package is compiled; the least figures count")
	flag.BoolVar(&s.large, "large", false, "also compile five renamed copies of the schema as one package")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := s.run(os.Stdout); err != nil {
		log.Print("compile: ", err)
		os.Exit(2)
	}
}

func (s settings) run(out io.Writer) (err error) {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; name the schema with -schema", flag.Arg(0))
	case s.schema == "":
		return errors.New("name a schema with -schema, or set PROTOGEN_SHARED")
	case s.rounds < 1:
		return errors.New("-rounds must be above 0")
	}
	dir, err := os.MkdirTemp("", "protogen-compile")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	targets, err := s.targets(dir)
	if err != nil {
		return err
	}
	for range s.rounds {
		for _, t := range targets {
			if err := t.compile(); err != nil {
				return err
			}
		}
	}
	for _, t := range targets {
		if err := t.link(s); err != nil {
			return err
		}
	}
	return printTable(out, targets)
}

// targets generates the packages under dir. The release's is first.
func (s settings) targets(dir string) ([]*target, error) {
	checkout, err := codec.Root()
	if err != nil {
		return nil, err
	}
	release := filepath.Join(dir, "release")
	if err := extract(checkout, s.release, release); err != nil {
		return nil, err
	}
	targets := []*target{
		{name: "release " + s.release, source: release, schema: s.schema},
		{name: "this checkout", source: checkout, schema: s.schema},
		{name: "with -codecs", source: checkout, schema: s.schema, codecs: s.codecs},
	}
	if s.large {
		large := filepath.Join(dir, "large.json")
		if err := writeCopies(s.schema, large); err != nil {
			return nil, err
		}
		targets = append(targets,
			&target{name: "five copies", source: checkout, schema: large, large: true},
			&target{name: "five copies with -codecs", source: checkout, schema: large, codecs: s.codecs, large: true})
	}
	for i, t := range targets {
		if err := t.generate(filepath.Join(dir, fmt.Sprint("module", i))); err != nil {
			return nil, err
		}
	}
	return targets, nil
}

func printTable(out io.Writer, targets []*target) error {
	w := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	fmt.Fprintln(w, "| Package\t| CPU\t| Times less\t| Memory\t| Share\t| Program with one enum\t| With one codec\t|")
	fmt.Fprintln(w, "| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t|")
	release := targets[0]
	for _, t := range targets {
		faster, share := "", ""
		if t != release && !t.large {
			faster, share = fmt.Sprintf("%.2f", float64(release.cpu)/float64(t.cpu)), fmt.Sprintf("%d%%", 100*t.memory/release.memory)
		}
		fmt.Fprintf(w, "| %s\t| %.1f s\t| %s\t| %d MB\t| %s\t| %.2f MB\t| %.2f MB\t|\n",
			t.name, t.cpu.Seconds(), faster, t.memory/1e6, share, float64(t.enumSize)/1e6, float64(t.codecSize)/1e6)
	}
	return w.Flush()
}
