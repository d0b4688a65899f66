package pi_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/runtime/wire"
)

var faultSeeds = flag.Uint64("fault-seeds", 100, "how many seeds TestFaults tries")

// A fragileConn is cut in the middle of the write that uses up its bytes.
type fragileConn struct {
	net.Conn
	left int
}

func (c *fragileConn) Write(p []byte) (int, error) {
	n, err := c.Conn.Write(p[:min(len(p), c.left)])
	if c.left -= n; n < len(p) {
		return n, errors.Join(io.ErrClosedPipe, c.Close())
	}
	return n, err
}

// A ledger is an application that checks the life of all that a server hands it.
type ledger struct {
	t  *testing.T
	mu sync.Mutex
	// live counts what is open: 1 for each thing itself, and 1 for each thing open inside it.
	live     map[string]int
	made     int
	runs     map[string]int // of each call
	deaths   []chan struct{}
	outcomes map[string]int
}

// begin opens a thing inside others. Its end must come once, and last of all that is inside it.
func (l *ledger) begin(kind string, inside ...string) (name string, end func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.made++
	name = fmt.Sprint(kind, " ", l.made)
	l.live[name] = 1
	for _, outer := range inside {
		if l.live[outer]++; l.live[outer] == 1 {
			l.t.Errorf("%s began after the end of %s", name, outer)
		}
	}
	return name, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.live[name] != 1 {
			l.t.Errorf("%s ended with a count of %d", name, l.live[name])
		}
		delete(l.live, name)
		for _, outer := range inside {
			l.live[outer]--
		}
	}
}

func (l *ledger) handler(owner string) pi.Handler {
	return pi.HandlerFunc(func(ctx context.Context, req *pi.Request) (pi.Result, error) {
		_, end := l.begin("call", owner)
		defer end()
		var pause time.Duration
		if err := req.Call.Args[1].Decode(&pause); err != nil {
			l.t.Error(err)
		}
		l.mu.Lock()
		l.runs[req.Call.Args[0].String()]++
		l.mu.Unlock()
		if req.Call.Member == "stubborn" {
			ctx = context.WithoutCancel(ctx)
		}
		select {
		case <-time.After(pause):
			return wire.Some(req.Call.Args[0]), nil
		case <-ctx.Done():
			return pi.Result{}, ctx.Err()
		}
	})
}

func (l *ledger) config() pi.ServerConfig {
	return pi.ServerConfig{
		ID: serverID,
		Connect: func(context.Context, *pi.Conn) (pi.Handler, func(), error) {
			name, end := l.begin("connection")
			return pi.ManageSessions(l.handler(name)), end, nil
		},
		OpenSession: func(context.Context, string) (pi.Session, error) {
			session, end := l.begin("session")
			death := make(chan struct{})
			l.mu.Lock()
			l.deaths = append(l.deaths, death)
			l.mu.Unlock()
			time.Sleep(time.Millisecond)
			return pi.Session{
				Done:  death,
				Close: func() error { end(); return nil },
				Attach: func(context.Context, *pi.Attachment) (pi.Handler, func(), error) {
					name, end := l.begin("attachment", session)
					runtime.Gosched()
					return l.handler(name), end, nil
				},
			}, nil
		},
	}
}

