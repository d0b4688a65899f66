package pi_test

import (
	"context"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

// FuzzServerConn feeds a connection any bytes in pieces of any size. The server must write only
// valid messages in a valid order, answer each request once unless it hangs up, and release all.
func FuzzServerConn(f *testing.F) {
	hello, stale := &piv8.ClientHello{Version: 8}, &piv8.SessionTarget{ServerID: serverID, SessionID: "s", AttachmentID: "a"}
	f.Add(frames(hello, request("1", here, "echo", 1), request("1", here, "wait"), &piv8.Cancel{ID: "1", Target: here}), uint8(255))
	f.Add(frames(hello, request("1", here, "attach", "s"), request("2", here, "attach", "t"), request("3", here, "detach")), uint8(6))
	f.Add(frames(hello, request("1", stale, "echo"), request("2", elsewhere, "echo"), &piv8.Request{ID: "3", Target: here}, hello), uint8(0))
	f.Add(frames(hello, request("1", here, "subscribe", "x"), request("2", here, "subscribe", "x")), uint8(99))
	f.Add(frames(&piv8.ClientHello{Version: 7}), uint8(1))
	f.Fuzz(func(t *testing.T, stream []byte, piece uint8) {
		synctest.Test(t, func(t *testing.T) {
			var held atomic.Int64
			server := fuzzServer(&held)
			near, far := net.Pipe()
			go server.ServeConn(far)
			go func() {
				for chunk := range slices.Chunk(stream, int(piece)+1) {
					_, _ = near.Write(chunk)
				}
				time.Sleep(time.Hour)
				_ = server.Close()
			}()
			answered, refused := readAnswers(t, near)
			time.Sleep(2 * time.Hour)
			equal(t, held.Load(), 0)

			asked := make(map[string]int)
			messages, err := piv8.ClientMessageCodec.NewDecoder().Push(stream)
			for _, message := range messages {
				if m, isRequest := message.(*piv8.Request); isRequest {
					asked[m.ID]++
				}
			}
			if !refused && (err != nil || !maps.Equal(asked, answered)) {
				t.Fatalf("asked %v and then %v, but answered %v without a hello_error", asked, err, answered)
			}
			for id, n := range answered {
				if n > asked[id] {
					t.Fatalf("%q was asked %d times and answered %d", id, asked[id], n)
				}
			}
		})
	})
}

// fuzzServer counts in held what it has been given and not yet been told to release.
func fuzzServer(held *atomic.Int64) *pi.Server {
	handler := pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
		switch req.Call.Member {
		case "wait":
			ctx, cancel := context.WithTimeout(ctx, time.Second)
			defer cancel()
			<-ctx.Done()
			return pi.Result{}, pi.Code("late")
		case "subscribe":
			sub, err := req.Subscribe("x")
			if err != nil {
				return pi.Result{}, err
			}
			return pi.Result{}, sub.Send(wire.Value{})
		}
		return wire.Some(value(len(req.Call.Args))), nil
	})
	take := func() (pi.Handler, func(), error) {
		held.Add(1)
		return pi.ManageSessions(handler), func() { held.Add(-1) }, nil
	}
	return must(pi.NewServer(pi.ServerConfig{
		ID: serverID, Limits: pi.Limits{MaxRequests: 4}, Logger: slog.New(slog.DiscardHandler),
		Connect: func(context.Context, *pi.Conn) (pi.Handler, func(), error) { return take() },
		OpenSession: func(context.Context, string) (pi.Session, error) {
			return pi.Session{Attach: func(context.Context, *pi.Attachment) (pi.Handler, func(), error) { return take() }}, nil
		},
	}))
}

func readAnswers(t *testing.T, conn net.Conn) (answered map[string]int, refused bool) {
	answered = make(map[string]int)
	first := true
	for message, err := range piv8.ServerMessageCodec.NewReader(conn).All() {
		_, hello := message.(*piv8.ServerHello)
		_, refusal := message.(*piv8.HelloError)
		if err != nil || refused || hello != first && !refusal {
			t.Errorf("out of place: %T, %v", message, err)
		}
		switch m := message.(type) {
		case *piv8.ResponseOK:
			answered[m.ID]++
		case *piv8.ResponseError:
			answered[m.ID]++
		}
		first, refused = false, refusal
	}
	return answered, refused
}
