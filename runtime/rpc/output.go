package rpc

import (
	"context"
	"errors"
	"time"

	"github.com/protogen/protogen/internal/flow"
)

const (
	// envelopeBytes is more than any envelope and framing add to a message's own parts.
	envelopeBytes = 160
	// lowMark is the output behind which a sender waits that is no handler. The rest of the queue stays
	// free for handlers, which have to finish before their connection reads on.
	lowMark = 256 << 10
	// crowdedStall is how long the peer may read nothing while the results that wait for room pass MaxQueuedBytes.
	crowdedStall = time.Second
)

// An output puts messages into envelopes and frames, and queues them.
type output struct {
	queue    *flow.Queue
	envelope *layout
	framing  framing // nil for a transport of the user's
	limit    int
	// turn is held by the one sender that waits for lowMark.
	turn chan struct{}

	// The queue's lock guards these, so that messages are numbered in the order they leave.
	seq  int64
	head []byte
}

func newOutput(t Transport, envelope *layout, limits *Limits, failed func(error)) *output {
	o := &output{envelope: envelope, limit: limits.MaxMessageBytes, turn: make(chan struct{}, 1)}
	config := flow.Config{Limit: limits.MaxQueuedBytes, Stall: limits.WriteTimeout, WaitingStall: crowdedStall, Failed: failed}
	if s, ok := t.(*stream); ok {
		o.framing, o.queue = s.framing, flow.NewQueue(s.out, config)
	} else {
		config.Whole = true
		o.queue = flow.NewQueue(messageWriter{t}, config)
	}
	return o
}

// size is about what m takes in the queue.
func (m *message) size() int { return len(m.id) + len(m.method) + len(m.body) + envelopeBytes }

// A sender is a kind of goroutine that sends. The more that waits for it, the more room it gets.
type sender uint8

const (
	outsider sender = iota
	callHandler
	// notificationHandler holds up all later notifications, and with them the reader. Were it to wait
	// behind a stream of its own side's, two peers would each wait for the other to read.
	notificationHandler
)

// senderOf returns the kind of the handler of by, which may be nil.
func senderOf(by *incoming) sender {
	switch {
	case by == nil:
		return outsider
	case by.turn.exclusive && !by.conn.turns.isOver(&by.turn):
		return notificationHandler
	}
	return callHandler
}

// reserve waits for room for m, which put then uses.
func (o *output) reserve(ctx context.Context, m *message, by sender) error {
	if by == notificationHandler {
		return explain(ctx, o.queue.ReserveAhead(ctx, m.size()))
	}
	if by == outsider {
		select {
		case o.turn <- struct{}{}:
			defer func() { <-o.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
		if added, sent := o.queue.Position(); added-sent > lowMark {
			if err := o.queue.AwaitSent(ctx, added-lowMark/2); err != nil {
				return explain(ctx, err)
			}
		}
	}
	return explain(ctx, o.queue.Reserve(ctx, m.size()))
}

// put queues m in the room that is reserved. numbered, which may be nil, gets m's number before the peer
// can, and may refuse. alone says that no other message is likely to follow soon.
func (o *output) put(m *message, alone bool, numbered func(seq int64) error) error {
	var refusal error
	err := o.queue.Fill(m.size(), func(dst []byte) ([]byte, error) {
		dst, refusal = o.append(dst, m, numbered)
		return dst, refusal
	})
	if refusal != nil {
		return refusal
	}
	o.queue.Flush(alone)
	return explain(context.Background(), err)
}

// add queues m however full the queue is.
func (o *output) add(m *message) error {
	defer o.queue.Flush(false)
	return o.queue.Add(m.size(), func(dst []byte) ([]byte, error) { return o.append(dst, m, nil) })
}

// fits reports whether a response is within the limit on size.
func (o *output) fits(m *message) bool {
	const longestSeq = 1 << 62
	return m.size() <= o.limit/8 || len(o.envelope.appendHead(nil, m, longestSeq))+len(m.body) < o.limit
}

func (o *output) append(dst []byte, m *message, numbered func(seq int64) error) ([]byte, error) {
	seq, tail := o.seq+1, ""
	if o.head = o.head[:0]; m.kind != enveloped {
		o.head, tail = o.envelope.appendHead(o.head, m, seq), "}"
	}
	size := len(o.head) + len(m.body) + len(tail)
	if size > o.limit && (m.kind == request || m.kind == notification) {
		return nil, tooLarge(o.limit)
	}
	if numbered != nil {
		if err := numbered(seq); err != nil {
			return nil, err
		}
	}
	if m.kind == request || o.envelope.Sequence != "" {
		o.seq = seq
	}
	if o.framing != nil {
		dst = o.framing.appendStart(dst, size)
	}
	if dst = append(append(append(dst, o.head...), m.body...), tail...); o.framing != nil {
		dst = o.framing.appendEnd(dst)
	}
	return dst, nil
}

// explain turns an error of the queue, which may be nil, into one for the user.
func explain(ctx context.Context, err error) error {
	switch {
	case err == nil || errors.Is(err, ctx.Err()):
		return err
	case errors.Is(err, flow.ErrClosed):
		return ErrClosed
	}
	return closedBy(err)
}
