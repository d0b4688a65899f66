package rpc

import (
	"errors"
	"slices"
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

// A cancelledBy is errCancelled from a method that cancels.
type cancelledBy struct{ *Cancels }

func (cancelledBy) Error() string { return errCancelled.Error() }

func (cancelledBy) Unwrap() error { return errCancelled }

// params returns the least parameters that hold id.
func (c *Cancel) params(id []byte) []byte {
	text := string(id)
	for _, token := range slices.Backward(tokensOf(c.ID)) {
		if index, ok := indexOf(token); ok {
			text = "[" + strings.Repeat("null,", index) + text + "]"
		} else {
			text = "{" + string(rawjson.AppendQuote(nil, token)) + ":" + text + "}"
		}
	}
	return []byte(text)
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
	id := valueAt(params, c.service.Cancel.ID, c.service.Cancel.OtherID)
	if id == nil {
		return
	}
	c.mu.Lock()
	in := c.byID[keyOf(id)]
	c.mu.Unlock()
	if in == nil {
		c.endOutgoing(id)
	} else if !c.service.RequestRules[in.method].Uncancellable {
		in.cancel(errCancelled)
		c.withdraw(in)
	}
}

// endOutgoing fails the call of ours with id, if its receiver may cancel it.
func (c *Conn) endOutgoing(id []byte) {
	number, ok := c.layout.numberOf(id)
	c.mu.Lock()
	allowed := ok && c.service.RequestRules[c.waiting[number].method].ReceiverCancels
	c.mu.Unlock()
	if !allowed {
		return
	}
	if w := c.claim(number); w.done != nil {
		c.deliver(w, outcome{err: &Error{Code: CodeCancelled, Message: "the peer has ended the call"}})
	}
}

// A cancelGroup is the calls that one message of a cancelling method ends.
type cancelGroup struct {
	rule *Cancels
	key  idKey
}

// groupOf returns the group that params name at one of pointers. It is not ok where they have no such value.
func groupOf(rule *Cancels, params []byte, pointers []string) (_ cancelGroup, ok bool) {
	value := valueAt(params, pointers...)
	return cancelGroup{rule, keyOf(value)}, value != nil || pointers == nil
}

// cancellers returns the rules that cancel each method.
func (s *Service) cancellers() map[string][]*Cancels {
	byTarget := map[string][]*Cancels{}
	for _, all := range []map[string]Rules{s.RequestRules, s.NotificationRules} {
		for _, rules := range all {
			if rules.Cancels != nil {
				byTarget[rules.Cancels.Method] = append(byTarget[rules.Cancels.Method], rules.Cancels)
			}
		}
	}
	return byTarget
}

// joinGroups files a new call under each group that may cancel it. It needs c.mu.
func (c *Conn) joinGroups(in *incoming) {
	for _, rule := range c.cancellers[in.method] {
		if group, ok := groupOf(rule, in.Params, rule.TargetKey); ok {
			if c.groups[group] == nil {
				c.groups[group] = map[*incoming]struct{}{}
			}
			c.groups[group][in], in.groups = struct{}{}, append(in.groups, group)
		}
	}
}

// leaveGroups needs c.mu.
func (c *Conn) leaveGroups(in *incoming) {
	for _, group := range in.groups {
		if delete(c.groups[group], in); len(c.groups[group]) == 0 {
			delete(c.groups, group)
		}
	}
}

// cancelEarlier ends the contexts of the calls that a cancelling method's parameters name.
func (c *Conn) cancelEarlier(rule *Cancels, params []byte) {
	group, ok := groupOf(rule, params, rule.Key)
	if !ok {
		return
	}
	c.mu.Lock()
	calls := c.groups[group]
	delete(c.groups, group)
	c.mu.Unlock()
	for in := range calls {
		in.cancel(cancelledBy{rule})
	}
	for in := range calls { // only now, since to withdraw one may start the next
		c.withdraw(in)
	}
}

// cancelOutgoing tells the peer that nobody waits for a call. It does not wait for room:
// there is at most one cancel for each call that has had room.
func (c *Conn) cancelOutgoing(id int64, method string) {
	cancel := &c.service.Cancel
	if cancel.Method == "" || cancel.ReceiveOnly || c.service.RequestRules[method].Uncancellable {
		return
	}
	k := notification
	if cancel.Request {
		k = request
	}
	if m, err := c.layout.outgoing(k, nil, cancel.Method, cancel.params(c.layout.appendID(nil, id))); err == nil {
		_ = c.out.add(&m) // it fails only where the connection ends, and the call with it
	}
}
