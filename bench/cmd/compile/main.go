//go:build unix

// Command compile prints what it costs to generate, compile and link large packages, beside a release and vendors' SDKs.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"text/tabwriter"

	"github.com/protogen/protogen/bench/codec"
)

const usage = `Usage: go run ./cmd/compile [flags]

Generates large documents, and prints the CPU time and memory that each package takes to
compile beside its rival. It needs PROTOGEN_SHARED, and npm for GitHub's document.

Example:
  go run ./cmd/compile -rows ACP -rounds 3

Flags:
`

func main() {
	log.SetFlags(0)
	b := bench{shared: os.Getenv("PROTOGEN_SHARED"), rows: regexp.MustCompile(""), costs: map[string]cost{}}
	flag.StringVar(&b.release, "release", "f59526f", "the `commit` to compare with")
	flag.IntVar(&b.rounds, "rounds", 1, "how often each job runs; the least figures count")
	flag.TextVar(b.rows, "rows", b.rows, "measure only the rows whose names match `regexp`")
	flag.Usage = func() {
		fmt.Fprint(flag.CommandLine.Output(), usage)
		flag.PrintDefaults()
	}
	flag.Parse()
	if err := b.run(os.Stdout); err != nil {
		log.Print("compile: ", err)
		os.Exit(2)
	}
}

// A bench is one run of the command.
type bench struct {
	shared, release string
	rounds          int
	rows            *regexp.Regexp

	dir, checkout string
	// costs holds those of the rivals that several rows have.
	costs map[string]cost
}

func (b *bench) run(out io.Writer) (err error) {
	switch {
	case flag.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; pick rows with -rows", flag.Arg(0))
	case b.shared == "":
		return errors.New("set PROTOGEN_SHARED")
	case b.rounds < 1:
		return errors.New("-rounds must be above 0")
	}
	if b.shared, err = filepath.Abs(b.shared); err != nil {
		return err
	}
	if b.checkout, err = codec.Root(); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "protogen-compile"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()

	w := tabwriter.NewWriter(out, 0, 0, 1, ' ', 0)
	fmt.Fprintln(w, "| Job\t| CPU\t| Memory\t| Lines of code\t| Rival\t| Its CPU\t| Ours over that\t|")
	fmt.Fprintln(w, "| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t| ---\t|")
	var notes []string
	for _, r := range rows {
		if !b.rows.MatchString(r.name) {
			continue
		}
		ours, theirs, err := r.measure(b)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		lines, rival := "", "\t| \t| "
		if ours.lines > 0 {
			lines = fmt.Sprint(ours.lines)
		}
		if r.rival != "" {
			rival = fmt.Sprintf("%s\t| %.1f s\t| %.2f (≤%v)", r.rival, theirs.cpu.Seconds(), float64(ours.cpu)/float64(theirs.cpu), r.most)
		}
		fmt.Fprintf(w, "| %s\t| %.1f s\t| %d MB\t| %s\t| %s\t|\n", r.name, ours.cpu.Seconds(), ours.memory/1e6, lines, rival)
		if ours.note != "" {
			notes = append(notes, ours.note)
		}
	}
	err = w.Flush()
	for _, note := range notes {
		fmt.Fprintf(out, "\n%s\n", note)
	}
	return err
}
