//go:build race

package testenv

// Race is set under the race detector. A sync.Pool then drops things at random, so allocations cannot be counted.
const Race = true
