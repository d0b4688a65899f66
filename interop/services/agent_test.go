//go:build interop

package services_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piagent"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/pi/reconnect"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// The mock model ends each answer with this.
const tail = " 你好，世界！ Emoji: 😀👩‍💻🇯🇵, rare: 𠮷, accent: é. Done."

type agent struct {
	socket, example string
	script          *peer
}

func TestRealAgent(t *testing.T) {
	run := func(dir string, args ...string) {
		cmd := exec.CommandContext(bounded(t), args[0], args[1:]...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
	if _, err := os.Stat("agent/node_modules/.package-lock.json"); err != nil {
		run("agent", "npm", "ci", "--ignore-scripts")
	}
	a := agent{example: filepath.Join(t.TempDir(), "prompt")}
	run(testenv.Root(t), "go", "build", "-o", a.example, "./examples/prompt")
	a.script = startPeer(t, "agent", "start-real-pi.mjs")
	socket, _ := a.script.read().Get("socket")
	a.socket, _ = socket.Text()

	step := func(name string, test func(*testing.T)) {
		a.idle(t)
		t.Run(name, test)
	}
	step("ToolCall", a.toolCall)
	step("Interrupt", a.interrupt)
	step("ModelFailure", a.modelFailure)
	step("Reconnect", a.reconnect)
	step("EveryMethod", a.everyMethod)
}

// idle waits until the workers of the sessions that have lost their clients are gone. While one
// retires, the agent may fail any call that reads the sessions' folder, as a lock vanishes from it.
func (a agent) idle(t *testing.T) {
	t.Helper()
	script := peer{t, a.script.in, a.script.out}
	script.send("idle")
	script.expect("idle")
}

func (a agent) dial(t *testing.T) *pi.Client {
	client := must(pi.Dial(bounded(t), "unix", a.socket, pi.ClientConfig{ServerID: pi.AnyServer}))
	t.Cleanup(func() { _ = client.Close() })
	return client
}

// lane returns the conversation of the session that the example names in its log.
func (a agent) lane(t *testing.T, log string) piagent.Lane {
	ctx, id := bounded(t), regexp.MustCompile(`session (\S+)`).FindStringSubmatch(log)[1]
	a.idle(t)
	route := must(a.dial(t).Attach(ctx, id))
	return must(piagent.NewTranscriptClient(consumer.New(route)).State().Get(ctx)).Snapshot.Value
}

func (a agent) toolCall(t *testing.T) {
	var log bytes.Buffer
	cmd := exec.CommandContext(bounded(t), a.example, a.socket, "tool please")
	cmd.Stderr = &log
	out, err := cmd.Output()
	if want := "[bash]\n第 1 行 🚀\n第 2 行 🚀\n第 3 行 🚀\nThe tool finished. 工具已完成 ✅" + tail + "\n"; err != nil || string(out) != want {
		t.Fatalf("%v: %s\nprinted\n%s\nwant\n%s", err, &log, out, want)
	}
	var got []string
	for _, entry := range a.lane(t, log.String()).Transcript {
		if entry, ok := entry.(*piagent.MessageEntry); ok {
			got = append(got, strings.TrimPrefix(fmt.Sprintf("%T", entry.Message), "*piagent."))
		}
	}
	if want := []string{"UserMessage", "AssistantMessage", "ToolResultMessage", "AssistantMessage"}; !slices.Equal(got, want) {
		t.Errorf("the transcript is %v, want %v", got, want)
	}
}

func (a agent) interrupt(t *testing.T) {
	var log bytes.Buffer
	cmd := exec.CommandContext(bounded(t), a.example, a.socket, "slow")
	cmd.Stderr = &log
	out := bufio.NewReader(must(cmd.StdoutPipe()))
	check(t, cmd.Start())
	must(out.ReadString('5')) // the answer streams
	check(t, cmd.Process.Signal(os.Interrupt))
	must(io.Copy(io.Discard, out))
	if err := cmd.Wait(); err == nil || !strings.Contains(log.String(), "aborted") {
		t.Fatalf("%v: %s", err, &log)
	}
	if lane := a.lane(t, log.String()); lane.Operation.Valid || lane.LastResult.Value.Status != "aborted" {
		t.Errorf("the run is %+v, and ended as %+v", lane.Operation, lane.LastResult)
	}
}

func (a agent) modelFailure(t *testing.T) {
	if out, err := exec.CommandContext(bounded(t), a.example, a.socket, "fail").CombinedOutput(); err == nil || !strings.Contains(string(out), "mock refusal") {
		t.Errorf("%v: %s", err, out)
	}
}

// reconnect cuts the connection in the middle of an answer, which the loop must still see to its end.
func (a agent) reconnect(t *testing.T) {
	ctx, conns := bounded(t), make(chan net.Conn, 100)
	client := must(reconnect.New(reconnect.Config{ServerID: pi.AnyServer, Dial: func(ctx context.Context) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", a.socket)
		conns <- conn
		return conn, err
	}}))
	defer client.Close()
	id := must(piagent.NewSessionManagementClient(client.Server()).Create(ctx, piagent.CreateOptions{})).SessionID
	session := must(client.Attach(ctx, id))
	prompted, cut := make(chan error, 1), false
	go func() {
		_, err := piagent.NewAgentControllerClient(session).Prompt(ctx, piagent.Prompt{Message: "long 1500"})
		prompted <- err
	}()
	transcript := piagent.NewTranscriptClient(session).State()
	for state, err := range transcript.Views(ctx) {
		check(t, err)
		lane := state.Snapshot.Value
		if lane.Operation.Value.StreamingMessage.Present && !cut {
			check(t, (<-conns).Close())
			cut = true
		}
		if lane.LastResult.Present && !lane.Operation.Valid {
			if whole := must(transcript.Get(ctx)).Snapshot.Value; len(lane.Transcript) != 2 || !reflect.DeepEqual(lane.Transcript, whole.Transcript) {
				t.Errorf("the loop has %+v, and Get %+v", lane.Transcript, whole.Transcript)
			}
			break
		}
	}
	if err := <-prompted; !errors.Is(err, reconnect.ErrOutcomeUnknown) {
		t.Errorf("the prompt ended with %v", err)
	}
}

// everyMethod shows that the agent takes what the stubs send, and they what it answers.
func (a agent) everyMethod(t *testing.T) {
	ctx, client := bounded(t), a.dial(t)
	server := consumer.New(client.Server())
	sessions, plugins := piagent.NewSessionManagementClient(server), piagent.NewPresentationPluginsClient(server)
	id := must(sessions.Create(ctx, piagent.CreateOptions{ID: wire.Some("mine")})).SessionID
	listed := func() bool {
		directory := must(piagent.NewSessionDirectoryClient(server).State().Get(ctx))
		return slices.ContainsFunc(directory.Sessions, func(s piagent.SessionSummary) bool { return s.SessionID == id })
	}
	if !listed() {
		t.Errorf("the directory lacks %s", id)
	}
	must(plugins.PrepareSession(ctx, piagent.PrepareRequest{SessionID: id}))
	must(plugins.Reload(ctx))
	check(t, sessions.Attach(ctx, id))
	route, _ := client.Session()
	session := consumer.New(route)
	check(t, piagent.NewSessionPluginsClient(session).Reload(ctx))

	models := piagent.NewModelsClient(session)
	levels := must(models.GetThinkingLevels(ctx))
	check(t, errors.Join(models.SelectThinking(ctx, levels[1]), models.CycleThinking(ctx), models.Refresh(ctx)))
	if got := must(models.State().Get(ctx)).Configuration.ThinkingLevel; got != levels[2] {
		t.Errorf("the level is %s, want %s", got, levels[2])
	}
	for state, err := range models.State().Values(ctx) {
		if check(t, err); state.Configuration.Model.Value.ModelID == "mock-2" {
			break
		}
		check(t, models.Select(ctx, piagent.Model{Provider: "mock", ModelID: "mock-2"}))
	}

	controller := piagent.NewAgentControllerClient(session)
	for _, queue := range []func(context.Context, piagent.Prompt) (piagent.QueueResult, error){controller.Steer, controller.FollowUp, controller.NextRun} {
		entry := must(queue(ctx, piagent.Prompt{Message: "later"})).EntryID.Value
		if got := must(controller.CancelQueued(ctx, entry)).Outcome; got != "cancelled" {
			t.Errorf("cancelling %q gave %s", entry, got)
		}
	}
	if got := must(controller.Resume(ctx)); got.Error.Value.Code != "nothing_to_resume" {
		t.Errorf("resuming gave %+v", got)
	}

	replica := must(session.Subscribe(ctx, piagent.TranscriptServiceID, service.Singleton))
	must(controller.Prompt(ctx, piagent.Prompt{Message: "roll"}))
	must(controller.Compact(ctx, piagent.CompactRequest{}))
	must(controller.Navigate(ctx, piagent.NavigateRequest{}))
	check(t, sessions.Detach(ctx))
	gaps := 0
	for event, err := range replica.Events(ctx) {
		switch {
		case err != nil && !errors.Is(err, pi.ErrDetached):
			t.Errorf("the subscription ended with %v", err)
		case errors.Is(event.Err, service.ErrGap):
			gaps++
		case event.Kind == service.Changed:
			if unknown, ok := must(delta.Decode(event.Value, piagent.TranscriptStateCodec)).Event.Value.(*piagent.UnknownEvent); ok {
				t.Errorf("not declared: %+v", unknown)
			}
		}
	}
	if gaps == 0 {
		t.Error("the tool call left no gap, so recovery was not tested")
	}
	a.idle(t)
	if check(t, sessions.Remove(ctx, id)); listed() {
		t.Errorf("the directory still has %s", id)
	}
}
