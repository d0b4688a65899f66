// Command report times protogen's codecs and their rivals in turns, and prints each
// rival's time over protogen's beside the target for it.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/protogen/protogen/bench/codec"
)

const usage = `Usage: go run ./cmd/report [flags]

Times protogen's codecs beside their rivals and prints the ratios.

Example:
  go run ./cmd/report -workloads 'delta|request' -rivals msgp

Flags:
`

func main() {
	log.SetFlags(0)
	p := plan{workloads: regexp.MustCompile(""), rivals: regexp.MustCompile("")}
	flag.TextVar(p.workloads, "workloads", p.workloads, "time only the workloads whose names match `regexp`")
	flag.TextVar(p.rivals, "rivals", p.rivals, "time only the rivals whose names match `regexp`")
	flag.IntVar(&p.rounds, "rounds", 41, "how many turns each contestant gets")
	flag.DurationVar(&p.turn, "turn", 25*time.Millisecond, "how long a turn lasts")
	write := flag.Bool("write", false, "put the table into docs/performance.md and draw docs/performance.svg")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := run(p, *write); err != nil {
		log.Print("report: ", err)
		os.Exit(2)
	}
}

func run(p plan, write bool) error {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; pick workloads with -workloads", flag.Arg(0))
	case p.rounds < 1 || p.turn <= 0:
		return errors.New("-rounds and -turn must be above 0")
	case write && p.workloads.String()+p.rivals.String() != "":
		return errors.New("-write needs the whole run, without -workloads or -rivals")
	}
	p.needReference = write
	rows, err := p.measure()
	if err != nil {
		return err
	}
	text := table(rows) + "\n" + verdict(rows) + "\n\n" + conditions(p, rows) + "\n"
	if fmt.Print(text); !write {
		return nil
	}
	root, err := codec.Root()
	if err != nil {
		return err
	}
	return publish(filepath.Join(root, "docs"), text, chart(rows))
}
