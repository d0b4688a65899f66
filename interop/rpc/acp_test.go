package rpc_test

import (
	"context"
	"strings"
	"testing"

	"github.com/protogen/protogen/interop/rpc/protocols/acp"
	"github.com/protogen/protogen/runtime/rpc"
)

// textOf returns "" for content that is no text.
func textOf(content acp.ContentBlock) string {
	if block, ok := content.(*acp.ContentBlockText); ok {
		return block.Text
	}
	return ""
}

// An editor keeps a transcript without a lock: the connection orders all that writes and reads it.
type editor struct {
	acp.UnimplementedClient
	steps []string
	said  string
}

func (e *editor) SessionUpdate(_ context.Context, n acp.SessionNotification) error {
	kind, _ := must(acp.SessionUpdateCodec.EncodeValue(n.Update)).Get("sessionUpdate")
	if chunk, ok := n.Update.(*acp.SessionUpdateAgentMessageChunk); ok {
		e.said = textOf(chunk.Content)
	} else {
		e.steps = append(e.steps, strings.Trim(kind.String(), `"`))
	}
	return nil
}

func (e *editor) RequestPermission(_ context.Context, r acp.RequestPermissionRequest) (acp.RequestPermissionResponse, error) {
	e.steps = append(e.steps, "permission")
	return acp.RequestPermissionResponse{Outcome: &acp.RequestPermissionOutcomeSelected{OptionID: r.Options[0].OptionID}}, nil
}

func TestOurClientWithTheGoAgent(t *testing.T) {
	ctx, e := bounded(t), new(editor)
	conn := rpc.NewConn(must(rpc.Command(command(ctx, tool(ctx, "agent")), rpc.Lines)), acp.ServeClient(e))
	agent := acp.NewAgentCaller(conn)
	equal(t, "the version", must(agent.Initialize(ctx, acp.InitializeRequest{ProtocolVersion: 1})).ProtocolVersion, 1)
	session := must(agent.NewSession(ctx, acp.NewSessionRequest{Cwd: t.TempDir()}))
	prompt := []acp.ContentBlock{&acp.ContentBlockText{Text: "Change the configuration."}}
	equal(t, "the reason to stop", must(agent.Prompt(ctx, acp.PromptRequest{SessionID: session.SessionID, Prompt: prompt})).StopReason, acp.StopReasonEndTurn)
	if steps := strings.Join(e.steps, " "); !strings.Contains(steps, "tool_call permission tool_call_update") || !strings.Contains(e.said, "successfully updated") {
		t.Errorf("the turn was %s, and ended with %q", steps, e.said)
	}
	_, err := agent.Logout(ctx, acp.LogoutRequest{})
	equal(t, "the code for logout", peerError(t, err).Code, rpc.CodeMethodNotFound)
	check(t, conn.Close())
}

type ourAgent struct{ acp.UnimplementedAgent }

func serveOurAgent() error { return rpc.NewConn(stdio(), acp.ServeAgent(ourAgent{})).Wait() }

func (ourAgent) Initialize(_ context.Context, r acp.InitializeRequest) (acp.InitializeResponse, error) {
	return acp.InitializeResponse{ProtocolVersion: r.ProtocolVersion}, nil
}

func (ourAgent) NewSession(context.Context, acp.NewSessionRequest) (acp.NewSessionResponse, error) {
	return acp.NewSessionResponse{SessionID: "s"}, nil
}

// Prompt runs until it is cancelled for "wait", and otherwise asks for a permission and says what it got.
func (ourAgent) Prompt(ctx context.Context, r acp.PromptRequest) (none acp.PromptResponse, _ error) {
	client := acp.NewClientCaller(rpc.ConnFrom(ctx))
	say := func(text string) error {
		chunk := &acp.SessionUpdateAgentMessageChunk{Content: &acp.ContentBlockText{Text: text}}
		return client.SessionUpdate(ctx, acp.SessionNotification{SessionID: r.SessionID, Update: chunk})
	}
	if textOf(r.Prompt[0]) == "wait" {
		if err := say("waiting"); err != nil {
			return none, err
		}
		<-ctx.Done()
		return none, ctx.Err()
	}
	answer, err := client.RequestPermission(ctx, acp.RequestPermissionRequest{
		SessionID: r.SessionID, ToolCall: acp.ToolCallUpdate{ToolCallID: "edit"},
		Options: []acp.PermissionOption{{OptionID: "allow", Name: "Allow", Kind: acp.PermissionOptionKindAllowOnce}},
	})
	if err != nil {
		return none, err
	}
	selected, ok := answer.Outcome.(*acp.RequestPermissionOutcomeSelected)
	if !ok {
		return acp.PromptResponse{StopReason: acp.StopReasonCancelled}, nil
	}
	return acp.PromptResponse{StopReason: acp.StopReasonEndTurn}, say("chose " + string(selected.OptionID))
}

func TestOurAgentWithTheTypeScriptClient(t *testing.T) {
	equal(t, "the transcript", output(bounded(t), "node", "acp-client.mjs", self(), "our-acp-agent"), `version 1
permission edit
update chose allow
stop end_turn
update waiting
cancelled -32800
bad prompt -32602 /prompt/0/text
unimplemented -32601
exit 0`)
}
