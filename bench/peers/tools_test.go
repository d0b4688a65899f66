package peers_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/protogen/protogen/bench/duel"
	"github.com/protogen/protogen/examples/mcpserver/kitchen"
)

type helper struct{ kitchen.UnimplementedHelper }

func (helper) Convert(_ context.Context, p kitchen.ConvertParams) (float64, error) {
	return p.Degrees - 273, nil
}

type temperature struct {
	Degrees float64 `json:"degrees"`
	Scale   string  `json:"scale"`
}

type celsius struct {
	Result float64 `json:"result"`
}

// converting calls the tool that add gives a server of the SDK's, with the SDK's client.
func converting(b *testing.B, add func(*sdk.Server)) duel.Round {
	b.Helper()
	about := &sdk.Implementation{Name: "bench", Version: "1"}
	server := sdk.NewServer(about, nil)
	add(server)
	near, far := sdk.NewInMemoryTransports()
	_, serverErr := server.Connect(b.Context(), far, nil)
	session, err := sdk.NewClient(about, nil).Connect(b.Context(), near, nil)
	if err = errors.Join(serverErr, err); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = session.Close() })
	return func(count int) error {
		for range count {
			result, err := session.CallTool(b.Context(), &sdk.CallToolParams{Name: "convert", Arguments: temperature{300, "kelvin"}})
			if err != nil || result.IsError {
				return fmt.Errorf("the call gives %v: %w", result, err)
			}
		}
		return nil
	}
}

// BenchmarkTools measures a tool of -mcp-tools beside a typed tool of the SDK's own. All else is the SDK's on both sides.
func BenchmarkTools(b *testing.B) {
	duel.Run(b, "calls", 1000, converting(b, func(server *sdk.Server) { kitchen.AddHelperTools(server, helper{}) }), converting(b, func(server *sdk.Server) {
		sdk.AddTool(server, &sdk.Tool{Name: "convert"}, func(_ context.Context, _ *sdk.CallToolRequest, in temperature) (*sdk.CallToolResult, celsius, error) {
			return nil, celsius{in.Degrees - 273}, nil
		})
	}))
}
