package consumer_test

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/consumer"
	"github.com/protogen/protogen/runtime/service"
	"github.com/protogen/protogen/runtime/wire"
)

// A script is a session whose service "s" says what a test tells it to.
type script struct {
	t *testing.T
	*consumer.Consumer
	client *pi.Client

	mu           sync.Mutex
	snapshot     string   // empty to refuse
	early        []string // sent during the next subscribe
	subscription *pi.Subscription
	subscribed   []time.Time
	unsubscribed int
	refusals     []error // the answers to the next calls
}

func parse(t testing.TB, text string) wire.Value {
	t.Helper()
	v, err := wire.ParseJSON([]byte(text))
	if err != nil {
		t.Error(err)
	}
	return v
}

func scripted(t *testing.T, snapshot string, test func(*testing.T, *script)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		s := &script{t: t, snapshot: snapshot}
		server, err := pi.NewServer(pi.ServerConfig{
			ID: pi.NewServerID(), Logger: slog.New(slog.DiscardHandler), Handler: pi.ManageSessions(s),
			OpenSession: func(context.Context, string) (pi.Session, error) { return pi.Session{Handler: s}, nil },
		})
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		if s.client, err = server.Pipe(t.Context()); err != nil {
			t.Fatal(err)
		}
		defer s.client.Close()
		route, err := s.client.Attach(t.Context(), "session")
		if err != nil {
			t.Fatal(err)
		}
		s.Consumer = consumer.New(route)
		test(t, s)
	})
}

func (s *script) ServeCall(_ context.Context, req *pi.Request) (_ pi.Result, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.refusals) > 0 {
		err, s.refusals = s.refusals[0], s.refusals[1:]
		return pi.Result{}, err
	}
	switch req.Call.Member {
	case "subscribe":
		if s.subscribed = append(s.subscribed, time.Now()); s.snapshot == "" {
			return pi.Result{}, pi.CodeInternal
		}
		id, _ := req.Call.Args[0].Text()
		s.subscription, err = req.Subscribe(id)
		for ; err == nil && len(s.early) > 0; s.early = s.early[1:] {
			err = s.subscription.Send(parse(s.t, s.early[0]))
		}
	case "unsubscribe":
		if id, _ := req.Call.Args[0].Text(); req.Unsubscribe(id) {
			s.unsubscribed++
		}
	}
	return wire.Some(parse(s.t, cmp.Or(s.snapshot, "null"))), err
}

func (s *script) answer(snapshot string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.snapshot = snapshot
}

func (s *script) send(updates ...string) {
	s.t.Helper()
	for _, update := range updates {
		if err := s.subscription.Send(parse(s.t, update)); err != nil {
			s.t.Fatal(err)
		}
	}
	synctest.Wait()
}

func (s *script) subscribe(mode service.Mode) *consumer.Replica {
	s.t.Helper()
	r, err := s.Subscribe(s.t.Context(), "s", mode)
	if err != nil {
		s.t.Fatal(err)
	}
	return r
}

// drain returns the events that come in the next minute, in brief.
func drain(r *consumer.Replica) string {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var all []string
	for event, err := range r.Events(ctx) {
		text := event.Kind.String()
		if err != nil {
			break
		} else if event.Instance.Key != "" {
			text += " " + event.Instance.String()
		}
		if event.Kind == service.Changed {
			text += " " + event.Value.String()
		}
		if event.Skipped {
			text += " skipped"
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func expect(t *testing.T, r *consumer.Replica, want string) {
	t.Helper()
	if got := drain(r); got != want {
		t.Fatalf("events:\n got %s\nwant %s", got, want)
	}
}

func addressJSON(address string) string {
	key, generation, ok := strings.Cut(address, "@")
	if !ok {
		return ""
	}
	return fmt.Sprintf(`"instance":{"key":%q,"generation":%s},`, key, generation)
}

// instance has a method m, and a state v.
func instance(address string, sequence int, value string) string {
	return fmt.Sprintf(`{%s"members":[{"name":"m","kind":"method"},{"name":"v","kind":"state","sequence":%d,"ops":[["r",%s]]}]}`, addressJSON(address), sequence, value)
}

func snapshot(mode service.Mode, instances ...string) string {
	return fmt.Sprintf(`{"serviceId":"s","mode":%q,"instances":[%s]}`, mode, strings.Join(instances, ","))
}

func singleton(sequence int, value string) string {
	return snapshot(service.Singleton, instance("", sequence, value))
}

func change(address string, sequence int, ops string) string {
	return fmt.Sprintf(`{"type":"state",%s"member":"v","sequence":%d,"ops":[%s]}`, addressJSON(address), sequence, ops)
}

func spawned(address, value string) string {
	return `{"type":"spawned","instance":` + instance(address, 0, value) + `}`
}

func closed(address string) string { return `{` + addressJSON(address) + `"type":"closed"}` }
