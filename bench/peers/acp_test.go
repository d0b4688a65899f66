package peers_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/protogen/protogen/bench/duel"
	"github.com/protogen/protogen/bench/peers/protocols/acp"
	"github.com/protogen/protogen/runtime/rpc"
)

// turn is the number of updates that answer one prompt. The SDK ends a connection that has more than 1,024 waiting.
const turn = 1000

// turns makes a round of prompts, and wants *seen to count every update.
func turns(seen *int, prompt func() error) duel.Round {
	return func(count int) (err error) {
		for *seen = 0; err == nil && *seen < count; {
			before := *seen
			if err = prompt(); *seen != before+turn {
				err = errors.Join(fmt.Errorf("%d updates have arrived", *seen-before), err)
			}
		}
		return err
	}
}

type ourAgent struct {
	acp.UnimplementedAgent
	update acp.SessionNotification
}

func (a ourAgent) Prompt(ctx context.Context, _ acp.PromptRequest) (_ acp.PromptResponse, err error) {
	client := acp.NewClientCaller(rpc.ConnFrom(ctx))
	for i := 0; i < turn && err == nil; i++ {
		err = client.SessionUpdate(ctx, a.update)
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, err
}

type ourClient struct {
	acp.UnimplementedClient
	seen int
}

func (c *ourClient) SessionUpdate(_ context.Context, n acp.SessionNotification) error {
	if _, ok := n.Update.(*acp.SessionUpdateAgentMessageChunk); ok {
		c.seen++
	}
	return nil
}

func ourStream(b *testing.B, p pipe, text []byte) duel.Round {
	b.Helper()
	update, err := acp.SessionNotificationCodec.DecodeJSON(text)
	if err != nil {
		b.Fatal(err)
	}
	near, far := p.ends(b)
	client := new(ourClient)
	rpc.NewConn(rpc.Lines(far.r, far.w), acp.ServeAgent(ourAgent{update: update}))
	agent := acp.NewAgentCaller(rpc.NewConn(rpc.Lines(near.r, near.w), acp.ServeClient(client)))
	return turns(&client.seen, func() error {
		_, err := agent.Prompt(b.Context(), acp.PromptRequest{SessionID: update.SessionID})
		return err
	})
}

type rivalAgent struct {
	sdk.Agent
	conn   *sdk.AgentSideConnection
	update sdk.SessionNotification
}

func (a *rivalAgent) Prompt(ctx context.Context, _ sdk.PromptRequest) (_ sdk.PromptResponse, err error) {
	for i := 0; i < turn && err == nil; i++ {
		err = a.conn.SessionUpdate(ctx, a.update)
	}
	return sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn}, err
}

type rivalClient struct {
	sdk.Client
	seen int
}

func (c *rivalClient) SessionUpdate(_ context.Context, n sdk.SessionNotification) error {
	if n.Update.AgentMessageChunk != nil {
		c.seen++
	}
	return nil
}

func rivalStream(b *testing.B, p pipe, text []byte) duel.Round {
	b.Helper()
	agent, client := new(rivalAgent), new(rivalClient)
	if err := json.Unmarshal(text, &agent.update); err != nil {
		b.Fatal(err)
	}
	near, far := p.ends(b)
	agent.conn = sdk.NewAgentSideConnection(agent, far.w, far.r)
	conn := sdk.NewClientSideConnection(client, near.w, near.r)
	agent.conn.SetLogger(slog.New(slog.DiscardHandler))
	conn.SetLogger(slog.New(slog.DiscardHandler))
	return turns(&client.seen, func() error {
		_, err := conn.Prompt(b.Context(), sdk.PromptRequest{SessionId: agent.update.SessionId, Prompt: []sdk.ContentBlock{}})
		return err
	})
}

func BenchmarkSessionUpdate(b *testing.B) {
	text := workload(b, "acp-chunk.json")
	for _, p := range pipes {
		b.Run(p.name, func(b *testing.B) { duel.Run(b, "updates", 5*turn, ourStream(b, p, text), rivalStream(b, p, text)) })
	}
}
