//go:build unix && !linux

package flow

const pollReadHangUp = 0
