package frozen_test

import (
	"context"
	"slices"
	"testing"

	"github.com/protogen/protogen/internal/test/frozen/v1/rooms"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/service"
)

type room struct{ log *service.State[rooms.Log] }

func (r room) Log() *service.State[rooms.Log] { return r.log }

func (r room) Say(_ context.Context, line rooms.Line) error {
	return r.log.Update(func(l *rooms.Log) error {
		l.Lines = append(l.Lines, line)
		return nil
	})
}

type lobby struct{ notice *service.State[rooms.Notice] }

func (l lobby) Notice() *service.State[rooms.Notice] { return l.notice }

func (lobby) Open(_ context.Context, name string) (int64, error) { return int64(len(name)), nil }

func TestStubsServeAndCall(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	notice, err := service.NewState(rooms.NoticeCodec, "welcome")
	must(t, err)
	log, err := service.NewState(rooms.LogCodec, rooms.Log{})
	must(t, err)

	var services provider.Provider
	if _, err := rooms.RegisterLobby(&services, lobby{}); err == nil {
		t.Error("a server with a nil state is taken")
	}
	_, err = rooms.RegisterLobby(&services, lobby{notice})
	must(t, err)
	pool, err := rooms.RegisterRoom(&services)
	must(t, err)
	address, err := pool.Spawn("kitchen", room{log})
	must(t, err)

	server, err := pi.NewServer(pi.ServerConfig{ID: pi.NewServerID(), Handler: &services})
	must(t, err)
	defer server.Close()
	client, err := server.Pipe(ctx)
	must(t, err)
	defer client.Close()
	caller := consumer.New(client.Server())

	if n, err := rooms.NewLobbyClient(caller).Open(ctx, "hall"); n != 4 || err != nil {
		t.Errorf("Open gives %d, %v", n, err)
	}
	kitchen, hello := rooms.NewRoomClient(caller, address), rooms.Line{From: "ada", Text: "hello"}
	refusedAt(t, "a line from nobody", kitchen.Say(ctx, rooms.Line{}), "/args/0/from")
	must(t, kitchen.Say(ctx, hello))
	for said, err := range kitchen.Log().Values(ctx) {
		if err != nil || !slices.Equal(said.Lines, []rooms.Line{hello}) {
			t.Errorf("the log holds %v, %v", said, err)
		}
		return
	}
	t.Error("the log has no value")
}
