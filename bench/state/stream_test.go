package state

import (
	"context"
	"log/slog"
	"testing"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A stream is a server with one state, which sends the same ops again and again, and a client of it in memory.
type stream struct {
	caller *consumer.Consumer
	// send sends the next update, once the client has subscribed.
	send func()
	stop func()
}

// newStream makes the updates beforehand. define is an op for the snapshot, or nil.
func newStream(b *testing.B, id, member string, address service.Address, state wire.Value, define []any, ops []any) stream {
	mode, instance := chord.ModeSingleton, chord.Instance{}
	update := map[string]any{"type": "state", "member": member, "ops": ops}
	if address != (service.Address{}) {
		mode, instance.Instance = chord.ModeKeyed, wire.Some(chord.Address{Key: address.Key, Generation: address.Generation})
		update["instance"] = map[string]any{"key": address.Key, "generation": address.Generation}
	}
	updates := make([]wire.Value, round+1)
	for i := range updates {
		update["sequence"] = i + 1
		updates[i] = must(wire.ValueOf(update))
	}
	first := &chord.StateMember{Name: member, Ops: []chord.Op{&chord.Replace{Value: state}}}
	if define != nil {
		first.Ops = append(first.Ops, must(chord.OpCodec.DecodeValue(must(wire.ValueOf(define)))))
	}
	instance.Members = []chord.Member{first}
	snapshot := must(chord.SnapshotCodec.EncodeValue(chord.Snapshot{ServiceID: id, Mode: mode, Instances: []chord.Instance{instance}}))

	var subscription *pi.Subscription
	server := must(pi.NewServer(pi.ServerConfig{
		ID: pi.NewServerID(), Logger: slog.New(slog.DiscardHandler),
		Handler: pi.HandlerFunc(func(_ context.Context, req *pi.Request) (pi.Result, error) {
			if req.Call.Member != "subscribe" {
				return pi.Result{}, nil
			}
			id, _ := req.Call.Args[0].Text()
			subscription = must(req.Subscribe(id))
			return wire.Some(snapshot), nil
		}),
	}))
	client := must(server.Pipe(b.Context()))
	return stream{
		caller: consumer.New(client.Server()),
		send: func() {
			if err := subscription.Send(updates[0]); err != nil {
				b.Fatal(err)
			}
			updates = updates[1:]
		},
		stop: func() {
			_ = client.Close()
			_ = server.Close()
		},
	}
}
