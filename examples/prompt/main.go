// Prompt asks a running Pi coding agent one thing, in a new session, and prints the
// answer as it streams. Ctrl-C aborts the run.
//
//	go run ./examples/prompt SOCKET 'What does this project do?'
package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strings"
	"sync"

	"github.com/protogen/protogen/generated/piagent"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/service"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: prompt SOCKET PROMPT")
	}
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	context.AfterFunc(interrupt, stop) // a second Ctrl-C ends the process
	if err := run(interrupt, os.Args[1], strings.Join(os.Args[2:], " ")); err != nil {
		log.Fatal(err)
	}
}

func run(interrupt context.Context, socket, text string) error {
	client, err := pi.Dial(interrupt, "unix", socket, pi.ClientConfig{ServerID: pi.AnyServer})
	if err != nil {
		return err
	}
	defer client.Close()

	summary, err := piagent.NewSessionManagementClient(consumer.New(client.Server())).Create(interrupt, piagent.CreateOptions{})
	if err != nil {
		return err
	}
	log.Print("session ", summary.SessionID)
	route, err := client.Attach(interrupt, summary.SessionID)
	if err != nil {
		return err
	}
	return converse(interrupt, consumer.New(route), text)
}

// converse sends the prompt and follows the transcript until the run has ended.
func converse(interrupt context.Context, session service.Caller, text string) error {
	controller := piagent.NewAgentControllerClient(session)

	// Cancelling the call would not stop the run, so Ctrl-C is kept out of this context.
	ctx, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	answered := make(chan piagent.OperationResult, 1)
	send := sync.OnceFunc(func() {
		go func() {
			result, err := controller.Prompt(ctx, piagent.Prompt{Message: text})
			if err == nil && !result.Accepted {
				err = fmt.Errorf("the prompt was refused: %s", result.Error.Value.Message)
			}
			if answered <- result; err != nil {
				fail(err)
			}
		}()
	})

	out, armed := printer{w: os.Stdout}, false
	// Each tool call leaves a gap, which Views waits out: the next state has all that was missed.
	for state, err := range piagent.NewTranscriptClient(session).State().Views(ctx) {
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		send() // only now that the subscription is there, so that the answer streams from its start
		lane := state.Snapshot.Value
		if err := out.show(lane); err != nil {
			return err
		}
		if operation, ok := lane.Operation.Get(); ok && !armed {
			armed = true
			context.AfterFunc(interrupt, func() {
				if err := controller.RequestAbort(ctx, operation.ID); err != nil {
					log.Print("cannot abort: ", err)
				}
			})
		}
		if last, ok := lane.LastResult.Get(); ok {
			if failure, failed := (<-answered).Error.Get(); failed {
				return fmt.Errorf("%s: %s", failure.Code, failure.Message)
			} else if last.Status != "completed" {
				return fmt.Errorf("the run ended: %s", last.Status)
			}
			break
		}
	}
	return nil
}
