//go:build interop

package services_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/internal/test/valuewalk"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

type lobby struct {
	notice *service.State[rooms.Notice]
	pool   *service.Pool[rooms.RoomServer]
}

func newLobby(notice rooms.Notice, pool *service.Pool[rooms.RoomServer]) lobby {
	return lobby{must(service.NewState(rooms.NoticeCodec, notice)), pool}
}

func (l lobby) Notice() *service.State[rooms.Notice] { return l.notice }

func (l lobby) Open(_ context.Context, name string) (int64, error) {
	address, err := l.pool.Spawn(name, room{must(service.NewState(rooms.LogCodec, rooms.Log{}))})
	return address.Generation, err
}

type room struct{ log *service.State[rooms.Log] }

func (r room) Log() *service.State[rooms.Log] { return r.log }

func (r room) Say(_ context.Context, line rooms.Line) error {
	return r.log.Update(func(l *rooms.Log) error { l.Lines = append(l.Lines, line); return nil })
}

func serveToChord(t *testing.T, services *provider.Provider) *peer {
	server, path := must(pi.NewServer(pi.ServerConfig{ID: pi.NewServerID(), Handler: services})), socketPath(t)
	listener := must(pi.ListenUnix(path))
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return startPeer(t, ".", "consumer.mjs", path, string(server.ID()))
}

func TestChordConsumesOurProvider(t *testing.T) {
	var services provider.Provider
	pool := must(rooms.RegisterRoom(&services))
	first := newLobby("one", pool)
	slot := must(rooms.RegisterLobby(&services, first))
	must(first.Open(t.Context(), "a"))
	js := serveToChord(t, &services)

	js.send("follow", "chat.lobby", "notice")
	js.expect("notice", "one")
	check(t, first.notice.Set("two 😀"))
	js.expect("notice", "two 😀")
	slot.Withdraw()
	js.send("open", "b")
	js.expect("refused", "service_not_found")
	js.send("notice")
	js.expect("holds", nil)
	second := newLobby("three", pool)
	check(t, errors.Join(slot.Replace(second), second.notice.Set("four")))
	js.expect("notice", "three")
	js.expect("notice", "four")

	js.send("rooms")
	var log rooms.Log
	js.expect("room", 0, log)
	for i := range 3 {
		log.Lines = append(log.Lines, rooms.Line{From: "js", Text: fmt.Sprint(i)})
		js.send("say", 0, log.Lines[i])
		js.expect("room", 0, log)
	}
	js.send("say", 0, 7)
	js.expect("refused", "service_invalid_value")
	pool.Close(service.Address{Key: "a", Generation: 1})
	js.expect("closed", 0)
	must(second.Open(t.Context(), "a"))
	js.expect("room", 1, rooms.Log{})
	js.send("say", 1, log.Lines[0])
	js.expect("room", 1, rooms.Log{Lines: log.Lines[:1]})
}

// Chord must take the batch that stands for those it was too slow for, and go on from there.
func TestChordFollowsAProviderThatSkips(t *testing.T) {
	var services provider.Provider
	lobby := newLobby("first", nil)
	must(rooms.RegisterLobby(&services, lobby))
	js := serveToChord(t, &services)
	js.send("follow", "chat.lobby", "notice")
	js.expect("notice", "first")
	const changes = 200
	for n := range changes {
		check(t, lobby.notice.Set(rooms.Notice(strings.Repeat(string(rune('a'+n%26)), 1<<20))))
	}
	check(t, lobby.notice.Set("the last"))
	heard := 0
	for last := must(wire.ValueOf([]string{"notice", "the last"})); ; heard++ {
		if line := js.read(); line.Equal(last) {
			break
		} else if line.Size() < 1<<20 {
			t.Fatalf("the reference printed %s", line)
		}
	}
	if heard >= changes {
		t.Error("the reference kept up, so skipping was not tested")
	}
	check(t, lobby.notice.Set("the last but one"))
	js.expect("notice", "the last but one")
}

var anyCodec = impl.RuleCodec(new(impl.Rule), impl.Narrow)

