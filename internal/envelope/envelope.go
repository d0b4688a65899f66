// Package envelope describes what a protocol puts around parameters and results. The generator
// reads such a description from a method table, and package rpc follows it.
package envelope

// A Format names the keys of a protocol's messages, each of which is one JSON object.
type Format struct {
	// ConstantKey is a key that every message has, with the string ConstantValue.
	ConstantKey, ConstantValue string
	// Sequence is a key that numbers every message of one sender.
	Sequence string

	// Kind is the key whose string says what kind of message it is. Without it, a message
	// with a method is a request if it has an id, and a message without one is a response.
	Kind string
	// Request, Notification and Response are the values of Kind. Where Kind is also the key of the method,
	// only Response is set, and the method table says whether a method is a request.
	Request, Notification, Response string

	// Method is the key of a request's method, and NotificationMethod that of a notification's.
	// ResponseMethod, if set, is where a response repeats its request's.
	Method, NotificationMethod, ResponseMethod string
	// ID is the key of a request's id, and ResponseID is where its response repeats that.
	ID, ResponseID string
	// StringIDs has the ids of calls sent as strings.
	StringIDs bool

	// Params, NotificationParams and Result are the keys of those values. Where one is
	// empty the value is an object, whose keys stand beside those of the envelope.
	Params, NotificationParams, Result string

	// Success, if set, is a boolean key that every response has. Without it, a response
	// has failed where it has the key at which ErrorMessage begins.
	Success string
	// ErrorMessage, ErrorCode and ErrorData are JSON Pointers into a failed response. The last two may be empty.
	ErrorMessage, ErrorCode, ErrorData string
	// ErrorDetail may point to a longer text for a person, in which each {name}
	// stands for an entry of the object at ErrorVariables.
	ErrorDetail, ErrorVariables string
	// Cancelled, if set, is the error message that marks a cancelled call.
	Cancelled string

	// Batches allows an array of messages. NullID has input without a usable id answered with the id null.
	Batches, NullID bool
}

// ByMethod reports whether only the method table tells a request from a notification.
func (f Format) ByMethod() bool { return f.Kind != "" && f.Kind == f.Method }

// The presets.
var (
	JSONRPC = Format{
		ConstantKey: "jsonrpc", ConstantValue: "2.0",
		Method: "method", NotificationMethod: "method", ID: "id", ResponseID: "id", Params: "params", NotificationParams: "params", Result: "result",
		ErrorCode: "/error/code", ErrorMessage: "/error/message", ErrorData: "/error/data", Batches: true, NullID: true,
	}
	Bare = Format{
		Method: "method", NotificationMethod: "method", ID: "id", ResponseID: "id", Params: "params", NotificationParams: "params", Result: "result",
		ErrorCode: "/error/code", ErrorMessage: "/error/message", ErrorData: "/error/data", Batches: true, NullID: true,
	}
	DAP = Format{
		Sequence: "seq", Kind: "type", Request: "request", Notification: "event", Response: "response",
		Method: "command", NotificationMethod: "event", ResponseMethod: "command", ID: "seq", ResponseID: "request_seq",
		Params: "arguments", NotificationParams: "body", Result: "body", Success: "success",
		ErrorMessage: "/message", ErrorData: "/body", ErrorCode: "/body/error/id",
		ErrorDetail: "/body/error/format", ErrorVariables: "/body/error/variables", Cancelled: "cancelled",
	}
)

// Presets holds the presets by the names that a method table uses.
func Presets() map[string]Format {
	return map[string]Format{"jsonrpc": JSONRPC, "bare": Bare, "dap": DAP}
}

// Preset returns the name of the preset that f is, or "".
func (f Format) Preset() string {
	for name, preset := range Presets() {
		if f == preset {
			return name
		}
	}
	return ""
}
