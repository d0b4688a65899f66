package rpc_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/protogen/protogen/interop/rpc/protocols/acp"
	"github.com/protogen/protogen/interop/rpc/protocols/tolerantdap"
	"github.com/protogen/protogen/runtime/rpc"
)

const rounds = 10_000

// A patientAgent answers a prompt only once that is cancelled.
type patientAgent struct{ acp.UnimplementedAgent }

func (patientAgent) Prompt(ctx context.Context, _ acp.PromptRequest) (acp.PromptResponse, error) {
	<-ctx.Done()
	return acp.PromptResponse{}, ctx.Err()
}

func TestACancelEndsThePromptsOfItsSession(t *testing.T) {
	s := newScript(t, acp.ServeAgent(patientAgent{}))
	s.send(request(`"other"`, "session/prompt", `{"sessionId":"other","prompt":[]}`))
	for i := range rounds {
		s.send(request(fmt.Sprint(i), "session/prompt", `{"sessionId":"s","prompt":[]}`), notification("session/cancel", `{"sessionId":"s"}`))
		s.expect(fmt.Sprintf(`"id":%d,`, i), `"stopReason":"cancelled"`)
	}
	s.send(notification("session/cancel", `{"sessionId":"other"}`))
	s.expect(`"id":"other"`, `"stopReason":"cancelled"`)
}

func TestANullResultIsAnEmptyOne(t *testing.T) {
	s := newScript(t, acp.ServeAgent(nil))
	_, err := answer(s, "null", func() (acp.WriteTextFileResponse, error) {
		return acp.NewClientCaller(s.conn).WriteTextFile(s.ctx, acp.WriteTextFileRequest{SessionID: "s", Path: "/a"})
	})
	check(t, err)
}

func TestUnstableSchemasGenerate(t *testing.T) {
	ctx := bounded(t)
	for _, version := range []string{"v1", "v2"} {
		out := "protocols/unstable" + version
		output(ctx, tool(ctx, "protogen"), "generate", "-rpc", "acp", "-codecs", "SessionId", "-out", out,
			"-schema", "../node_modules/@agentclientprotocol/sdk/schema/"+version+"/schema.unstable.json")
		equal(t, "what the compiler says", output(ctx, "go", "build", "./"+out), "")
	}
}

// An adapter keeps its state without a lock, which the race detector allows only if requests take turns.
type adapter struct {
	tolerantdap.UnimplementedAdapter
	lines      []uint64
	configured chan struct{}
}

func (*adapter) Initialize(ctx context.Context, _ tolerantdap.InitializeRequestArguments) (tolerantdap.Capabilities, error) {
	rpc.AfterReply(ctx, func() { must(true, tolerantdap.NewClientCaller(rpc.ConnFrom(ctx)).Initialized(ctx)) })
	return tolerantdap.Capabilities{}, nil
}

func (a *adapter) Launch(context.Context, tolerantdap.LaunchRequestArguments) error {
	<-a.configured
	return nil
}

func (a *adapter) ConfigurationDone(context.Context, tolerantdap.ConfigurationDoneArguments) error {
	close(a.configured)
	return nil
}

func (a *adapter) SetBreakpoints(_ context.Context, set tolerantdap.SetBreakpointsArguments) (tolerantdap.SetBreakpointsResponseBody, error) {
	a.lines = set.Lines.Value //nolint:staticcheck // the simplest list that the request has
	return tolerantdap.SetBreakpointsResponseBody{}, nil
}

func TestAnAdapterTakesRequestsInOrder(t *testing.T) {
	a, seq := &adapter{configured: make(chan struct{})}, 0
	s := newScript(t, tolerantdap.ServeAdapter(a))
	command := func(name, arguments string) string {
		seq++
		return fmt.Sprintf(`{"seq":%d,"type":"request","command":%q,"arguments":%s}`, seq, name, arguments)
	}
	s.send(command("initialize", `{"adapterID":"a","locale":null}`))
	s.expect(`"command":"initialize"`, `"success":true`)
	s.expect(`"event":"initialized"`)
	s.send(command("launch", `{}`))
	for i := range rounds {
		s.send(command("setBreakpoints", `{"source":{},"lines":[0]}`), command("setBreakpoints", fmt.Sprintf(`{"source":{},"lines":[%d]}`, i+1)))
		s.expect(fmt.Sprintf(`"request_seq":%d`, seq-1))
		s.expect(fmt.Sprintf(`"request_seq":%d`, seq))
		equal(t, "the line", a.lines[0], uint64(i+1))
	}
	s.send(command("configurationDone", `{}`))
	s.expect(`"success":true`)
	s.expect(`"success":true`)
}
