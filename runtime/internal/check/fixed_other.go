//go:build !amd64 || purego

package check

// Without assembly, a fixedMatcher goes a word at a time.
const matchesPairs = false

func matchPairs([]fixedPair, string) bool { return false }
