package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
)

// slowly makes h take a millisecond.
func slowly(h rpc.Handler) rpc.Handler {
	return func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		time.Sleep(time.Millisecond)
		return h(ctx, r)
	}
}

// stream sends the notification "step" for the numbers below 100.
func stream(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
	for i := range 100 {
		if err := rpc.ConnFrom(ctx).Notify(ctx, "step", fmt.Appendf(nil, "[%d]", i)); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func TestNotificationsComeInOrderAndBeforeTheResponse(t *testing.T) {
	var want strings.Builder
	for i := range 100 {
		fmt.Fprintf(&want, "[%d]", i)
	}
	// A step may first call the peer.
	for _, callback := range []string{"", "echo"} {
		synctest.Test(t, func(t *testing.T) {
			var seen record
			step := func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
				if callback != "" {
					if got, err := relay(callback)(ctx, r); string(got) != string(r.Params) {
						t.Errorf("%s gives %s, %v", callback, got, err)
					}
				}
				return seen.note(ctx, r)
			}
			client, _ := pair(t, serving(nil, handlers{"step": slowly(step)}), serving(handlers{"stream": stream, "echo": echo}, nil))
			began := time.Now()
			if goCall(t.Context(), client, "stream", "").want(t, "null"); seen.String() != want.String() {
				t.Errorf("with callback %q, handled before the response: %s", callback, &seen)
			}
			if took := time.Since(began); took != 100*time.Millisecond { // on the bubble's clock
				t.Errorf("with callback %q, something has waited: %v", callback, took)
			}
		})
	}
}

func TestASlowCallBlocksNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		p := newPeer(t, serving(handlers{"slow": until(gate), "echo": echo}, nil))
		p.send(call("1", "slow", "[1]"), `[`+call("2", "slow", "[2]")+`]`, call("3", "echo", "[3]"))
		p.expect(result("3", "[3]"))
		close(gate)
		if rest, err := p.finish(); err != nil || !strings.Contains(rest, result("1", "[1]")) || !strings.Contains(rest, `[`+result("2", "[2]")+`]`) {
			t.Errorf("got %s, %v", rest, err)
		}
	})
}

func TestAnEndedContextSendsTheCancel(t *testing.T) {
	for _, c := range []struct {
		service rpc.Service
		want    string
	}{
		{rpc.Service{Cancel: testCancel}, notice("$/cancel", `{"id":1}`)},
		{rpc.Service{Cancel: rpc.Cancel{Method: "c", ID: "/1/a~1b"}}, notice("c", `[null,{"a/b":1}]`)},
		{
			rpc.Service{Envelope: rpc.DAP, Cancel: rpc.Cancel{Method: "cancel", ID: "/requestId", Request: true}},
			`{"seq":2,"type":"request","command":"cancel","arguments":{"requestId":1}}`,
		},
		{rpc.Service{Cancel: rpc.Cancel{Method: "c", ID: "/id", ReceiveOnly: true}}, ""},
		{rpc.Service{}, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			p := newPeer(t, &c.service)
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			if _, err := p.conn.Call(ctx, "m", nil); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			if _, err := p.conn.Call(ctx, "never", nil); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			rest, _ := p.finish()
			if _, got, _ := strings.Cut(rest, "\n"); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestACancelEndsTheHandlersContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen record
		p := newPeer(t, serving(handlers{"hang": hang}, handlers{"$/cancel": seen.note}))
		p.send(call("1", "hang", "[]"), call(`"1"`, "hang", "[]"), notice("$/cancel", `{"id":2}`), notice("$/cancel", `[]`))
		p.send(notice("$/cancel", `{"id":"\u0031"}`))
		p.expect(failure(`"1"`, -32800, "cancelled"))
		p.send(notice("$/cancel", `{"id":1.0}`))
		p.expect(failure(`1`, -32800, "cancelled"))
		if _, err := p.finish(); err != nil || strings.Count(seen.String(), "id") != 3 || p.log.String() != "" {
			t.Errorf("Wait gives %v, the handler saw %s, and the log has %s", err, &seen, p.log)
		}
	})
}

func TestCancelsOfOtherProtocols(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPeer(t, &rpc.Service{Cancel: rpc.Cancel{Method: "c", ID: "/0", Unanswered: true}, Requests: handlers{"hang": hang, "echo": echo}})
		p.send(call("1", "hang", "[]"), `[`+call("2", "hang", "[]")+`,`+call("3", "echo", "[]")+`]`, notice("c", "[1]"), notice("c", "[2]"))
		if rest, err := p.finish(); rest != `[`+result("3", "[]")+`]` || err != nil {
			t.Errorf("got %s, %v", rest, err)
		}

		p = newPeer(t, &rpc.Service{Cancel: rpc.Cancel{Method: "c", ID: "/id", OtherID: "/0"}, Requests: handlers{"hang": hang}})
		for _, params := range []string{`{"id":1}`, `[1]`} {
			p.send(call("1", "hang", "[]"), notice("c", params))
			p.expect(failure("1", -32800, "cancelled"))
		}

		p = newPeer(t, &rpc.Service{Envelope: rpc.DAP, Cancel: rpc.Cancel{Method: "cancel", ID: "/requestId", Request: true}, Requests: handlers{"hang": hang}})
		p.send(`{"seq":1,"type":"request","command":"hang"}`, `{"seq":2,"type":"request","command":"cancel","arguments":{"requestId":1}}`)
		rest, err := p.finish()
		if err != nil || !strings.Contains(rest, `"request_seq":1,"success":false,"message":"cancelled"`) || !strings.Contains(rest, `"request_seq":2,"success":true`) {
			t.Errorf("got %s, %v", rest, err)
		}
	})
}
