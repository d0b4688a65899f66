package rpc

import (
	"strconv"

	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

type jsonRPCFields struct {
	split
	version, id, method, params, result, failure []byte
}

func (f *jsonRPCFields) visit(key, value []byte) {
	switch string(key) {
	case "jsonrpc":
		f.keep(&f.version, value)
	case "id":
		f.keep(&f.id, value)
	case "method":
		f.keep(&f.method, value)
	case "params":
		f.keep(&f.params, value)
	case "result":
		f.keep(&f.result, value)
	case "error":
		f.keep(&f.failure, value)
	}
}

func parseJSONRPC(text []byte, versioned bool) message {
	var f jsonRPCFields
	if !rawjson.Members(text, f.visit) {
		return notAnObject(text)
	}
	m, flaw := message{id: f.id}, ""
	switch {
	case f.repeated:
		m.id, flaw = nil, "a key is repeated"
	case !rawjson.IsNothing(f.id) && !rawjson.IsString(f.id) && !rawjson.IsNumber(f.id):
		m.id, flaw = nil, `"id" must be a string, a number or null`
	case versioned && (!rawjson.IsString(f.version) || string(rawjson.Unquote(f.version)) != "2.0"):
		flaw = `"jsonrpc" must be "2.0"`
	}
	switch {
	case f.method == nil && (f.result != nil || f.failure != nil):
		return f.response(flaw)
	case flaw != "":
		m.fault = invalidRequest(flaw)
	case !rawjson.IsString(f.method):
		if m.fault = invalidRequest(`"method" must be a string`); f.method == nil && f.params == nil && !rawjson.IsNothing(f.id) {
			m.kind = empty
		}
	case f.id == nil:
		m.kind, m.method, m.body = notification, textOf(f.method), something(f.params)
	default:
		m.kind, m.method, m.body = request, textOf(f.method), something(f.params)
	}
	return m
}

func (f *jsonRPCFields) response(flaw string) message {
	m := message{kind: response, id: f.id}
	switch {
	case flaw != "":
		m.fault = malformed("invalid response: %s", flaw)
	case rawjson.IsNothing(f.failure): // as after JSON-RPC 1.0, some peers write both keys
		m.body = f.result
	default:
		m.fault = parseJSONRPCError(f.failure)
	}
	return m
}

func parseJSONRPCError(object []byte) error {
	code, ok := integerOf(rawjson.Get(object, "code"))
	text := rawjson.Get(object, "message")
	if !ok || int64(int(code)) != code || !rawjson.IsString(text) {
		return malformed(`invalid response: "error" needs an integer "code" and a string "message", not %.200s`, object)
	}
	return &Error{Code: int(code), Message: textOf(text), Data: dataOf(rawjson.Get(object, "data"))}
}

// dataOf gives an error's data. What no Value can hold is kept as its text, since the error matters more.
func dataOf(text []byte) wire.Value {
	if text == nil {
		return wire.Value{}
	}
	data, err := wire.ParseJSON(text)
	if err != nil {
		data, _ = wire.ParseJSON(rawjson.AppendQuote(nil, string(text))) // null past the limit on size
	}
	return data
}

func jsonRPCError(e *Error) []byte {
	object := strconv.AppendInt([]byte(`{"code":`), int64(e.Code), 10)
	object = rawjson.AppendQuote(append(object, `,"message":`...), e.Message)
	if e.Data.Kind() != wire.KindNull {
		object = e.Data.AppendJSON(append(object, `,"data":`...))
	}
	return append(object, '}')
}

func appendJSONRPCHead(dst []byte, m *message, seq int64, versioned bool) []byte {
	if dst = append(dst, '{'); versioned {
		dst = append(dst, `"jsonrpc":"2.0",`...)
	}
	if m.kind == response {
		if dst = append(append(dst, `"id":`...), m.id...); m.id == nil {
			dst = append(dst, "null"...)
		}
		if m.fault != nil {
			return append(dst, `,"error":`...)
		}
		return append(dst, `,"result":`...)
	}
	if m.kind == request {
		dst = append(strconv.AppendInt(append(dst, `"id":`...), seq, 10), ',')
	}
	if dst = rawjson.AppendQuote(append(dst, `"method":`...), m.method); m.body != nil {
		dst = append(dst, `,"params":`...)
	}
	return dst
}
