package validate

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// A Log checks the whole messages of a connection, in the order in which they were recorded.
// A message may stand alone, or as {"from": SIDE, "message": MESSAGE}.
type Log struct {
	Table *model.RPC
	// pending holds the calls that have no response yet, by their ids. Both sides may use one id.
	pending map[string][]pendingCall
}

type pendingCall struct {
	// method is nil where the table lacks it, and from is empty where the log does not say.
	method *model.RPCMethod
	from   string
}

// Check returns a *wire.Error where a message, or one of a batch, does not fit the table.
func (l *Log) Check(v wire.Value) error {
	message, hasMessage := v.Get("message")
	if from := textAt(v, "from"); hasMessage && slices.Contains(l.Table.Sides[:], from) && message.Kind() != wire.KindString {
		return under("/message", l.batch(message, from))
	}
	return l.batch(v, "")
}

func textAt(v wire.Value, key string) string {
	member, _ := v.Get(key)
	text, _ := member.Text()
	return text
}

func has(v wire.Value, key string) bool {
	_, found := v.Get(key)
	return found && key != ""
}

func (l *Log) batch(v wire.Value, from string) (err error) {
	if v.Kind() != wire.KindArray || !l.Table.Envelope.Batches {
		return l.message(v, from)
	}
	for i, message := range slices.Collect(v.Elements()) {
		err = cmp.Or(err, under("/"+strconv.Itoa(i), l.message(message, from)))
	}
	return err
}

func (l *Log) message(v wire.Value, from string) error {
	switch f := l.Table.Envelope; {
	case v.Kind() != wire.KindObject:
		return faultf("", "a message must be an object")
	case f.ConstantKey != "" && textAt(v, f.ConstantKey) != f.ConstantValue:
		return faultf(pointerTo(f.ConstantKey), "must be %q", f.ConstantValue)
	case f.Kind != "" && textAt(v, f.Kind) == f.Response, f.Kind == "" && !has(v, f.Method) && !has(v, f.NotificationMethod):
		return l.response(v, from)
	case f.Kind != "" && !f.ByMethod() && textAt(v, f.Kind) != f.Request && textAt(v, f.Kind) != f.Notification:
		return faultf(pointerTo(f.Kind), "must be %q, %q or %q", f.Request, f.Notification, f.Response)
	}
	return l.request(v, from)
}

// body returns the value under key, or where that is empty the members that are not the envelope's own.
func body(v wire.Value, key string, own ...string) wire.Value {
	if key == "" {
		return Object(Members(v, own...)...)
	}
	member, _ := v.Get(key)
	return member
}

// request checks a request or a notification.
func (l *Log) request(v wire.Value, from string) error {
	f := l.Table.Envelope
	notification := !has(v, f.ID)
	if f.Request != f.Notification {
		notification = textAt(v, f.Kind) == f.Notification
	}
	methodKey := f.Method
	if notification {
		methodKey = f.NotificationMethod
	}
	namesakes, err := Named(l.Table, textAt(v, methodKey))
	err = under(pointerTo(methodKey), err)
	var chosen *model.RPCMethod
	for _, m := range namesakes {
		switch {
		case from != "" && !m.SentBy(from):
			err = cmp.Or(err, faultf(pointerTo(methodKey), "the side %q does not send %q", from, m.Name))
		case m.Notification && !notification && !f.ByMethod():
			err = cmp.Or(err, faultf(pointerTo(f.ID), "%q is a notification, which has no id", m.Name))
		case m.Notification && (chosen == nil || err != nil):
			chosen, err = m, under(pointerTo(f.NotificationParams), Params(f, m, body(v, f.NotificationParams, f.ConstantKey, f.Sequence, f.Kind, f.NotificationMethod)))
		case chosen == nil || err != nil:
			chosen, err = m, under(pointerTo(f.Params), Params(f, m, body(v, f.Params, f.ConstantKey, f.Sequence, f.Kind, f.Method, f.ID)))
		}
	}
	if id, _ := v.Get(f.ID); !notification && (chosen == nil || !chosen.Notification) {
		if l.pending == nil {
			l.pending = map[string][]pendingCall{}
		}
		l.pending[id.String()] = append(l.pending[id.String()], pendingCall{chosen, from})
	}
	return err
}

func (l *Log) response(v wire.Value, from string) (err error) {
	f := l.Table.Envelope
	id, _ := v.Get(f.ResponseID)
	calls := l.pending[id.String()]
	answered := -1
	// Where both sides wait with one id, the later call is usually a call back, which is answered first.
	for i, call := range slices.Backward(calls) {
		if (from == "" || call.from != from) && (answered < 0 || err != nil) {
			if fault := l.outcome(v, call.method); answered < 0 || fault == nil {
				answered, err = i, fault
			}
		}
	}
	if answered >= 0 {
		if l.pending[id.String()] = slices.Delete(calls, answered, answered+1); len(calls) == 1 {
			delete(l.pending, id.String())
		}
		return err
	}
	if named, _ := Named(l.Table, textAt(v, f.ResponseMethod)); named != nil {
		return l.outcome(v, named[0])
	} else if id.Kind() == wire.KindNull && l.hasFailed(v) {
		return nil
	}
	return faultf(pointerTo(f.ResponseID), "no earlier request of the log waits for the id %.100s, so the result cannot be checked", id.String())
}

func (l *Log) hasFailed(response wire.Value) bool {
	f := l.Table.Envelope
	if success, _ := response.Get(f.Success); f.Success != "" {
		return success.String() == "false"
	}
	_, failed := Lookup(response, f.ErrorMessage)
	return failed
}

// outcome checks the response to a call of m, which is nil for an unknown method.
func (l *Log) outcome(v wire.Value, m *model.RPCMethod) error {
	f := l.Table.Envelope
	switch failed := l.hasFailed(v); {
	case !failed && f.Success == "" && f.Result != "" && !has(v, f.Result):
		return faultf("", "a response needs %q, or an error with a message at %s", f.Result, f.ErrorMessage)
	case m == nil:
		return nil
	case !failed:
		return under(pointerTo(f.Result), Payload(m.Result, body(v, f.Result, f.ConstantKey, f.Sequence, f.Kind, f.ResponseMethod, f.ResponseID, f.Success)))
	}
	written, _ := Lookup(v, f.ErrorCode)
	data, _ := Lookup(v, f.ErrorData)
	if code, err := strconv.Atoi(written.String()); err == nil && f.ErrorData != "" {
		return under(f.ErrorData, ErrorData(m, code, data))
	}
	return nil
}
