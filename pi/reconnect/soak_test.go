package reconnect_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/reconnect"
	"github.com/protogen/protogen/runtime/service"
)

var (
	soakTime = flag.Duration("soak", 0, "run TestSoak for this long with 200 clients, in place of its short form")
	soakSeed = flag.Uint64("soak-seed", 1, "the seed of TestSoak's faults")
)

// A soak is clients that call and watch over Unix sockets, while faults come at random.
type soak struct {
	*site
	t     *testing.T
	path  string
	beat  time.Duration // the faults come every few of these
	rough context.Context

	counts struct{ kills, shutdowns, cuts, stalls, answered, unknown, gaps, skips atomic.Int64 }
}

func (s *soak) random(stream int) *rand.Rand { return rand.New(rand.NewPCG(*soakSeed, uint64(stream))) }

// pause waits for up to so many beats, and reports whether the faults go on.
func (s *soak) pause(r *rand.Rand, beats int) bool {
	select {
	case <-time.After(time.Duration(r.Int64N(int64(beats) * int64(s.beat)))):
	case <-s.rough.Done():
	}
	return s.rough.Err() == nil
}

// A faultyConn is cut in the middle of the read or write that uses up its bytes, and stalls once before.
type faultyConn struct {
	net.Conn
	soak            *soak
	r               *rand.Rand // for the reader
	toRead, toWrite int
	stallAt         int
}

func (c *faultyConn) Read(p []byte) (int, error) {
	if c.toRead < c.stallAt {
		c.stallAt = 0
		c.soak.counts.stalls.Add(1)
		c.soak.pause(c.r, 8)
	}
	return c.use(&c.toRead, p, c.Conn.Read)
}

func (c *faultyConn) Write(p []byte) (int, error) { return c.use(&c.toWrite, p, c.Conn.Write) }

func (c *faultyConn) use(left *int, p []byte, move func([]byte) (int, error)) (int, error) {
	if c.soak.rough.Err() != nil {
		return move(p)
	}
	n, err := move(p[:min(len(p), *left)])
	if *left -= n; *left == 0 {
		c.soak.counts.cuts.Add(1)
		return n, errors.Join(net.ErrClosed, c.Close())
	}
	return n, err
}

func (s *soak) dialer(r *rand.Rand) func(context.Context) (net.Conn, error) {
	return func(ctx context.Context) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, "unix", s.path)
		if err != nil {
			return nil, err
		}
		toRead := 1 + r.IntN(1<<(14+r.IntN(14)))
		return &faultyConn{
			Conn: conn, soak: s, r: rand.New(rand.NewPCG(r.Uint64(), 0)),
			toRead: toRead, toWrite: 1 + r.IntN(1<<(8+r.IntN(10))), stallAt: toRead - r.IntN(1<<20),
		}, nil
	}
}

// serve runs one server after another, and returns the function that kills the last.
func (s *soak) serve(r *rand.Rand) (kill func()) {
	for {
		server, kill := s.start()
		l := must(pi.ListenUnix(s.path))
		go func() { _ = server.Serve(l) }()
		if time.Sleep(s.beat); !s.pause(r, 16) {
			return kill
		}
		if s.counts.kills.Add(1)%3 == 0 {
			ctx, cancel := context.WithTimeout(s.t.Context(), s.beat)
			_ = server.Shutdown(ctx) // it may well have to cut a stalled client
			cancel()
			s.counts.shutdowns.Add(1)
		}
		kill()
		_ = l.Close() // in case Serve has not begun
		s.pause(r, 1)
	}
}

// announce keeps replacing the notice, in bursts that a stalled reader cannot take in.
func (s *soak) announce(r *rand.Rand) {
	for s.pause(r, 2) {
		for range 1 + r.IntN(30) {
			if err := s.notice.Set(rooms.Notice(strings.Repeat(fmt.Sprint(r.Uint64()), 5000))); err != nil {
				s.t.Error(err)
			}
		}
	}
}

// talk makes calls, and returns what became of each.
func (s *soak) talk(room *rooms.RoomClient, name string, r *rand.Rand) map[string]error {
	outcomes := map[string]error{}
	for s.pause(r, 1) {
		text := fmt.Sprint(name, " says ", len(outcomes))
		outcomes[text] = room.Say(s.t.Context(), rooms.Line{From: name, Text: text})
	}
	return outcomes
}

func (s *soak) judge(outcomes map[string]error) {
	for text, err := range outcomes {
		least, most := 0, 0
		switch {
		case err == nil:
			least, most = 1, 1
			s.counts.answered.Add(1)
		case errors.Is(err, reconnect.ErrOutcomeUnknown):
			most = 1
			s.counts.unknown.Add(1)
		case !errors.Is(err, pi.CodeServerDraining):
			s.t.Errorf("%q failed with %v", text, err)
		}
		if times := s.times(text); times < least || times > most {
			s.t.Errorf("%q ran %d times, and its caller got %v", text, times, err)
		}
	}
}

