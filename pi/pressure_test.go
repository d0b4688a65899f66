package pi_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

const mib = 1 << 20

func text(size int) wire.Value { return value(strings.Repeat("x", size)) }

// replying makes the member "large" answer with reply.
func replying(reply wire.Value) func(*app, *pi.ServerConfig) {
	return func(a *app, config *pi.ServerConfig) {
		config.Handler = pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
			if req.Call.Member == "large" {
				return wire.Some(reply), nil
			}
			return a.ServeCall(ctx, req)
		})
	}
}

// A slowConn takes a pause for each 64 KiB that it reads.
type slowConn struct {
	net.Conn
	pause time.Duration
}

func (c slowConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p[:min(len(p), 64<<10)])
	time.Sleep(c.pause * time.Duration(n) / (64 << 10))
	return n, err
}

func (a *app) slowClient(pause time.Duration, limits pi.Limits) *pi.Client {
	client := must(pi.NewClient(a.t.Context(), slowConn{a.deaf().conn, pause}, pi.ClientConfig{ServerID: serverID, Limits: limits}))
	a.t.Cleanup(func() {
		client.Abort(nil)
		time.Sleep(pause) // for its reader
	})
	return client
}

// callTogether makes n calls at once, each of which must answer want.
func callTogether(t *testing.T, client *pi.Client, n int, want wire.Value, member string, args ...any) {
	var calls sync.WaitGroup
	c := call(member, args...)
	for range n {
		calls.Go(func() {
			if result, err := client.Server().Call(t.Context(), c); err != nil || result.Value != want {
				t.Errorf("a call gave %d bytes and %v", result.Value.Size(), err)
			}
		})
	}
	calls.Wait()
}

func TestLargeRepliesWaitForRoom(t *testing.T) {
	for calls, size := range map[int]int{100: mib, 8: 10 * mib} {
		reply := text(size)
		a, l := newApp(t, replying(reply)), must(net.Listen("tcp", "127.0.0.1:0"))
		go func() { _ = a.Serve(l) }()
		client := must(pi.Dial(t.Context(), "tcp", l.Addr().String(), pi.ClientConfig{ServerID: serverID}))
		callTogether(t, client, calls, reply, "large")
		ok(t, client.Close())
	}
}

func TestAClientThatHasHungUpItsOutputGetsAllReplies(t *testing.T) {
	limits := pi.Limits{MaxFrameBytes: 2 * mib}
	a, l := newApp(t, replying(text(mib)), limited(limits)), must(net.Listen("tcp", "127.0.0.1:0"))
	go func() { _ = a.Serve(l) }()
	conn := must(net.Dial("tcp", l.Addr().String()))
	defer conn.Close()
	p := (&peer{t: t, conn: conn}).hello()
	const calls = 40
	for i := range calls {
		p.request(strconv.Itoa(i), here, "large")
	}
	time.Sleep(300 * time.Millisecond) // for the output to fill
	tcp, _ := conn.(*net.TCPConn)
	ok(t, tcp.CloseWrite())
	time.Sleep(300 * time.Millisecond)
	equal(t, must(io.Copy(io.Discard, conn))/mib, calls)
}

