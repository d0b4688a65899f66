package rpc

import (
	"bytes"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// An Envelope is what a protocol puts around parameters and results.
type Envelope uint8

// The envelopes.
const (
	// JSONRPC is JSON-RPC 2.0.
	JSONRPC Envelope = iota
	// Bare is JSON-RPC 2.0 without the key "jsonrpc".
	Bare
	// DAP is the Debug Adapter Protocol's: requests, responses, and events as notifications.
	DAP
)

type kind uint8

const (
	invalid kind = iota // answered with its fault, where the envelope has a way
	empty               // has only an id, and so is invalid either as a response or as a request
	request
	notification
	response
	enveloped // outgoing, and its body is all of it
)

// A message is what any envelope holds. Its slices are JSON text, and nil for what is absent.
type message struct {
	kind   kind
	id     []byte
	method string
	// body holds the parameters or the result, or what an outgoing fault has become.
	body []byte
	// fault is the peer's *Error, or what is wrong with the message.
	fault error
}

// parse takes apart one message that is no batch. The result borrows from text.
func (e Envelope) parse(text []byte) message {
	var m message
	if e == DAP {
		m = parseDAP(text)
	} else {
		m = parseJSONRPC(text, e == JSONRPC)
	}
	// A response cannot be refused, so its call is left to fail on such a result.
	if m.kind != response && !utf8.Valid(text) {
		return message{fault: parseError("not UTF-8")}
	}
	return m
}

// appendHead appends m up to its body, after which only a brace is due. seq numbers it, if it needs that.
func (e Envelope) appendHead(dst []byte, m *message, seq int64) []byte {
	if e == DAP {
		return appendDAPHead(dst, m, seq)
	}
	return appendJSONRPCHead(dst, m, seq, e == JSONRPC)
}

// success returns the response to a call. result may be nil.
func (e Envelope) success(id []byte, method string, result []byte) message {
	if result == nil && e != DAP {
		result = []byte("null")
	}
	return message{kind: response, id: id, method: method, body: result}
}

// failure returns the response to a call that has failed. id may be nil.
func (e Envelope) failure(id []byte, method string, fault *Error) message {
	body := jsonRPCError
	if e == DAP {
		body = dapError
	}
	return message{kind: response, id: id, method: method, body: body(fault), fault: fault}
}

// A split is a message's members, on their way into the fields of one envelope.
type split struct{ repeated bool }

func (s *split) keep(field *[]byte, value []byte) {
	*field, s.repeated = value, s.repeated || *field != nil
}

// notAnObject returns the message for a text that rawjson.Members has refused.
func notAnObject(text []byte) message {
	if rawjson.Valid(text) {
		return message{fault: invalidRequest("a message must be an object")}
	}
	return message{fault: parseError("not JSON")}
}

// something returns nil for null, which peers send for parameters that they do not have.
func something(value []byte) []byte {
	if rawjson.IsNothing(value) {
		return nil
	}
	return value
}

// textOf returns the content of a string, and "" for any other value.
func textOf(value []byte) string {
	if !rawjson.IsString(value) {
		return ""
	}
	return string(rawjson.Unquote(value))
}

// integerOf returns the value of a whole number, however it is written.
func integerOf(value []byte) (int64, bool) {
	if !rawjson.IsNumber(value) {
		return 0, false
	}
	if !bytes.ContainsAny(value, ".eE") {
		n, err := strconv.ParseInt(string(value), 10, 64)
		return n, err == nil
	}
	f, err := strconv.ParseFloat(string(value), 64)
	return int64(f), err == nil && f == math.Trunc(f) && math.Abs(f) < 1<<53
}

// oneLine checks JSON text of the user's, which may be nil, and returns it without line breaks.
func oneLine(what string, text []byte) ([]byte, error) {
	switch {
	case len(text) == 0:
		return nil, nil
	case !rawjson.Valid(text) || !utf8.Valid(text):
		return nil, malformed("%s must be one JSON value", what)
	case bytes.IndexByte(text, '\n') < 0 && bytes.IndexByte(text, '\r') < 0:
		return text, nil
	}
	// JSON has line breaks only between its tokens.
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\n"), nil), []byte("\r"), nil), nil
}