// follow runs a loop until its client is closed, and returns a check of the last value against state.
func follow[T any](s *soak, loops *sync.WaitGroup, remote service.Remote[T], state *service.State[T], views bool) (current func() bool) {
	var last atomic.Pointer[T]
	ended := func(err error) bool {
		if err != nil && s.rough.Err() == nil {
			s.t.Errorf("a loop ended with %v", err)
		}
		return err != nil
	}
	loops.Go(func() {
		if views {
			for v, err := range remote.Views(s.t.Context()) {
				if !ended(err) {
					last.Store(&v)
				}
			}
			return
		}
		for change, err := range remote.Changes(s.t.Context()) {
			if change.Skipped {
				s.counts.skips.Add(1)
			}
			if change.Lost != nil {
				s.counts.gaps.Add(1)
			} else if !ended(err) {
				last.Store(new(must(change.Value())))
			}
		}
	})
	return func() bool { return reflect.DeepEqual(last.Load(), new(must(state.Get()))) }
}

// eventually is patient, since a loaded machine must not fail the test.
func eventually(holds func() bool) bool {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// TestSoak kills and restarts the server, cuts connections in mid-frame and stalls readers. In the end
// every replica must equal the server's state, no call may have run twice, and no goroutine be left.
func TestSoak(t *testing.T) {
	clients, length, beat := 200, *soakTime, 500*time.Millisecond
	if length == 0 {
		clients, length, beat = 16, 1500*time.Millisecond, 40*time.Millisecond
	}
	dir := must(os.MkdirTemp("", "pi")) // t.TempDir may be too long for a socket
	defer os.RemoveAll(dir)
	keys, goroutines := strings.Fields("a b c d e f g h"), runtime.NumGoroutine()
	rough, calm := context.WithTimeout(t.Context(), length)
	defer calm()
	s := &soak{site: newSite(keys...), t: t, path: filepath.Join(dir, "s"), beat: beat, rough: rough}
	s.limits = pi.Limits{MaxFrameBytes: 1 << 20, MaxTotalQueuedBytes: 32 << 20, WriteTimeout: max(4*beat, time.Second)}

	var (
		actors, loops sync.WaitGroup
		kill          func()
		all           = make([]*reconnect.Client, clients)
		checks        = make([][2]func() bool, clients)
		outcomes      = make([]map[string]error, clients)
	)
	actors.Go(func() { kill = s.serve(s.random(-1)) })
	actors.Go(func() { s.announce(s.random(-2)) })
	for i := range all {
		all[i] = must(reconnect.New(reconnect.Config{Dial: s.dialer(s.random(2 * i)), ServerID: s.id, Limits: s.limits, MinWait: beat / 8, MaxWait: beat}))
		actors.Go(func() {
			session, err := all[i].Attach(t.Context(), fmt.Sprint("session-", i%5))
			for errors.Is(err, pi.CodeServerDraining) {
				time.Sleep(beat)
				session, err = all[i].Attach(t.Context(), fmt.Sprint("session-", i%5))
			}
			key, other := keys[i%len(keys)], keys[(i+1)%len(keys)]
			room := rooms.NewRoomClient(must(session, err), address(key))
			checks[i][0] = follow(s, &loops, room.Log(), s.logs[key], true)
			if i%4 == 0 {
				checks[i][1] = follow(s, &loops, rooms.NewLobbyClient(all[i].Server()).Notice(), s.notice, false)
			} else {
				checks[i][1] = follow(s, &loops, rooms.NewRoomClient(session, address(other)).Log(), s.logs[other], false)
			}
			outcomes[i] = s.talk(room, fmt.Sprint("client ", i), s.random(2*i+1))
		})
	}
	actors.Wait()

	for i, client := range all {
		if !eventually(func() bool { return checks[i][0]() && checks[i][1]() }) {
			t.Fatalf("the replicas of client %d differ from the server's state; it is %+v", i, client.State())
		}
	}
	for _, client := range all {
		_ = client.Close()
	}
	loops.Wait()
	kill()
	for _, calls := range outcomes {
		s.judge(calls)
	}
	if !eventually(func() bool { return runtime.NumGoroutine() <= goroutines }) {
		stacks := make([]byte, 1<<20)
		t.Errorf("goroutines are left:\n%s", stacks[:runtime.Stack(stacks, true)])
	}
	c := &s.counts
	t.Logf("%d restarts (%d by Shutdown), %d cuts, %d stalls; %d calls answered and %d of unknown outcome; %d gaps, %d skips",
		c.kills.Load(), c.shutdowns.Load(), c.cuts.Load(), c.stalls.Load(), c.answered.Load(), c.unknown.Load(), c.gaps.Load(), c.skips.Load())
	if *soakTime >= time.Minute && min(c.shutdowns.Load(), c.cuts.Load(), c.stalls.Load(), c.unknown.Load(), c.gaps.Load()) == 0 {
		t.Error("some kind of fault never happened")
	}
}
