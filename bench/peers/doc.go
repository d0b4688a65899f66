// Package peers measures generated MCP and ACP peers beside those protocols' own Go SDKs.
//
// It is a module of its own, since it builds only once go generate has read the schemas
// from $PROTOGEN_SHARED and written the ignored folder protocols:
//
//	go generate && go test -bench .
package peers

//go:generate go tool protogen generate -rpc mcp -select tools/call -schema $PROTOGEN_SHARED/outside/protocols/mcp.schema.json -out protocols/mcp
//go:generate go tool protogen generate -rpc acp -select session/prompt,session/update -schema $PROTOGEN_SHARED/outside/protocols/acp.schema.json -out protocols/acp
