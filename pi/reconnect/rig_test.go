package reconnect_test

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"sync"
	"testing"

	"github.com/protogen/protogen/examples/rooms"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
	"github.com/protogen/protogen/pi/provider"
	"github.com/protogen/protogen/runtime/service"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func is(t *testing.T, err error, targets ...error) {
	t.Helper()
	for _, target := range targets {
		if !errors.Is(err, target) {
			t.Fatalf("got the error %v, want %v", err, target)
		}
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %v, want %v", got, want)
	}
}

var errDown = errors.New("the server is down")

// A site is what outlasts its servers: their id, their states, and what they were asked to do.
// The lobby is a service of the server, and the rooms are services of any session.
type site struct {
	id     piv8.ServerID
	limits pi.Limits
	notice *service.State[rooms.Notice]

	mu      sync.Mutex
	logs    map[string]*service.State[rooms.Log]
	server  *pi.Server
	said    map[string]int // how often each text was
	refusal error          // of opening a session
}

func newSite(keys ...string) *site {
	s := &site{
		id: pi.NewServerID(), notice: must(service.NewState(rooms.NoticeCodec, "")),
		logs: map[string]*service.State[rooms.Log]{}, said: map[string]int{},
	}
	for _, key := range keys {
		s.logs[key] = must(service.NewState(rooms.LogCodec, rooms.Log{}))
	}
	return s
}

func (s *site) Notice() *service.State[rooms.Notice] { return s.notice }

// Open never answers.
func (s *site) Open(ctx context.Context, name string) (int64, error) {
	s.note(name)
	<-ctx.Done()
	return 0, ctx.Err()
}

func (s *site) note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.said[text]++
}

func (s *site) times(text string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.said[text]
}

func (s *site) refuse(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusal = err
}

type room struct {
	site *site
	log  *service.State[rooms.Log]
}

func (r room) Log() *service.State[rooms.Log] { return r.log }

// Say keeps the last 50 lines.
func (r room) Say(_ context.Context, line rooms.Line) error {
	r.site.note(line.Text)
	return r.log.Update(func(l *rooms.Log) error {
		l.Lines = append(l.Lines[max(0, len(l.Lines)-49):], line)
		return nil
	})
}

func (s *site) openSession(context.Context, string) (pi.Session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.refusal != nil {
		return pi.Session{}, s.refusal
	}
	services := new(provider.Provider)
	pool := must(rooms.RegisterRoom(services))
	for key, log := range s.logs {
		must(pool.Spawn(key, room{s, log}))
	}
	return pi.Session{Handler: services, Close: services.Close}, nil
}

// start runs a new server, and returns the function that kills it.
func (s *site) start() (server *pi.Server, kill func()) {
	services := new(provider.Provider)
	must(rooms.RegisterLobby(services, s))
	server = must(pi.NewServer(pi.ServerConfig{
		ID: s.id, Handler: pi.ManageSessions(services), OpenSession: s.openSession, Limits: s.limits, Logger: slog.New(slog.DiscardHandler),
	}))
	set := func(server *pi.Server) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.server = server
	}
	set(server)
	return server, sync.OnceFunc(func() {
		set(nil)
		_ = errors.Join(server.Close(), services.Close())
	})
}

// dial connects in memory.
func (s *site) dial(context.Context) (net.Conn, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.server == nil {
		return nil, errDown
	}
	near, far := net.Pipe()
	go s.server.ServeConn(far)
	return near, nil
}

func address(key string) service.Address { return service.Address{Key: key, Generation: 1} }
