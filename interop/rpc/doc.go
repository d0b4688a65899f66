// Package rpc holds the tests of generated MCP, ACP and DAP peers against real ones.
//
// It is a module of its own, so that those stay out of users' module graphs. The schemas may not be
// copied here: go generate reads them from $PROTOGEN_SHARED, and writes the ignored folder protocols.
package rpc

//go:generate go tool protogen generate -rpc mcp -schema $PROTOGEN_SHARED/outside/protocols/mcp.schema.json -out protocols/mcp
//go:generate go tool protogen generate -rpc acp -schema $PROTOGEN_SHARED/outside/protocols/acp.schema.json -out protocols/acp
//go:generate go tool protogen generate -rpc dap -schema $PROTOGEN_SHARED/outside/protocols/dap.schema.json -out protocols/dap
//go:generate go tool protogen generate -rpc mcp -codecs CallToolResult -schema $PROTOGEN_SHARED/outside/more-protocols/mcp-2025-11-25.schema.json -out protocols/mcp2025
//go:generate go tool protogen generate -rpc dap -tolerant -select initialize,launch,setBreakpoints,configurationDone,initialized -schema $PROTOGEN_SHARED/outside/protocols/dap.schema.json -out protocols/tolerantdap
