// Package mcptools serves generated handlers as tools of a server of the official MCP SDK,
// github.com/modelcontextprotocol/go-sdk, which provides the protocol's revisions, its transports and OAuth.
//
// With -mcp-tools, protogen generates a function for each side of a method table that receives
// requests, and one for the operations of an HTTP API:
//
//	server := mcp.NewServer(&mcp.Implementation{Name: "worker", Version: "1"}, nil)
//	protocol.AddWorkerTools(server, worker{})
//	api.AddTools(server, client) // a generated HTTP client is a handler too
//	err := server.Run(ctx, &mcp.StdioTransport{}) // or serve mcptools.HTTPHandler(server)
//
// Arguments are checked before the handler runs. Bad ones come back as a tool error with the JSON Pointer of the
// value and the rule that it breaks. A result is checked too, loses its writeOnly properties, and is sent as
// structured content and as text.
//
// A declared error, an [*rpc.Error] and a [*rest.Error] are tool errors with their message. Any other error, and a
// panic, is logged, and the client learns only that the tool has failed. The handler's context ends when the call is cancelled.
package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/runtime/impl/toolstubs"
)

// An Option changes the tools that one generated function adds.
type Option struct{ apply func(*settings) }

type settings struct {
	logger *slog.Logger
	adjust []func(*mcp.Tool) bool
}

// WithLogger logs the handlers' failures to logger, in place of [slog.Default].
func WithLogger(logger *slog.Logger) Option { return Option{func(s *settings) { s.logger = logger }} }

// WithFilter calls keep for each tool before it is added, and leaves the tool out if that returns
// false. keep may change the tool's name, title, description and annotations.
func WithFilter(keep func(*mcp.Tool) bool) Option {
	return Option{func(s *settings) { s.adjust = append(s.adjust, keep) }}
}

// Add adds tools to server. It is for generated code.
func Add(server *mcp.Server, tools []toolstubs.Tool, options []Option) {
	s := new(settings)
	for _, o := range options {
		if o.apply != nil {
			o.apply(s)
		}
	}
	for _, t := range tools {
		described := &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: json.RawMessage(t.Input)}
		if t.Output != "" {
			described.OutputSchema = json.RawMessage(t.Output)
		}
		if t.Operation != nil {
			described.Annotations = hintsOf(t.Operation.Method)
		}
		if !slices.ContainsFunc(s.adjust, func(keep func(*mcp.Tool) bool) bool { return !keep(described) }) {
			server.AddTool(described, (&tool{t, s}).call)
		}
	}
}

// hintsOf returns what RFC 9110 promises of an HTTP method. POST may do anything, which is what MCP assumes without a hint.
func hintsOf(method string) *mcp.ToolAnnotations {
	switch method {
	case "GET", "HEAD", "OPTIONS", "TRACE", "QUERY":
		return &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false)}
	case "PUT", "DELETE":
		return &mcp.ToolAnnotations{IdempotentHint: true, DestructiveHint: new(true)}
	case "PATCH":
		return &mcp.ToolAnnotations{DestructiveHint: new(true)}
	}
	return &mcp.ToolAnnotations{}
}

func (s *settings) log(ctx context.Context, tool string, err error) {
	cmp.Or(s.logger, slog.Default()).ErrorContext(ctx, "mcptools: a handler has failed", "tool", tool, "error", err.Error())
}

type requestKey struct{}

// RequestFrom returns the SDK's request for the handler that was given ctx, whose Session reports progress and
// asks the user for input. It returns nil where the handler was not called as a tool.
func RequestFrom(ctx context.Context) *mcp.CallToolRequest {
	request, _ := ctx.Value(requestKey{}).(*mcp.CallToolRequest)
	return request
}

// Answer returns an error with which a handler has its tool answer with result, unchecked, in place of the handler's own.
// Use it for a result with InputRequests, which is how the newer revisions of MCP ask the user for input.
func Answer(result *mcp.CallToolResult) error { return answer{result} }

type answer struct{ result *mcp.CallToolResult }

func (answer) Error() string { return "the handler has an answer that only an MCP client can take" }
