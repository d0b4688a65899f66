// Package reconnect is a Pi client that comes back by itself.
//
//	client, err := reconnect.New(reconnect.Config{Dial: dial, ServerID: id})
//	defer client.Close()
//	session, err := client.Attach(ctx, "home")
//
// A [Client] dials again whenever its connection ends, and attaches its session again. Its
// routes are the service.Caller that generated clients take. Loops on their states report a
// gap and go on. No call is ever repeated: one that was in flight fails with [ErrOutcomeUnknown].
package reconnect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"sync"
	"time"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/pi"
)

// defaultDialTimeout is the default of Limits.HandshakeTimeout.
const defaultDialTimeout = 5 * time.Second

// A Config says how to connect. Dial and ServerID are required.
type Config struct {
	// Dial opens the transport, each time anew. ctx bounds only the dialling, to Limits.HandshakeTimeout.
	Dial func(ctx context.Context) (net.Conn, error)
	// ServerID is the server that must answer every time, or pi.AnyServer.
	ServerID piv8.ServerID
	// Limits bound each connection.
	Limits pi.Limits

	// MinWait and MaxWait bound the wait before the next dial, which doubles with each failure.
	// Chance takes up to half off each wait. The defaults are 100 ms and 10 s.
	MinWait, MaxWait time.Duration
	// Retry says whether to dial again after err has ended a connection or an attempt.
	// Otherwise the client ends with err. The default is [Passing].
	Retry func(err error) bool
	// OnState, if set, is told each new state in order. It must not block or close the client.
	OnState func(State)
}

// Passing reports false where the wrong server has answered, or has refused the
// client's version or credentials. For any other error dialling again may help.
func Passing(err error) bool {
	return !errors.Is(err, pi.CodeWrongServer) && !errors.Is(err, pi.CodeVersion) && !errors.Is(err, pi.CodeUnauthenticated)
}

// A Client keeps a connection to one server. It is safe for concurrent use.
type Client struct {
	config      Config
	dialTimeout time.Duration
	server      *Route
	ctx         context.Context // its cause is the client's error
	cancel      context.CancelCauseFunc
	done        chan struct{}
	routing     chan struct{} // held by whoever attaches or detaches

	mu      sync.Mutex
	state   State
	session *Route        // to attach on each connection, or nil
	changed chan struct{} // closed and replaced when a route changes
}

// New starts a client, which dials in the background until it is closed. It fails only for a bad config.
func New(config Config) (*Client, error) {
	config.MinWait = cmp.Or(config.MinWait, min(100*time.Millisecond, cmp.Or(config.MaxWait, time.Hour)))
	config.MaxWait = cmp.Or(config.MaxWait, max(10*time.Second, config.MinWait))
	switch {
	case config.Dial == nil:
		return nil, errors.New("reconnect: Config.Dial is nil")
	case config.MinWait < 0 || config.MaxWait < config.MinWait:
		return nil, fmt.Errorf("reconnect: the wait cannot be from %v to %v", config.MinWait, config.MaxWait)
	case config.Retry == nil:
		config.Retry = Passing
	}
	if err := (pi.ClientConfig{ServerID: config.ServerID, Limits: config.Limits}).Check(); err != nil {
		return nil, err
	}
	c := &Client{
		config: config, dialTimeout: cmp.Or(config.Limits.HandshakeTimeout, defaultDialTimeout),
		done: make(chan struct{}), routing: make(chan struct{}, 1), changed: make(chan struct{}),
		state: State{Phase: Connecting},
	}
	c.server = &Route{client: c}
	c.ctx, c.cancel = context.WithCancelCause(context.Background())
	go c.run()
	return c, nil
}

// Server returns the route to the server's own services.
func (c *Client) Server() *Route { return c.server }

// Ready waits until the client is connected. It fails with [Client.Err], or
// with an error that wraps ctx.Err() and says why the client is not connected.
func (c *Client) Ready(ctx context.Context) error {
	_, err := c.server.await(ctx)
	return err
}

