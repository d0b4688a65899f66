// Ask prints the answer of the Pi coding agent as it comes: go run ./examples/ask 'What is here?'
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"github.com/protogen/protogen/pi/agent"
)

func main() {
	pi, err := agent.Start(exec.Command("pi", "--mode", "rpc"), agent.Options{})
	if err != nil {
		panic(err)
	}
	defer pi.Close()
	for event, err := range pi.Prompt(context.Background(), os.Args[1]) {
		if fmt.Print(agent.TextOf(event)); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}
}
