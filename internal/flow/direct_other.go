//go:build !unix

package flow

import "io"

// A directWriter would write without waiting, which these systems do not offer.
type directWriter struct{}

func newDirectWriter(io.Writer) *directWriter { return nil }

func (*directWriter) write([]byte) int { return 0 }
