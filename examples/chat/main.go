// Chat sends typed messages through a stream of frames and reads them back, and then shows what is refused.
// The package chat is generated from chat.yaml.
package main

import (
	"bytes"
	"fmt"
	"log"

	"github.com/protogen/protogen/examples/chat/chat"
	"github.com/protogen/protogen/runtime/wire"
)

//go:generate go run github.com/protogen/protogen/cmd/protogen

func main() {
	var stream bytes.Buffer // a net.Conn would do as well
	writer := chat.EventCodec.NewWriter(&stream)
	for _, event := range []chat.Event{
		&chat.Joined{Nick: "ada"},
		&chat.Said{Nick: "ada", Text: "hello", To: wire.Some[chat.Nick]("grace")},
	} {
		start := stream.Len()
		if err := writer.Write(event); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("sent      %x\n", stream.Bytes()[start:])
	}

	for event, err := range chat.EventCodec.NewReader(&stream).All() {
		if err != nil {
			log.Fatal(err)
		}
		switch e := event.(type) {
		case *chat.Joined:
			fmt.Printf("received  %s joined\n", e.Nick)
		case *chat.Said:
			fmt.Printf("received  %s said %q to %s\n", e.Nick, e.Text, e.To.Or("everyone"))
		}
	}

	// The schema holds in both directions, and for JSON too.
	fmt.Println("refused  ", writer.Write(&chat.Joined{Nick: "Ada Lovelace"}))
	_, err := chat.EventCodec.DecodeJSON([]byte(`{"type":"joined","nick":"eve","admin":true}`))
	fmt.Println("refused  ", err)
}
