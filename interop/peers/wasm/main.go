//go:build interop && js

// Wasm is a client for js/wasm. It has the server at the URL that it is given echo a text.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/piws"
	"github.com/protogen/protogen/runtime/wire"
)

func main() {
	ctx := context.Background()
	client, err := piws.Dialer{Subprotocols: []string{"pi"}}.Dial(ctx, os.Args[1], pi.ClientConfig{ServerID: pi.AnyServer})
	if err != nil {
		log.Fatal(err)
	}
	text, _ := wire.ValueOf(strings.Repeat("😀", 1<<18))
	result, err := client.Server().Call(ctx, chord.Call{ServiceID: "test", Member: "echo", Args: []wire.Value{text}})
	if err != nil || result.Value != text {
		log.Fatal("the echo failed: ", err)
	}
	_ = client.Close()
	fmt.Println("passed")
}
