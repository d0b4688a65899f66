package main

import (
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/bench/codec"
	"github.com/protogen/protogen/bench/jsoncodec"
)

// The jobs on JSON besides decode and encode, which is to a new buffer.
const (
	indented job = "decode, indented"
	reversed job = "decode, keys reversed"
	reused   job = "encode, reused buffer"
)

// compact is protogen on the compact text, as the measure for the other forms.
const compact codec.Name = "compact"

var jsonRivals = []codec.Name{jsoncodec.Sonic, jsoncodec.Goccy, jsoncodec.JSONv2, codec.EncodingJSON}

// rerunWithOutsiders runs this command again, built with the workloads of the shared folder.
func rerunWithOutsiders(p plan, shared string) error {
	root, err := codec.Root()
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "protogen-report")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	overlay, err := jsoncodec.Overlay(dir, shared, p.workloads)
	if err != nil {
		return err
	}
	command := exec.Command("go", append([]string{"run", "-overlay", overlay, "./cmd/report"}, os.Args[1:]...)...)
	command.Dir, command.Stdout, command.Stderr = filepath.Join(root, "bench"), os.Stdout, os.Stderr
	return command.Run()
}

func (p plan) measureJSON() ([]row, error) {
	var rows []row
	for _, w := range jsoncodec.Workloads {
		if !p.workloads.MatchString(w.Name) {
			continue
		}
		texts, err := w.Texts()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.Name, err)
		}
		for _, j := range []job{decode, indented, reversed, encode, reused} {
			r, err := p.race(p.drawJSON(w, texts, j))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", w.Name, err)
			}
			r.workload, r.job = w.Name, j
			rows = append(rows, r)
		}
	}
	return rows, nil
}

// drawJSON enters protogen and the chosen rivals for one job.
func (p plan) drawJSON(w jsoncodec.Workload, texts jsoncodec.Texts, j job) []*runner {
	ours := w.Contestants[0]
	if j == reused {
		return []*runner{{name: ours.Name, run: ours.Append(texts.Compact)}}
	}
	var runners []*runner
	for _, c := range w.Contestants {
		if c.Name != ours.Name && !p.rivals.MatchString(string(c.Name)) {
			continue
		}
		r := &runner{name: c.Name}
		switch j {
		case encode:
			r.run = c.Encode(texts.Compact)
		case indented:
			r.run = c.Decode(texts.Indented)
		case reversed:
			r.run = c.Decode(texts.Reversed)
		default:
			r.run = c.Decode(texts.Compact)
		}
		runners = append(runners, r)
	}
	if j == indented || j == reversed {
		runners = append(runners, &runner{name: compact, run: ours.Decode(texts.Compact)})
	}
	return runners
}

// fastest returns the fastest rival's time over protogen's, or 0 where r has no rival.
func (r row) fastest() float64 {
	ratios := maps.Clone(r.ratios)
	delete(ratios, jsoncodec.Engine)
	if delete(ratios, compact); len(ratios) == 0 {
		return 0
	}
	return slices.Min(slices.Collect(maps.Values(ratios)))
}

// withoutInlining returns the rows in which the engine alone has run, with each rival's time over the engine's.
func withoutInlining(rows []row) []row {
	var out []row
	for _, r := range rows {
		if engine := r.ratios[jsoncodec.Engine]; engine > 0 {
			r.ratios = maps.Clone(r.ratios)
			for name := range r.ratios {
				r.ratios[name] /= engine
			}
			out = append(out, r)
		}
	}
	return out
}

// meanOfFastest returns the geometric mean and the least of the fastest rival's ratios for one job, or zeros.
func meanOfFastest(rows []row, j job) (mean, least float64) {
	var logs []float64
	for _, r := range rows {
		if r.job == j && r.fastest() > 0 {
			logs = append(logs, math.Log(r.fastest()))
			mean += logs[len(logs)-1]
		}
	}
	if logs == nil {
		return 0, 0
	}
	return math.Exp(mean / float64(len(logs))), math.Exp(slices.Min(logs))
}
