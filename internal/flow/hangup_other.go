//go:build !unix

package flow

import "io"

// HungUp reports false, since these systems cannot tell without reading.
func HungUp(io.Reader) bool { return false }
