// Greeter is an MCP server with one tool.
package main

import (
	"context"
	"log"
	"os"

	"github.com/protogen/protogen/interop/rpc/protocols/mcp"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

type server struct{ mcp.UnimplementedServer }

func (server) Discover(context.Context, mcp.RequestParams) (mcp.DiscoverResult, error) {
	has := mcp.ServerCapabilities{Tools: wire.Some(mcp.ServerCapabilitiesTools{})}
	return mcp.DiscoverResult{CacheScope: "public", SupportedVersions: []string{"2026-07-28"}, Capabilities: has}, nil
}

func (server) ListTools(context.Context, mcp.PaginatedRequestParams) (mcp.ListToolsResult, error) {
	greet, err := mcp.ToolCodec.DecodeJSON([]byte(`{"name": "greet", "inputSchema": {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}}`))
	return mcp.ListToolsResult{CacheScope: "public", Tools: []mcp.Tool{greet}}, err
}

func (server) CallTool(_ context.Context, call mcp.CallToolRequestParams) (mcp.CallToolResponse, error) {
	name, ok := call.Arguments.Value["name"].Text()
	if call.Name != "greet" || !ok {
		return nil, &rpc.Error{Code: rpc.CodeInvalidParams, Message: "the one tool is greet, and it takes a name"}
	}
	return &mcp.CallToolResult{Content: []mcp.ContentBlock{&mcp.TextContent{Text: "Hello, " + name}}}, nil
}

func main() {
	if err := rpc.NewConn(rpc.Lines(os.Stdin, os.Stdout), mcp.ServeServer(server{})).Wait(); err != nil {
		log.Fatal(err)
	}
}
