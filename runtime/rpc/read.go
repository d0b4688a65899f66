package rpc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

// callOverhead is what a call is taken to hold besides its text, since it may hold a goroutine.
const callOverhead = 2 << 10

// cost is what a request is taken to hold until it is done with.
func (m *message) cost() int64 {
	if m.kind == request {
		return int64(m.size()) + callOverhead
	}
	return int64(m.size()) + 512
}

// A reader is the goroutine that takes a connection's input.
type reader struct {
	*Conn
	// handled is closed when the notifications so far are handled.
	handled <-chan struct{}
}

// run reads until the input ends, and returns nil where it does so between messages.
func (r *reader) run() error {
	err := r.readAll()
	switch {
	case errors.Is(err, io.EOF):
		err = nil
	case errors.Is(err, wire.ErrLimit):
		r.refuse(message{fault: invalidRequest(err.Error())}, nil)
	case errors.Is(err, wire.ErrMalformed):
		r.refuse(message{fault: parseError(err.Error())}, nil)
	}
	r.cutCalls(err, r.handled)
	return err
}

func (r *reader) readAll() error {
	for {
		text, err := r.transport.ReadMessage(r.set.MaxMessageBytes)
		switch {
		case err != nil:
			return err
		case len(text) > r.set.MaxMessageBytes:
			return tooLarge(r.set.MaxMessageBytes)
		case r.ctx.Err() != nil:
			// Reading on lets a child process finish its writes, and a socket close without a reset.
		case r.service.Envelope != DAP && bytes.HasPrefix(rawjson.Trim(text), []byte("[")):
			err = r.takeBatch(text)
		default:
			err = r.take(text, nil)
		}
		if err != nil {
			return err
		}
	}
}

// take acts on one message, which is a part of b unless that is nil. It keeps nothing of text.
func (r *reader) take(text []byte, b *batch) error {
	m := r.service.Envelope.parse(text)
	switch m.kind {
	case response:
		r.respond(m)
		return nil
	case invalid:
		r.refuse(m, b)
		return nil
	case empty:
		if !r.respond(message{id: m.id, fault: malformed(`invalid response: it has no "result" and no "error"`)}) {
			r.refuse(m, b)
		}
		return nil
	}
	if r.isCancel(m.method) {
		r.cancelIncoming(m.body)
	}
	if err := r.pause(); err != nil {
		return err
	}
	in := newIncoming(r.Conn, &m, r.handled)
	if in.Notification {
		r.handled = r.admitNotification(in)
	} else {
		r.admitCall(in, b)
	}
	return nil
}

// respond hands a response to its call, and reports whether there is one.
func (r *reader) respond(m message) bool {
	var done chan<- outcome
	if id, ok := integerOf(m.id); ok {
		done = r.claim(id)
	}
	switch {
	case done != nil:
		r.out.queue.Excuse()
		done <- outcome{bytes.Clone(m.body), m.fault, r.handled}
	case m.fault != nil && rawjson.IsNothing(m.id):
		r.set.logger.WarnContext(r.ctx, "rpc: the peer reports an error outside any call", "error", m.fault)
	default:
		r.set.logger.DebugContext(r.ctx, "rpc: nobody waits for a response", "id", fmt.Sprintf("%.60s", m.id))
	}
	return done != nil
}

// refuse answers an invalid message with its fault. DAP has no response without a request.
func (r *reader) refuse(m message, b *batch) {
	r.set.logger.WarnContext(r.ctx, "rpc: the peer has sent an invalid message", "error", m.fault)
	if m.id != nil || r.service.Envelope != DAP {
		b.expect()
		r.reply(new(r.service.Envelope.failure(m.id, "", travelling(m.fault))), b, false)
	}
}

// pause waits while too much of the peer's is pending. A handler that has called the peer
// needs a response that lies further on, so for its sake there is a higher limit.
func (r *reader) pause() error {
	for {
		vacancy := r.calls.Vacancy()
		if vacancy == nil {
			if vacancy = r.notifications.Vacancy(); vacancy == nil {
				return nil
			}
		}
		var stuck <-chan time.Time
		if r.callbacks.Load() > 0 {
			if r.pendingBytes()/4 < r.set.MaxPendingBytes {
				return nil
			}
			stuck = time.After(r.set.WriteTimeout)
		}
		before := r.pendingBytes()
		select {
		case <-vacancy:
		case <-r.calledBack:
		case <-r.ctx.Done():
			return nil
		case <-stuck:
			if r.pendingBytes() == before && r.callbacks.Load() > 0 {
				return &wire.Error{Message: "handlers wait for responses that the peer has not sent, or that lie behind more than MaxPendingBytes allows", Err: wire.ErrLimit}
			}
		}
	}
}

func (r *reader) pendingBytes() int64 {
	_, calls := r.calls.Load()
	_, notifications := r.notifications.Load()
	return calls + notifications
}
