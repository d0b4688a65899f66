// Package mcptest connects the official SDK's client to a server of generated tools, for tests.
package mcptest

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/protogen/protogen/runtime/wire"
)

// A Client is a session, and the tools that it has found.
type Client struct {
	*mcp.ClientSession
	Tools map[string]*mcp.Tool
	t     *testing.T
}

// Connect starts a server with the tools that add gives it. options may be nil.
func Connect(t *testing.T, add func(*mcp.Server), options *mcp.ClientOptions) *Client {
	t.Helper()
	about := &mcp.Implementation{Name: "test", Version: "1"}
	server, c := mcp.NewServer(about, nil), &Client{t: t, Tools: map[string]*mcp.Tool{}}
	add(server)
	serverEnd, clientEnd := mcp.NewInMemoryTransports()
	_, err := server.Connect(t.Context(), serverEnd, nil)
	c.check(err)
	c.ClientSession, err = mcp.NewClient(about, options).Connect(t.Context(), clientEnd, nil)
	c.check(err)
	t.Cleanup(func() { _ = c.Close() })
	for tool, err := range c.ClientSession.Tools(t.Context(), nil) {
		c.check(err)
		c.Tools[tool.Name] = tool
	}
	return c
}

func (c *Client) check(err error) {
	if c.t.Helper(); err != nil {
		c.t.Fatal(err)
	}
}

// Call returns a tool's text, with "error: " before that of a tool error. It also has another validator judge
// the arguments and the structured content by the published schemas, which must agree with the tool.
func (c *Client) Call(name, arguments string) string {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	c.check(err)
	var text []byte
	if content, ok := result.Content[0].(*mcp.TextContent); ok {
		text = []byte(content.Text)
	}
	if err := c.validate(c.Tools[name].InputSchema, []byte(arguments)); (err != nil) != bytes.HasPrefix(text, []byte("invalid arguments")) {
		c.t.Errorf("%s answers %s with %s, and its schema says %v", name, arguments, text, err)
	}
	if result.IsError {
		return "error: " + string(text)
	}
	if schema := c.Tools[name].OutputSchema; schema != nil {
		structured, err := json.Marshal(result.StructuredContent)
		if c.check(err); !c.parse(structured).Equal(c.parse(text)) {
			c.t.Errorf("%s has the text %s, and the structured content %v", name, text, result.StructuredContent)
		}
		c.check(c.validate(schema, text))
	}
	return string(text)
}

func (c *Client) parse(text []byte) wire.Value {
	value, err := wire.ParseJSON(text)
	c.check(err)
	return value
}

func (c *Client) validate(schema any, text []byte) error {
	compiler := jsonschema.NewCompiler()
	c.check(compiler.AddResource("tool.json", schema))
	compiled, err := compiler.Compile("tool.json")
	c.check(err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	c.check(err)
	return compiled.Validate(value)
}
