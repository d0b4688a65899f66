package state

import (
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/generated/piagent"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

func assistant(text string) *piagent.AssistantMessage {
	return &piagent.AssistantMessage{Content: []piagent.Block{&piagent.TextBlock{Text: text}}, API: "api", Provider: "mock", Model: "mock-1", StopReason: "stop"}
}

// transcript returns the coding agent's state, of about size bytes, as an answer begins to stream.
func transcript(size int) wire.Value {
	lane := piagent.Lane{Lane: "main", Operation: wire.NonNull(piagent.Operation{
		ID: "run", Kind: "run", Status: "open", StreamingMessage: wire.Some[piagent.Message](assistant("")),
	})}
	for i := range size / 500 {
		lane.Transcript = append(lane.Transcript, &piagent.MessageEntry{ID: fmt.Sprint("entry-", i), Message: assistant(strings.Repeat("x", 250))})
	}
	event := &piagent.MessageUpdateEvent{Lane: "main", RunID: "run", Message: assistant(""), Frame: wire.Some(piagent.Frame{Type: "text_delta"})}
	return must(piagent.TranscriptStateCodec.EncodeValue(piagent.TranscriptState{Snapshot: wire.NonNull(lane), Event: wire.NonNull[piagent.Event](event)}))
}

func log(size int) wire.Value {
	lines := make([]rooms.Line, size/200)
	for i := range lines {
		lines[i] = rooms.Line{From: "ada", Text: strings.Repeat("x", 180)}
	}
	return must(rooms.LogCodec.EncodeValue(rooms.Log{Lines: lines}))
}

// views returns the steps of a Views loop on a state that gets ops at each. grown measures a value, and must grow.
func views[T any](b *testing.B, id, member string, address service.Address, state wire.Value, ops []any,
	remote func(service.Caller) service.Remote[T], grown func(T) int,
) (next, stop func()) {
	s := newStream(b, id, member, address, state, nil, ops)
	pull, done := iter.Pull2(remote(s.caller).Views(b.Context()))
	last := -1
	take := func() {
		v, err, _ := pull()
		if err != nil || grown(v) <= last {
			b.Fatalf("the value has not grown: %v", err)
		}
		last = grown(v)
	}
	take()
	return func() { s.send(); take() }, func() { done(); s.stop() }
}

// BenchmarkViews is the whole way from an update on an in-memory connection to the checked, typed state.
func BenchmarkViews(b *testing.B) {
	// The three ops with which the coding agent sends a token.
	b.Run("agent-token", func(b *testing.B) {
		ops := []any{
			[]any{"a", []any{"snapshot", "operation", "streamingMessage", "content", 0, "text"}, token},
			[]any{"a", []any{"event", "message", "content", 0, "text"}, token},
			[]any{"s", []any{"event", "frame", "delta"}, token},
		}
		bySize(b, transcript, func(state wire.Value, _ int) (next, stop func()) {
			return views(b, piagent.TranscriptServiceID, "state", service.Address{}, state, ops,
				func(c service.Caller) service.Remote[piagent.TranscriptState] {
					return piagent.NewTranscriptClient(c).State()
				},
				func(s piagent.TranscriptState) int {
					message, _ := s.Snapshot.Value.Operation.Value.StreamingMessage.Value.(*piagent.AssistantMessage)
					block, _ := message.Content[0].(*piagent.TextBlock)
					return len(block.Text)
				})
		})
	})
	room := service.Address{Key: "room", Generation: 1}
	for _, c := range []struct {
		name string
		op   func(size int) []any
	}{
		{"new-line", func(int) []any {
			return []any{"p", []any{"lines"}, 1 << 30, 0, []any{map[string]any{"from": "ada", "text": token}}}
		}},
		// No Go slice can share all but its last element with another, so this copies the slice.
		{"inside-slice", func(size int) []any { return []any{"a", []any{"lines", size/200 - 1, "text"}, token} }},
	} {
		b.Run(c.name, func(b *testing.B) {
			bySize(b, log, func(state wire.Value, size int) (next, stop func()) {
				return views(b, rooms.RoomServiceID, "log", room, state, []any{c.op(size)},
					func(c service.Caller) service.Remote[rooms.Log] { return rooms.NewRoomClient(c, room).Log() },
					func(l rooms.Log) int { return len(l.Lines)<<20 + len(l.Lines[len(l.Lines)-1].Text) })
			})
		})
	}
}
