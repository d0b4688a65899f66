// Package service is what generated service stubs stand on. A client needs a [Caller] and
// a server a [Registry]; a transport supplies both, as pi/consumer and pi/provider do for Pi.
//
//	state, err := service.NewState(rooms.LogCodec, rooms.Log{})
//	err = state.Update(func(l *rooms.Log) error {
//		l.Lines = append(l.Lines, line)
//		return nil
//	})
//
// A service has methods, and states that are replicated to its subscribers. A server
// publishes a [State], and a client reads it through a [Remote].
package service

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/wire"
)

// A Mode says how many instances a service has.
type Mode string

// The modes.
const (
	// Singleton is for a service with one instance, which may be replaced or withdrawn.
	Singleton Mode = "singleton"
	// Keyed is for a service whose instances come and go, each under a key.
	Keyed Mode = "keyed"
)

// An Address names an instance. A singleton's is the zero Address.
type Address struct {
	Key string
	// Generation is 1 on a key's first use, and one higher on each later one.
	Generation int64
}

// String returns "key@generation".
func (a Address) String() string { return fmt.Sprintf("%s@%d", a.Key, a.Generation) }

// A Call names a method and gives its arguments.
type Call struct {
	Service  string
	Instance Address
	Method   string
	Args     []wire.Value
}

// A Result is what a method answers. The zero Result is void, which differs from null.
type Result = wire.Optional[wire.Value]

// A Caller carries a generated client's calls and subscriptions.
type Caller interface {
	// Call runs a method.
	Call(ctx context.Context, call Call) (Result, error)
	// Watch subscribes to a service while the loop runs. It yields the events that
	// describe the service, then Synced, and then each change. An error is the last
	// thing yielded; the end of ctx is one.
	Watch(ctx context.Context, service string, mode Mode) iter.Seq2[Event, error]
}

// An Event is news of a service.
type Event struct {
	Kind     EventKind
	Instance Address
	// Member and Value are the state and its new value, for Changed.
	Member string
	Value  delta.Tree
	// Skipped is set for Changed where values before this one may have been missed.
	Skipped bool
	// Err is the cause, for Interrupted.
	Err error
}

// An EventKind is what an [Event] says.
type EventKind uint8

// The kinds of event.
const (
	// Opened says that the instance exists. A Changed follows for each of its states.
	Opened EventKind = iota + 1
	// Changed gives a state's value: the first, or the one after a batch of changes.
	Changed
	// Closed says that a keyed instance has ended, or that a singleton is unavailable.
	Closed
	// Interrupted says that what is known is stale until the next Synced.
	Interrupted
	// Synced says that the events so far describe the whole service.
	Synced
)

// String returns the kind's name in lower case.
func (k EventKind) String() string {
	if k < Opened || k > Synced {
		return "invalid"
	}
	return [...]string{"opened", "changed", "closed", "interrupted", "synced"}[k-1]
}

// Causes, for errors.Is.
var (
	// ErrGap is the cause of an interruption in which updates were lost or could not be applied.
	ErrGap = errors.New("gap in the updates")
	// ErrUnavailable is for a singleton that has no provider at present.
	ErrUnavailable = errors.New("the service is unavailable")
	// ErrNoInstance is for a keyed instance that has closed, or never was.
	ErrNoInstance = errors.New("the instance is not live")
	// ErrNoState is for a state that the peer's service does not have.
	ErrNoState = errors.New("the service has no such state")
)

// Instances yields the Opened and Closed events of a keyed service, beginning with the
// instances that are live now. An error is the last thing yielded.
func Instances(ctx context.Context, caller Caller, service string) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		for event, err := range caller.Watch(ctx, service, Keyed) {
			if (err != nil || event.Kind == Opened || event.Kind == Closed) && !yield(event, err) {
				return
			}
		}
	}
}
