// Package httpapi tests generated HTTP clients, servers and MCP tools, and the runtime under them.
package httpapi

//go:generate go run github.com/protogen/protogen/cmd/protogen
