// Package protogen is the top of the module, and has no API. The generator is the command
// cmd/protogen, and programs use runtime/wire beside the packages it writes.
package protogen

//go:generate go run ./cmd/protogen
