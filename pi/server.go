package pi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/flow"
)

// A ServerConfig is what the application gives a server. Only ID is required.
type ServerConfig struct {
	// ID is the server's identity. [NewServerID] makes one.
	ID piv8.ServerID

	// Handler answers the server calls of all connections.
	Handler Handler
	// Connect, if set, gives each connection a handler of its own; a nil one means Handler.
	// It runs after the client's hello, and its error refuses the connection. Unless it failed,
	// a release that is not nil runs once, when the connection has ended and its calls have returned.
	Connect func(ctx context.Context, conn *Conn) (h Handler, release func(), err error)

	// OpenSession opens a session for its first attachment, once however many ask at the same time.
	// It stays open until it dies, is removed or the server ends. For an id that names no single
	// session, fail with [CodeSessionNotFound] or [CodeSessionAmbiguous]. ctx ends with the server.
	OpenSession func(ctx context.Context, id string) (Session, error)

	// Authenticate, if set, sees each connection after TLS and before anything else is read.
	// Handlers find the identity with [Conn.Identity]. An error refuses the connection:
	// with its own code if it is an [Error], and otherwise with [CodeUnauthenticated].
	Authenticate func(ctx context.Context, conn *Conn) (identity any, err error)

	// Logger gets the causes that clients are not told. The default is slog.Default().
	Logger *slog.Logger
	// Limits bound the connections.
	Limits Limits
}

// A Server serves Pi connections. It is safe for concurrent use.
type Server struct {
	config   ServerConfig
	settings *settings
	budget   *flow.Budget
	ctx      context.Context // of OpenSession
	cancel   context.CancelFunc
	draining atomic.Bool   // set under mu
	done     chan struct{} // closed when shutdown is complete

	serving sync.WaitGroup // connections
	hosting sync.WaitGroup // sessions

	mu        sync.Mutex
	listeners map[*net.Listener]struct{}
	conns     map[*Conn]struct{}
	refusing  int // of conns, those past MaxConnections
	sessions  map[string]*host
	failures  error           // of closing listeners and sessions at shutdown
	losses    map[*Conn]int64 // the bytes of output that the shutdown has cut off
}

// mostRefusing is how many connections past the limit are told so at a time. Others are just closed.
const mostRefusing = 64

// NewServer returns a server that does not listen yet.
func NewServer(config ServerConfig) (*Server, error) {
	if err := checkServerID(config.ID); err != nil {
		return nil, err
	}
	settings, err := config.Limits.settle()
	if err != nil {
		return nil, err
	}
	config.Handler, config.Logger = orNoServices(config.Handler), cmp.Or(config.Logger, slog.Default())
	s := &Server{
		config:    config,
		settings:  settings,
		budget:    flow.NewBudget(settings.MaxTotalQueuedBytes),
		done:      make(chan struct{}),
		listeners: make(map[*net.Listener]struct{}),
		conns:     make(map[*Conn]struct{}),
		losses:    make(map[*Conn]int64),
		sessions:  make(map[string]*host),
	}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s, nil
}

// ID returns the server's identity.
func (s *Server) ID() piv8.ServerID { return s.config.ID }

// Serve accepts connections until l fails, and closes l. It may run for several listeners
// at once. After [Server.Shutdown] or [Server.Close] it returns [ErrServerClosed].
func (s *Server) Serve(l net.Listener) error {
	s.mu.Lock()
	s.listeners[&l] = struct{}{}
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		_, open := s.listeners[&l]
		delete(s.listeners, &l)
		s.mu.Unlock()
		if open {
			_ = l.Close()
		}
	}()
	for pause := time.Duration(0); !s.draining.Load(); {
		conn, err := l.Accept()
		if err == nil {
			if c := s.admit(conn); c != nil {
				go c.serve()
			}
			pause = 0
			continue
		}
		if s.draining.Load() {
			break
		}
		// Running out of file descriptors must not end the server.
		if temporary := (interface{ Temporary() bool })(nil); !errors.As(err, &temporary) || !temporary.Temporary() {
			return err
		}
		pause = min(max(2*pause, 5*time.Millisecond), time.Second)
		s.config.Logger.Error("pi: cannot accept a connection", "error", err, "pause", pause)
		select {
		case <-time.After(pause):
		case <-s.ctx.Done():
		}
	}
	return ErrServerClosed
}

