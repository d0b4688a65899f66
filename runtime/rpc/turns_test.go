package rpc_test

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
)

// An editor's text has no lock, so the race detector also sees to it that turns do not overlap.
func TestEachRequestSeesTheTextAtItsPlace(t *testing.T) {
	const rounds = 10_000
	var text json.RawMessage
	set := func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
		if len(r.Params)%3 == 0 {
			runtime.Gosched()
		}
		text = r.Params
		return nil, nil
	}
	hover := func(_ context.Context, r *rpc.Request) (json.RawMessage, error) {
		runtime.Gosched()
		return strconv.AppendBool(nil, string(text) == string(r.Params)), nil
	}
	p := newPeer(t, serving(handlers{"hover": hover}, handlers{"didOpen": set, "didChange": set}))
	go func() {
		for i := range rounds {
			version := fmt.Sprintf("[%d]", i)
			p.send(notice("didOpen", version), call(strconv.Itoa(i), "hover", version), notice("didChange", "[]"))
		}
	}()
	for i := range rounds {
		p.expect(result(strconv.Itoa(i), "true"))
	}
}

func TestASequentialTableAnswersInOrder(t *testing.T) {
	var last json.RawMessage
	s := serving(handlers{"set": func(_ context.Context, r *rpc.Request) (json.RawMessage, error) {
		runtime.Gosched()
		previous := last
		last = r.Params
		return previous, nil
	}, "launch": hang}, nil)
	s.Sequential, s.RequestRules = true, map[string]rpc.Rules{"launch": {Concurrent: true}}
	p := newPeer(t, s)
	go func() {
		p.send(call("-1", "launch", "[]"))
		for i := range 10_000 {
			p.send(call(strconv.Itoa(i), "set", fmt.Sprintf("[%d]", i)))
		}
	}()
	p.expect(result("0", "null"))
	for i := 1; i < 10_000; i++ {
		p.expect(result(strconv.Itoa(i), fmt.Sprintf("[%d]", i-1)))
	}
}

func TestAHandlerThatHoldsALockMayCallThePeer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			mu   sync.Mutex
			seen record
		)
		locked := func(h rpc.Handler) rpc.Handler {
			return func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
				mu.Lock()
				defer mu.Unlock()
				return h(ctx, r)
			}
		}
		p := newPeer(t, serving(handlers{"hover": locked(relay("config"))}, handlers{"didChange": locked(seen.note)}))
		p.send(call("7", "hover", "[]"))
		p.expect(call("1", "config", "[]"))
		p.send(notice("didChange", "[2]"), result("1", "3"))
		p.expect(result("7", "3"))
		if synctest.Wait(); seen.String() != "[2]" {
			t.Errorf("the change has not run: %q", &seen)
		}
	})
}

func TestASlowTurnIsLoggedOnceAndReleaseEndsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		stick := func(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
			<-gate
			rpc.Release(ctx)
			return hang(ctx, nil)
		}
		var seen record
		p := newPeer(t, serving(handlers{"echo": echo}, handlers{"stick": stick, "note": seen.note}))
		p.send(notice("stick", "[]"))
		time.Sleep(time.Minute)
		p.send(notice("note", "[1]"), call("1", "echo", "[]"))
		if time.Sleep(4 * time.Second); p.log.String() != "" {
			t.Errorf("logged too early: %s", p.log)
		}
		time.Sleep(time.Hour)
		p.send(notice("note", "[2]"))
		time.Sleep(time.Hour)
		if log := p.log.String(); seen.String() != "" || strings.Count(log, "\n") != 1 || !strings.Contains(log, "method=stick") || !strings.Contains(log, "rpc.Release") {
			t.Errorf("%q has run, and the log is %s", &seen, log)
		}
		close(gate)
		p.expect(result("1", "[]"))
		if synctest.Wait(); seen.String() != "[1][2]" {
			t.Errorf("after Release, %q has run", &seen)
		}
	})
}

func TestAMethodThatCancels(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen record
		s := serving(handlers{"prompt": hang}, handlers{"stop": seen.note})
		s.NotificationRules = map[string]rpc.Rules{"stop": {Cancels: &rpc.Cancels{Method: "prompt", Key: []string{"/s"}, TargetKey: []string{"/s"}, Result: `"stopped"`}}}
		p := newPeer(t, s)
		p.send(call("1", "prompt", `{"s":"a"}`), call("2", "prompt", `{"s":"b"}`), notice("stop", `{"s":"\u0061"}`), call("3", "prompt", `{"s":"a"}`))
		p.expect(result("1", `"stopped"`))
		if synctest.Wait(); seen.String() == "" {
			t.Error("the cancel's own handler has waited for another session's prompt")
		}
		p.send(notice(testCancel.Method, `{"id":2}`))
		p.expect(failure("2", rpc.CodeCancelled, "cancelled"))
		p.send(notice("other", "[]"), call("4", "prompt", `{"s":"c"}`), notice("stop", `{"s":"c"}`))
		p.expect(result("4", `"stopped"`)) // which was still waiting for its turn
		p.send(notice("stop", `{"s":"a"}`))
		p.expect(result("3", `"stopped"`))
	})
}

func TestAfterReplyFollowsTheResponse(t *testing.T) {
	initialize := func(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
		rpc.AfterReply(ctx, func() {
			if err := rpc.ConnFrom(ctx).Notify(ctx, "initialized", []byte("[]")); err != nil {
				t.Error(err)
			}
		})
		return nil, nil
	}
	p := newPeer(t, serving(handlers{"initialize": initialize, "slow": slowly(echo)}, handlers{"poke": initialize}))
	for range 1000 {
		p.send(call("1", "initialize", "[]"))
		p.expect(result("1", "null"))
		p.expect(notice("initialized", "[]"))
	}
	p.send("[" + call("1", "initialize", "[]") + "," + notice("other", "[]") + "," + call("2", "slow", "[]") + "]")
	p.expect("[" + result("1", "null") + "," + result("2", "[]") + "]")
	p.expect(notice("initialized", "[]"))
	p.send(notice("poke", "[]"))
	p.expect(notice("initialized", "[]"))
}

func TestHoldKeepsBackWhatFollowsTheResponse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var seen record
		p := newPeer(t, serving(nil, handlers{"update": seen.note}))
		ctx, done := rpc.Hold(t.Context())
		first := goCall(ctx, p.conn, "new", "[]")
		p.expect(call("1", "new", "[]"))
		p.send(notice("update", "[0]"), result("1", "1"), notice("update", "[1]"))
		first.want(t, "1")
		second := goCall(ctx, p.conn, "more", "[]")
		p.expect(call("2", "more", "[]"))
		p.send(result("2", "2"))
		second.want(t, "2")
		if time.Sleep(time.Minute); seen.String() != "[0]" || !strings.Contains(p.log.String(), "rpc.Hold") {
			t.Errorf("during the hold %q was handled, and the log is %s", &seen, p.log)
		}
		done()
		done()
		if synctest.Wait(); seen.String() != "[0][1]" {
			t.Errorf("after the hold %q was handled", &seen)
		}
	})
}
