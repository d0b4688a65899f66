//go:build !amd64 || purego

package cbor

// Without assembly, the callers of these functions do all the work themselves.
const scansPlain = false

func scanPlain(_ string, pos int, _ *extent) (end, levels int, largest uint32) { return pos, -1, 0 }

func seek(_ string, pos int, n uint64, _ string) (at int, left uint64) { return pos, n }

func search(string, int, string) int { return -1 }