func TestChordAppliesOurOps(t *testing.T) {
	var services provider.Provider
	var last wire.Value
	state := must(service.NewState(anyCodec, last))
	must(must(services.Register("test.board", service.Singleton)).Open("", service.Members{States: map[string]service.Source{"state": state}}))
	js := serveToChord(t, &services)
	js.send("follow", "test.board", "state")
	js.expect("state", last)
	for seed := range uint64(40) {
		for value := range valuewalk.Walk(t, seed, 150) {
			if check(t, state.Set(value)); !value.Equal(last) {
				js.expect("state", value)
			}
			last = value
		}
	}
}

// consumeChord returns a caller, and a function that gives the provider a command.
func consumeChord(t *testing.T) (*consumer.Consumer, func(...any)) {
	path, id := socketPath(t), pi.NewServerID()
	js := startPeer(t, ".", "provider.mjs", path, string(id))
	js.expect("done")
	client := must(pi.Dial(t.Context(), "unix", path, pi.ClientConfig{ServerID: id}))
	t.Cleanup(func() { _ = client.Close() })
	return consumer.New(client.Server()), func(command ...any) {
		js.send(command...)
		js.expect("done")
	}
}

// watch returns a function that takes the next events and compares them.
func watch(t *testing.T, c *consumer.Consumer, id string, mode service.Mode) func(...string) {
	next, stop := iter.Pull2(c.Watch(bounded(t), id, mode))
	t.Cleanup(stop)
	return func(events ...string) {
		t.Helper()
		for _, want := range events {
			event, err, _ := next()
			if got := fmt.Sprint(event.Kind, " ", event.Instance, " ", event.Value); got != want {
				t.Fatalf("got %s (%v, %v), want %s", got, err, event.Err, want)
			}
		}
	}
}

func TestWeConsumeChordsProvider(t *testing.T) {
	ctx := bounded(t)
	c, command := consumeChord(t)
	if got := fmt.Sprint(must(c.Catalogue(ctx))); got != "[{test.board singleton} {chat.room keyed}]" {
		t.Errorf("the catalogue is %s", got)
	}

	board := watch(t, c, "test.board", service.Singleton)
	board("opened @0 null", `changed @0 {"value":null}`, "synced @0 null")
	command("set", "a")
	command("withdraw")
	board(`changed @0 {"value":"a"}`, "closed @0 null")
	if _, err := c.Subscribe(ctx, "test.board", service.Singleton); !errors.Is(err, pi.CodeServiceNotFound) {
		t.Errorf("subscribing to a withdrawn service gave %v", err)
	}
	command("replace", "b")
	command("set", "bc")
	command("replace", "d")
	board("opened @0 null", `changed @0 {"value":"b"}`, `changed @0 {"value":"bc"}`, `changed @0 {"value":"d"}`)

	command("spawn", "a")
	keyed := watch(t, c, rooms.RoomServiceID, service.Keyed)
	keyed("opened a@1 null", `changed a@1 {"lines":[]}`, "synced @0 null")
	old := rooms.NewRoomClient(c, service.Address{Key: "a", Generation: 1})
	check(t, old.Say(ctx, rooms.Line{From: "go", Text: "😀"}))
	keyed(`changed a@1 {"lines":[{"from":"go","text":"😀"}]}`)
	if log := must(old.Log().Get(ctx)); len(log.Lines) != 1 {
		t.Errorf("the typed log is %v", log)
	}
	command("close", "a")
	command("spawn", "a")
	keyed("closed a@1 null", "opened a@2 null", `changed a@2 {"lines":[]}`)
	if err := old.Say(ctx, rooms.Line{From: "go"}); !errors.Is(err, pi.CodeServiceStaleInstance) {
		t.Errorf("calling a stale instance gave %v", err)
	}
}

func TestWeApplyChordsOps(t *testing.T) {
	c, command := consumeChord(t)
	next, stop := iter.Pull2(service.NewRemote(c, "test.board", service.Address{}, "state", anyCodec).Changes(bounded(t)))
	defer stop()
	var last wire.Value
	_, err, _ := next()
	check(t, err)
	for seed := range uint64(20) {
		for value := range valuewalk.Walk(t, seed, 150) {
			if value.Equal(last) {
				continue
			}
			command("set", value)
			change, err, _ := next()
			if got, _ := change.Tree.Get("value"); !got.Value().Equal(value) {
				t.Fatalf("seed %d: after %s\ngot %s (%v, %v)\nwant %s", seed, last, got, err, change.Lost, value)
			}
			last = value
		}
	}
}
