package rpc

import (
	"slices"

	"github.com/protogen/protogen/internal/envelope"
	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// An Envelope is what a protocol puts around parameters and results. The zero Envelope is [JSONRPC].
type Envelope struct{ custom *layout }

// The presets.
var (
	// JSONRPC is JSON-RPC 2.0.
	JSONRPC Envelope
	// Bare is JSON-RPC 2.0 without the key "jsonrpc".
	Bare = NewEnvelope(envelope.Bare)
	// DAP is the Debug Adapter Protocol's: requests, responses, and events as notifications.
	DAP = NewEnvelope(envelope.DAP)
)

// An EnvelopeFormat names the keys of a protocol's messages. Generated code makes one from the "envelope" of a method table.
type EnvelopeFormat = envelope.Format

// NewEnvelope returns the envelope that f describes.
func NewEnvelope(f EnvelopeFormat) Envelope { return Envelope{newLayout(f)} }

var defaultLayout = newLayout(envelope.JSONRPC)

func (e Envelope) layout() *layout {
	if e.custom == nil {
		return defaultLayout
	}
	return e.custom
}

// A layout is a format in the form in which messages are read and written.
type layout struct {
	envelope.Format
	// keys holds each key of the envelope once. The fields below are positions in it, or noKey.
	keys                                        []string
	constant, kind, success                     int
	method, notificationMethod, id, responseID  int
	params, notificationParams, result, failure int
	// heads holds what a message of each kind starts with, after its sequence number.
	heads [response + 1]string
	// labels holds each of keys with its quotes and colon.
	labels []string
}

const (
	// maxKeys is more than the keys that a format can name. The last position is never filled, and stands for no key.
	maxKeys = 20
	noKey   = maxKeys - 1
)

func newLayout(f envelope.Format) *layout {
	l := &layout{Format: f}
	l.constant, l.id, l.method, l.params = l.position(f.ConstantKey), l.position(f.ID), l.position(f.Method), l.position(f.Params)
	l.result, l.kind, l.success = l.position(f.Result), l.position(f.Kind), l.position(f.Success)
	l.notificationMethod, l.notificationParams = l.position(f.NotificationMethod), l.position(f.NotificationParams)
	l.responseID, l.failure = l.position(f.ResponseID), l.position(firstToken(f.ErrorMessage))
	for _, key := range []string{f.Sequence, f.ResponseMethod, firstToken(f.ErrorCode), firstToken(f.ErrorData), firstToken(f.ErrorDetail), firstToken(f.ErrorVariables)} {
		l.position(key)
	}
	for k, value := range map[kind]string{request: f.Request, notification: f.Notification, response: f.Response} {
		if l.heads[k] = member(f.ConstantKey, f.ConstantValue); value != "" {
			l.heads[k] += member(f.Kind, value)
		}
	}
	return l
}

// position adds key to l.keys where it is new, and returns where it stands.
func (l *layout) position(key string) int {
	if key == "" {
		return noKey
	}
	if !slices.Contains(l.keys, key) {
		l.keys, l.labels = append(l.keys, key), append(l.labels, string(rawjson.AppendQuote(nil, key))+":")
	}
	return slices.Index(l.keys, key)
}

// member returns a key and its string, with a comma after them. It returns nothing for an empty key.
func member(key, value string) string {
	if key == "" {
		return ""
	}
	return string(rawjson.AppendQuote(append(rawjson.AppendQuote(nil, key), ':'), value)) + ","
}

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
	// body holds the parameters or the result. Where flat is set, or the message is an outgoing
	// failure, it holds members of the message's own object, without braces.
	body []byte
	flat bool
	// fault is the peer's *Error, or what is wrong with the message.
	fault error
}
