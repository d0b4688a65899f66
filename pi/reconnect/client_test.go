package reconnect_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/reconnect"
	"github.com/protogen/protogen/runtime/service"
)

// A scene is a site whose server runs, and a client of it.
type scene struct {
	*site
	t       *testing.T
	current *pi.Server
	kill    func()
	client  *reconnect.Client
	states  chan reconnect.State
}

func play(t *testing.T, name string, test func(*testing.T, *scene)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := &scene{site: newSite("a", "b"), t: t, states: make(chan reconnect.State, 1000)}
			s.restart()
			s.client = must(reconnect.New(reconnect.Config{Dial: s.dial, ServerID: s.id, OnState: func(state reconnect.State) { s.states <- state }}))
			defer func() {
				_ = s.client.Close()
				s.kill()
			}()
			is(t, s.client.Ready(t.Context()), nil)
			test(t, s)
		})
	})
}

func (s *scene) restart() { s.current, s.kill = s.start() }

// outage leaves the server down for a minute, in which meanwhile runs.
func (s *scene) outage(meanwhile func()) {
	s.kill()
	time.Sleep(time.Minute)
	meanwhile()
	s.restart()
}

func pull[T any](t *testing.T, loop iter.Seq2[T, error]) func() (T, error) {
	next, stop := iter.Pull2(loop)
	t.Cleanup(stop)
	return func() (T, error) {
		v, err, _ := next()
		return v, err
	}
}

func TestLoopsGoOn(t *testing.T) {
	play(t, "after a reported gap", func(t *testing.T, s *scene) {
		notice := rooms.NewLobbyClient(s.client.Server()).Notice()
		changes, values := pull(t, notice.Changes(t.Context())), pull(t, notice.Values(t.Context()))
		equal(t, must(changes()).Skipped, false)
		equal(t, must(values()), "")
		s.outage(func() { is(t, s.notice.Set("missed"), nil) })
		is(t, must(changes()).Lost, service.ErrGap, pi.ErrClosed)
		change := must(changes())
		equal(t, fmt.Sprint(change.Tree, change.Skipped), `"missed" true`)
		equal(t, must(values()), "missed")
		is(t, s.notice.Set("live"), nil)
		equal(t, must(changes()).Skipped, false)
		is(t, s.client.Close(), nil)
		_, err := changes()
		is(t, err, pi.ErrClosed)
	})
	play(t, "in the session, with the instances that came and went", func(t *testing.T, s *scene) {
		session := must(s.client.Attach(t.Context(), "s"))
		events, gone := pull(t, service.Instances(t.Context(), session, rooms.RoomServiceID)), pull(t, rooms.NewRoomClient(session, address("a")).Log().Values(t.Context()))
		want := func(want string) {
			event := must(events())
			equal(t, fmt.Sprint(event.Kind, " ", event.Instance), want)
		}
		want("opened a@1")
		want("opened b@1")
		must(gone())
		s.outage(func() {
			s.logs["c"] = s.logs["a"]
			delete(s.logs, "a")
		})
		want("closed a@1")
		want("opened c@1")
		_, err := gone()
		is(t, err, service.ErrNoInstance)
	})
}

func TestCalls(t *testing.T) {
	play(t, "in flight are not repeated", func(t *testing.T, s *scene) {
		go func() {
			time.Sleep(time.Second)
			s.kill()
		}()
		_, err := rooms.NewLobbyClient(s.client.Server()).Open(t.Context(), "once")
		is(t, err, reconnect.ErrOutcomeUnknown, pi.ErrClosed)
		synctest.Wait()
		s.restart()
		time.Sleep(time.Minute)
		equal(t, s.client.State().Phase, reconnect.Connected)
		equal(t, s.times("once"), 1)
	})
	play(t, "wait for a connection", func(t *testing.T, s *scene) {
		room, said := rooms.NewRoomClient(must(s.client.Attach(t.Context(), "s")), address("a")), make(chan error)
		s.outage(func() {
			go func() { said <- room.Say(t.Context(), rooms.Line{From: "x", Text: "patient"}) }()
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			err := room.Say(ctx, rooms.Line{From: "x", Text: "hasty"})
			is(t, err, context.DeadlineExceeded)
			equal(t, errors.Is(err, reconnect.ErrOutcomeUnknown) || !strings.Contains(err.Error(), errDown.Error()), false)
		})
		is(t, <-said, nil)
		equal(t, fmt.Sprint(s.times("patient"), s.times("hasty")), "1 0")
	})
}

