package main

import (
	"log"
	"os"
	"strings"
)

func Example() {
	requests := `{"jsonrpc":"2.0","id":1,"method":"tools/list"}
{"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"sum","arguments":{"numbers":[1,2.5]}}}
{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"arguments":{"path":"notes/today"},"name":"link"}}
{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"link","arguments":{"path":"../secret"}}}`
	if err := serve(strings.NewReader(requests), os.Stdout, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"jsonrpc":"2.0","id":1,"result":{"tools":["link","sum"]}}
	// {"jsonrpc":"2.0","id":"b","result":{"content":[{"type":"text","text":"3.5"}]}}
	// {"jsonrpc":"2.0","id":3,"result":{"content":[{"type":"resource_link","uri":"file:///notes/today"}]}}
	// refused: /params/arguments/path: does not match pattern /^[a-z]+(/[a-z]+)*$/
}
