package provider

import (
	"cmp"
	"container/list"
	"errors"
	"log/slog"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
	"github.com/protogen/protogen/pi/internal/ops"
	"github.com/protogen/protogen/runtime/delta"
)

// leastBacklog is how many bytes of updates may wait for a subscriber before it skips some.
// For a larger state it is that state's size, so that skipping never costs more than it saves.
const leastBacklog = 1 << 20

// A subscriber is one subscription. The host's mutex guards it.
type subscriber struct {
	out     *pi.Subscription
	conn    *pi.Conn
	streams map[*state]*stream

	debts list.List // of *debt, oldest first
	owed  map[subject]*list.Element
}

// A stream is what one subscriber has been sent of one state.
type stream struct {
	encoder ops.Encoder
	skipped int64 // by so much its sequence numbers are behind the state's
}

func (s *subscriber) stream(st *state) *stream {
	if s.streams == nil {
		s.streams = map[*state]*stream{}
	}
	if s.streams[st] == nil {
		s.streams[st] = new(stream)
	}
	return s.streams[st]
}

// offer queues an update, and reports false where the subscriber is too far behind for it.
// That the subscription has ended is no failure.
func (s *subscriber) offer(update chord.Update, backlog int) (bool, error) {
	value, err := chord.UpdateCodec.EncodeValue(update, control.Unbounded...)
	if err != nil {
		return false, err
	}
	sent, err := s.out.Offer(value, max(backlog, leastBacklog))
	if errors.Is(err, pi.ErrClosed) {
		return true, nil
	}
	return sent, err
}

// publish sends a state's batch to each subscriber, or notes that one is owed the state.
func (h *host) publish(in *instance, st *state, batch []delta.Op) {
	for s := range h.subscribers {
		switch about := (subject{in.address.Key, st}); {
		case s.owed[subject{key: about.key}] != nil: // it will get the whole instance
		case s.owed[about] != nil:
			s.stream(st).skipped++
		case !h.sendState(s, in, st, s.stream(st).encoder.Encode(batch)):
			s.stream(st).skipped++
			h.owe(s, &debt{subject: about, told: in})
		}
	}
}

// sendState is offer for a state's next update. One that cannot be sent, as where the frame would
// be too large, is replaced by a gap, so that the subscriber does not trust a stale value.
func (h *host) sendState(s *subscriber, in *instance, st *state, batch []chord.Op) bool {
	stream := s.stream(st)
	update := &chord.StateUpdate{Instance: control.ToWire(in.address), Member: st.name, Sequence: st.sequence - stream.skipped, Ops: batch}
	sent, err := s.offer(update, st.value.Size())
	if err == nil {
		return sent
	}
	h.logger().Error("a state update cannot be sent", "service", h.id, "member", st.name, "error", err)
	stream.encoder = ops.Encoder{}
	update.Sequence, update.Ops = update.Sequence+1, nil
	return h.mustSend(s, update)
}

// announce tells each subscriber that the instance under key is no longer old, which may be nil.
func (h *host) announce(key string, old *instance, update chord.Update) {
	about := subject{key: key}
	for s := range h.subscribers {
		if old != nil {
			for _, st := range old.states {
				delete(s.streams, st)
				s.settle(subject{key, st})
			}
		}
		switch d := s.debt(about); {
		case d == nil:
			if !h.mustSend(s, update) {
				h.owe(s, &debt{subject: about, told: old})
			}
		case d.told == nil && h.instances[key] == nil: // it came and went unseen
			s.settle(about)
		}
	}
}

// mustSend is offer that ends the connection where it fails, since no update says that another was lost.
func (h *host) mustSend(s *subscriber, update chord.Update) bool {
	sent, err := s.offer(update, 0)
	if err != nil {
		h.logger().Error("an update cannot be sent; closing the connection", "service", h.id, "error", err)
		delete(h.subscribers, s)
		go s.conn.Close()
	}
	return sent || err != nil
}

func (h *host) logger() *slog.Logger { return cmp.Or(h.provider.Logger, slog.Default()) }
