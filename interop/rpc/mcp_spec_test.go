package rpc_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/protogen/protogen/interop/rpc/protocols/mcp"
	"github.com/protogen/protogen/interop/rpc/protocols/mcp2025"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

const requestMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"` + mcpVersion + `","io.modelcontextprotocol/clientCapabilities":{}}`

func TestAResultGoesByItsResultType(t *testing.T) {
	s := newScript(t, mcp.ServeClient(nil))
	server := mcp.NewServerCaller(s.conn)
	for result, want := range map[string]string{
		`{"resultType":"complete","content":[]}`:                 "*mcp.CallToolResult",
		`{"content":[]}`:                                         "*mcp.CallToolResult",
		`{"resultType":"input_required","requestState":"s"}`:     "*mcp.InputRequiredResult",
		`{"resultType":"complete","content":[{"type":"smell"}]}`: "/content/0/type",
		`{"resultType":"complete","content":[{"type":"text"}]}`:  "/content/0",
		`{"resultType":"later","content":[],"requestState":"s"}`: "/resultType",
	} {
		value, err := answer(s, result, func() (fmt.Stringer, error) {
			v, err := server.CallTool(s.ctx, from(mcp.CallToolRequestParamsCodec, `{`+requestMeta+`,"name":"n"}`))
			shown, _ := v.(fmt.Stringer)
			return shown, err
		})
		got := fmt.Sprintf("%T", value)
		if e, ok := errors.AsType[*wire.Error](err); ok {
			got = e.Path
		}
		equal(t, result, got, want)
	}
	_, err := answer(s, `{"resultType":"complete","messages":[1]}`, func() (bool, error) {
		v, err := server.GetPrompt(s.ctx, from(mcp.GetPromptRequestParamsCodec, `{`+requestMeta+`,"name":"n"}`))
		return v != nil, err
	})
	equal(t, "a bad prompt is refused", errors.Is(err, wire.ErrSchema), true)
}

type terseServer struct {
	mcp.UnimplementedServer
	calls *atomic.Int32
}

func (s terseServer) CallTool(context.Context, mcp.CallToolRequestParams) (mcp.CallToolResultResponseResult, error) {
	s.calls.Add(1)
	return &mcp.CallToolResult{}, nil
}

func TestAHandlerNeedNotWriteResultTypeAndARequestNeedsAnID(t *testing.T) {
	server, params := terseServer{calls: new(atomic.Int32)}, `{`+requestMeta+`,"name":"n"}`
	s := newScript(t, mcp.ServeServer(server))
	s.send(notification("tools/call", params), request("null", "tools/call", params))
	s.expect("-32600")
	s.send(request("1", "tools/call", params))
	s.expect(`"id":1`, `"resultType":"complete"`)
	equal(t, "the calls that ran", server.calls.Load(), 1)
}

func TestNumbersThatTheSpecificationAllows(t *testing.T) {
	decodes(t, mcp.ElicitResultCodec, `{"action":"accept","content":{"score":95.5}}`)
	decodes(t, mcp.ClientCapabilitiesCodec, `{"experimental":{"x":{"a":0.5,"b":null}}}`)
}

func TestAServersCancelEndsListening(t *testing.T) {
	s := newScript(t, mcp.ServeClient(nil))
	ended := make(chan error)
	go func() {
		_, err := mcp.NewServerCaller(s.conn).SubscriptionsListen(s.ctx, from(mcp.SubscriptionsListenRequestParamsCodec, `{`+requestMeta+`,"notifications":{}}`))
		ended <- err
	}()
	s.send(notification("notifications/cancelled", `{"requestId":`+s.expect("subscriptions/listen")+`}`))
	equal(t, "the code", peerError(t, await(s.ctx, t, "the call", ended)).Code, rpc.CodeCancelled)
}

func TestPingIsAnsweredAndAClientIgnoresAStrayLine(t *testing.T) {
	client := newScript(t, mcp2025.ServeClient(nil))
	client.send("Server running on stdio", `{"level":"info"}`, `{"jsonrpc":"2.0","id":7,"method":"ping"}`)
	client.expect(`"id":7`, `"result":{}`)
	server := newScript(t, mcp2025.ServeServer(nil))
	server.send(`{"jsonrpc":"2.0","id":8,"method":"ping"}`)
	server.expect(`"id":8`, `"result":{}`)
}

func TestInitializeIsNeverCancelled(t *testing.T) {
	s := newScript(t, mcp2025.ServeClient(nil))
	server, ended := mcp2025.NewServerCaller(s.conn), make(chan error)
	ctx, cancel := context.WithCancel(s.ctx)
	go func() {
		_, err := server.Initialize(ctx, mcp2025.InitializeRequestParams{ProtocolVersion: "2025-11-25"})
		ended <- err
	}()
	s.expect(`"initialize"`)
	cancel()
	equal(t, "the error", await(s.ctx, t, "the call", ended), context.Canceled)
	check(t, server.Initialized(s.ctx, mcp2025.NotificationParams{}))
	s.expect("notifications/initialized")
}

func TestATasksResultDecodes(t *testing.T) {
	s := newScript(t, mcp2025.ServeClient(nil))
	server := mcp2025.NewServerCaller(s.conn)
	const task = `{"task":{"taskId":"t","status":"working","createdAt":"2025-11-25T10:30:00Z","lastUpdatedAt":"2025-11-25T10:30:00Z","ttl":null}}`
	isTask, err := answer(s, task, func() (bool, error) {
		result, err := server.CallTool(s.ctx, mcp2025.CallToolRequestParams{Name: "n", Task: wire.Some(mcp2025.TaskMetadata{})})
		_, ok := result.(*mcp2025.CreateTaskResult)
		return ok, err
	})
	check(t, err)
	equal(t, "the result is a task", isTask, true)
}
