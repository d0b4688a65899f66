//go:build !amd64 || purego

package core

const scansPlain = false

func scanPlain(_ string, pos int) (end, levels int, largest uint32) { return pos, -1, 0 }
