package peers_test

import (
	"io"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"
)

// An end is one side's half of two pipes.
type end struct {
	r io.ReadCloser
	w io.WriteCloser
}

// A pipe is a way to join two ends.
type pipe struct {
	name string
	open func() (io.ReadCloser, io.WriteCloser, error)
}

var pipes = []pipe{
	{"io.Pipe", func() (io.ReadCloser, io.WriteCloser, error) {
		r, w := io.Pipe()
		return r, w, nil
	}},
	{"os.Pipe", func() (io.ReadCloser, io.WriteCloser, error) { return os.Pipe() }},
}

func (p pipe) ends(b *testing.B) (near, far end) {
	b.Helper()
	for _, way := range [][2]*end{{&near, &far}, {&far, &near}} {
		r, w, err := p.open()
		if err != nil {
			b.Fatal(err)
		}
		way[0].r, way[1].w = r, w
		b.Cleanup(func() { _, _ = w.Close(), r.Close() })
	}
	return near, far
}

// A round sends count messages and checks what arrives.
type round func(count int) error

// duel runs rounds of ours and the rival's by turns, and reports the medians of their rates and of their ratio.
func duel(b *testing.B, unit string, count int, ours, rival round) {
	b.Helper()
	rate := func(run round) float64 {
		runtime.GC() // neither pays for the other's garbage
		began := time.Now()
		if err := run(count); err != nil {
			b.Fatal(err)
		}
		return float64(count) / time.Since(began).Seconds()
	}
	var ourRates, rivalRates, ratios []float64
	for b.Loop() {
		x, y := rate(ours), rate(rival)
		ourRates, rivalRates, ratios = append(ourRates, x), append(rivalRates, y), append(ratios, x/y)
	}
	for name, samples := range map[string][]float64{unit + "/s": ourRates, "rival-" + unit + "/s": rivalRates, "times": ratios} {
		slices.Sort(samples)
		b.ReportMetric(samples[len(samples)/2], name)
	}
	b.ReportMetric(0, "ns/op")
}
