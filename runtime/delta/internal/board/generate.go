// Package board is a state with every kind of outline, on which delta.Decoder is tested.
package board

//go:generate go run github.com/protogen/protogen/cmd/protogen
