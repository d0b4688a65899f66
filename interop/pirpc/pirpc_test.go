//go:build interop

// Package pirpc_test runs the real Pi, offline, against a mock model. start.mjs says which prompts that knows.
package pirpc_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/pi/agent"
	"github.com/protogen/protogen/runtime/rpc"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T, options agent.Options) *agent.Agent {
	t.Helper()
	cmd := exec.CommandContext(context.WithoutCancel(t.Context()), "node", "start.mjs")
	cmd.Stderr = os.Stderr
	pi := must(agent.Start(cmd, options))
	t.Cleanup(func() {
		if err := pi.Close(); err != nil {
			t.Error(err)
		}
	})
	return pi
}

// ask returns the text of an answer, and the types of its events.
func ask(ctx context.Context, pi *agent.Agent, prompt string) (text string, kinds []string, _ error) {
	for event, err := range pi.Prompt(ctx, prompt) {
		if err != nil {
			return text, kinds, err
		}
		text, kinds = text+agent.TextOf(event), append(kinds, strings.TrimPrefix(fmt.Sprintf("%T", event), "*pirpc."))
	}
	return text, kinds, nil
}

func TestRuns(t *testing.T) {
	var notices []string
	pi := start(t, agent.Options{OnUI: func(request pirpc.UIRequest) {
		if notice, ok := request.(*pirpc.Notice); ok {
			notices = append(notices, notice.Message)
		}
	}})
	for _, test := range []struct{ prompt, text, event, failure string }{
		{"hello", "Echo: hello 你好 😀 line\u2028paragraph", "MessageUpdate", ""},
		{"tool please", "The tool finished.", "ToolExecutionEnd", ""},
		{"flaky", "Echo: flaky", "AutoRetryEnd", ""},
		{"fail", "", "AgentEnd", "mock refusal"},
		{"down", "", "AutoRetryStart", "mock overloaded"},
		{"ask first", "The tool finished.", "ToolExecutionEnd", ""},
	} {
		text, kinds, err := ask(t.Context(), pi, test.prompt)
		failure, _ := errors.AsType[*agent.ModelError](err)
		if !strings.HasPrefix(text, test.text) || !slices.Contains(kinds, test.event) || slices.Contains(kinds, "EventUnknown") || kinds[len(kinds)-1] != "AgentSettled" ||
			(err != nil) != (test.failure != "") || err != nil && !strings.Contains(failure.Error(), test.failure) {
			t.Errorf("%s gives %q, %v, %v", test.prompt, text, kinds, err)
		}
	}
	if _, kinds, err := ask(t.Context(), pi, "/ui"); err != nil || kinds != nil || !slices.Equal(notices, []string{"[null,false,null,null]"}) {
		t.Errorf("dialogs that nobody handles give %v, %v, %v", kinds, err, notices)
	}
	if _, err := pi.SetModel(t.Context(), pirpc.SetModelParams{Provider: "none", ModelID: "none"}); !errors.As(err, new(*rpc.Error)) {
		t.Errorf("an unknown model gives %v", err)
	}
}

func TestDialogs(t *testing.T) {
	notices := make(chan string, 2)
	pi := start(t, agent.Options{
		Confirm: func(ctx context.Context, dialog *pirpc.ConfirmDialog) (bool, error) {
			if dialog.Timeout.Present {
				<-ctx.Done()
			}
			return true, ctx.Err()
		},
		Select: func(_ context.Context, dialog *pirpc.SelectDialog) (string, error) { return dialog.Options[1], nil },
		Input:  func(context.Context, *pirpc.InputDialog) (string, error) { return "Ann", nil },
		Editor: func(_ context.Context, dialog *pirpc.EditorDialog) (string, error) {
			return dialog.Prefill.Value + "!", nil
		},
		OnUI: func(request pirpc.UIRequest) {
			if notice, ok := request.(*pirpc.Notice); ok {
				notices <- notice.Message
			}
		},
	})
	for prompt, want := range map[string]string{"/ui": `["green",true,"Ann","one\ntwo!"]`, "/timeout": "confirmed: false"} {
		if _, _, err := ask(t.Context(), pi, prompt); err != nil || <-notices != want {
			t.Errorf("%s does not give %s: %v", prompt, want, err)
		}
	}
}

func TestAborts(t *testing.T) {
	opened := make(chan struct{}, 1)
	pi := start(t, agent.Options{Confirm: func(ctx context.Context, _ *pirpc.ConfirmDialog) (bool, error) {
		opened <- struct{}{}
		<-ctx.Done()
		return false, ctx.Err()
	}})
	must(pi.GetState(t.Context()))
	isIdle := func(after string) {
		t.Helper()
		if text, _, err := ask(t.Context(), pi, "next"); err != nil || !strings.HasPrefix(text, "Echo: next") {
			t.Errorf("after %s the next prompt gives %q, %v", after, text, err)
		}
	}
	for _, wait := range []time.Duration{time.Millisecond, 500 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		if _, _, err := ask(ctx, pi, "slow"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		cancel()
		if last := must(pi.GetLastAssistantText(t.Context())); strings.Contains(last.Text.Value, "w24") {
			t.Errorf("the run has not been aborted: %v", last)
		}
		isIdle("a deadline")
	}
	for range pi.Prompt(t.Context(), "slow") {
		break
	}
	isIdle("leaving the loop")

	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-opened; cancel() }()
	if _, _, err := ask(ctx, pi, "ask first"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	isIdle("an open dialog")
}

func TestClosingLosesNoReply(t *testing.T) {
	started, result := make(chan pirpc.Event, 9), make(chan string)
	pi := start(t, agent.Options{OnEvent: func(event pirpc.Event) { started <- event }})
	go func() {
		result <- must(pi.Bash(t.Context(), pirpc.BashParams{Command: "echo one; sleep 0.5; echo two"})).Output
	}()
	<-started
	if err := pi.Close(); err != nil || <-result != "one\ntwo\n" {
		t.Errorf("got %v", err)
	}
}

func run(t *testing.T, args ...string) (stdout, stderr string, _ error) {
	t.Helper()
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	return string(out), log.String(), err
}

func TestPictlPrompt(t *testing.T) {
	out, log, err := run(t, "go", "run", "../../cmd/pictl", "prompt", "tool please", "--", "node", "start.mjs")
	if err != nil || out != "The tool finished. 你好 😀 line\u2028paragraph\u2029end.\n" || !strings.Contains(log, `tool read {"path":"hello.txt"}`) {
		t.Errorf("got %q, %q, %v", out, log, err)
	}
}

// The client is the side that gets our schema, so diff asks whether it reads all that Pi sends, and sends only what Pi reads.
func TestOurSchemaFollowsTheInstalledPi(t *testing.T) {
	derived, _, err := run(t, "node", "schema.mjs")
	if err != nil {
		t.Fatal(err)
	}
	for schema, fits := range map[string]bool{derived: true, strings.Replace(derived, `"toolUse"`, `"toolUse","refusal"`, 1): false} {
		path := filepath.Join(t.TempDir(), "pi.json")
		if err := os.WriteFile(path, []byte(schema), 0o600); err != nil {
			t.Fatal(err)
		}
		out, log, err := run(t, "go", "run", "../../cmd/protogen", "diff", "-wire-only", "-first", "client", path, testenv.Root(t, "schema/pi/rpc.yaml"))
		if (err == nil) != fits || !fits && !strings.Contains(out, "refusal") {
			t.Errorf("got %v:\n%s%s", err, out, log)
		}
	}
}
