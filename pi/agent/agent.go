// Package agent starts the Pi coding agent and drives it through its RPC mode, "pi --mode rpc".
//
//	pi, err := agent.Start(exec.Command("pi", "--mode", "rpc"), agent.Options{})
//	defer pi.Close()
//	for event, err := range pi.Prompt(ctx, "Say hello.") {
//		fmt.Print(agent.TextOf(event))
//	}
//
// The commands, events and dialogs are those of package [pirpc].
package agent

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os/exec"
	"sync"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// Options says what to do with all that the agent sends besides the events of a prompt. Every field may be left out.
type Options struct {
	// Confirm, Select, Input and Editor answer the dialogs of extensions. Each runs in a goroutine of its own, and its context
	// ends when the dialog expires, its run is aborted, or the agent is closed. An error, or no function, cancels the dialog.
	Confirm func(context.Context, *pirpc.ConfirmDialog) (bool, error)
	Select  func(context.Context, *pirpc.SelectDialog) (string, error)
	Input   func(context.Context, *pirpc.InputDialog) (string, error)
	Editor  func(context.Context, *pirpc.EditorDialog) (string, error)
	// OnUI gets the requests of extensions that are no dialog, such as a [*pirpc.Notice], and OnEvent the events that come while no
	// prompt is being read. They run in the order of the wire and hold back what follows, so they must not wait for the agent.
	OnUI    func(pirpc.UIRequest)
	OnEvent func(pirpc.Event)
	// Logger is told of messages that cannot be read. The default is [slog.Default].
	Logger *slog.Logger

	_ struct{} // forces keyed literals, so that fields can be added
}

// An Agent is a running Pi. It is safe for concurrent use.
type Agent struct {
	// AgentCaller has a method for each command. A failure of one is an [*rpc.Error].
	*pirpc.AgentCaller

	conn    *rpc.Conn
	options Options
	// turn holds a token while a prompt is under way, since no event names its prompt.
	turn chan struct{}
	// owed counts the commands that wait for their responses, and the dialogs that wait for ours.
	owed sync.WaitGroup

	mu      sync.Mutex
	closing bool
	run     *run
	dialogs map[string]context.CancelFunc
}

// maxLine is the limit on one message, which may hold a whole session with its images.
const maxLine = 256 << 20

// Start starts cmd, which must run "pi --mode rpc". Set cmd.Stderr to see what Pi logs.
func Start(cmd *exec.Cmd, options Options) (*Agent, error) {
	t, err := rpc.Command(cmd, rpc.Lines)
	if err != nil {
		return nil, err
	}
	return Connect(t, options), nil
}

// Connect is [Start] for a Pi that runs elsewhere. The agent owns t.
func Connect(t rpc.Transport, options Options) *Agent {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	a := &Agent{options: options, turn: make(chan struct{}, 1), dialogs: map[string]context.CancelFunc{}}
	service := pirpc.ServeClient(nil)
	service.Notifications = nil // receive takes them all, as values of one union
	a.mu.Lock()
	defer a.mu.Unlock()
	a.conn = rpc.NewConn(t, service, rpc.WithFallback(a.receive), rpc.WithInterceptor(a.countOwed),
		rpc.WithLimits(rpc.Limits{MaxMessageBytes: maxLine}), rpc.WithLogger(options.Logger))
	a.AgentCaller = pirpc.NewAgentCaller(a.conn)
	return a
}

// cleanUpKey marks the context of a command that may be sent while the agent is being closed.
type cleanUpKey struct{}

func (a *Agent) countOwed(ctx context.Context, r *rpc.Request, next rpc.Handler) (json.RawMessage, error) {
	if r.Outgoing && !r.Notification && ctx.Value(cleanUpKey{}) == nil {
		if !a.owe() {
			return nil, rpc.ErrClosed
		}
		defer a.owed.Done()
	}
	return next(ctx, r)
}

// owe adds one to a.owed, unless the agent is being closed.
func (a *Agent) owe() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.closing {
		a.owed.Add(1)
	}
	return !a.closing
}

// Close cancels open dialogs, aborts a run that is under way, and waits for the responses to all commands that
// have been sent. It then ends Pi's input and waits for it to exit. An exit that is no success is an error.
func (a *Agent) Close() error {
	a.mu.Lock()
	a.closing = true
	current := a.run
	a.mu.Unlock()
	if a.cancelDialogs(); current != nil {
		current.stop()
	}
	a.owed.Wait()
	return a.conn.Close()
}

// receive takes every message of the agent's that is no response.
func (a *Agent) receive(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
	// The connection has taken the key "type" out of the line.
	method, _ := json.Marshal(r.Method) // a string cannot fail
	line := fmt.Appendf(nil, `{"type":%s,%s`, method, r.Params[1:])
	if string(r.Params) == "{}" {
		line = append(bytes.TrimSuffix(line, []byte(",}")), '}')
	}
	options := rpc.ConnFrom(ctx).CodecOptions()
	if r.Method == pirpc.MethodExtensionUIRequest {
		a.receiveUI(line, options)
		return nil, nil
	}
	event, err := pirpc.EventCodec.DecodeJSON(line, options...)
	if err != nil {
		a.options.Logger.WarnContext(ctx, "agent: an event does not fit its schema, and is passed on as unknown", "type", r.Method, "error", err)
		value, _ := wire.ParseJSON(line, options...) // null where even that fails
		event = &pirpc.EventUnknown{Tag: r.Method, Value: value}
	}
	a.mu.Lock()
	current := a.run
	a.mu.Unlock()
	if (current == nil || !current.add(r.Method, event)) && a.options.OnEvent != nil {
		a.options.OnEvent(event)
	}
	return nil, nil
}

// TextOf returns the text that event adds to the model's answer. It is empty for any other event, and for nil.
func TextOf(event pirpc.Event) string {
	if update, ok := event.(*pirpc.MessageUpdate); ok {
		if step, ok := update.Step.(*pirpc.TextDelta); ok {
			return step.Delta
		}
	}
	return ""
}
