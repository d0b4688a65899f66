package rpc

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

// cancelledMessage is the message of a cancelled call. DAP has that in place of a code.
const cancelledMessage = "cancelled"

type dapFields struct {
	split
	seq, kind, command, arguments, event, body, requestSeq, success, message []byte
}

func (f *dapFields) visit(key, value []byte) {
	switch string(key) {
	case "seq":
		f.keep(&f.seq, value)
	case "type":
		f.keep(&f.kind, value)
	case "command":
		f.keep(&f.command, value)
	case "arguments":
		f.keep(&f.arguments, value)
	case "event":
		f.keep(&f.event, value)
	case "body":
		f.keep(&f.body, value)
	case "request_seq":
		f.keep(&f.requestSeq, value)
	case "success":
		f.keep(&f.success, value)
	case "message":
		f.keep(&f.message, value)
	}
}

// parseDAP needs "seq" only of a request: adapters are known to leave it at 0 elsewhere.
func parseDAP(text []byte) message {
	var f dapFields
	if !rawjson.Members(text, f.visit) {
		return notAnObject(text)
	}
	switch kind := textOf(f.kind); {
	case kind == "response":
		return f.response()
	case f.repeated:
		return message{fault: invalidRequest("a key is repeated")}
	case kind == "event" && rawjson.IsString(f.event):
		return message{kind: notification, method: textOf(f.event), body: something(f.body)}
	case kind != "request" || !rawjson.IsNumber(f.seq):
		return message{fault: invalidRequest(`not a request with a "seq", a response or an event with a name`)}
	case !rawjson.IsString(f.command):
		return message{id: f.seq, fault: invalidRequest(`"command" must be a string`)}
	}
	return message{kind: request, id: f.seq, method: textOf(f.command), body: something(f.arguments)}
}

func (f *dapFields) response() message {
	m := message{kind: response, id: f.requestSeq}
	switch {
	case f.repeated:
		m.fault = malformed("invalid response: a key is repeated")
	case string(f.success) == "true":
		m.body = something(f.body)
	case string(f.success) == "false":
		m.fault = parseDAPError(textOf(f.message), f.body)
	default:
		m.fault = malformed(`invalid response: "success" must be a boolean`)
	}
	return m
}

var dapVariable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[^{}]+\}`) })

func parseDAPError(text string, body []byte) *Error {
	structured := rawjson.Get(body, "error")
	e := &Error{Message: text, Data: dataOf(body), detail: dapDetail(structured)}
	if code, ok := integerOf(rawjson.Get(structured, "id")); text == cancelledMessage {
		e.Code = CodeCancelled
	} else if ok {
		e.Code = int(code)
	}
	if text == "" {
		e.Message = e.detail
	} else if !strings.Contains(e.detail, text) {
		e.detail = strings.TrimSuffix(text+": "+e.detail, ": ")
	}
	return e
}

// dapDetail fills the variables into the format of a structured message, as far as a person would read.
func dapDetail(structured []byte) string {
	const most = 1000
	variables := map[string]string{}
	rawjson.Members(rawjson.Get(structured, "variables"), func(name, value []byte) {
		text := textOf(value)
		variables["{"+string(name)+"}"] = text[:min(len(text), most)]
	})
	format := textOf(rawjson.Get(structured, "format"))
	return dapVariable().ReplaceAllStringFunc(format[:min(len(format), most)], func(reference string) string {
		if value, ok := variables[reference]; ok {
			return value
		}
		return reference
	})
}

// dapError returns the body of a failed response: Data, with a structured message unless it has one.
func dapError(e *Error) []byte {
	if _, complete := e.Data.Get("error"); complete {
		return e.Data.AppendJSON(nil)
	}
	body := strconv.AppendInt([]byte(`{"error":{"id":`), int64(e.Code), 10)
	body = append(rawjson.AppendQuote(append(body, `,"format":`...), e.Message), '}')
	if kind := e.Data.Kind(); kind != wire.KindNull && kind != wire.KindObject {
		body = e.Data.AppendJSON(append(body, `,"data":`...))
	}
	for key, value := range e.Data.Entries() {
		body = value.AppendJSON(append(rawjson.AppendQuote(append(body, ','), key), ':'))
	}
	return append(body, '}')
}

func appendDAPHead(dst []byte, m *message, seq int64) []byte {
	dst = strconv.AppendInt(append(dst, `{"seq":`...), seq, 10)
	bodyKey := `,"body":`
	switch m.kind {
	case request:
		dst, bodyKey = append(dst, `,"type":"request","command":`...), `,"arguments":`
	case notification:
		dst = append(dst, `,"type":"event","event":`...)
	default:
		dst = append(append(dst, `,"type":"response","request_seq":`...), m.id...)
		if dst = strconv.AppendBool(append(dst, `,"success":`...), m.fault == nil); m.fault != nil {
			dst = rawjson.AppendQuote(append(dst, `,"message":`...), travelling(m.fault).Message)
		}
		dst = append(dst, `,"command":`...)
	}
	if dst = rawjson.AppendQuote(dst, m.method); m.body != nil {
		dst = append(dst, bodyKey...)
	}
	return dst
}
