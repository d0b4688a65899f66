package agent_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/pi/agent"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// scripted returns an agent whose Pi answers each line with the next of scripts, in which ID stands for the id of the
// last command. Pi exits after the last script. The channel has each line that it has read.
func scripted(t *testing.T, scripts ...string) (*agent.Agent, <-chan string) {
	t.Helper()
	near, far := rpc.Pipe()
	heard := make(chan string, len(scripts))
	go func() {
		defer far.Close()
		var command struct{ ID, Type string }
		for id, i := "", 0; i < len(scripts); i++ {
			line, err := far.ReadMessage(1 << 20)
			if err != nil || json.Unmarshal(line, &command) != nil {
				return
			}
			if heard <- string(line); command.Type != pirpc.MethodExtensionUIResponse {
				id = command.ID
			}
			for line := range strings.Lines(strings.ReplaceAll(scripts[i], "ID", id)) {
				_ = far.WriteMessage([]byte(strings.TrimSpace(line)))
			}
		}
	}()
	a := agent.Connect(near, agent.Options{Logger: slog.New(slog.DiscardHandler)})
	t.Cleanup(func() { _ = a.Close() })
	return a, heard
}

const (
	started = `{"type":"response","id":"ID","command":"prompt","success":true,"data":{"disposition":"started"}}` + "\n"
	settled = `{"type":"agent_settled","aborted":false}` + "\n"
	usage   = `"usage":{"input":1,"output":1,"cacheRead":0,"cacheWrite":0,"totalTokens":2,"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}}`
	delta   = `{"type":"message_update",` + usage + `,"assistantMessageEvent":{"type":"text_delta","contentIndex":0,"delta":"Hi \ud83d"}}` + "\n"
)

func answer(stopReason string) string {
	return `{"type":"message_end","message":{"role":"assistant","content":[],"api":"a","provider":"p","model":"m",` + usage + `,"stopReason":"` + stopReason + `","errorMessage":"busy","timestamp":1}}` + "\n"
}

func TestHowAPromptEnds(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]string{
		started + delta + settled + delta:                                  "Hi \ufffd, 2 events, <nil>",
		settled + started + delta + settled:                                "Hi \ufffd, 3 events, <nil>",
		strings.Replace(started, "started", "handled", 1):                  ", 0 events, <nil>",
		started + answer("error") + settled:                                ", 2 events, the model has failed: busy",
		started + answer("error") + answer("stop") + settled:               ", 3 events, <nil>",
		started + `{"type":"agent_settled","aborted":true}`:                ", 1 events, the run was aborted",
		started + `{"type":"novelty"}` + "\n" + `{"type":"agent_settled"}`: ", 2 events, <nil>",
		started + delta: "Hi \ufffd, 1 events, rpc: the connection is closed",
		`{"type":"response","id":"ID","command":"prompt","success":false,"error":"no"}`: ", 0 events, no",
	} {
		a, _ := scripted(t, script)
		var text string
		var last error
		count := 0
		for event, err := range a.Prompt(t.Context(), "hello") {
			if text, last = text+agent.TextOf(event), err; event != nil {
				count++
			}
		}
		if got := fmt.Sprintf("%s, %d events, %v", text, count, last); got != want {
			t.Errorf("%s\ngives %q, want %q", script, got, want)
		}
	}
}

func TestADialogOfANewerPiIsCancelled(t *testing.T) {
	t.Parallel()
	a, heard := scripted(t, started+`{"type":"extension_ui_request","id":"d1","method":"pickColour"}`, settled)
	for _, err := range a.Prompt(t.Context(), "hello") {
		if err != nil {
			t.Error(err)
		}
	}
	if _, got := <-heard, <-heard; got != `{"type":"extension_ui_response","id":"d1","cancelled":true}` {
		t.Errorf("got %s", got)
	}
}

func TestAnAbortThatComesTooEarlyIsRepeated(t *testing.T) {
	t.Parallel()
	const aborted = `{"type":"response","id":"ID","command":"abort","success":true}` + "\n"
	a, heard := scripted(t, started+`{"type":"queue_update","steering":[],"followUp":[]}`, aborted+`{"type":"agent_start"}`, settled+aborted)
	ctx, cancel := context.WithCancel(t.Context())
	var last error
	for _, last = range a.Prompt(ctx, "hello") {
		cancel()
	}
	if cancel(); !errors.Is(last, context.Canceled) || len(heard) != 3 {
		t.Errorf("got %v after %d commands", last, len(heard))
	}
}

// The two relays decode each message with the generated stubs, and send the value on.
type (
	toAgent struct {
		*pirpc.AgentCaller
		unimplemented
	}
	toClient struct {
		*pirpc.ClientCaller
		unimplemented
	}
	unimplemented struct {
		pirpc.UnimplementedAgent
		pirpc.UnimplementedClient
	}
)

func TestEveryRecordedLineComesBackEqual(t *testing.T) {
	t.Parallel()
	recording := testenv.Read(t, testenv.Shared(t, "pi/rpc-mode/conversation.jsonl"))
	client, front := rpc.Pipe()
	pi, back := rpc.Pipe()
	forward, backward := new(toAgent), new(toClient)
	frontConn, backConn := rpc.NewConn(front, pirpc.ServeAgent(forward)), rpc.NewConn(back, pirpc.ServeClient(backward))
	defer frontConn.Close()
	defer backConn.Close()
	forward.AgentCaller, backward.ClientCaller = pirpc.NewAgentCaller(backConn), pirpc.NewClientCaller(frontConn)

	relayed := map[string]json.RawMessage{} // the id that each command has had beyond the relay
	for line := range bytes.Lines(recording) {
		var recorded struct {
			From    string
			Message map[string]json.RawMessage
		}
		var got map[string]json.RawMessage
		if err := json.Unmarshal(line, &recorded); err != nil {
			t.Fatal(err)
		}
		from, to, sent, id := client, pi, maps.Clone(recorded.Message), recorded.Message["id"]
		if recorded.From == "agent" {
			if from, to = pi, client; string(sent["type"]) == `"response"` {
				sent["id"] = relayed[string(id)]
			}
		}
		text, _ := json.Marshal(sent)
		err := from.WriteMessage(text)
		text, readErr := to.ReadMessage(1 << 20)
		if err := errors.Join(err, readErr, json.Unmarshal(text, &got)); err != nil {
			t.Fatal(err)
		}
		if from == client && string(sent["type"]) != `"extension_ui_response"` {
			relayed[string(id)], got["id"] = got["id"], id
		}
		gotValue, _ := wire.ValueOf(got)
		if want, err := wire.ValueOf(recorded.Message); err != nil || !gotValue.Equal(want) {
			t.Fatalf("%s\ncomes back as %s: %v", line, text, err)
		}
	}
}
