package peers_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/bench/duel"
	"github.com/protogen/protogen/bench/peers/protocols/mcp"
	"github.com/protogen/protogen/runtime/rpc"
)

// workload reads a message of the shared workloads.
func workload(b *testing.B, name string) []byte {
	b.Helper()
	text, err := os.ReadFile(filepath.Join(os.Getenv("PROTOGEN_SHARED"), "workloads", name))
	if err != nil {
		b.Fatal(err)
	}
	return text
}

// A toolCall calls a tool that answers with its argument "query", and returns that.
type toolCall func() (string, error)

type ourServer struct{ mcp.UnimplementedServer }

func (ourServer) CallTool(_ context.Context, call mcp.CallToolRequestParams) (mcp.CallToolResponse, error) {
	query, _ := call.Arguments.Value["query"].Text()
	return &mcp.CallToolResult{ResultType: "complete", Content: []mcp.ContentBlock{&mcp.TextContent{Text: query}}}, nil
}

func ourToolCall(b *testing.B, p pipe, text []byte) toolCall {
	b.Helper()
	params, err := mcp.CallToolRequestParamsCodec.DecodeJSON(text)
	if err != nil {
		b.Fatal(err)
	}
	near, far := p.ends(b)
	rpc.NewConn(rpc.Lines(far.r, far.w), mcp.ServeServer(ourServer{}))
	server := mcp.NewServerCaller(rpc.NewConn(rpc.Lines(near.r, near.w), mcp.ServeClient(nil)))
	return func() (string, error) {
		result, err := server.CallTool(b.Context(), params)
		if done, ok := result.(*mcp.CallToolResult); ok {
			if block, ok := done.Content[0].(*mcp.TextContent); ok {
				return block.Text, nil
			}
		}
		return "", err
	}
}

// rivalToolCall takes the SDK's faster way to add a tool, which does not check the arguments against their schema.
func rivalToolCall(b *testing.B, p pipe, text []byte) toolCall {
	b.Helper()
	var params struct {
		Name      string
		Arguments json.RawMessage
	}
	if err := json.Unmarshal(text, &params); err != nil {
		b.Fatal(err)
	}
	near, far := p.ends(b)
	server := sdk.NewServer(&sdk.Implementation{Name: "server", Version: "1"}, nil)
	server.AddTool(&sdk.Tool{Name: params.Name, InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			var arguments struct{ Query string }
			err := json.Unmarshal(r.Params.Arguments, &arguments)
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: arguments.Query}}}, err
		})
	if _, err := server.Connect(b.Context(), &sdk.IOTransport{Reader: far.r, Writer: far.w}, nil); err != nil {
		b.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "editor", Version: "3.2.1"}, nil).Connect(b.Context(), &sdk.IOTransport{Reader: near.r, Writer: near.w}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return func() (string, error) {
		result, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: params.Name, Arguments: params.Arguments})
		if err == nil {
			if block, ok := result.Content[0].(*sdk.TextContent); ok {
				return block.Text, nil
			}
		}
		return "", err
	}
}

// inFlight shares a round among so many callers.
func inFlight(callers int, call toolCall, want string) duel.Round {
	return func(count int) error {
		var group sync.WaitGroup
		errs := make([]error, callers)
		for i := range callers {
			group.Go(func() {
				for range count / callers {
					if got, err := call(); got != want || err != nil {
						errs[i] = errors.Join(fmt.Errorf("the tool says %q", got), err)
						return
					}
				}
			})
		}
		group.Wait()
		return errors.Join(errs...)
	}
}

func BenchmarkToolsCall(b *testing.B) {
	var request struct{ Params json.RawMessage }
	var params struct{ Arguments struct{ Query string } }
	if err := json.Unmarshal(workload(b, "mcp-call.json"), &request); err != nil || json.Unmarshal(request.Params, &params) != nil {
		b.Fatal("the workload is no request: ", err)
	}
	for _, p := range pipes {
		for _, callers := range []int{1, 64} {
			b.Run(fmt.Sprintf("%s/%d-in-flight", p.name, callers), func(b *testing.B) {
				want := params.Arguments.Query
				duel.Run(b, "calls", 1280, inFlight(callers, ourToolCall(b, p, request.Params), want), inFlight(callers, rivalToolCall(b, p, request.Params), want))
			})
		}
	}
}
