package rpc

import (
	"sync"
	"time"
)

// A turn is the time during which a message of the peer's holds back later ones. See the package's documentation.
type turn struct {
	// in is nil for the turn of a Hold.
	in *incoming
	// exclusive is set on a notification and a Hold, which all later messages wait for.
	exclusive bool
	// concurrent is set where the turn ends as it starts.
	concurrent bool

	// The mutex of turns guards the rest.
	number int64
	// begun is set once the handler may run. counted is set once all earlier turns have begun too.
	begun, counted, ended bool
	// blocking counts the looks at which it held others up.
	blocking int
	links    [2]struct{ previous, next *turn }
}

// A chain is a doubly linked list of turns, which uses one of their links.
type chain struct {
	link        int
	first, last *turn
}

func (c *chain) add(t *turn) {
	if t.links[c.link].previous = c.last; c.last == nil {
		c.first = t
	} else {
		c.last.links[c.link].next = t
	}
	c.last = t
}

func (c *chain) remove(t *turn) {
	at := &t.links[c.link]
	if at.previous == nil {
		c.first = at.next
	} else {
		at.previous.links[c.link].next = at.next
	}
	if at.next == nil {
		c.last = at.previous
	} else {
		at.next.links[c.link].previous = at.previous
	}
	at.previous, at.next = nil, nil
}

// A heldResponse waits for the exclusive turns up to a number.
type heldResponse struct {
	after   int64
	done    chan<- outcome
	outcome outcome
}

// turns starts the peer's messages in the order of the wire.
type turns struct {
	sequential bool
	// start hands a message to a goroutine. It must not wait. complain is told of a turn that holds others up for long.
	start, complain func(*incoming)

	mu sync.Mutex
	// all holds the turns that have not ended, and exclusives the exclusive ones among them.
	all, exclusives chain
	// next is the first turn that is not counted.
	next   *turn
	number int64
	// These count the turns before next.
	numExclusive, numShared int
	responses               []heldResponse
	closed                  bool
	watch                   *time.Timer // nil while nothing waits
}

const (
	// slowTurn is how long a turn may hold others up before that is logged.
	slowTurn     = 5 * time.Second
	lookInterval = 250 * time.Millisecond
)

// add puts t at the end of the line. With atOnce it begins whatever came before it.
func (s *turns) add(t *turn, atOnce bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.number++
	t.number = s.number
	if s.all.add(t); t.exclusive {
		s.exclusives.add(t)
	}
	if s.next == nil {
		s.next = t
	}
	if atOnce {
		s.begin(t)
	}
	s.advance()
}

// end ends t, unless it has ended already, and reports whether it did.
func (s *turns) end(t *turn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.ended {
		return false
	}
	s.remove(t)
	s.advance()
	return true
}

// withdraw takes t out of the line if it has not begun, and reports whether it did.
func (s *turns) withdraw(t *turn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.begun || t.ended {
		return false
	}
	s.remove(t)
	s.advance()
	return true
}

func (s *turns) isOver(t *turn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return t.ended
}

// deliver sends o to done, which has room, once the exclusive turns so far have ended.
func (s *turns) deliver(done chan<- outcome, o outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.responses = append(s.responses, heldResponse{s.number, done, o})
	s.advance()
}

// close lets everything go ahead, for a connection that runs no more handlers.
func (s *turns) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.advance()
}

// The methods below need s.mu.

func (s *turns) begin(t *turn) {
	if t.begun = true; t.concurrent {
		s.remove(t)
	}
	if t.in != nil {
		s.start(t.in)
	}
}

func (s *turns) remove(t *turn) {
	if s.next == t {
		s.next = t.links[s.all.link].next
	}
	if s.all.remove(t); t.exclusive {
		s.exclusives.remove(t)
	}
	if t.ended = true; t.counted {
		*s.counter(t)--
	}
}

func (s *turns) counter(t *turn) *int {
	if t.exclusive {
		return &s.numExclusive
	}
	return &s.numShared
}

// advance starts all that may start, and delivers the responses that need not wait any more.
func (s *turns) advance() {
	for t := s.next; t != nil; t = s.next {
		if !t.begun {
			if !s.closed && (s.numExclusive > 0 || s.numShared > 0 && (t.exclusive || s.sequential)) {
				break
			}
			s.begin(t)
		}
		if !t.ended {
			t.counted, s.next = true, t.links[s.all.link].next
			*s.counter(t)++
		}
	}
	for len(s.responses) > 0 && (s.closed || s.exclusives.first == nil || s.exclusives.first.number > s.responses[0].after) {
		s.responses[0].done <- s.responses[0].outcome
		if s.responses[0] = (heldResponse{}); len(s.responses) == 1 {
			s.responses = s.responses[:0] // which keeps its room for the next
		} else {
			s.responses = s.responses[1:]
		}
	}
	if s.watch == nil && s.anyWaits() {
		s.watch = time.AfterFunc(lookInterval, s.look)
	}
}

func (s *turns) anyWaits() bool { return s.next != nil || len(s.responses) > 0 }

// look runs now and then while anything waits. It only logs: no order depends on it.
func (s *turns) look() {
	s.mu.Lock()
	if !s.anyWaits() {
		s.watch = nil
		s.mu.Unlock()
		return
	}
	blocker := s.exclusives.first
	if blocker == nil || !blocker.counted && s.next != nil {
		blocker = s.all.first
	}
	blocker.blocking++
	slow := blocker.blocking == int(slowTurn/lookInterval)
	if blocker.blocking < int(slowTurn/lookInterval) {
		s.watch.Reset(lookInterval)
	} else {
		s.watch = nil // until something changes
	}
	s.mu.Unlock()
	if slow {
		s.complain(blocker.in)
	}
}
