package rpc

import (
	"bytes"
	"errors"
	"io"
	"strings"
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
	// peerGone is set once the rest of the input is known to be no more than the system has buffered.
	peerGone bool
}

// run reads until the input ends, and returns nil where it does so between messages.
func (r *reader) run() error {
	err := r.readAll()
	switch {
	case errors.Is(err, io.EOF):
		err = nil
	case errors.Is(err, wire.ErrLimit):
		r.refuse(message{fault: invalidRequest(err.Error())}, nil, nil)
	case errors.Is(err, wire.ErrMalformed):
		r.refuse(message{fault: parseError(err.Error())}, nil, nil)
	}
	r.cutCalls(err)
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
		case r.layout.Batches && bytes.HasPrefix(rawjson.Trim(text), []byte("[")):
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
	m := r.service.parse(text)
	switch m.kind {
	case response:
		r.respond(m)
		return nil
	case invalid:
		r.refuse(m, text, b)
		return nil
	case empty:
		if !r.respond(message{id: m.id, fault: malformed("invalid response: it has no %q and no %q", r.layout.Result, firstToken(r.layout.ErrorMessage))}) {
			r.refuse(m, text, b)
		}
		return nil
	}
	rules := r.service.RequestRules[m.method]
	if m.kind == notification && (r.service.Notifications[m.method] != nil || r.service.Requests[m.method] == nil) {
		rules = r.service.NotificationRules[m.method]
	} else if m.kind == notification && r.service.RequestsNeedID {
		r.logFault("rpc: a request without an id is dropped", "method", brief(m.method))
		return nil
	}
	if r.isCancel(m.method) {
		r.cancelIncoming(m.body)
	} else if rules.Cancels != nil {
		r.cancelEarlier(rules.Cancels, m.body)
	}
	if err := r.pause(); err != nil {
		return err
	}
	in := newIncoming(r.Conn, &m, &rules)
	if in.Notification {
		r.admitNotification(in)
	} else if !r.admitCall(in, b) {
		r.refuse(message{id: m.id, method: m.method, fault: invalidRequest("a call with this id is still running")}, text, b)
	}
	return nil
}

// respond hands a response to its call, and reports whether there is one.
func (r *reader) respond(m message) bool {
	var w waiter
	if id, ok := r.layout.numberOf(m.id); ok {
		w = r.claim(id)
	}
	if e := travelling(m.fault); e != nil {
		e.from, e.method = r.Conn, w.method
	}
	switch o := (outcome{bytes.Clone(m.body), m.fault}); {
	case w.done != nil && w.hold != nil:
		r.out.queue.Excuse()
		w.hold.deliver(r.Conn, w, o)
	case w.done != nil:
		r.out.queue.Excuse()
		r.deliver(w, o)
	case m.fault != nil && rawjson.IsNothing(m.id):
		r.logFault("rpc: the peer reports an error outside any call", "error", m.fault)
	default:
		r.set.logger.DebugContext(r.ctx, "rpc: nobody waits for a response", "id", brief(m.id))
	}
	return w.done != nil
}

// refuse logs text, an invalid message, and answers it with its fault where the protocol has a way.
func (r *reader) refuse(m message, text []byte, b *batch) {
	quoted := brief(text)
	if at := strings.IndexAny(quoted, "{["); at >= 0 && r.service.Secrets && strings.Contains(quoted[at:], `"`) {
		quoted = quoted[:at+1] + "<redacted>"
	}
	r.logFault("rpc: the peer has sent an invalid message", "error", m.fault, "text", quoted)
	if !rawjson.IsNothing(m.id) || (r.layout.NullID && !r.service.IgnoreInvalid) {
		b.expect()
		r.reply(new(r.layout.failed(m.id, m.method, travelling(m.fault))), b)
	}
}

// pause waits while too much of the peer's is pending. A handler that has called the peer
// needs a response that lies further on, so for its sake there is a higher limit.
func (r *reader) pause() error {
	var (
		look     *time.Ticker
		before   int64
		progress time.Time
	)
	for !r.peerGone {
		vacancy := r.calls.Vacancy()
		if vacancy == nil {
			if vacancy = r.notifications.Vacancy(); vacancy == nil {
				return nil
			}
		}
		pending, awaited := r.pendingBytes(), r.callbacks.Load() > 0
		switch {
		case awaited && pending/4 < r.set.MaxPendingBytes:
			return nil
		case !awaited || pending != before:
			before, progress = pending, time.Now()
		case time.Since(progress) >= r.set.WriteTimeout:
			return &wire.Error{Message: "handlers wait for responses that the peer has not sent, or that lie behind more than MaxPendingBytes allows", Err: wire.ErrLimit}
		}
		if look == nil {
			look = time.NewTicker(lookInterval)
			defer look.Stop()
		}
		select {
		case <-vacancy:
		case <-r.calledBack:
		case <-r.ctx.Done():
			return nil
		case <-look.C:
			watcher, ok := r.transport.(interface{ PeerGone() bool })
			r.peerGone = ok && watcher.PeerGone()
		}
	}
	return nil
}

func (r *reader) pendingBytes() int64 {
	_, calls := r.calls.Load()
	_, notifications := r.notifications.Load()
	return calls + notifications
}
