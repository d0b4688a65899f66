//go:build !amd64 || purego

package core

// Without assembly, callers do the work of these themselves.

const scansPlain, matchesPairs = false, false

func scanPlain(_ string, pos int, _ *extent) (end, levels int, largest uint32) { return pos, -1, 0 }

func seek(_ string, pos int, n uint64, _ string) (at int, left uint64) { return pos, n }

func search(string, int, string) int { return -1 }

func matchPairs([]fixedPair, string) bool { return false }

func prefetch([]byte) {}
