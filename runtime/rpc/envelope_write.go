package rpc

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// outgoing returns the message for a request, a notification or a result. body may be nil.
func (l *layout) outgoing(k kind, id []byte, method string, body []byte) (m message, err error) {
	m = message{kind: k, id: id, method: method, body: body, flat: l.bodyKey(k) == noKey}
	switch {
	case m.flat:
		m.body, err = l.flatten(k, method, body)
	case k == response && body == nil && l.Success == "":
		m.body = []byte("null")
	}
	return m, err
}

func (l *layout) bodyKey(k kind) int {
	return [...]int{request: l.params, notification: l.notificationParams, response: l.result}[k]
}

// flatten returns the members of an object, which may repeat the method but no other key of the envelope.
func (l *layout) flatten(k kind, method string, object []byte) (list []byte, err error) {
	own, methodKey := l.ownKeys(k), [...]string{request: l.Method, notification: l.NotificationMethod, response: l.ResponseMethod}[k]
	isObject := rawjson.IsNothing(object) || rawjson.Members(object, func(key, value []byte) {
		switch {
		case len(key) == 0 || !slices.Contains(own, string(key)):
			list = appendMember(list, string(key), value)
		case string(key) != methodKey || textOf(value) != method:
			err = malformed("the key %q belongs to the envelope", key)
		}
	})
	if !isObject {
		return nil, malformed("the envelope takes only an object")
	}
	return list, err
}

// appendHead appends m up to its body, after which only a brace is due. seq numbers it, if it needs that.
func (l *layout) appendHead(dst []byte, m *message, seq int64) []byte {
	if dst = append(dst, '{'); l.Sequence != "" {
		dst = append(strconv.AppendInt(append(rawjson.AppendQuote(dst, l.Sequence), ':'), seq, 10), ',')
	}
	switch dst = append(dst, l.heads[m.kind]...); m.kind {
	case response:
		dst = l.appendOutcome(dst, m)
	case notification:
		dst = append(rawjson.AppendQuote(append(dst, l.labels[l.notificationMethod]...), m.method), ',')
	default:
		if l.ID != l.Sequence {
			dst = append(l.appendID(append(dst, l.labels[l.id]...), seq), ',')
		}
		dst = append(rawjson.AppendQuote(append(dst, l.labels[l.method]...), m.method), ',')
	}
	switch {
	case m.body == nil:
		return bytes.TrimSuffix(dst, []byte(","))
	case m.flat:
		return dst
	}
	return append(dst, l.labels[l.bodyKey(m.kind)]...)
}

// appendID appends the id of the call with a number.
func (l *layout) appendID(dst []byte, seq int64) []byte {
	if l.StringIDs {
		return append(strconv.AppendInt(append(dst, '"'), seq, 10), '"')
	}
	return strconv.AppendInt(dst, seq, 10)
}

// numberOf is the inverse of appendID.
func (l *layout) numberOf(id []byte) (int64, bool) {
	if !l.StringIDs {
		return integerOf(id)
	}
	n, err := strconv.ParseInt(textOf(id), 10, 64)
	return n, err == nil
}

// appendOutcome appends what a response says before its result or its error's members.
func (l *layout) appendOutcome(dst []byte, m *message) []byte {
	if m.id != nil {
		dst = append(append(append(dst, l.labels[l.responseID]...), m.id...), ',')
	} else if l.NullID {
		dst = append(append(dst, l.labels[l.responseID]...), "null,"...)
	}
	if l.Success != "" {
		dst = append(strconv.AppendBool(append(dst, l.labels[l.success]...), m.fault == nil), ',')
	}
	if m.fault != nil && l.messageIsPlain() {
		dst = append(rawjson.AppendQuote(append(dst, l.labels[l.failure]...), l.errorMessage(travelling(m.fault))), ',')
	}
	if l.ResponseMethod != "" {
		dst = append(dst, member(l.ResponseMethod, m.method)...)
	}
	return dst
}

// messageIsPlain reports whether an error's message is a key of the response itself.
func (l *layout) messageIsPlain() bool { return strings.Count(l.ErrorMessage, "/") == 1 }
