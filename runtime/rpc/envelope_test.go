package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

func value(t *testing.T, text string) wire.Value {
	t.Helper()
	v, err := wire.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func mixedService(t *testing.T, envelope rpc.Envelope) *rpc.Service {
	t.Helper()
	s := serving(handlers{
		"echo":   echo,
		"refuse": failWith(fmt.Errorf("wrapped: %w", &rpc.Error{Code: 7, Message: "no", Data: value(t, `{"why":1}`)})),
		"fail":   failWith(errors.New("secret cause")),
		"nil":    failWith((*rpc.Error)(nil)),
		"panic":  func(context.Context, *rpc.Request) (json.RawMessage, error) { panic("secret panic") },
		"exit":   func(context.Context, *rpc.Request) (json.RawMessage, error) { runtime.Goexit(); return nil, nil },
		"broken": func(context.Context, *rpc.Request) (json.RawMessage, error) { return []byte("{secret"), nil },
		"tall":   func(context.Context, *rpc.Request) (json.RawMessage, error) { return []byte("[\r\n1\n]"), nil },
	}, handlers{"note": echo})
	s.Envelope = envelope
	return s
}

// An exchange is one message, and all that it is answered with.
type exchange struct{ send, want, log string }

func runExchanges(t *testing.T, envelope rpc.Envelope, exchanges []exchange) {
	t.Helper()
	for _, x := range exchanges {
		synctest.Test(t, func(t *testing.T) {
			p := newPeer(t, mixedService(t, envelope))
			p.send(x.send)
			if got, err := p.finish(); got != x.want || err != nil {
				t.Errorf("sent %.200s\n got %s, %v\nwant %s", x.send, got, err, x.want)
			}
			if !strings.Contains(p.log.String(), x.log) {
				t.Errorf("sent %.200s\nlog lacks %q: %s", x.send, x.log, p.log)
			}
		})
	}
}

func TestJSONRPC(t *testing.T) {
	notJSON, internal := failure("null", -32700, "parse error: not JSON"), failure("1", -32603, "internal error")
	invalid := func(id, why string) string { return failure(id, -32600, "invalid request: "+why) }
	exchanges := []exchange{
		{send: call("1", "echo", `{"a":[1]}`), want: result("1", `{"a":[1]}`)},
		{send: ` { "params" : [1] , "\u006dethod" : "ech\u006f" , "id" : 1 , "more" : {} , "jsonrpc" : "2.0" } `, want: result("1", "[1]")},
		{send: `{"jsonrpc":"2.0","id":1,"method":"echo"}`, want: result("1", "null")},
		{send: "\ufeff\r\n \t\n" + call("1", "echo", "[]") + "\r\n", want: result("1", "[]")},
		{send: call("1", "echo", `["\ud800"]`), want: result("1", `["\ud800"]`)},
		{send: call("1", "tall", "[]"), want: result("1", "[1]")},
		{send: "{oops\n" + call("1", "echo", "[]"), want: notJSON + "\n" + result("1", "[]"), log: "invalid message"},
		{send: call("1", "echo", "{bad}"), want: notJSON},
		{send: call("1", "echo", "[]") + "x", want: notJSON},
		{send: call("1", "echo", "[\"\xff\"]"), want: failure("null", -32700, "parse error: not UTF-8")},
		{send: `7`, want: invalid("null", "a message must be an object")},
		{send: `{"jsonrpc":"2.0","method":1,"params":"bar"}`, want: invalid("null", `"method" must be a string`)},
		{send: `{"jsonrpc":"2.0","id":3}`, want: invalid("3", `"method" must be a string`)},
		{send: `{"id":3,"method":"echo"}`, want: invalid("3", `"jsonrpc" must be "2.0"`)},
		{send: `{"jsonrpc":2.0,"id":3,"method":"echo"}`, want: invalid("3", `"jsonrpc" must be "2.0"`)},
		{send: call("{}", "echo", "[]"), want: invalid("null", `"id" must be a string, a number or null`)},
		{send: `{"jsonrpc":"2.0","id":1,"id":2,"method":"echo"}`, want: invalid("null", "a key is repeated")},
		{send: call("1", "nope", "[]"), want: failure("1", -32601, "method not found: nope")},
		{send: call("1", "note", "[]"), want: failure("1", -32601, "method not found: note")},
		{send: call("1", "refuse", "[]"), want: `{"jsonrpc":"2.0","id":1,"error":{"code":7,"message":"no","data":{"why":1}}}`},
		{send: call("1", "fail", "[]"), want: internal, log: "secret cause"},
		{send: call("1", "nil", "[]"), want: internal, log: "nil *rpc.Error"},
		{send: call("1", "panic", "[]"), want: internal, log: "secret panic"},
		{send: call("1", "exit", "[]"), want: internal, log: "ended its goroutine"},
		{send: call("1", "broken", "[]"), want: internal, log: "one JSON value"},
		{send: notice("nope", "[]")},
		{send: notice("panic", "[]") + "\n" + notice("exit", "[]") + "\n" + notice("fail", "[]"), log: "secret cause"},
		{send: result("99", "1")},
		{send: notJSON, log: "outside any call"},

		{send: `[]`, want: invalid("null", "a batch must have from 1 to 100000 messages")},
		{send: `[` + strings.Repeat("1,", 100_000) + `1]`, want: invalid("null", "a batch must have from 1 to 100000 messages")},
		{send: `[` + call("1", "echo", "[]") + `,{"jsonrpc"]`, want: notJSON},
		{send: `[[1]]`, want: `[` + invalid("null", "a message must be an object") + `]`},
		{send: `[` + notice("note", "[]") + `,` + notice("nope", "[]") + `]`},
		{
			send: ` [1,` + notice("note", "[]") + `,` + result("9", "1") + `,` + call(`"a"`, "echo", "[2]") + `]`,
			want: `[` + invalid("null", "a message must be an object") + `,` + result(`"a"`, "[2]") + `]`,
		},
	}
	for _, id := range []string{`0`, `-0`, `1.0`, `1e3`, `123456789012345678901234567890`, `""`, `"1"`, `"\u0061\/é"`, `null`} {
		exchanges = append(exchanges, exchange{send: call(id, "echo", "[]"), want: result(id, "[]")})
	}
	runExchanges(t, rpc.JSONRPC, exchanges)
}

func TestAnInvalidMessageShowsNoSecretInTheLog(t *testing.T) {
	p := newPeer(t, &rpc.Service{Secrets: true})
	p.send(`{"method":"login","params":{"password":"hunter2"}`, "Listening on [::1]")
	if _, err := p.finish(); err != nil || strings.Contains(p.log.String(), "hunter2") || !strings.Contains(p.log.String(), "Listening on [::1]") {
		t.Errorf("got %v, and the log\n%s", err, p.log.String())
	}
}

func TestBare(t *testing.T) {
	runExchanges(t, rpc.Bare, []exchange{
		{send: `{"id":"a","method":"echo","params":[1]}`, want: `{"id":"a","result":[1]}`},
		{send: call("1", "echo", "[]"), want: `{"id":1,"result":[]}`},
		{send: `[{"id":1,"method":"x"}]`, want: `[{"id":1,"error":{"code":-32601,"message":"method not found: x"}}]`},
	})
}

func TestDAP(t *testing.T) {
	request := func(command, rest string) string {
		return `{"seq":5,"type":"request","command":"` + command + `"` + rest + `}`
	}
	const head = `{"seq":1,"type":"response","request_seq":5,`
	runExchanges(t, rpc.DAP, []exchange{
		{send: request("echo", `,"arguments":{"a":1}`), want: head + `"success":true,"command":"echo","body":{"a":1}}`},
		{send: request("echo", ``), want: head + `"success":true,"command":"echo"}`},
		{send: request("refuse", ``), want: head + `"success":false,"message":"no","command":"refuse","body":{"error":{"id":7,"format":"no"},"why":1}}`},
		{
			send: request("panic", ``), log: "secret panic",
			want: head + `"success":false,"message":"internal error","command":"panic","body":{"error":{"id":-32603,"format":"internal error"}}}`,
		},
		{send: `{"seq":0,"type":"event","event":"fail"}`},
		{send: `{oops`, log: "not JSON"},
		{send: `[` + request("echo", ``) + `]`, log: "must be an object"},
	})
}

func TestResponses(t *testing.T) {
	const dapFailure = `{"seq":0,"type":"response","request_seq":1,"success":false,"command":"m",`
	for _, c := range []struct {
		envelope       rpc.Envelope
		response, want string
	}{
		{rpc.JSONRPC, result("1.0", "[1]"), `[1]`},
		{rpc.JSONRPC, `[` + result("1", "2") + `]`, `2`},
		{rpc.JSONRPC, `{"jsonrpc":"2.0","id":1,"result":3,"error":null}`, `3`},
		{rpc.JSONRPC, `{"jsonrpc":"2.0","id":1,"result":null,"error":{"code":4,"message":"a\nb","data":[1]}}`, `4 "a\nb" [1]: a\nb (code 4)`},
		{rpc.JSONRPC, `{"jsonrpc":"2.0","id":1,"error":{"code":4,"message":"m","data":{"a":1,"a":2}}}`, `4 "m" "{\"a\":1,\"a\":2}": m (code 4)`},
		{rpc.JSONRPC, `{"jsonrpc":"2.0","id":1,"error":"no"}`, `invalid response: an error needs a string at /error/message and an integer for any code, not "no"`},
		{rpc.JSONRPC, `{"id":1,"result":3}`, `invalid response: "jsonrpc" must be "2.0"`},
		{rpc.JSONRPC, `{"jsonrpc":"2.0","id":1}`, `invalid response: it has no "result" and no "error"`},
		{rpc.JSONRPC, result(`"1"`, "2"), rpc.ErrClosed.Error()},
		{rpc.Bare, `{"id":1,"result":3}`, `3`},
		{rpc.DAP, `{"seq":0,"type":"response","request_seq":1,"success":true,"command":"m","body":{}}`, `{}`},
		{rpc.DAP, `{"seq":0,"type":"response","request_seq":1,"command":"m"}`, `invalid response: "success" must be a boolean`},
		{rpc.DAP, dapFailure + `"message":"cancelled"}`, `-32800 "cancelled" null: cancelled (code -32800)`},
		{
			rpc.DAP, dapFailure + `"message":"failed","body":{"error":{"id":9,"format":"no {x} {y}","variables":{"x":"f"}}}}`,
			`9 "failed" {"error":{"id":9,"format":"no {x} {y}","variables":{"x":"f"}}}: failed: no f {y} (code 9)`,
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := newPeer(t, &rpc.Service{Envelope: c.envelope})
			f := goCall(t.Context(), p.conn, "m", "[]")
			p.expect(map[rpc.Envelope]string{
				rpc.JSONRPC: call("1", "m", "[]"),
				rpc.Bare:    `{"id":1,"method":"m","params":[]}`,
				rpc.DAP:     `{"seq":1,"type":"request","command":"m","arguments":[]}`,
			}[c.envelope])
			p.send(c.response)
			if rest, err := p.finish(); rest != "" || err != nil {
				t.Errorf("%s is answered with %s, %v", c.response, rest, err)
			}
			got, err := f.wait()
			if e, ok := errors.AsType[*rpc.Error](err); ok {
				got = fmt.Sprintf("%d %q %s: %v", e.Code, e.Message, e.Data, e)
			} else if err != nil {
				got = err.Error()
			}
			if got != c.want {
				t.Errorf("%s gives\n%s\nwant\n%s", c.response, got, c.want)
			}
		})
	}
}