// outcome fails the test for an error that no fault explains.
func (l *ledger) outcome(err error) {
	expected := []error{
		nil, pi.ErrClosed, context.DeadlineExceeded, pi.ErrDetached,
		pi.CodeSessionNotAttached, pi.CodeSessionNotFound, pi.CodeServerDraining,
	}
	i := slices.IndexFunc(expected, func(target error) bool { return errors.Is(err, target) })
	// A second response to a call, like any other, would end the client with ErrProtocol.
	if i < 0 || errors.Is(err, pi.ErrProtocol) && !errors.Is(err, pi.CodeInvalidRequest) {
		l.t.Errorf("a call ended with %v", err)
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.outcomes[fmt.Sprint(expected[i])]++
}

func milliseconds(r *rand.Rand, most int) time.Duration {
	return time.Duration(r.IntN(most+1)) * time.Millisecond
}

func sessionName(r *rand.Rand) string { return string(rune('a' + r.IntN(3))) }

// act does one random thing with a client.
func (l *ledger) act(client *pi.Client, r *rand.Rand) {
	patience := time.Hour // by then the call is lost
	if r.IntN(3) == 0 {
		patience = milliseconds(r, 3)
	}
	ctx, cancel := context.WithTimeout(l.t.Context(), patience)
	defer cancel()
	var err error
	switch action := r.IntN(10); action {
	case 0:
		err = client.Detach(ctx)
	case 1, 2:
		_, err = client.Attach(ctx, sessionName(r))
	default:
		route, attached := client.Session()
		if !attached || action == 3 {
			route = client.Server()
		}
		var result pi.Result
		c := call([]string{"polite", "stubborn"}[r.IntN(2)], fmt.Sprint(r.Uint64()), milliseconds(r, 4))
		if result, err = route.Call(ctx, c); err == nil && result.Value != c.Args[0] {
			l.t.Errorf("call %v got the result %v", c.Args[0], result.Value)
		}
	}
	if patience == time.Hour && ctx.Err() != nil {
		l.t.Error("a call never ended")
	}
	l.outcome(err)
}

// disturb removes and kills sessions, and then shuts the server down.
func (l *ledger) disturb(server *pi.Server, r *rand.Rand) {
	for range r.IntN(8) {
		time.Sleep(milliseconds(r, 8))
		if r.IntN(2) == 0 {
			if err := server.RemoveSession(l.t.Context(), sessionName(r)); err != nil {
				l.t.Error(err)
			}
			continue
		}
		l.mu.Lock()
		if len(l.deaths) > 0 {
			close(l.deaths[0])
			l.deaths = l.deaths[1:]
		}
		l.mu.Unlock()
	}
	time.Sleep(milliseconds(r, 20))
	ctx, cancel := context.WithTimeout(l.t.Context(), milliseconds(r, 6))
	defer cancel()
	if err := errors.Join(server.Shutdown(ctx), server.Close()); err != nil && !errors.Is(err, ctx.Err()) {
		l.t.Error(err)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.live) > 0 {
		l.t.Errorf("never ended: %v", l.live)
	}
}

// TestFaults cuts connections at arbitrary bytes among calls, cancels, attaches, the ends of
// sessions and a shutdown. Every call must end once, and every attachment be released once.
func TestFaults(t *testing.T) {
	outcomes := make(map[string]int)
	for seed := range *faultSeeds {
		bubble(t, fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			split := func() *rand.Rand { return rand.New(rand.NewPCG(seed, r.Uint64())) }
			l := &ledger{t: t, live: make(map[string]int), runs: make(map[string]int), outcomes: outcomes}
			server := must(pi.NewServer(l.config()))
			var all sync.WaitGroup
			for range 5 {
				near, far := net.Pipe()
				near, far = &fragileConn{near, r.IntN(1 << (6 + r.IntN(12)))}, &fragileConn{far, r.IntN(1 << (6 + r.IntN(12)))}
				all.Go(func() { server.ServeConn(far) })
				client, err := pi.NewClient(t.Context(), near, pi.ClientConfig{ServerID: serverID})
				for i := 0; i < 4 && err == nil; i++ {
					r := split()
					all.Go(func() {
						for client.Err() == nil {
							l.act(client, r)
							time.Sleep(time.Duration(r.IntN(2)) * time.Millisecond)
						}
						l.outcome(client.Err())
					})
				}
			}
			l.disturb(server, split())
			all.Wait()
			synctest.Wait()
			for id, runs := range l.runs {
				if runs != 1 {
					t.Errorf("call %s ran %d times", id, runs)
				}
			}
		})
	}
	for _, want := range []error{nil, pi.ErrClosed, context.DeadlineExceeded, pi.CodeSessionNotAttached, pi.CodeServerDraining} {
		if outcomes[fmt.Sprint(want)] == 0 && *faultSeeds >= 100 {
			t.Errorf("no call ended with %v: %v", want, outcomes)
		}
	}
	t.Log(outcomes)
}
