package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"time"

	"github.com/protogen/protogen/bench/codec"
)

// A plan says what to time, and for how long.
type plan struct {
	workloads, rivals *regexp.Regexp
	format            string // or empty for both
	rounds            int
	turn              time.Duration
	needReference     bool
}

type job string

const (
	decode     job = "decode"
	encode     job = "encode"
	decodeJSON job = "decode JSON"
)

// A row is the outcome of one job on one workload.
type row struct {
	workload string
	job      job
	// nanos and allocations are protogen's, for doing the job once.
	nanos, allocations float64
	// ratios holds each rival's time over protogen's.
	ratios map[codec.Name]float64
}

// A runner is one contestant in one race.
type runner struct {
	name  codec.Name
	run   codec.Run
	n     int       // the repeats that fill a turn
	nanos []float64 // for one repeat, by round
}

// measure holds one workload in memory at a time, so that the heap is small and every
// turn pays for its own garbage.
func (p plan) measure() ([]row, error) {
	var rows []row
	for _, w := range codec.Workloads {
		if !p.workloads.MatchString(w.Name) {
			continue
		}
		more, err := p.measureWorkload(w)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", w.Name, err)
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func (p plan) measureWorkload(w codec.Workload) (rows []row, err error) {
	contestants, err := w.Contestants()
	if err != nil {
		return nil, err
	}
	if !w.NoReference && p.rivals.MatchString(string(codec.TypeScript)) {
		reference, stop, startErr := w.Reference()
		switch {
		case startErr == nil:
			defer func() { err = errors.Join(err, stop()) }()
			contestants = append(contestants, reference)
		case errors.Is(startErr, codec.ErrNoReference) && !p.needReference:
			log.Printf("%s: skipping a rival: %v", w.Name, startErr)
		default:
			return nil, startErr
		}
	}
	races := p.draw(contestants)
	for _, j := range []job{decode, encode, decodeJSON} {
		if races[j] == nil {
			continue
		}
		r, err := p.race(races[j])
		if err != nil {
			return nil, err
		}
		r.workload, r.job = w.Name, j
		rows = append(rows, r)
	}
	return rows, nil
}

// draw enters the chosen contestants for their jobs. protogen is first in each.
func (p plan) draw(contestants []codec.Contestant) map[job][]*runner {
	races := map[job][]*runner{}
	for _, c := range contestants {
		if c.Name != codec.Protogen && c.Name != codec.ProtogenJSON && !p.rivals.MatchString(string(c.Name)) {
			continue
		}
		decoding := decode
		if c.Name == codec.ProtogenJSON || c.Name == codec.EncodingJSON {
			decoding = decodeJSON
		}
		races[decoding] = append(races[decoding], &runner{name: c.Name, run: c.Decode})
		if c.Encode != nil {
			races[encode] = append(races[encode], &runner{name: c.Name, run: c.Encode})
		}
	}
	return races
}

// race gives the runners a turn each, round after round. The order is shuffled, since a turn can slow
// the next: a Go decoder that follows Node takes up to a quarter longer.
func (p plan) race(runners []*runner) (row, error) {
	for _, r := range runners {
		if err := r.warmUp(p.turn); err != nil {
			return row{}, err
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range p.rounds {
		for _, i := range random.Perm(len(runners)) {
			r := runners[i]
			runtime.GC()
			took, err := r.run(r.n)
			if err != nil {
				return row{}, fmt.Errorf("%s: %w", r.name, err)
			}
			r.nanos = append(r.nanos, float64(took)/float64(r.n))
		}
	}
	ours := runners[0]
	outcome := row{nanos: median(ours.nanos), ratios: map[codec.Name]float64{}}
	for _, rival := range runners[1:] {
		ratios := make([]float64, p.rounds)
		for round := range ratios {
			ratios[round] = rival.nanos[round] / ours.nanos[round]
		}
		outcome.ratios[rival.name] = median(ratios)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := ours.run(ours.n)
	runtime.ReadMemStats(&after)
	outcome.allocations = float64(after.Mallocs-before.Mallocs) / float64(ours.n)
	return outcome, err
}

// warmUp finds how many repeats fill a turn. It runs longer for Node, which compiles as it goes.
func (r *runner) warmUp(turn time.Duration) error {
	left := 2 * turn
	if r.name == codec.TypeScript {
		left = 12 * turn
	}
	for r.n = 1; left > 0; {
		took, err := r.run(r.n)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		left -= took
		r.n = max(1, int(float64(r.n)*min(10, float64(turn)/float64(max(took, 1)))))
	}
	return nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
