package provider_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

const mib = 1 << 20

// A hotel is a world with the default limits, and any number of clients.
type hotel struct {
	*world
	server *pi.Server
}

func inHotel(t *testing.T, test func(*testing.T, hotel)) {
	synctest.Test(t, func(t *testing.T) {
		quiet := slog.New(slog.DiscardHandler)
		w := &world{t: t, provider: &provider.Provider{Logger: quiet}, notice: must(service.NewState(rooms.NoticeCodec, "hi"))}
		w.slot, w.pool = must(rooms.RegisterLobby(w.provider, w)), must(rooms.RegisterRoom(w.provider))
		server := must(pi.NewServer(pi.ServerConfig{ID: pi.NewServerID(), Handler: w.provider, Logger: quiet}))
		defer server.Close()
		test(t, hotel{w, server})
	})
}

func logOf(text string) rooms.Log { return rooms.Log{Lines: []rooms.Line{{From: "x", Text: text}}} }

func (h hotel) spawn(key, text string) (service.Address, *service.State[rooms.Log]) {
	log := must(service.NewState(rooms.LogCodec, logOf(text)))
	return must(h.pool.Spawn(key, &world{log: log})), log
}

// A guest is a client that can stop reading, and counts what it reads.
type guest struct {
	net.Conn
	*consumer.Consumer
	read   atomic.Int64
	resume atomic.Pointer[chan struct{}]
}

func (g *guest) Read(p []byte) (int, error) {
	n, err := g.Conn.Read(p)
	if resume := g.resume.Load(); resume != nil {
		<-*resume
	}
	g.read.Add(int64(n))
	return n, err
}

func (g *guest) stall() (resume func()) {
	gate := make(chan struct{})
	g.resume.Store(&gate)
	return func() { close(gate) }
}

func (h hotel) guest() *guest {
	near, far := net.Pipe()
	go h.server.ServeConn(far)
	g := &guest{Conn: near}
	client := must(pi.NewClient(h.t.Context(), g, pi.ClientConfig{ServerID: pi.AnyServer}))
	h.t.Cleanup(func() { _ = client.Close() })
	g.Consumer = consumer.New(client.Server())
	return g
}

// large returns a text of size bytes that has nothing in common with that for another n.
func large(n, size int) string { return strings.Repeat(string(rune('A'+n%50)), size) }

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAStalledSubscriberCostsOneState(t *testing.T) {
	inHotel(t, func(t *testing.T, h hotel) {
		const guests, changes = 20, 100
		var (
			resumes []func()
			loops   sync.WaitGroup
		)
		last := rooms.Notice(large(changes, mib) + "!")
		for range guests {
			g := h.guest()
			loops.Go(func() {
				for change, err := range rooms.NewLobbyClient(g).Notice().Changes(t.Context()) {
					if notice, _ := change.Value(); err != nil || change.Lost != nil || notice == last {
						if read := g.read.Load(); notice != last || !change.Skipped || read > 4*mib {
							t.Errorf("after %d bytes: %v, %v, skipped: %v", read, err, change.Lost, change.Skipped)
						}
						return
					}
				}
			})
			synctest.Wait()
			resumes = append(resumes, g.stall())
		}
		before := heap()
		for n := range changes {
			h.check(h.notice.Set(rooms.Notice(large(n, mib))))
		}
		h.check(h.notice.Set(last))
		if held := heap() - before; held > 2*guests*mib {
			t.Errorf("%d stalled subscribers hold %d MiB", guests, held/mib)
		}
		for _, resume := range resumes {
			resume()
		}
		loops.Wait()
	})
}

