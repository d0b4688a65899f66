package rpc_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/runtime/rpc"
	"github.com/protogen/protogen/runtime/wire"
)

// tight has the proportions of the defaults, so that little load passes them.
var tight = rpc.WithLimits(rpc.Limits{MaxMessageBytes: 256 << 10, MaxCalls: 16, MaxPendingBytes: 1 << 20, MaxQueuedBytes: 1 << 20})

func sized(size int) rpc.Handler {
	return func(context.Context, *rpc.Request) (json.RawMessage, error) { return []byte(blob(size)), nil }
}

func TestLargeRepliesWithDefaultLimits(t *testing.T) {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector takes a minute over these bytes; the tests with tight limits take the same paths")
	}
	for calls, size := range map[int]int{100: 1 << 20, 8: 10 << 20} {
		client, _ := pair(t, nil, serving(handlers{"get": sized(size)}, nil))
		var group sync.WaitGroup
		for range calls {
			group.Go(func() {
				if got, err := client.Call(t.Context(), "get", nil); len(got) != size+4 {
					t.Errorf("got %d bytes, %v", len(got), err)
				}
			})
		}
		group.Wait()
	}
}

func TestTwoPeersThatBothSendALot(t *testing.T) {
	for _, load := range []struct {
		method        string
		calls, params int
	}{{"large", 100, 100 << 10}, {"large", 200, 1}, {"echo", 3000, 1}, {"back", 100, 100 << 10}, {"back", 3000, 1}} {
		synctest.Test(t, func(t *testing.T) {
			s := serving(handlers{"large": sized(200 << 10), "echo": echo, "back": relay("echo")}, nil)
			a, b := pair(t, s, s, tight)
			var futures []*future
			for range load.calls {
				futures = append(futures, goCall(t.Context(), a, load.method, blob(load.params)), goCall(t.Context(), b, load.method, blob(load.params)))
			}
			for _, f := range futures {
				if _, err := f.wait(); err != nil {
					t.Fatalf("%+v: %v", load, err)
				}
			}
		})
	}
}

func TestCallsThatTimeOutInTheLineLeaveIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var ran record
		client, _ := pair(t, serving(nil, nil), serving(handlers{"hang": hang, "late": ran.note, "echo": echo}, nil), tight)
		long, cancel := context.WithCancel(t.Context())
		for range 16 {
			goCall(long, client, "hang", "[]")
		}
		synctest.Wait()
		for range 30 {
			ctx, stop := context.WithTimeout(t.Context(), time.Second)
			if _, err := client.Call(ctx, "late", []byte(blob(100<<10))); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			stop()
		}
		cancel()
		if goCall(t.Context(), client, "echo", "[1]").want(t, "[1]"); ran.String() != "" {
			t.Error("a call that was cancelled in the line has run")
		}
	})
}

func TestTwoStreamsWhoseNotificationsAreAnswered(t *testing.T) {
	for _, answer := range []string{"[]", blob(16 << 10)} {
		synctest.Test(t, func(t *testing.T) {
			flood := func(ctx context.Context, _ *rpc.Request) (_ json.RawMessage, err error) {
				rpc.Release(ctx)
				for i := 0; i < 400 && err == nil; i++ {
					err = rpc.ConnFrom(ctx).Notify(ctx, "part", []byte(blob(16<<10)))
				}
				return nil, err
			}
			s := serving(handlers{"flood": slowly(flood)}, handlers{"got": echo, "part": slowly(func(ctx context.Context, _ *rpc.Request) (json.RawMessage, error) {
				return nil, rpc.ConnFrom(ctx).Notify(ctx, "got", []byte(answer))
			})})
			a, b := pair(t, s, s, tight)
			for _, f := range []*future{goCall(t.Context(), a, "flood", ""), goCall(t.Context(), b, "flood", "")} {
				f.want(t, "null")
			}
			time.Sleep(time.Second)
		})
	}
}

func TestTwoFloodsOfNotificationsThatAreAnswered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count = 300
		var pongs, senders sync.WaitGroup
		s := serving(nil, handlers{
			"ping": func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
				return nil, rpc.ConnFrom(ctx).Notify(ctx, "pong", r.Params)
			},
			"pong": func(context.Context, *rpc.Request) (json.RawMessage, error) { pongs.Done(); return nil, nil },
		})
		a, b := pair(t, s, s, tight)
		pongs.Add(2 * count)
		for range count {
			for _, conn := range []*rpc.Conn{a, b} {
				senders.Go(func() {
					if err := conn.Notify(t.Context(), "ping", []byte(blob(20<<10))); err != nil {
						t.Error(err)
					}
				})
			}
		}
		senders.Wait()
		pongs.Wait()
	})
}

// flood sends the peer count lines in the background, and counts those that are taken.
func (p *peer) flood(count int, line func(i int) string) *atomic.Int64 {
	taken := new(atomic.Int64)
	go func() {
		for i := range count {
			if _, err := io.WriteString(p.out, line(i)+"\n"); err != nil {
				return
			}
			taken.Add(1)
		}
	}()
	synctest.Wait()
	return taken
}

func TestCallsPastTheLimitsWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count = 5000
		var started atomic.Int64
		gate := make(chan struct{})
		wait := func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
			started.Add(1)
			return until(gate)(ctx, r)
		}
		p := newPeer(t, serving(handlers{"wait": wait}, nil), tight)
		taken := p.flood(count, func(i int) string { return call(strconv.Itoa(i), "wait", "[]") })
		if started.Load() != 16 || taken.Load() > count/2 {
			t.Errorf("%d calls run, and %d are read", started.Load(), taken.Load())
		}
		close(gate)
		for range count {
			if line, err := p.in.ReadString('\n'); !strings.Contains(line, `"result":[]`) {
				t.Fatalf("got %s, %v", line, err)
			}
		}
	})
}

func TestNotificationsPastTheLimitHoldTheSenderBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		gate := make(chan struct{})
		a, _ := pair(t, nil, serving(nil, handlers{"wait": until(gate)}), tight)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		sent := 0
		for ; a.Notify(ctx, "wait", []byte(blob(1<<10))) == nil; sent++ {
			if sent > 1000 {
				t.Fatal("the sender never waits")
			}
		}
		if close(gate); a.Notify(t.Context(), "wait", nil) != nil {
			t.Error("the connection has not survived")
		}
	})
}

func TestCancelsAndResponsesPassWaitingCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPeer(t, serving(handlers{"hang": hang}, nil), tight)
		p.flood(400, func(i int) string { return call(strconv.Itoa(i), "hang", "[]") })
		f := goCall(t.Context(), p.conn, "m", "[]")
		p.expect(call("1", "m", "[]"))
		p.send(result("1", "2"), notice("$/cancel", `{"id":3}`))
		f.want(t, "2")
		p.expect(failure("3", -32800, "cancelled"))
	})
}

func TestAHandlersResponseIsFoundBehindAFlood(t *testing.T) {
	for count, found := range map[int]bool{2000: true, 20_000: false} {
		synctest.Test(t, func(t *testing.T) {
			p := newPeer(t, serving(nil, handlers{"ask": relay("m"), "note": echo}), tight)
			p.send(notice("ask", "[]"))
			p.expect(call("1", "m", "[]"))
			if taken := p.flood(count, func(int) string { return notice("note", "[]") }); (taken.Load() == int64(count)) != found {
				t.Fatalf("%d of %d are read", taken.Load(), count)
			}
			if found {
				p.send(result("1", "2"))
			} else {
				time.Sleep(2 * time.Minute)
			}
			if _, err := p.finish(); found != (err == nil) || found == errors.Is(err, wire.ErrLimit) {
				t.Errorf("behind %d, Wait gives %v", count, err)
			}
		})
	}
}

func TestOnlyAPeerThatHasStoppedReadingIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		get := func(ctx context.Context, r *rpc.Request) (json.RawMessage, error) {
			started.Add(1)
			return sized(50<<10)(ctx, r) // so that the results which wait for room stay within the limit
		}
		p := newPeer(t, serving(handlers{"get": get}, nil), tight)
		p.flood(200, func(i int) string { return call(strconv.Itoa(i), "get", "[]") })
		if started.Load() > 60 {
			t.Errorf("%d calls have started with the output full", started.Load())
		}
		for range 10 {
			time.Sleep(20 * time.Second)
			if _, err := p.in.ReadString('\n'); err != nil {
				t.Fatalf("a slow reader gets %v", err)
			}
		}
		if err := p.conn.Wait(); err == nil || !strings.Contains(err.Error(), "stopped reading") {
			t.Errorf("Wait gives %v", err)
		}
	})
}

func TestTheLimitOnSize(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 1000
		p := newPeer(t, serving(handlers{"echo": echo, "large": sized(limit), "half": sized(limit / 2)}, nil), rpc.WithLimits(rpc.Limits{MaxMessageBytes: limit}))
		for _, size := range []int{limit - 20, limit} {
			if _, err := p.conn.Call(t.Context(), "m", []byte(blob(size))); !errors.Is(err, wire.ErrLimit) {
				t.Errorf("a large call gives %v", err)
			}
		}
		p.send(call("1", "large", "[]"))
		p.expect(failure("1", -32603, "internal error"))
		p.send(`[` + call("null", "half", "[]") + `,` + call("null", "half", "[]") + `]`)
		p.expect(`[` + result("null", blob(limit/2)) + `,` + failure("null", -32603, "the responses to the batch are too large") + `]`)
		largest := blob(limit - len(call("1", "echo", blob(0))))
		p.send(call("1", "echo", largest) + "\r")
		p.expect(result("1", largest))
		p.send(call("10", "echo", largest))
		rest, err := p.finish()
		if rest != failure("null", -32600, "invalid request: message is larger than the limit of 1000 bytes") || !errors.Is(err, wire.ErrLimit) {
			t.Errorf("got %s, %v", rest, err)
		}
	})
}
