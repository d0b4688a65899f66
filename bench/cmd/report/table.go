package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/protogen/protogen/bench/codec"
)

var columns = []codec.Name{codec.Msgp, codec.VTProtobuf, codec.Careful, codec.TypeScript, codec.EncodingJSON, codec.Reversed}

func measured(rows []row, rival codec.Name) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.ratios[rival] > 0 })
}

// table has a line for each row. Where protogen loses, the ratio is bold.
func table(rows []row) string {
	rivals := slices.DeleteFunc(slices.Clone(columns), func(rival codec.Name) bool { return !measured(rows, rival) })
	header := []string{"Workload", "Job", "protogen", "Allocs"}
	for _, rival := range rivals {
		header = append(header, string(rival))
	}
	var lines [][]string
	for _, r := range rows {
		cells := r.ownCells()
		for _, rival := range rivals {
			cells = append(cells, r.cell(rival))
		}
		lines = append(lines, cells)
	}
	return markdown(header, lines)
}

// markdown is a table, aligned so that it reads in a terminal too.
func markdown(header []string, lines [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, cells := range append([][]string{header, slices.Repeat([]string{"---"}, len(header))}, lines...) {
		fmt.Fprintf(aligned, "| %s\t|\n", strings.Join(cells, "\t| "))
	}
	_ = aligned.Flush() // a strings.Builder takes everything
	return text.String()
}

func (r row) ownCells() []string {
	return []string{r.workload, string(r.job), duration(r.nanos), strconv.FormatFloat(math.Round(10*r.allocations)/10, 'f', -1, 64)}
}

func (r row) cell(rival codec.Name) string {
	ratio, ok := r.ratios[rival]
	if !ok {
		return ""
	}
	text := figure(ratio)
	if ratio < 1 && rival != codec.Reversed {
		text = "**" + text + "**"
	}
	switch aim, met := r.target(rival); {
	case met:
		return text + " (" + aim + ")"
	case aim != "":
		return text + " (" + aim + " missed)"
	}
	return text
}

// figure rounds a ratio down, so that one under its target never reads as on it.
func figure(ratio float64) string {
	const slack = 1e-9 // keeps 1.13 from becoming 1.12
	if ratio < 10 {
		return fmt.Sprintf("%.2f", math.Floor(100*ratio+slack)/100)
	}
	return fmt.Sprint(int(ratio))
}

func duration(nanos float64) string {
	unit := "ns"
	for _, larger := range []string{"µs", "ms"} {
		if nanos >= 999.5 {
			nanos, unit = nanos/1000, larger
		}
	}
	return fmt.Sprintf("%.3g %s", nanos, unit)
}

// conditions says on what, and how, the run was made.
func conditions(p plan, rows []row) string {
	processor := "an unnamed processor"
	if info, err := os.ReadFile("/proc/cpuinfo"); err == nil {
		if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); model != nil {
			processor = string(model[1])
		}
	}
	tools := runtime.Version()
	if version, err := exec.Command("node", "--version").Output(); err == nil && measured(rows, codec.TypeScript) {
		tools += " and Node " + string(bytes.TrimSpace(version))
	}
	return fmt.Sprintf("Measured on %s (%d logical CPUs, %s/%s) with %s: medians of %d turns of %v.",
		processor, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, tools, p.rounds, p.turn)
}
