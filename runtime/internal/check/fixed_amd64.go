//go:build !purego

package check

const matchesPairs = true

// matchPairs is fixedMatcher.match for a text of the right size, and at least one pair.
//
//go:noescape
func matchPairs(pairs []fixedPair, s string) bool
