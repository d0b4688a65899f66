package pi_test

import (
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

func TestLimitsAreChecked(t *testing.T) {
	for _, c := range []struct {
		field  string
		limits pi.Limits
	}{
		{"MaxFrameBytes", pi.Limits{MaxFrameBytes: -1}},
		{"MaxFrameBytes", pi.Limits{MaxFrameBytes: 1 << 32}},
		{"MaxQueuedBytes", pi.Limits{MaxFrameBytes: 100, MaxQueuedBytes: 103}},
		{"MaxTotalQueuedBytes", pi.Limits{MaxTotalQueuedBytes: 1 << 20}},
		{"MaxDepth", pi.Limits{MaxDepth: 513}},
		{"HandshakeTimeout", pi.Limits{HandshakeTimeout: -time.Second}},
		{"MaxRequests", pi.Limits{MaxRequests: -1}},
	} {
		if _, err := pi.NewServer(pi.ServerConfig{ID: serverID, Limits: c.limits}); err == nil || !strings.Contains(err.Error(), c.field) {
			t.Errorf("%+v gave %v", c.limits, err)
		}
	}
}

func TestRequestLimit(t *testing.T) {
	for limit, limits := range map[int]pi.Limits{2: {MaxRequests: 2}, 4096: {}} {
		bubble(t, fmt.Sprint("a connection at ", limit, " can still cancel"), func(t *testing.T) {
			a := newApp(t, limited(limits))
			p := a.ready()
			for i := range limit {
				p.request(strconv.Itoa(i), here, "wait")
			}
			p.request("x", here, "void").request("y", here, "void").want("x overloaded", "y overloaded")
			a.ready().request("1", here, "void").want("1 ok")
			p.cancel("1", here).want("1 cancelled")
			p.request("z", here, "void").want("z ok")
		})
	}
	bubble(t, "large requests fill a connection sooner", func(t *testing.T) {
		p, text := newApp(t, limited(pi.Limits{MaxRequestBytes: 1 << 20})).ready(), strings.Repeat("x", 600<<10)
		p.request("1", here, "wait", text).request("2", here, "wait", text).request("3", here, "void")
		time.Sleep(time.Second)
		p.want("3 overloaded")
		p.cancel("1", here).want("1 cancelled")
		p.request("4", here, "void").want("4 ok")
	})
	bubble(t, "a burst of quick calls is not refused", func(t *testing.T) {
		p := newApp(t, limited(pi.Limits{MaxRequests: 1})).ready()
		var burst []piv8.ClientMessage
		var want []string
		for i := range 500 {
			burst, want = append(burst, request(strconv.Itoa(i), here, "void")), append(want, fmt.Sprint(i, " ok"))
		}
		p.send(burst...).want(want...)
	})
}

func TestConnectionLimit(t *testing.T) {
	bubble(t, "refuses until one leaves", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxConnections: 2}))
		first, _ := a.ready(), a.ready()
		_, err := a.Pipe(t.Context())
		is(t, err, pi.CodeOverloaded)
		ok(t, first.conn.Close())
		synctest.Wait()
		a.ready()
	})
	bubble(t, "refusals are bounded too", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxConnections: 1}))
		a.ready()
		for range 64 {
			a.deaf()
		}
		synctest.Wait()
		a.raw().want("end")
	})
}

func TestAPeerThatStopsReading(t *testing.T) {
	bubble(t, "is dropped soon if updates have passed four frames", func(t *testing.T) {
		a := newApp(t, limited(pi.Limits{MaxFrameBytes: 1000}))
		a.deaf().hello().request("1", here, "subscribe", "x")
		a.gate <- struct{}{}
		synctest.Wait()
		sub := <-a.subscriptions
		for range 5 {
			ok(t, sub.Send(text(900)))
		}
		a.ready().request("1", here, "void").want("1 ok")
		time.Sleep(3 * time.Second)
		ended(t, sub)
		a.logged("stopped reading")
	})
	bubble(t, "is dropped after a minute", func(t *testing.T) {
		a := newApp(t)
		a.deaf().hello().request("w", here, "wait")
		time.Sleep(time.Minute - 1)
		a.events.want(t)
		time.Sleep(time.Nanosecond)
		a.events.want(t, "cancelled")
		a.logged("stopped reading")
	})
	bubble(t, "differs from a slow one", func(t *testing.T) {
		a := newApp(t)
		p := a.deaf().hello().request("w", here, "wait").request("1", here, "double", strings.Repeat("x", 1<<20))
		for range 20 {
			time.Sleep(25 * time.Second)
			must(io.CopyN(io.Discard, p.conn, 64<<10))
		}
		a.events.want(t)
	})
}

type countingConn struct {
	net.Conn
	writes atomic.Int32
}

func (c *countingConn) Write(p []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(p)
}

func TestQueuedFramesShareOneWrite(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		counted, p := &countingConn{Conn: far}, &peer{t: t, conn: near}
		go newApp(t).ServeConn(counted)
		p.hello().want() // the answer is now stuck in its write
		for i := range 100 {
			p.request(strconv.Itoa(i), here, "void").want()
		}
		go p.listen()
		equal(t, len(p.take()), 101)
		equal(t, counted.writes.Load(), 2)
	})
}

func TestFramesAboveTheDefault(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := must(newApp(t, limited(pi.Limits{MaxFrameBytes: 20 << 20})).Pipe(t.Context()))
		echo := call("echo")
		echo.Args = []wire.Value{must(wire.ValueOf(strings.Repeat("x", 17<<20), wire.MaxBytes(20<<20)))}
		equal(t, must(client.Server().Call(t.Context(), echo)).Value == echo.Args[0], true)
	})
}