// State returns how things stand.
func (c *Client) State() State {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

// Done returns a channel that is closed when the client has ended for good.
func (c *Client) Done() <-chan struct{} { return c.ctx.Done() }

// Err returns nil until the client has ended, and then an error that matches
// pi.ErrClosed and wraps the reason for which Config.Retry gave up, if it did.
func (c *Client) Err() error { return context.Cause(c.ctx) }

// Close ends the client, its calls and its loops, and waits as pi.Client.Close does. It always returns nil.
func (c *Client) Close() error {
	c.cancel(pi.ErrClosed)
	<-c.done
	return nil
}

// run is the client's life.
func (c *Client) run() {
	defer close(c.done)
	pace := c.newBackoff()
	for state := (State{}); ; {
		c.enter(State{Phase: Connecting, Failures: state.Failures, Err: state.Err})
		conn, err := c.connect()
		if err == nil {
			began := time.Now()
			if err, state.Failures = c.hold(conn), 0; time.Since(began) >= steadyTime {
				pace = c.newBackoff()
			}
		} else {
			state.Failures++
		}
		if c.ctx.Err() == nil && !c.config.Retry(err) {
			c.cancel(fmt.Errorf("%w: %w", pi.ErrClosed, err))
		}
		if c.ctx.Err() == nil {
			state.Phase, state.Err, state.Wait = Waiting, err, pace.next()
			c.enter(state)
		}
		if !sleep(state.Wait, c.ctx.Done()) {
			c.enter(State{Phase: Closed, Failures: state.Failures, Err: c.Err()})
			return
		}
	}
}

// steadyTime is how long a connection must last for the wait to start over.
// A server that drops each one at once is thus not dialled any faster than one that is down.
const steadyTime = time.Second

func (c *Client) connect() (*pi.Client, error) {
	dialling, cancel := context.WithTimeout(c.ctx, c.dialTimeout)
	defer cancel()
	conn, err := c.config.Dial(dialling)
	if err != nil {
		return nil, err
	}
	return pi.NewClient(c.ctx, conn, pi.ClientConfig{ServerID: c.config.ServerID, Limits: c.config.Limits})
}

// hold puts the routes on conn, and returns why that has ended.
func (c *Client) hold(conn *pi.Client) error {
	defer conn.Close()
	defer context.AfterFunc(c.ctx, func() { _ = conn.Close() })()
	attached := c.attachAgain(conn)
	if conn.Err() != nil {
		return conn.Err()
	}
	c.change(func() {
		c.server.live, c.state = newLink(conn.Server()), State{Phase: Connected, ServerID: conn.ServerID()}
	})
	c.notify(c.State())
	for pace := c.newBackoff(); !attached && sleep(pace.next(), conn.Done()); {
		attached = c.attachAgain(conn)
	}
	<-conn.Done()
	return conn.Err()
}

func (c *Client) enter(state State) {
	c.change(func() { c.state = state })
	c.notify(state)
}

func (c *Client) notify(state State) {
	if c.config.OnState != nil {
		c.config.OnState(state)
	}
}

// change runs edit with c.mu held, and wakes those who wait for a route.
func (c *Client) change(edit func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	edit()
	close(c.changed)
	c.changed = make(chan struct{})
}

type backoff struct{ wait, most time.Duration }

func (c *Client) newBackoff() backoff { return backoff{c.config.MinWait, c.config.MaxWait} }

func (b *backoff) next() time.Duration {
	wait := b.wait
	b.wait += min(wait, b.most-wait)
	return wait - rand.N(wait/2+1)
}

// sleep reports false if done is closed, now or before d has passed.
func sleep(d time.Duration, done <-chan struct{}) bool {
	select {
	case <-time.After(d):
	case <-done:
	}
	select {
	case <-done:
		return false
	default:
		return true
	}
}
