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
	"github.com/protogen/protogen/bench/jsoncodec"
)

const usage = `Usage: go run ./cmd/report [flags]

Times protogen's codecs beside their rivals and prints the ratios. The JSON table has six
more workloads where PROTOGEN_SHARED names the folder that holds them.

Example:
  go run ./cmd/report -workloads 'delta|request' -rivals msgp

Flags:
`

func main() {
	log.SetFlags(0)
	p := plan{workloads: regexp.MustCompile(""), rivals: regexp.MustCompile("")}
	flag.TextVar(p.workloads, "workloads", p.workloads, "time only the workloads whose names match `regexp`")
	flag.TextVar(p.rivals, "rivals", p.rivals, "time only the rivals whose names match `regexp`")
	flag.StringVar(&p.format, "format", "", "time only this `format`: cbor or json")
	flag.IntVar(&p.rounds, "rounds", 41, "how many turns each contestant gets")
	flag.DurationVar(&p.turn, "turn", 25*time.Millisecond, "how long a turn lasts")
	write := flag.Bool("write", false, "put the tables into docs/performance.md and draw their charts")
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
	case p.format != "" && p.format != "cbor" && p.format != "json":
		return fmt.Errorf("-format must be cbor or json, not %q", p.format)
	}
	if p.format != "cbor" && !jsoncodec.HasOutsiders {
		if shared := os.Getenv("PROTOGEN_SHARED"); shared != "" {
			return rerunWithOutsiders(p, shared)
		} else if write {
			return errors.New("-write needs PROTOGEN_SHARED for the JSON table; or give -format cbor")
		}
	}
	p.needReference = write
	matched := false
	for _, r := range reports {
		if p.format != "" && p.format != r.format {
			continue
		}
		rows, err := r.measure(p)
		if err == nil && rows != nil {
			matched, err = true, r.show(p, rows, write)
		}
		if err != nil {
			return err
		}
	}
	if !matched {
		return fmt.Errorf("no workload matches %q", p.workloads)
	}
	return nil
}

// A report is the comparison for one format.
type report struct {
	format      string
	place       place
	measure     func(plan) ([]row, error)
	text, chart func([]row) string
}

var reports = []report{
	{
		"cbor", cborPlace, plan.measure,
		func(rows []row) string { return table(rows) + "\n" + verdict(rows) + "\n" },
		func(rows []row) string { return chart(rows, series) },
	},
	{
		"json", jsonPlace, plan.measureJSON,
		func(rows []row) string { return jsonTable(rows) + "\n" + jsonVerdict(rows) },
		jsonChart,
	},
}

func (r report) show(p plan, rows []row, write bool) error {
	text := r.text(rows) + "\n" + conditions(p, rows) + "\n"
	if fmt.Println(text); !write {
		return nil
	}
	root, err := codec.Root()
	if err != nil {
		return err
	}
	return r.place.publish(filepath.Join(root, "docs"), text, r.chart(rows))
}
