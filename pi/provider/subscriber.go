package provider

import (
	"cmp"
	"errors"
	"log/slog"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/pi/internal/ops"
	"github.com/protogen/protogen/runtime/delta"
)

// A subscriber is one subscription. The host's mutex guards it.
type subscriber struct {
	out      *pi.Subscription
	conn     *pi.Conn
	encoders map[*state]*ops.Encoder
}

// send queues an update. That the subscription has ended is no failure.
func (s *subscriber) send(update chord.Update) error {
	value, err := chord.UpdateCodec.EncodeValue(update, control.Unbounded...)
	if err == nil {
		err = s.out.Send(value)
	}
	if errors.Is(err, pi.ErrClosed) {
		return nil
	}
	return err
}

// publish sends a state's batch to each subscriber. One that cannot be sent it, as where the
// frame would be too large, is sent a gap instead, so that it does not trust a stale value.
func (h *host) publish(in *instance, st *state, batch []delta.Op) {
	for s := range h.subscribers {
		if s.encoders == nil {
			s.encoders = map[*state]*ops.Encoder{}
		}
		if s.encoders[st] == nil {
			s.encoders[st] = new(ops.Encoder)
		}
		update := &chord.StateUpdate{Instance: control.ToWire(in.address), Member: st.name, Sequence: st.sequence, Ops: s.encoders[st].Encode(batch)}
		if err := s.send(update); err != nil {
			h.logger().Error("a state update cannot be sent", "service", h.id, "member", st.name, "error", err)
			delete(s.encoders, st)
			update.Sequence, update.Ops = st.sequence+1, nil
			h.mustSend(s, update)
		}
	}
}

// announce tells each subscriber that instances have changed, and drops the dictionaries of ended, if any.
func (h *host) announce(update chord.Update, ended *instance) {
	for s := range h.subscribers {
		if ended != nil {
			for _, st := range ended.states {
				delete(s.encoders, st)
			}
		}
		h.mustSend(s, update)
	}
}

// mustSend ends the connection where it fails, since no update says that another was lost.
func (h *host) mustSend(s *subscriber, update chord.Update) {
	if err := s.send(update); err != nil {
		h.logger().Error("an update cannot be sent; closing the connection", "service", h.id, "error", err)
		delete(h.subscribers, s)
		go s.conn.Close()
	}
}

func (h *host) logger() *slog.Logger { return cmp.Or(h.provider.Logger, slog.Default()) }
