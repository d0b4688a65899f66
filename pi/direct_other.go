//go:build !unix

package pi

import "net"

// A directWriter would write without waiting, which these systems do not offer.
type directWriter struct{}

func newDirectWriter(net.Conn) *directWriter { return nil }

func (*directWriter) write([]byte) int { return 0 }
