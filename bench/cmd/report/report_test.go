package main

import (
	"encoding/xml"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/bench/codec"
)

var sample = []row{
	{"v8 delta", decode, 1234, 1.04, map[codec.Name]float64{codec.Msgp: 1.099, codec.Careful: 15, codec.Reversed: 2.5}},
	{"v8 delta", encode, 20, 0, map[codec.Name]float64{codec.Msgp: 1, codec.Careful: 0.5}},
}

func TestRaceDividesTimesWhoeverGoesBefore(t *testing.T) {
	const slower = "e" // doubles the time of the next turn
	var previous codec.Name
	want := map[codec.Name]float64{"a": 1, "b": 2.5, "c": 1, "d": 0.5, slower: 8}
	var runners []*runner
	for _, name := range slices.Sorted(maps.Keys(want)) {
		runners = append(runners, &runner{name: name, run: func(n int) (time.Duration, error) {
			took := time.Duration(float64(n) * 100 * want[name])
			if previous == slower {
				took *= 2
			}
			previous = name
			return took, nil
		}})
	}
	got, err := plan{rounds: 41, turn: time.Millisecond}.race(runners)
	if delete(want, "a"); err != nil || got.nanos != 100 || !maps.Equal(got.ratios, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTableShowsLossesAndMisses(t *testing.T) {
	want := `| Workload | Job    | protogen | Allocs | msgp               | careful  | keys reversed    |
| ---      | ---    | ---      | ---    | ---                | ---      | ---              |
| v8 delta | decode | 1.23 µs  | 1      | 1.09 (≥1.1 missed) | 15 (≥12) | 2.50 (≤2 missed) |
| v8 delta | encode | 20 ns    | 0      | 1.00 (≥1)          | **0.50** |                  |
2 of 4 targets are met. Missed: v8 delta decode (msgp); v8 delta decode (keys reversed).`
	if got := table(sample) + verdict(sample); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEveryTargetNamesAWorkload(t *testing.T) {
	for name := range targets {
		if !slices.ContainsFunc(codec.Workloads, func(w codec.Workload) bool { return w.Name == name }) {
			t.Errorf("there is no workload %q", name)
		}
	}
}

func TestChartMarksOnlyLosses(t *testing.T) {
	var svg struct {
		Texts []struct {
			Fill string `xml:"fill,attr"`
			Text string `xml:",chardata"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(chart(sample, series)), &svg); err != nil {
		t.Fatal(err)
	}
	marked := map[string]bool{}
	for _, text := range svg.Texts {
		marked[text.Text] = text.Fill == lossColour
	}
	for label, want := range map[string]bool{"1.09": false, "15": false, "1.00": false, "0.50": true} {
		if got, drawn := marked[label]; !drawn || got != want {
			t.Errorf("%s: drawn %v, marked %v", label, drawn, got)
		}
	}
}

func TestPublishChangesOnlyWhatLiesBetweenTheMarkers(t *testing.T) {
	for page, want := range map[string]string{
		"a\n" + cborPlace.begin + "old\n" + cborPlace.end + "b\n": "a\n" + cborPlace.begin + "\nnew\n\n" + cborPlace.end + "b\n",
		"a\n" + cborPlace.begin + "old\n":                         "a\n" + cborPlace.begin + "old\n",
	} {
		path := filepath.Join(t.TempDir(), "performance.md")
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
		err := cborPlace.publish(filepath.Dir(path), "new\n", "<svg/>")
		if got, _ := os.ReadFile(path); string(got) != want || (err == nil) != strings.Contains(page, cborPlace.end) {
			t.Errorf("got %q, %v", got, err)
		}
	}
}
