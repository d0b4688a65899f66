package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

func TestAHandlersOwnBadCallIsNotBlamedOnItsCaller(t *testing.T) {
	p := newPeer(t, serving(handlers{"ask": relay("other")}, nil))
	for i, codes := range [][2]int{{-32601, -32603}, {-32602, -32603}, {-32600, -32603}, {7, 7}} {
		id, message := string(rune('1'+i)), map[bool]string{true: "no", false: "internal error"}[codes[1] == 7]
		p.send(call("9", "ask", "[]"))
		p.expect(call(id, "other", "[]"))
		p.send(failure(id, codes[0], "no"))
		p.expect(failure("9", codes[1], message))
	}

	upstream, _ := pair(t, nil, nil)
	p = newPeer(t, nil, rpc.WithFallback(func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		return upstream.Call(ctx, r.Method, r.Params)
	}))
	p.send(call("1", "m", "[]"))
	p.expect(failure("1", -32601, "method not found: m")) // a proxy passes the verdict back
}

func TestTheRulesOfATable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran record
		s := serving(handlers{"run": ran.note, "initialize": hang}, nil)
		s.RequestsNeedID, s.IgnoreInvalid, s.Concurrent = true, true, true
		s.RequestRules = map[string]rpc.Rules{"ping": {DefaultResult: "{}"}, "initialize": {Uncancellable: true}, "listen": {ReceiverCancels: true}}
		p := newPeer(t, s)
		p.send("Listening on stdio", notice("run", "[1]"), call("null", "run", "[2]"), call("5", "initialize", "[]"), notice(testCancel.Method, `{"id":5}`), call("1", "ping", "{}"))
		if p.expect(result("1", "{}")); ran.String() != "" || !strings.Contains(p.log.String(), `text="Listening on stdio"`) {
			t.Errorf("%q has run, and the log is %s", &ran, p.log)
		}

		ctx, cancel := context.WithCancel(t.Context())
		initialize := goCall(ctx, p.conn, "initialize", "[]")
		p.expect(call("1", "initialize", "[]"))
		cancel()
		_, _ = initialize.wait()
		listen := goCall(t.Context(), p.conn, "listen", "[]")
		p.expect(call("2", "listen", "[]")) // and no cancel before it
		other := goCall(t.Context(), p.conn, "other", "[]")
		p.expect(call("3", "other", "[]"))
		p.send(notice(testCancel.Method, `{"id":3}`), notice(testCancel.Method, `{"id":2}`), result("3", "3"))
		other.want(t, "3")
		if _, err := listen.wait(); !strings.Contains(err.Error(), "the peer has ended the call (code -32800)") {
			t.Errorf("the stream ends with %v", err)
		}
	})
}

func TestARepeatedIDIsRefusedAndTheFirstCallCanBeCancelled(t *testing.T) {
	p := newPeer(t, serving(handlers{"hang": hang}, nil))
	p.send(call("1", "hang", "[]"), call("1.0", "hang", "[]"))
	p.expect(failure("1.0", -32600, "invalid request: a call with this id is still running"))
	p.send(notice(testCancel.Method, `{"id":1}`))
	p.expect(failure("1", rpc.CodeCancelled, "cancelled"))
}

func TestThePeersFaultsAreLoggedAtALimitedRate(t *testing.T) {
	invalidParams := failWith(&rpc.Error{Code: rpc.CodeInvalidParams, Message: "invalid params: /a: missing"})
	p := newPeer(t, serving(nil, handlers{"n": invalidParams}))
	p.send(notice("n", "{}"), call("1", "none", "[]"))
	p.expect(failure("1", -32601, "method not found: none"))
	go func() { _, _ = io.WriteString(p.out, "["+strings.Repeat("1,", 99_999)+"1]\n") }() // The reply is read meanwhile.
	if _, err := p.in.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if log := p.log.String(); len(log) > 16<<10 || !strings.Contains(log, "dropped for its parameters") || strings.Contains(log, "has failed") {
		t.Errorf("the log has %d bytes:\n%.2000s", len(log), log)
	}
}

func TestATolerantServicePassesOnBadUTF8(t *testing.T) {
	var seen record
	s := serving(nil, handlers{"n": seen.note})
	s.Tolerant = true
	p := newPeer(t, s)
	p.send(notice("n", "[\"\xff\"]"), call("\"\xff\"", "n", "[]"))
	if rest, _ := p.finish(); seen.String() != "[\"\xff\"]" || rest != failure("null", -32700, "parse error: not UTF-8") {
		t.Errorf("the handler got %q, and the peer %s", &seen, rest)
	}
}

// flat is an envelope like Pi's: one key holds the method or says "response", and parameters stand beside it.
var flat = rpc.NewEnvelope(rpc.EnvelopeFormat{
	Kind: "type", Response: "response", Method: "type", NotificationMethod: "type", ResponseMethod: "command", ID: "id", ResponseID: "id", StringIDs: true,
	Result: "data", Success: "success", ErrorMessage: "/error",
})

func TestAnEnvelopeThatIsData(t *testing.T) {
	var seen record
	p := newPeer(t, &rpc.Service{Envelope: flat, Requests: handlers{"echo": echo, "fail": failWith(&rpc.Error{Message: "no"})}, Notifications: handlers{"update": seen.note}})
	for _, exchange := range [][2]string{
		{`{"id":"a","type":"echo","x":1}`, `{"id":"a","success":true,"command":"echo","data":{"x":1}}`},
		{`{"type":"update","id":"b"}` + "\n" + `{"type":"echo"}`, `{"success":true,"command":"echo","data":{}}`},
		{`{"id":"c","type":"fail"}`, `{"id":"c","success":false,"error":"no","command":"fail"}`},
		{`nonsense` + "\n" + `{"id":"d","type":"new"}`, `{"id":"d","success":false,"error":"method not found: new","command":"new"}`},
	} {
		p.send(exchange[0])
		p.expect(`{"type":"response",` + exchange[1][1:])
	}
	f := goCall(t.Context(), p.conn, "set", `{"type":"set","a":[1]}`)
	p.expect(`{"id":"1","type":"set","a":[1]}`)
	p.send(`{"id":"1","type":"response","command":"set","success":false,"error":"busy"}`)
	if _, err := f.wait(); err == nil || err.Error() != "busy" || seen.String() != `{"id":"b"}` {
		t.Errorf("the call gives %v, and the notification had %s", err, &seen)
	}
	for _, params := range []string{`{"id":1}`, `{"type":"other"}`, `[]`} {
		if _, err := p.conn.Call(t.Context(), "set", []byte(params)); !errors.Is(err, wire.ErrMalformed) {
			t.Errorf("%s: %v", params, err)
		}
	}
}
