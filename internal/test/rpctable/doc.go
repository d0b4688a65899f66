// Package rpctable tests the stubs that are generated from a method table.
package rpctable

//go:generate go run github.com/protogen/protogen/cmd/protogen