// ServeConn serves one connection, and returns when it is closed and released.
func (s *Server) ServeConn(conn net.Conn) {
	if c := s.admit(conn); c != nil {
		c.serve()
	}
}

// Pipe returns a client that is connected to s in memory, with the server's limits.
// It suits tests, including those under testing/synctest.
func (s *Server) Pipe(ctx context.Context) (*Client, error) {
	near, far := net.Pipe()
	go s.ServeConn(far)
	return NewClient(ctx, near, ClientConfig{ServerID: s.ID(), Limits: s.config.Limits})
}

// admit registers conn, or closes it and returns nil.
func (s *Server) admit(conn net.Conn) *Conn {
	s.mu.Lock()
	full := len(s.conns)-s.refusing >= s.settings.MaxConnections
	if s.draining.Load() || full && s.refusing >= mostRefusing {
		s.mu.Unlock()
		_ = conn.Close()
		return nil
	}
	defer s.mu.Unlock()
	c := newConn(s, conn)
	if c.surplus = full; full {
		s.refusing++
	}
	s.conns[c] = struct{}{}
	s.serving.Add(1)
	return c
}

func (s *Server) forget(c *Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.conns, c); c.surplus {
		s.refusing--
	}
	s.serving.Done()
}

// Shutdown closes the listeners, answers new calls with [CodeServerDraining], closes each
// connection when its running calls are answered and its peer has taken the answers, and then
// closes every session. It waits for a peer as long as that reads on, and cuts off one that takes
// nothing for Limits.CloseTimeout. It returns the errors of closing listeners and sessions.
//
// If ctx ends first, Shutdown cancels the calls, cuts the connections and returns ctx.Err().
// Sessions are then closed as their calls return, which [Server.Close] waits for.
//
// Where output was cut off, the error also matches [ErrOutputLost] and says how much.
func (s *Server) Shutdown(ctx context.Context) error {
	for _, c := range s.drain() {
		c.drain()
	}
	select {
	case <-s.done:
		return s.withLosses(s.failures)
	case <-ctx.Done():
		s.cut()
		return s.withLosses(ctx.Err())
	}
}

// noteLoss remembers how much of its output a connection has not delivered.
func (s *Server) noteLoss(c *Conn) {
	if lost := c.out.lost(); lost > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.losses[c] = lost
	}
}

// withLosses adds to err what noteLoss has heard of.
func (s *Server) withLosses(err error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var (
		sum   int64
		worst *Conn
	)
	for c, lost := range s.losses {
		if sum += lost; lost > s.losses[worst] {
			worst = c
		}
	}
	if worst == nil {
		return err
	}
	return errors.Join(err, fmt.Errorf("%w: the shutdown cut off at least %d bytes on %d connection(s), most of them to %v",
		ErrOutputLost, sum, len(s.losses), worst.NetConn().RemoteAddr()))
}

// Close is Shutdown without patience: it cancels the calls and cuts the connections at once.
// It waits until every handler has returned and every session is closed, so a handler must not wait for it.
func (s *Server) Close() error {
	s.cut()
	<-s.done
	return s.failures
}

func (s *Server) cut() {
	for _, c := range s.drain() {
		c.mu.Lock()
		c.cut(ErrServerClosed)
		c.mu.Unlock()
		s.noteLoss(c)
	}
	s.cancel()
}

// drain begins the shutdown, if it has not begun, and returns the connections that are left.
func (s *Server) drain() []*Conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.draining.Swap(true) {
		go s.finish(slices.Collect(maps.Keys(s.listeners)))
		clear(s.listeners)
	}
	return slices.Collect(maps.Keys(s.conns))
}

func (s *Server) finish(listeners []*net.Listener) {
	for _, l := range listeners {
		if err := (*l).Close(); !errors.Is(err, net.ErrClosed) {
			s.noteFailure(err)
		}
	}
	s.serving.Wait()
	s.cancel()
	s.hosting.Wait()
	close(s.done)
}

func (s *Server) noteFailure(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures = errors.Join(s.failures, err)
}