func TestFullOutput(t *testing.T) {
	small := pi.Limits{MaxFrameBytes: 100 << 10, MaxRequests: 8}
	bubble(t, "starts no call, but lets cancels through", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxFrameBytes: 1000, MaxRequests: 2}), replying(text(900)))
		p := a.deaf().hello().request("w", here, "wait")
		for i := range 5 {
			p.request(strconv.Itoa(i), here, "large").want()
		}
		p.request("never", here, "block").request("later", here, "void").cancel("never", here).cancel("w", here)
		a.events.want(t, "cancelled")
		go p.listen()
		got := p.take()
		equal(t, len(got), 9)
		for _, want := range []string{"w cancelled", "never cancelled", "later ok"} {
			equal(t, strings.Contains(strings.Join(got, "\n"), want), true)
		}
	})
	bubble(t, "slows a client down and refuses nothing, however much both send", func(t *testing.T) {
		payload := text(90 << 10)
		callTogether(t, newApp(t, limited(small)).slowClient(30*time.Second, small), 60, payload, "echo", payload)
	})
	bubble(t, "does not hurry a client that waits to send", func(t *testing.T) {
		reply := text(90 << 10)
		callTogether(t, newApp(t, limited(small), replying(reply)).slowClient(30*time.Second, small), 300, reply, "large", text(500))
	})
	bubble(t, "stops reading a peer that does not read its refusals", func(t *testing.T) {
		p, sent := newApp(t, limited(pi.Limits{MaxFrameBytes: 1000})).deaf().hello(), 0
		ok(t, p.conn.SetWriteDeadline(time.Now().Add(time.Second)))
		for err := error(nil); err == nil && sent < 1000; sent++ {
			_, err = p.conn.Write(frames(request("1", elsewhere, "void")))
		}
		equal(t, sent < 200, true)
	})
	bubble(t, "lets a burst of updates through to a client that reads", func(t *testing.T) {
		a := newApp(t, limited(small))
		route, heard := a.slowClient(time.Second, small).Server(), make(chan wire.Value, 50)
		must(route.Listen("x", func(update wire.Value) { heard <- update }))
		go func() { a.gate <- struct{}{} }()
		must(route.Call(t.Context(), call("subscribe", "x")))
		sub, update := <-a.subscriptions, text(90<<10)
		for range cap(heard) {
			ok(t, sub.Send(update))
		}
		for range cap(heard) {
			equal(t, <-heard == update, true)
		}
	})
}

func TestAStalledClientIsToldWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newApp(t)
		client := must(a.Pipe(t.Context()))
		must(client.Server().Listen("x", func(wire.Value) { time.Sleep(time.Minute + time.Second) }))
		go func() { a.gate <- struct{}{} }()
		must(client.Server().Call(t.Context(), call("subscribe", "x")))
		sub := <-a.subscriptions
		ok(t, sub.Send(value(1)))
		synctest.Wait()
		_, err := client.Server().Call(t.Context(), call("echo", text(mib)))
		ok(t, err) // the frame that was half written
		<-client.Done()
		is(t, client.Err(), pi.CodeOverloaded)
		equal(t, strings.Contains(client.Err().Error(), "stopped reading"), true)
		a.logged("stopped reading")
	})
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestTotalQueuedOutput(t *testing.T) {
	limits := pi.Limits{MaxFrameBytes: 2 * mib, MaxTotalQueuedBytes: 16 * mib}
	bubble(t, "bounds the memory of updates", func(t *testing.T) {
		a, update := newApp(t, limited(limits)), text(mib)
		var subs []*pi.Subscription
		for range 20 {
			a.deaf().hello().request("1", here, "subscribe", "x")
			a.gate <- struct{}{}
			subs = append(subs, <-a.subscriptions)
			time.Sleep(time.Second)
		}
		before := heap()
		for range 3 {
			for _, sub := range subs {
				_ = sub.Send(update)
			}
			if time.Sleep(time.Millisecond); heap()-before > limits.MaxTotalQueuedBytes+mib {
				t.Fatalf("the server holds %d MiB", (heap()-before)/mib)
			}
		}
		is(t, subs[0].Context().Err(), context.Canceled)
		ok(t, subs[19].Context().Err())
		a.logged("stopped reading")
	})
	bubble(t, "drops those that stalled longest, for one that reads", func(t *testing.T) {
		reply := text(mib)
		a := newApp(t, limited(limits), replying(reply))
		var stalled []*peer
		for range 3 {
			p := a.deaf().hello()
			for i := range 4 {
				p.request(fmt.Sprint(i), here, "large")
			}
			stalled = append(stalled, p)
			time.Sleep(10 * time.Second)
		}
		callTogether(t, a.slowClient(50*time.Millisecond, limits), 4, reply, "large")
		equal(t, len(a.log.take()), 1)
		time.Sleep(10 * time.Second)
		_, err := stalled[0].conn.Read(make([]byte, 1))
		is(t, err, io.EOF)
		must(io.CopyN(io.Discard, stalled[1].conn, 4*mib))
	})
	bubble(t, "only slows clients that read", func(t *testing.T) {
		reply := text(mib)
		a := newApp(t, limited(limits), replying(reply))
		var clients sync.WaitGroup
		for range 10 {
			client := a.slowClient(time.Second, limits)
			clients.Go(func() { callTogether(t, client, 4, reply, "large") })
		}
		clients.Wait()
	})
}

