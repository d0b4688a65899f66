package rpc

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// Cancel is a protocol's way to cancel a call. The zero Cancel is for one that has none.
type Cancel struct {
	// Method is sent for a call whose context ends, and ends the context of the call's handler.
	// A handler for it is optional.
	Method string
	// ID is the JSON Pointer at which its parameters hold the call's id.
	ID string
	// OtherID is where the id is looked for next, for parameters that may travel in two forms.
	OtherID string
	// Request is set where the method is a call, not a notification.
	Request bool
	// ReceiveOnly is set for a side that must not send the method.
	ReceiveOnly bool
	// Unanswered is set where a cancelled call gets no response. Otherwise a handler
	// that returns its context's error is answered for with [CodeCancelled].
	Unanswered bool

	_ struct{} // forces keyed literals, so that fields can be added
}

// errCancelled is the cause with which a cancel ends a handler's context.
var errCancelled = errors.New("rpc: the peer has cancelled the call")

// tokensOf returns the steps of a pointer.
func tokensOf(pointer string) []string {
	tokens := strings.Split(pointer, "/")[1:]
	for i, token := range tokens {
		tokens[i] = strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~")
	}
	return tokens
}

// indexOf reads a token that is one digit as an array's index.
func indexOf(token string) (int, bool) {
	index, err := strconv.Atoi(token)
	return index, err == nil && len(token) == 1
}

// params returns the least parameters that hold id.
func (c *Cancel) params(id int64) []byte {
	text := strconv.FormatInt(id, 10)
	for _, token := range slices.Backward(tokensOf(c.ID)) {
		if index, ok := indexOf(token); ok {
			text = "[" + strings.Repeat("null,", index) + text + "]"
		} else {
			text = "{" + string(rawjson.AppendQuote(nil, token)) + ":" + text + "}"
		}
	}
	return []byte(text)
}

// target returns the id in a cancel's parameters, or nil.
func (c *Cancel) target(params []byte) []byte {
	id := valueAt(params, c.ID)
	if id == nil && c.OtherID != "" {
		return valueAt(params, c.OtherID)
	}
	return id
}

func valueAt(params []byte, pointer string) []byte {
	for _, token := range tokensOf(pointer) {
		child := rawjson.Get(params, token)
		if index, ok := indexOf(token); ok {
			rawjson.Elements(params, func(element []byte) {
				if index--; index == -1 {
					child = element
				}
			})
		}
		params = child
	}
	return params
}

// An idKey is equal for the ways to write one id, such as "a" and "\u0061", or 1 and 1.0.
type idKey struct {
	number int64
	text   string
}

func keyOf(id []byte) idKey {
	if n, ok := integerOf(id); ok {
		return idKey{number: n}
	}
	if rawjson.IsString(id) {
		return idKey{text: `"` + textOf(id)}
	}
	return idKey{text: string(id)}
}

// cancelIncoming ends the context of the call that a cancel's parameters name.
func (c *Conn) cancelIncoming(params []byte) {
	id := c.service.Cancel.target(params)
	if id == nil {
		return
	}
	c.mu.Lock()
	in := c.byID[keyOf(id)]
	c.mu.Unlock()
	if in != nil {
		in.cancel(errCancelled)
		c.withdraw(in)
	}
}

// cancelOutgoing tells the peer that nobody waits for a call. It does not wait for room:
// there is at most one cancel for each call that has had room.
func (c *Conn) cancelOutgoing(id int64) {
	cancel := &c.service.Cancel
	if cancel.Method == "" || cancel.ReceiveOnly {
		return
	}
	m := message{kind: notification, method: cancel.Method, body: cancel.params(id)}
	if cancel.Request {
		m.kind = request
	}
	_ = c.out.add(&m) // it fails only where the connection ends, and the call with it
}
