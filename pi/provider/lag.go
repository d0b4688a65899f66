package provider

import (
	"container/list"
	"context"

	"github.com/protogen/protogen/generated/chord"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/internal/control"
)

// A subject is what updates are about: one state of the instance under key,
// or with a nil state which instance that is.
type subject struct {
	key   string
	state *state
}

// A debt stands for all the updates on one subject that a subscriber was too far behind for.
// It is paid with the subject as it is by then, so lagging costs no history.
type debt struct {
	subject
	told *instance     // the instance that the subscriber knows under the key, or nil
	paid chan struct{} // made for those who wait
}

// catchUp pays a subscriber's debts as its connection gets room, until there are none.
func (h *host) catchUp(s *subscriber) {
	for size, more := 0, true; more; {
		err := s.out.Resume(size, func() {
			h.mu.Lock()
			defer h.mu.Unlock()
			size, more = h.payDebts(s, size)
		})
		more = more && err == nil
	}
}

// flush waits until what is now owed to conn's subscribers is queued.
func (h *host) flush(ctx context.Context, conn *pi.Conn) {
	type wait struct{ paid, ended <-chan struct{} }
	var waits []wait
	h.mu.Lock()
	for s := range h.lagging {
		if s.conn != conn {
			continue
		}
		for e := s.debts.Front(); e != nil; e = e.Next() {
			d := debtOf(e)
			if d.paid == nil {
				d.paid = make(chan struct{})
			}
			waits = append(waits, wait{d.paid, s.out.Context().Done()})
		}
	}
	h.mu.Unlock()
	for _, w := range waits {
		select {
		case <-w.paid:
		case <-w.ended:
		case <-ctx.Done():
		}
	}
}

func debtOf(e *list.Element) *debt { return e.Value.(*debt) } //nolint:errcheck // the list holds nothing else

// The methods below need the host's mutex.

func (s *subscriber) debt(about subject) *debt {
	if e := s.owed[about]; e != nil {
		return debtOf(e)
	}
	return nil
}

func (h *host) owe(s *subscriber, d *debt) {
	if s.owed == nil {
		s.owed = map[subject]*list.Element{}
	}
	s.owed[d.subject] = s.debts.PushBack(d)
	if _, started := h.lagging[s]; !started {
		h.lagging[s] = struct{}{}
		go h.catchUp(s)
	}
}

// settle forgets the debt on a subject, if there is one.
func (s *subscriber) settle(about subject) {
	if d := s.debt(about); d != nil {
		s.debts.Remove(s.owed[about])
		if delete(s.owed, about); d.paid != nil {
			close(d.paid)
		}
	}
}

// payDebts pays as many as the connection takes, given room bytes for the first.
// If one is left it returns the room that this needs.
func (h *host) payDebts(s *subscriber, room int) (size int, more bool) {
	for first := true; s.debts.Len() > 0; first = false {
		if _, subscribed := h.subscribers[s]; !subscribed {
			break
		}
		d := debtOf(s.debts.Front())
		// A state that has grown since the room was asked for must still get its turn.
		if size = h.sizeOf(d); first && size > 2*room || !h.pay(s, d) {
			return size, true
		}
		s.settle(d.subject)
	}
	delete(h.lagging, s)
	return 0, false
}

// sizeOf returns about the bytes that paying d takes.
func (h *host) sizeOf(d *debt) (size int) {
	if d.state != nil {
		return d.state.value.Size()
	}
	if live := h.instances[d.key]; live != nil {
		for _, st := range live.states {
			size += st.value.Size()
		}
	}
	return size
}

// pay reports whether all of d is queued.
func (h *host) pay(s *subscriber, d *debt) bool {
	if st := d.state; st != nil {
		stream := s.stream(st)
		stream.skipped--
		if !h.sendState(s, d.told, st, stream.encoder.Skip(st.value)) {
			stream.skipped++
			return false
		}
		return true
	}
	live := h.instances[d.key]
	if d.told != nil && h.keyed() {
		if !h.mustSend(s, &chord.Closed{Instance: control.ToWire(d.told.address).Value}) {
			return false
		}
		d.told = nil
	}
	switch {
	case live != nil && h.keyed():
		return h.mustSend(s, &chord.Spawned{Instance: live.describe()})
	case live != nil:
		return h.mustSend(s, &chord.Replaced{Snapshot: live.describe()})
	case d.told != nil:
		return h.mustSend(s, &chord.Unavailable{})
	}
	return true
}
