package rpc

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// members holds the values of an incoming message's envelope keys, by their positions in its layout.
type members struct {
	*layout
	text     []byte
	values   [maxKeys][]byte
	repeated bool
}

func (f *members) visit(key, value []byte) {
	for i, name := range f.keys {
		if name == string(key) {
			f.values[i], f.repeated = value, f.repeated || f.values[i] != nil
			return
		}
	}
}

// parse takes apart one message that is no batch. The result borrows from text.
func (s *Service) parse(text []byte) message {
	f := members{layout: s.Envelope.layout(), text: text}
	if !rawjson.Members(text, f.visit) {
		return notAnObject(text)
	}
	m := f.message(s)
	// A response cannot be refused, so its call is left to fail on such a result. A tolerant codec mends parameters.
	if m.kind != response && !utf8.Valid(text) && (!s.Tolerant || !utf8.Valid(m.id) || !utf8.ValidString(m.method)) {
		return message{fault: parseError("not UTF-8")}
	}
	return m
}

func (f *members) message(s *Service) message {
	said := textOf(f.values[f.kind])
	if f.Kind == "" && f.values[f.method] == nil && f.values[f.notificationMethod] == nil &&
		(f.Result == "" || f.values[f.result] != nil || f.values[f.failure] != nil || f.values[f.success] != nil) ||
		f.Kind != "" && said == f.Response {
		return f.response()
	}
	m := message{kind: f.kindOf(said, s)}
	method, params := f.notificationMethod, f.notificationParams
	if m.kind != notification {
		m.id, method, params = f.values[f.id], f.method, f.params
	}
	flaw, idUsable := f.flaw(m.id, f.ID)
	switch {
	case !idUsable:
		return message{fault: invalidRequest(flaw)}
	case flaw != "":
	case m.kind == invalid:
		return message{fault: invalidRequest(fmt.Sprintf("%q must be %q, %q or %q", f.Kind, f.Request, f.Notification, f.Response))}
	case !rawjson.IsString(f.values[method]):
		if flaw = fmt.Sprintf("%q must be a string", f.keys[method]); f.Kind == "" && f.values[method] == nil && f.values[params] == nil && !rawjson.IsNothing(m.id) {
			return message{kind: empty, id: m.id, fault: invalidRequest(flaw)}
		}
	case m.kind == request && rawjson.IsNothing(m.id) && (s.RequestsNeedID || !f.NullID && !f.ByMethod()):
		return message{fault: invalidRequest(fmt.Sprintf("a request needs an %q that is not null", f.ID))}
	default:
		m.method, m.body = textOf(f.values[method]), something(f.values[params])
		if params == noKey {
			m.body = f.others(m.kind)
		}
		return m
	}
	return message{id: m.id, fault: invalidRequest(flaw)}
}

// kindOf tells a request from a notification. said is the value of the key Kind.
func (f *members) kindOf(said string, s *Service) kind {
	switch {
	case f.ByMethod() && s.Requests[said] != nil:
		return request
	case f.ByMethod() && (s.Notifications[said] != nil || len(s.Requests) == 0):
		return notification
	case f.Kind == "" || f.ByMethod() || f.Request == f.Notification && said == f.Request:
		if f.values[f.id] == nil {
			return notification
		}
		return request
	case said == f.Request:
		return request
	case said == f.Notification:
		return notification
	}
	return invalid
}

// flaw returns what is wrong with a message of any kind, and whether its id can be relied on.
func (f *members) flaw(id []byte, idKey string) (_ string, idUsable bool) {
	switch constant := f.values[f.constant]; {
	case f.repeated:
		return "a key is repeated", false
	case !rawjson.IsNothing(id) && !rawjson.IsString(id) && !rawjson.IsNumber(id):
		return fmt.Sprintf("%q must be a string, a number or null", idKey), false
	case f.ConstantKey != "" && (!rawjson.IsString(constant) || string(rawjson.Unquote(constant)) != f.ConstantValue):
		return fmt.Sprintf("%q must be %q", f.ConstantKey, f.ConstantValue), true
	}
	return "", true
}

func (f *members) response() message {
	m := message{kind: response, id: f.values[f.responseID]}
	success := string(f.values[f.success])
	switch flaw, idUsable := f.flaw(m.id, f.ResponseID); {
	case flaw != "":
		if m.fault = malformed("invalid response: %s", flaw); !idUsable && f.NullID {
			m.id = nil
		}
	case f.Success != "" && success != "true" && success != "false":
		m.fault = malformed("invalid response: %q must be a boolean", f.Success)
	case success == "false" || f.Success == "" && !rawjson.IsNothing(f.values[f.failure]): // as after JSON-RPC 1.0, some peers write both keys
		m.fault = f.readError(f.text)
	case f.Result == "":
		m.body = f.others(response)
	case f.Success != "":
		m.body = something(f.values[f.result])
	default:
		m.body = f.values[f.result]
	}
	return m
}

// ownKeys returns the keys that the envelope gives a message of a kind.
func (l *layout) ownKeys(k kind) []string {
	switch k {
	case request:
		return []string{l.ConstantKey, l.Sequence, l.Kind, l.Method, l.ID}
	case notification:
		return []string{l.ConstantKey, l.Sequence, l.Kind, l.NotificationMethod}
	}
	return []string{l.ConstantKey, l.Sequence, l.Kind, l.ResponseMethod, l.ResponseID, l.Success}
}

// others returns an object of the members that are not the envelope's.
func (f *members) others(k kind) []byte {
	own, object := f.ownKeys(k), append(make([]byte, 0, len(f.text)), '{')
	rawjson.Members(f.text, func(key, value []byte) {
		if len(key) == 0 || !slices.Contains(own, string(key)) {
			object = appendMember(object, string(key), value)
		}
	})
	return append(object, '}')
}

// appendMember adds a member to the text of an object that is still open, or to a list of members.
func appendMember(dst []byte, key string, value []byte) []byte {
	if n := len(dst); n > 0 && dst[n-1] != '{' {
		dst = append(dst, ',')
	}
	return append(append(rawjson.AppendQuote(dst, key), ':'), value...)
}

// notAnObject returns the message for a text that rawjson.Members has refused.
func notAnObject(text []byte) message {
	if rawjson.Valid(text) {
		return message{fault: invalidRequest("a message must be an object")}
	}
	return message{fault: parseError("not JSON")}
}
