// Package toolstubs is for generated code only. It describes MCP tools to package mcptools, which programs use.
package toolstubs

import (
	"context"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/impl/reststubs"
)

// A Tool is a method of a handler, and how it looks to an MCP client.
type Tool struct {
	Name, Description string
	// Input and Output are JSON Schemas. Output may be empty.
	Input, Output string
	// ParamsKey and BodyKey are the arguments that hold the parameters and the body. Without ParamsKey, each parameter is an argument.
	ParamsKey, BodyKey string
	// ResultKey is the key that holds the result, where that is not itself the structured content.
	ResultKey string
	// Params and Result are nil where the method has none.
	Params, Result *impl.Table
	// Operation is set for one of HTTP, and has the table of the body.
	Operation *reststubs.Operation
	// Handle calls the method, and returns a pointer to its result.
	Handle func(context.Context, reststubs.Input) (any, error)
}
