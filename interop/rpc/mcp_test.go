package rpc_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/interop/rpc/protocols/mcp"
	"github.com/protogen/protogen/runtime/rpc"
)

const mcpVersion = "2026-07-28"

// Both servers have the tool "wait", which reports progress and then runs until it is
// cancelled, and the tool "cancelled", which answers once that has happened.

type ourServer struct {
	mcp.UnimplementedServer
	cancelled chan struct{}
}

func serveOurMCP() error {
	return rpc.NewConn(stdio(), mcp.ServeServer(ourServer{cancelled: make(chan struct{})})).Wait()
}

func (ourServer) Discover(context.Context, mcp.RequestParams) (mcp.DiscoverResult, error) {
	return from(mcp.DiscoverResultCodec, `{"resultType": "complete", "cacheScope": "public", "ttlMs": 0, "supportedVersions": ["`+mcpVersion+`"], "capabilities": {"tools": {}}}`), nil
}

func (s ourServer) CallTool(ctx context.Context, call mcp.CallToolRequestParams) (mcp.CallToolResultResponseResult, error) {
	if call.Name == "cancelled" {
		<-s.cancelled
		return &mcp.CallToolResult{ResultType: "complete", Content: []mcp.ContentBlock{&mcp.TextContent{Text: "yes"}}}, nil
	}
	err := mcp.NewClientCaller(rpc.ConnFrom(ctx)).Progress(ctx, mcp.ProgressNotificationParams{ProgressToken: call.Meta.ProgressToken.Value, Progress: 1})
	if err != nil {
		return nil, err
	}
	<-ctx.Done()
	close(s.cancelled)
	return nil, ctx.Err()
}

func serveSDKMCP() error {
	say := func(text string) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil, nil
	}
	type person struct {
		Name string `json:"name"`
	}
	server, cancelled := sdk.NewServer(&sdk.Implementation{Name: "sdk", Version: "1"}, nil), make(chan struct{})
	sdk.AddTool(server, &sdk.Tool{Name: "greet"}, func(_ context.Context, _ *sdk.CallToolRequest, p person) (*sdk.CallToolResult, any, error) {
		return say("Hello, " + p.Name)
	})
	sdk.AddTool(server, &sdk.Tool{Name: "wait"}, func(ctx context.Context, r *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
		err := r.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: r.Params.GetProgressToken(), Progress: 1})
		<-ctx.Done()
		close(cancelled)
		return nil, nil, errors.Join(err, ctx.Err())
	})
	sdk.AddTool(server, &sdk.Tool{Name: "cancelled"}, func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, any, error) {
		<-cancelled
		return say("yes")
	})
	return server.Run(context.Background(), &sdk.StdioTransport{})
}

func sdkText(r *sdk.CallToolResult) string {
	if text, ok := r.Content[0].(*sdk.TextContent); ok {
		return text.Text
	}
	return ""
}