// Whatever happens while a subscriber lags, it ends up with the server's state and sees no gap.
func TestLaggingSubscribersCatchUp(t *testing.T) {
	for seed := range uint64(4) {
		inHotel(t, func(t *testing.T, h hotel) {
			r, g := rand.New(rand.NewPCG(seed, 0)), h.guest()
			keyed, lobby := must(g.Subscribe(t.Context(), rooms.RoomServiceID, service.Keyed)), must(g.Subscribe(t.Context(), rooms.LobbyServiceID, service.Singleton))
			addresses, logs, withdrawn := map[string]service.Address{}, map[string]*service.State[rooms.Log]{}, false
			for range 5 {
				resume := g.stall()
				for range 60 {
					key, text := fmt.Sprint(r.IntN(4)), large(r.Int()%50, r.IntN(2)*300<<10+1)
					switch action := r.IntN(12); {
					case action == 0:
						h.slot.Withdraw()
						withdrawn = true
					case action == 1:
						h.check(h.slot.Replace(h.world))
						withdrawn = false
					case action < 6:
						h.check(h.notice.Set(rooms.Notice(text)))
					case logs[key] == nil:
						addresses[key], logs[key] = h.spawn(key, text)
					case action < 8:
						h.pool.Close(addresses[key])
						delete(logs, key)
					default:
						h.check(logs[key].Set(logOf(text)))
					}
				}
				resume()
				synctest.Wait()
				instances, lobbies := keyed.Instances(), lobby.Instances()
				if len(instances) != len(logs) || (len(lobbies) == 0) != withdrawn {
					t.Fatalf("seed %d: %d rooms and %d lobbies", seed, len(instances), len(lobbies))
				}
				for _, in := range instances {
					if key := in.Address.Key; in.Address != addresses[key] || !in.States["log"].Value().Equal(must(rooms.LogCodec.EncodeValue(must(logs[key].Get())))) {
						t.Fatalf("seed %d: room %v differs", seed, in.Address)
					}
				}
				for _, in := range lobbies {
					if text, _ := in.States["notice"].Text(); text != string(must(h.notice.Get())) {
						t.Fatalf("seed %d: the notice differs", seed)
					}
				}
				for _, replica := range []*consumer.Replica{keyed, lobby} {
					ctx, cancel := context.WithTimeout(t.Context(), time.Second)
					for event, err := range replica.Events(ctx) {
						if !errors.Is(err, context.DeadlineExceeded) {
							h.check(errors.Join(err, event.Err))
						}
					}
					cancel()
				}
			}
		})
	}
}

func TestLoopsShareASubscription(t *testing.T) {
	const count, size = 400, 1000
	rooms400 := func(h hotel, g *guest) (clients []*rooms.RoomClient, logs []*service.State[rooms.Log]) {
		for i := range count {
			address, log := h.spawn(fmt.Sprint(i), large(i, size))
			clients, logs = append(clients, rooms.NewRoomClient(g, address)), append(logs, log)
		}
		return clients, logs
	}
	once := func(t *testing.T, g *guest) {
		t.Helper()
		if read := g.read.Load(); read > count*size*3/2 {
			t.Errorf("%d rooms of %d bytes took %d", count, size, read)
		}
	}
	inHotel(t, func(t *testing.T, h hotel) {
		var loops sync.WaitGroup
		g := h.guest()
		clients, logs := rooms400(h, g)
		for i, room := range clients {
			loops.Go(func() {
				want := []string{large(i, size), fmt.Sprint(i)}
				for log, err := range room.Log().Values(t.Context()) {
					if err != nil || log.Lines[0].Text != want[0] {
						t.Errorf("room %d: %v, or another's log", i, err)
						return
					} else if want = want[1:]; len(want) == 0 {
						return
					}
				}
			})
		}
		synctest.Wait()
		once(t, g)
		for i, log := range logs {
			h.check(log.Set(logOf(fmt.Sprint(i))))
		}
		loops.Wait()
	})
	inHotel(t, func(t *testing.T, h hotel) {
		g := h.guest()
		clients, logs := rooms400(h, g)
		for i, room := range clients {
			want(t, must(room.Log().Get(t.Context())).Lines[0].Text, large(i, size))
		}
		once(t, g)
		time.Sleep(2 * time.Second)
		before := g.read.Load()
		h.check(logs[0].Set(logOf("unheard")))
		if synctest.Wait(); g.read.Load() != before {
			t.Error("the subscription has outlived its loops for long")
		}
	})
}

func TestGetBesideALoopIsAsFreshAsAlone(t *testing.T) {
	inHotel(t, func(t *testing.T, h hotel) {
		g := h.guest()
		notice := rooms.NewLobbyClient(g).Notice()
		go notice.Changes(t.Context())(func(service.Change[rooms.Notice], error) bool { return true })
		for round := range 20 {
			time.AfterFunc(time.Second, g.stall())
			var text string
			for n := range 1 + round%2*5 { // every other round leaves the subscriber lagging
				text = large(round+n, 400<<10)
				h.check(h.notice.Set(rooms.Notice(text)))
			}
			if string(must(notice.Get(t.Context()))) != text {
				t.Fatalf("round %d got an old value", round)
			}
		}
		h.slot.Withdraw()
		if _, err := notice.Get(t.Context()); !errors.Is(err, service.ErrUnavailable) {
			t.Errorf("a withdrawn service gave %v", err)
		}
	})
}

func TestASnapshotThatCannotFitFailsAtOnce(t *testing.T) {
	inHotel(t, func(t *testing.T, h hotel) {
		address, _ := h.spawn("a", large(0, 9*mib))
		h.spawn("b", large(1, 9*mib))
		start := time.Now()
		_, err := rooms.NewRoomClient(h.guest(), address).Log().Get(t.Context())
		if !errors.Is(err, pi.CodeSnapshotTooLarge) || !errors.Is(err, wire.ErrLimit) || !strings.Contains(err.Error(), "16777216") || time.Since(start) > 0 {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}
