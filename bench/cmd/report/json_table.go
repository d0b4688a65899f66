package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/protogen/protogen/bench/codec"
	"github.com/protogen/protogen/bench/jsoncodec"
)

// jsonTargets holds the least that we aim for in the fastest rival's time over protogen's.
var jsonTargets = []struct {
	job                    job
	mean, each, engineMean float64
}{{decode, 1.3, 0.9, 1.1}, {encode, 1.2, 0.85, 1.05}}

var jsonSeries = []bar{
	{jsoncodec.Sonic, "sonic", "#0072b2"},
	{jsoncodec.Goccy, "goccy/go-json", "#56b4e9"},
	{jsoncodec.JSONv2, "json v2", "#009e73"},
	{codec.EncodingJSON, "encoding/json", "#cc79a7"},
}

// jsonTable is laid out as table is.
func jsonTable(rows []row) string {
	rivals := slices.DeleteFunc(append(slices.Clone(jsonRivals), jsoncodec.Engine), func(rival codec.Name) bool { return !measured(rows, rival) })
	header := []string{"Workload", "Job", "protogen", "Allocs"}
	for _, rival := range rivals {
		header = append(header, string(rival))
	}
	var lines [][]string
	for _, r := range rows {
		cells := r.ownCells()
		for _, rival := range rivals {
			cells = append(cells, ratioCell(r.ratios[rival]))
		}
		cost := ""
		if ratio := r.ratios[compact]; ratio > 0 {
			cost = fmt.Sprintf("%.2f", 1/ratio)
		}
		lines = append(lines, append(cells, cost))
	}
	return markdown(append(header, "Over compact"), lines)
}

func ratioCell(ratio float64) string {
	switch {
	case ratio == 0:
		return ""
	case ratio < 1:
		return "**" + figure(ratio) + "**"
	}
	return figure(ratio)
}

// jsonVerdict sums up each job against the fastest rival, and holds it to its targets.
func jsonVerdict(rows []row) string {
	aim := func(got, least float64) string {
		if got < least {
			return fmt.Sprintf("%s (≥%v missed)", figure(got), least)
		}
		return fmt.Sprintf("%s (≥%v)", figure(got), least)
	}
	var lines [][]string
	for _, t := range jsonTargets {
		if mean, least := meanOfFastest(rows, t.job); mean > 0 {
			lines = append(lines, []string{string(t.job), aim(mean, t.mean), aim(least, t.each)})
		}
	}
	for _, t := range jsonTargets {
		if mean, least := meanOfFastest(withoutInlining(rows), t.job); mean > 0 {
			lines = append(lines, []string{string(t.job) + ", `-inline none`", aim(mean, t.engineMean), figure(least)})
		}
	}
	for _, j := range []job{indented, reversed} {
		if mean, least := meanOfFastest(rows, j); mean > 0 {
			lines = append(lines, []string{string(j), figure(mean), figure(least)})
		}
	}
	var dear []string
	for _, r := range rows {
		if r.job == reversed && r.ratios[compact]*mostReversed < 1 {
			dear = append(dear, r.workload)
		}
	}
	text := markdown([]string{"Against the fastest rival", "Geometric mean", "Worst workload"}, lines)
	if dear != nil {
		text += fmt.Sprintf("\nReversed keys cost over %d times as much for: %s.\n", mostReversed, strings.Join(dear, "; "))
	}
	return text
}

// jsonChart draws the jobs on compact text.
func jsonChart(rows []row) string {
	return chart(slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.job != decode && r.job != encode }), jsonSeries)
}
