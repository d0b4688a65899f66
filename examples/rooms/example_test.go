package rooms_test

import (
	"context"
	"fmt"
	"log"

	"github.com/protogen/protogen/examples/rooms"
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

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	ctx := context.Background()

	var services provider.Provider
	pool, err := rooms.RegisterRoom(&services)
	check(err)
	state, err := service.NewState(rooms.LogCodec, rooms.Log{})
	check(err)
	address, err := pool.Spawn("kitchen", room{state})
	check(err)
	server, err := pi.NewServer(pi.ServerConfig{ID: pi.NewServerID(), Handler: &services})
	check(err)
	defer server.Close()

	client, err := server.Pipe(ctx)
	check(err)
	defer client.Close()

	kitchen := rooms.NewRoomClient(consumer.New(client.Server()), address)
	for said, err := range kitchen.Log().Values(ctx) {
		check(err)
		if fmt.Println(said.Lines); len(said.Lines) > 0 {
			break
		}
		check(kitchen.Say(ctx, rooms.Line{From: "ada", Text: "hello"}))
	}
	fmt.Println(kitchen.Say(ctx, rooms.Line{Text: "who am I?"}))
	// Output:
	// []
	// [Line{From: "ada", Text: "hello"}]
	// chat.room.say: argument line: /args/0/from: must not be empty
}
