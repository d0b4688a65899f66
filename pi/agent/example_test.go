package agent_test

import (
	"context"
	"fmt"
	"log"
	"os/exec"
	"strings"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/pi/agent"
)

// This example needs an installed Pi, so it is only compiled.
func Example() {
	pi, err := agent.Start(exec.Command("pi", "--mode", "rpc"), agent.Options{
		Confirm: func(_ context.Context, dialog *pirpc.ConfirmDialog) (bool, error) {
			return strings.Contains(dialog.Title, "read"), nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer pi.Close()

	ctx := context.Background()
	if err := pi.SetThinkingLevel(ctx, pirpc.ThinkingChoice{Level: pirpc.ThinkingLevelHigh}); err != nil {
		log.Print(err)
	}
	for event, err := range pi.Prompt(ctx, "Why does the build fail?") {
		switch e := event.(type) {
		case nil:
			log.Print(err)
		case *pirpc.ToolExecutionStart:
			log.Print("running ", e.ToolName)
		default:
			fmt.Print(agent.TextOf(event))
		}
	}
}
