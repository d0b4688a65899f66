package consumer

import (
	"errors"
	"fmt"
	"io"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/pi/internal/replica"
	"github.com/protogen/protogen/runtime/delta"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A Recorded is a subscription as it stood at the end of a recording.
type Recorded struct {
	ID      string
	Service string
	Mode    service.Mode
	// Instances are sorted by key. A state is null after a gap, and while its singleton is unavailable.
	Instances []Instance
}

// Replay follows the two directions of a recorded connection, and returns the subscriptions
// that succeeded, in the order they did. With an error it returns them as they were before it.
func Replay(client, server io.Reader, options ...wire.Option) ([]Recorded, error) {
	p := &replayer{requests: map[string][]*chord.SubscribeArgs{}, subscriptions: map[string]*replayed{}}
	clientErr := p.readRequests(client, options)
	if clientErr != nil {
		clientErr = fmt.Errorf("client stream: %w", clientErr)
	}
	serverErr := p.readAnswers(server, options)
	if serverErr != nil {
		serverErr = fmt.Errorf("server stream: %w", serverErr)
	}
	var all []Recorded
	for _, s := range p.order {
		all = append(all, Recorded{s.args.SubscriptionID, s.args.ServiceID, service.Mode(s.args.Mode), held(s.copy)})
	}
	return all, errors.Join(clientErr, serverErr)
}

type replayer struct {
	// requests holds each request id's uses in order, with nil for all but subscribe calls.
	requests      map[string][]*chord.SubscribeArgs
	subscriptions map[string]*replayed
	order         []*replayed
}

type replayed struct {
	args  *chord.SubscribeArgs
	copy  *replica.Replica
	early []wire.Value
}

// eachFrame passes on a stream's messages, and numbers the frame at fault.
func eachFrame[T any](r *wire.Reader[T], use func(T) error) error {
	frame := 0
	for message, err := range r.All() {
		if frame++; err == nil {
			err = use(message)
		}
		if err != nil {
			return fmt.Errorf("frame %d: %w", frame, err)
		}
	}
	return nil
}

func (p *replayer) readRequests(client io.Reader, options []wire.Option) error {
	return eachFrame(piv8.ClientMessageCodec.NewReader(client, options...), func(message piv8.ClientMessage) error {
		request, ok := message.(*piv8.Request)
		if !ok {
			return nil
		}
		var subscribe *chord.SubscribeArgs
		if call, err := chord.CallCodec.DecodeValue(request.Call, control.Unbounded...); err == nil {
			if args, ok := control.Match(call, control.Subscribe, chord.SubscribeArgsCodec); ok {
				subscribe, p.subscriptions[args.SubscriptionID] = &args, new(replayed)
			}
		}
		p.requests[request.ID] = append(p.requests[request.ID], subscribe)
		return nil
	})
}

func (p *replayer) readAnswers(server io.Reader, options []wire.Option) error {
	return eachFrame(piv8.ServerMessageCodec.NewReader(server, options...), func(message piv8.ServerMessage) error {
		switch m := message.(type) {
		case *piv8.ResponseOK:
			if args := p.answered(m.ID); args != nil {
				return p.subscribed(args, m.Result.Value)
			}
		case *piv8.ResponseError:
			if args := p.answered(m.ID); args != nil {
				p.subscriptions[args.SubscriptionID].early = nil
			}
		case *piv8.ServiceUpdate:
			if s := p.subscriptions[m.SubscriptionID]; s != nil {
				return s.receive(m.Update)
			}
		}
		return nil
	})
}

func (p *replayer) answered(id string) *chord.SubscribeArgs {
	uses := p.requests[id]
	if len(uses) == 0 {
		return nil
	}
	p.requests[id] = uses[1:]
	return uses[0]
}

func (p *replayer) subscribed(args *chord.SubscribeArgs, snapshot wire.Value) error {
	fresh, err := replica.New(args.ServiceID, args.Mode, snapshot)
	if err != nil {
		return fmt.Errorf("snapshot for %.100q: %w", args.SubscriptionID, err)
	}
	s := p.subscriptions[args.SubscriptionID]
	if s.copy == nil {
		p.order = append(p.order, s)
	}
	early := s.early
	*s = replayed{args: args, copy: fresh}
	for _, update := range early {
		if err := s.receive(update); err != nil {
			return err
		}
	}
	return nil
}

func (s *replayed) receive(update wire.Value) error {
	if s.copy == nil {
		s.early = append(s.early, update)
		return nil
	}
	if err := s.copy.Apply(update, func(service.Event) {}); err != nil && !errors.Is(err, replica.ErrRefused) {
		return fmt.Errorf("update for %.100q: %w", s.args.SubscriptionID, err)
	}
	return nil
}

// held returns r's instances with null for the values that it no longer vouches for.
func held(r *replica.Replica) []Instance {
	sources := r.Instances()
	if r.Withdrawn() != nil {
		sources = append(sources, r.Withdrawn())
	}
	var instances []Instance
	for _, source := range sources {
		in := freeze(source)
		for name, s := range source.States {
			if s.Lost || source == r.Withdrawn() {
				in.States[name] = delta.Tree{}
			}
		}
		instances = append(instances, in)
	}
	return instances
}
