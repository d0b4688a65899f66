package reconnect_test

import (
	"context"
	"fmt"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/pi/reconnect"
	"github.com/protogen/protogen/runtime/service"
)

func Example() {
	site := newSite("kitchen")
	_, kill := site.start()
	defer func() { kill() }()
	ctx, dial, id := context.Background(), site.dial, site.id
	check := func(err error) { must(0, err) }

	client, err := reconnect.New(reconnect.Config{Dial: dial, ServerID: id})
	check(err)
	defer client.Close()
	session, err := client.Attach(ctx, "home")
	check(err)
	kitchen := rooms.NewRoomClient(session, service.Address{Key: "kitchen", Generation: 1})
	for change, err := range kitchen.Log().Changes(ctx) {
		check(err)
		if change.Lost != nil {
			fmt.Println("reconnecting")
			continue
		}
		if fmt.Println(change.Tree); change.Skipped {
			break
		}
		kill() // the server restarts
		_, kill = site.start()
	}
	// Output:
	// {"lines":[]}
	// reconnecting
	// {"lines":[]}
}
