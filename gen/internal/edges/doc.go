// Package edges is generated from shapes that are hard on JSON's keys and numbers.
package edges

//go:generate go run github.com/protogen/protogen/cmd/protogen
