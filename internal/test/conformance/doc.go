// Package conformance tests the generated Pi packages, whose own folders hold only generator output.
package conformance