// A client reads a long reply slowly, and goes on calling, while the server shuts down.
func TestShutdownLosesNoReply(t *testing.T) {
	for network, address := range map[string]string{"tcp": "127.0.0.1:0", "unix": pi.SocketPath(socketDir(t), serverID)} {
		t.Run(network, func(t *testing.T) {
			t.Parallel()
			reply := text(2 * mib)
			a, l := newApp(t, replying(reply), limited(pi.Limits{CloseTimeout: 1500 * time.Millisecond})), must(net.Listen(network, address))
			go func() { _ = a.Serve(l) }()
			conn := must(net.Dial(network, l.Addr().String()))
			defer conn.Close()
			p := (&peer{t: t, conn: conn}).hello()
			reader := piv8.ServerMessageCodec.NewReader(conn)
			must(reader.Read())
			p.request("1", here, "large")
			first := make([]byte, 1)
			must(conn.Read(first))

			done := make(chan error, 1)
			go func() { done <- a.Shutdown(t.Context()) }()
			go func() {
				for err := error(nil); err == nil; time.Sleep(50 * time.Millisecond) {
					_, err = conn.Write(frames(request("2", here, "void")))
				}
			}()
			slow := io.MultiReader(strings.NewReader(string(first)), slowConn{conn, time.Second / 16})
			message, err := piv8.ServerMessageCodec.NewReader(slow).Read()
			ok(t, err)
			response, _ := message.(*piv8.ResponseOK)
			equal(t, response.Result.Value == reply, true)
			ok(t, conn.Close())
			ok(t, <-done)
		})
	}
}

func TestShutdownWaitsForProgress(t *testing.T) {
	reply := text(2 * mib)
	bubble(t, "for as long as it takes", func(t *testing.T) {
		a := newApp(t, replying(reply))
		client := a.slowClient(4*time.Second, pi.Limits{})
		done := later(func() error { time.Sleep(time.Second); return a.Shutdown(t.Context()) })
		callTogether(t, client, 3, reply, "large")
		ok(t, <-done)
	})
	bubble(t, "but not for a peer whose replies wait in vain", func(t *testing.T) {
		a := newApp(t, replying(reply), limited(pi.Limits{MaxFrameBytes: 3 * mib, MaxQueuedBytes: 4 * mib}))
		a.deaf().hello().request("1", here, "large").request("2", here, "large").request("3", here, "large").want()
		ctx, cancel := context.WithTimeout(t.Context(), 15*time.Second)
		defer cancel()
		is(t, a.Shutdown(ctx), pi.ErrOutputLost)
		ok(t, ctx.Err())
	})
	bubble(t, "until its context ends", func(t *testing.T) {
		a := newApp(t, replying(reply))
		route := a.slowClient(4*time.Second, pi.Limits{}).Server()
		answered := later(func() error { _, err := route.Call(t.Context(), call("large")); return err })
		time.Sleep(time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		is(t, a.Shutdown(ctx), context.DeadlineExceeded, pi.ErrOutputLost)
		is(t, <-answered, pi.ErrClosed)
	})
}