func TestOurServerWithTheGoClient(t *testing.T) {
	ctx := bounded(t)
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	client := sdk.NewClient(&sdk.Implementation{Name: "sdk", Version: "1"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { cancel() },
	})

	session := must(client.Connect(ctx, &sdk.CommandTransport{Command: command(ctx, build(ctx, t, "./examples/greeter"))}, nil))
	equal(t, "the version", session.InitializeResult().ProtocolVersion, mcpVersion)
	equal(t, "the tool", must(session.ListTools(ctx, nil)).Tools[0].Name, "greet")
	equal(t, "the greeting", sdkText(must(session.CallTool(ctx, &sdk.CallToolParams{Name: "greet", Arguments: map[string]string{"name": "Ada"}}))), "Hello, Ada")
	_, badName := session.CallTool(ctx, &sdk.CallToolParams{Name: "greet", Arguments: map[string]int{"name": 1}})
	_, badShape := session.CallTool(ctx, &sdk.CallToolParams{Name: "greet", Arguments: []int{1}})
	_, unimplemented := session.ListPrompts(ctx, nil)
	for want, err := range map[string]error{"takes a name": badName, "invalid params: /arguments": badShape, "method not found": unimplemented} {
		if e, ok := errors.AsType[*jsonrpc.Error](err); !ok || !strings.Contains(e.Message, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	check(t, session.Close())

	session = must(client.Connect(ctx, &sdk.CommandTransport{Command: command(ctx, self(), "our-mcp-server")}, nil))
	if _, err := session.CallTool(waiting, &sdk.CallToolParams{Name: "wait", Meta: sdk.Meta{"progressToken": "p"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("wait gives %v", err)
	}
	equal(t, "cancelled", sdkText(must(session.CallTool(ctx, &sdk.CallToolParams{Name: "cancelled"}))), "yes")
	check(t, session.Close())
}

func TestOurServerWithTheTypeScriptClient(t *testing.T) {
	ctx := bounded(t)
	equal(t, "the transcript", output(ctx, "node", "mcp-client.mjs", build(ctx, t, "./examples/greeter"), self(), "our-mcp-server"), `version `+mcpVersion+`
tools greet
greet Hello, Ada
bad name -32602
bad shape -32602 /arguments
wait rejected
cancelled yes`)
}

type ourClient struct {
	mcp.UnimplementedClient
	onProgress func()
}

func (c ourClient) Progress(context.Context, mcp.ProgressNotificationParams) error {
	c.onProgress()
	return nil
}

func TestOurClientWithTheGoServer(t *testing.T) {
	ctx := bounded(t)
	waiting, cancel := context.WithCancel(ctx)
	defer cancel()
	conn := rpc.NewConn(must(rpc.Command(command(ctx, self(), "sdk-mcp-server"), rpc.Lines)), mcp.ServeClient(ourClient{onProgress: cancel}))
	server := mcp.NewServerCaller(conn)
	const meta = `"_meta": {"io.modelcontextprotocol/protocolVersion": "` + mcpVersion + `", "io.modelcontextprotocol/clientCapabilities": {}, "progressToken": 1}`
	call := func(ctx context.Context, name, arguments string) (text string, failed bool, _ error) {
		result, err := server.CallTool(ctx, from(mcp.CallToolRequestParamsCodec, `{`+meta+`, "name": "`+name+`", "arguments": `+arguments+`}`))
		if err != nil {
			return "", false, err
		}
		done, ok := result.(*mcp.CallToolResult)
		if !ok {
			t.Fatalf("%s gives a %T", name, result)
		}
		block, ok := done.Content[0].(*mcp.TextContent)
		if !ok {
			t.Fatalf("%s gives a %T", name, done.Content[0])
		}
		return block.Text, done.IsError.Value, nil
	}

	equal(t, "the version", must(server.Discover(ctx, from(mcp.RequestParamsCodec, `{`+meta+`}`))).SupportedVersions[0], mcpVersion)
	equal(t, "the number of tools", len(must(server.ListTools(ctx, from(mcp.PaginatedRequestParamsCodec, `{`+meta+`}`))).Tools), 3)
	if text, failed, err := call(ctx, "greet", `{"name": "Ada"}`); text != "Hello, Ada" || failed || err != nil {
		t.Errorf("greet gives %q, %v, %v", text, failed, err)
	}
	if text, failed, err := call(ctx, "greet", `{"name": 1}`); !failed || err != nil {
		t.Errorf("a bad name gives %q, %v", text, err)
	}
	_, _, err := call(ctx, "unknown", `{}`)
	equal(t, "the code for an unknown tool", peerError(t, err).Code, rpc.CodeInvalidParams)
	if _, _, err := call(waiting, "wait", `{}`); !errors.Is(err, context.Canceled) {
		t.Errorf("wait gives %v", err)
	}
	if text, _, err := call(ctx, "cancelled", `{}`); text != "yes" {
		t.Errorf("cancelled gives %q, %v", text, err)
	}
	check(t, conn.Close())
}

func TestTheDocsShowTheGreeter(t *testing.T) {
	source := string(must(os.ReadFile("examples/greeter/main.go")))
	if lines := strings.Count(source, "\n"); lines >= 40 {
		t.Errorf("the greeter has %d lines", lines)
	}
	if !strings.Contains(string(must(os.ReadFile("../../docs/method-tables.md"))), source) {
		t.Error("docs/method-tables.md does not show the greeter as it is")
	}
}

// The docs say that a package speaks one revision, and that these clients open with another.
func TestClientsOnTheirDefaultsNeedAnOlderRevision(t *testing.T) {
	ctx := bounded(t)
	equal(t, "the outcomes", output(ctx, "node", "mcp-default-client.mjs", build(ctx, t, "./examples/greeter")), "-32601\n-32601")
}
