package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/pirpc"
	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// ErrAborted ends the events of a run that was aborted by a command, or by [Agent.Close].
var ErrAborted = errors.New("the run was aborted")

// A ModelError ends the events of a run whose last request to the model has failed, after any retries.
type ModelError struct {
	// Message is the answer that has failed.
	Message *pirpc.AssistantMessage
}

// Error gives what Pi says of the failure, in one printable line.
func (e *ModelError) Error() string {
	return "the model has failed: " + (&wire.Error{Message: e.Message.ErrorMessage.Value}).Error()
}

// abortTime is how long a loop that has ended waits for Pi to abort its run. The next prompt waits for all of it.
const abortTime = 5 * time.Second

// Prompt is [Agent.Run] for a prompt that is only text.
func (a *Agent) Prompt(ctx context.Context, text string) iter.Seq2[pirpc.Event, error] {
	return a.Run(ctx, pirpc.PromptParams{Message: text})
}

// Run sends a prompt when the loop starts, and yields its events up to and including [*pirpc.AgentSettled].
// For a prompt that starts no run, such as the command of an extension, it ends when Pi has answered.
//
// An error is the last thing yielded: a [*ModelError], [ErrAborted], that of ctx, an [*rpc.Error] where Pi
// refuses the prompt, or one that wraps [rpc.ErrClosed]. Ending ctx aborts the run, and so does leaving the loop.
//
// Prompts take turns, so do not start one inside the loop of another. Other commands, such as Steer, may be sent there.
func (a *Agent) Run(ctx context.Context, prompt pirpc.PromptParams) iter.Seq2[pirpc.Event, error] {
	return func(yield func(pirpc.Event, error) bool) {
		r, err := a.begin(ctx, prompt)
		if err != nil {
			yield(nil, err)
			return
		}
		defer r.leave()
		for ctx.Err() == nil {
			event, ended := r.next()
			switch {
			case event != nil && !yield(event, nil):
				return
			case event != nil:
			case ended:
				if r.err != nil {
					yield(nil, r.err)
				}
				return
			default:
				select {
				case <-r.arrived:
				case <-r.ended:
				case <-ctx.Done():
				}
			}
		}
		r.leave()
		yield(nil, ctx.Err())
	}
}

// A run is one prompt and its events.
type run struct {
	// ctx ends when the run is to be aborted, which stop asks for.
	ctx  context.Context
	stop context.CancelFunc
	// arrived signals an event, and started that the agent has begun to work. settled is closed at the last event.
	arrived, started, settled chan struct{}
	// ended is closed when no more is to come, and err is set before that.
	ended chan struct{}
	err   error
	leave func()

	mu sync.Mutex
	// events has no limit, since to hold Pi back would also hold back the responses that the loop's body may wait for.
	events []pirpc.Event
	// accepted is set between Pi's answer to the prompt and the last event, and over after that.
	accepted, over bool
	outcome        error
}

// begin waits for the earlier prompts, and sends this one.
func (a *Agent) begin(ctx context.Context, prompt pirpc.PromptParams) (*run, error) {
	select {
	case a.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	r := &run{arrived: make(chan struct{}, 1), started: make(chan struct{}, 1), settled: make(chan struct{}), ended: make(chan struct{})}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.closing || ctx.Err() != nil {
		<-a.turn
		return nil, cmp.Or(ctx.Err(), rpc.ErrClosed)
	}
	r.ctx, r.stop = context.WithCancel(ctx)
	r.leave = sync.OnceFunc(func() {
		r.stop()
		select {
		case <-r.ended:
		case <-time.After(abortTime):
		}
	})
	a.run = r
	a.owed.Go(func() {
		keepDialogs := context.AfterFunc(r.ctx, a.cancelDialogs)
		r.err = a.conduct(context.WithValue(context.WithoutCancel(ctx), cleanUpKey{}, true), r, prompt)
		keepDialogs()
		a.mu.Lock()
		a.run = nil
		a.mu.Unlock()
		close(r.ended)
		<-a.turn
	})
	return r, nil
}

// conduct sends the prompt, waits for the end of its run, and aborts that if it is asked to.
func (a *Agent) conduct(ctx context.Context, r *run, prompt pirpc.PromptParams) error {
	holding, done := rpc.Hold(ctx)
	result, err := a.AgentCaller.Prompt(holding, prompt)
	r.mu.Lock()
	r.accepted = err == nil && result.Disposition != pirpc.DispositionHandled
	accepted := r.accepted
	r.over = !accepted
	r.mu.Unlock()
	if done(); !accepted {
		return a.withCause(err)
	}
	// An abort that comes just before the agent starts to work finds nothing to end, so it is repeated at each start.
	var started <-chan struct{}
	for stopped := r.ctx.Done(); ; stopped, started = nil, r.started {
		select {
		case <-r.settled:
			return r.outcome
		case <-a.conn.Done():
			if r.hasSettled() {
				return r.outcome
			}
			return a.withCause(rpc.ErrClosed)
		case <-stopped:
		case <-started:
		}
		if !r.hasSettled() {
			_ = a.Abort(ctx) // the end of the connection is noticed above
		}
	}
}

// withCause adds to the error of a closed connection how Pi has exited.
func (a *Agent) withCause(err error) error {
	if !errors.Is(err, rpc.ErrClosed) {
		return err
	}
	if cause := a.conn.Wait(); cause != nil {
		return fmt.Errorf("%w: %w", rpc.ErrClosed, cause)
	}
	return err
}

func (r *run) hasSettled() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.over
}

// add queues an event of the given type, and reports whether it belongs to r.
func (r *run) add(kind string, event pirpc.Event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.over {
		return false
	}
	r.events = append(r.events, event)
	signal(r.arrived)
	switch e := event.(type) {
	case *pirpc.AgentStart:
		signal(r.started)
	case *pirpc.MessageEnd:
		if answer, ok := e.Message.(*pirpc.AssistantMessage); ok && r.accepted {
			if r.outcome = nil; answer.StopReason == pirpc.StopReasonError {
				r.outcome = &ModelError{answer}
			}
		}
	case *pirpc.AgentSettled:
		if e.Aborted && r.accepted {
			r.outcome = ErrAborted
		}
	}
	if kind == pirpc.MethodAgentSettled && r.accepted { // one before Pi's answer is that of an earlier run
		r.over = true
		close(r.settled)
	}
	return true
}

// next returns the next event, or nil and whether there will be no more.
func (r *run) next() (event pirpc.Event, ended bool) {
	select {
	case <-r.ended:
		ended = true
	default:
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.events) > 0 {
		event, r.events[0], r.events = r.events[0], nil, r.events[1:]
	}
	return event, ended
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
