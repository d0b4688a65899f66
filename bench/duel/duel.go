// Package duel measures two things by turns in one run, so that a busy machine slows both alike.
package duel

import (
	"runtime"
	"slices"
	"testing"
	"time"
)

// A Round does something count times and checks what arrives.
type Round func(count int) error

// Run runs rounds of ours and the rival's by turns, and reports the medians of their rates and of their ratio.
func Run(b *testing.B, unit string, count int, ours, rival Round) {
	b.Helper()
	rate := func(run Round) float64 {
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
