package rpc_test

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"

	"github.com/protogen/protogen/interop/rpc/protocols/dap"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// A debugger passes events on. Its channels have room, since no response comes while an event's handler waits.
type debugger struct {
	dap.UnimplementedClient
	initialized, terminated chan struct{}
	stopped                 chan dap.StoppedEventBody
	output                  strings.Builder
}

func (d *debugger) Initialized(context.Context) error {
	d.initialized <- struct{}{}
	return nil
}

func (d *debugger) Stopped(_ context.Context, e dap.StoppedEventBody) error {
	d.stopped <- e
	return nil
}

func (d *debugger) Output(_ context.Context, e dap.OutputEventBody) error {
	_, err := d.output.WriteString(e.Output)
	return err
}

func (d *debugger) Terminated(context.Context, dap.TerminatedEventBody) error {
	d.terminated <- struct{}{}
	return nil
}

// startDelve has delve dial in, on loopback.
func startDelve(ctx context.Context, t *testing.T) rpc.Transport {
	t.Helper()
	listener := must(new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0"))
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	delve := command(ctx, tool(ctx, "dlv"), "dap", "--client-addr", listener.Addr().String())
	delve.Env = append(delve.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
	check(t, delve.Start())
	t.Cleanup(func() { check(t, delve.Wait()) })
	socket := must(listener.Accept())
	return rpc.Headers(socket, socket)
}

func TestOurClientWithDelve(t *testing.T) {
	ctx := bounded(t)
	program := build(ctx, t, "./testdata/debuggee", "-trimpath=false", "-gcflags=-N -l")
	d := &debugger{initialized: make(chan struct{}, 8), terminated: make(chan struct{}, 8), stopped: make(chan dap.StoppedEventBody, 8)}
	conn := rpc.NewConn(startDelve(ctx, t), dap.ServeClient(d))
	defer conn.Close()
	adapter := dap.NewAdapterCaller(conn)

	can := must(adapter.Initialize(ctx, from(dap.InitializeRequestArgumentsCodec, `{"adapterID": "go", "pathFormat": "path", "linesStartAt1": true, "columnsStartAt1": true}`)))
	equal(t, "supportsConfigurationDoneRequest", can.SupportsConfigurationDoneRequest.Value, true)
	check(t, adapter.Launch(ctx, from(dap.LaunchRequestArgumentsCodec, fmt.Sprintf(`{"mode": "exec", "program": %q}`, program))))
	await(ctx, t, "initialized", d.initialized)
	set := must(adapter.SetBreakpoints(ctx, dap.SetBreakpointsArguments{
		Source:      dap.Source{Path: wire.Some(must(filepath.Abs("testdata/debuggee/main.go")))},
		Breakpoints: wire.Some([]dap.SourceBreakpoint{{Line: 8}}),
	}))
	equal(t, "verified", set.Breakpoints[0].Verified, true)
	check(t, adapter.ConfigurationDone(ctx, dap.ConfigurationDoneArguments{}))

	stop := await(ctx, t, "the breakpoint", d.stopped)
	equal(t, "the reason", stop.Reason, "breakpoint")
	frame := must(adapter.StackTrace(ctx, dap.StackTraceArguments{ThreadID: stop.ThreadID.Value})).StackFrames[0]
	equal(t, "the place", fmt.Sprint(frame.Name, ":", frame.Line), "main.main:8")
	locals := must(adapter.Scopes(ctx, dap.ScopesArguments{FrameID: frame.ID})).Scopes[0]
	variable := must(adapter.Variables(ctx, dap.VariablesArguments{VariablesReference: locals.VariablesReference})).Variables[0]
	equal(t, "the variable", variable.Name+" = "+variable.Value, "answer = 42")

	_, err := adapter.Evaluate(ctx, dap.EvaluateArguments{Expression: "nothing", FrameID: wire.Some(frame.ID)})
	if e := peerError(t, err); e.Message != "Unable to evaluate expression" || !strings.Contains(e.Error(), "could not find symbol") {
		t.Errorf("a failed response gives %q: %v", e.Message, e)
	}

	must(adapter.Continue(ctx, dap.ContinueArguments{ThreadID: stop.ThreadID.Value}))
	await(ctx, t, "terminated", d.terminated)
	check(t, adapter.Disconnect(ctx, dap.DisconnectArguments{}))
	if check(t, conn.Wait()); !strings.Contains(d.output.String(), "exited with status 3") {
		t.Errorf("the output is %q", &d.output)
	}
}