func TestBackoff(t *testing.T) {
	play(t, "doubles with jitter, and starts over", func(t *testing.T, s *scene) {
		var first []time.Duration
		for range 2 {
			s.outage(func() { is(t, s.client.State().Err, errDown) })
			time.Sleep(time.Minute)
			var waits []time.Duration
			for len(s.states) > 0 {
				if state := <-s.states; state.Phase == reconnect.Waiting {
					most := min(100*time.Millisecond<<len(waits), 10*time.Second)
					equal(t, state.Failures, len(waits))
					equal(t, state.Wait >= most/2 && state.Wait <= most, true)
					waits = append(waits, state.Wait)
				}
			}
			equal(t, len(waits) < 8 || slices.Equal(first, waits), false)
			first = waits
		}
	})
	t.Run("holds for a server that drops each connection at once", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s, dials := newSite(), 0
			_, kill := s.start()
			defer kill()
			client := must(reconnect.New(reconnect.Config{ServerID: s.id, Dial: func(ctx context.Context) (net.Conn, error) {
				conn := must(s.dial(ctx))
				dials++
				time.AfterFunc(time.Millisecond, func() { _ = conn.Close() })
				return conn, nil
			}}))
			time.Sleep(time.Minute)
			is(t, client.Close(), nil)
			equal(t, dials > 5 && dials < 25, true)
		})
	})
}

func TestEnds(t *testing.T) {
	play(t, "when another server answers", func(t *testing.T, s *scene) {
		values := pull(t, rooms.NewLobbyClient(s.client.Server()).Notice().Values(t.Context()))
		must(values())
		s.outage(func() { s.id = pi.NewServerID() })
		_, err := values()
		is(t, err, pi.ErrClosed, pi.CodeWrongServer)
		is(t, s.client.Ready(t.Context()), pi.CodeWrongServer)
		synctest.Wait()
		equal(t, s.client.State().Phase, reconnect.Closed)
	})
	for name, c := range map[string]struct {
		act  func(*scene) error
		want error
	}{
		"Detach":    {func(s *scene) error { return s.client.Detach(s.t.Context()) }, pi.ErrDetached},
		"a switch":  {func(s *scene) error { _, err := s.client.Attach(s.t.Context(), "other"); return err }, pi.ErrDetached},
		"a removal": {func(s *scene) error { return s.current.RemoveSession(s.t.Context(), "s") }, pi.ErrDetached},
		"a refusal": {func(s *scene) error { s.outage(func() { s.refuse(pi.CodeSessionNotFound) }); return nil }, pi.CodeSessionNotFound},
	} {
		play(t, "a session's route on "+name, func(t *testing.T, s *scene) {
			room := rooms.NewRoomClient(must(s.client.Attach(t.Context(), "s")), address("a"))
			values := pull(t, room.Log().Values(t.Context()))
			must(values())
			is(t, c.act(s), nil)
			_, err := values()
			is(t, err, pi.ErrDetached, c.want)
			is(t, room.Say(t.Context(), rooms.Line{From: "x"}), c.want)
			is(t, s.client.Ready(t.Context()), nil)
		})
	}
}

func TestASessionThatFailsToOpenIsTriedAgain(t *testing.T) {
	play(t, "while the server's services work", func(t *testing.T, s *scene) {
		room := rooms.NewRoomClient(must(s.client.Attach(t.Context(), "s")), address("a"))
		s.outage(func() { s.refuse(errors.New("busy")) })
		must(rooms.NewLobbyClient(s.client.Server()).Notice().Get(t.Context()))
		time.Sleep(time.Minute)
		s.refuse(nil)
		is(t, room.Say(t.Context(), rooms.Line{From: "x"}), nil)
	})
}

func TestConfigIsChecked(t *testing.T) {
	dial := newSite().dial
	for want, config := range map[string]reconnect.Config{
		"Dial":     {ServerID: pi.AnyServer},
		"UUID":     {Dial: dial},
		"MaxDepth": {Dial: dial, ServerID: pi.AnyServer, Limits: pi.Limits{MaxDepth: -1}},
		"wait":     {Dial: dial, ServerID: pi.AnyServer, MinWait: time.Minute, MaxWait: time.Second},
	} {
		if _, err := reconnect.New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
