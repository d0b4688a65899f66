package pi

import "sync"

// A runner starts a connection's calls in order, and none waits for another to end.
// A goroutine that has ended one call takes the next, which spares a burst of quick calls
// a new goroutine and a stack to grow for each. An idle runner has no goroutine.
type runner struct {
	mu          sync.Mutex
	first, last *Request // linked by next
	// spare is set while a goroutine is on its way to the queue. That is always so unless the queue is empty.
	spare bool
}

func (r *runner) add(req *Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.first == nil {
		r.first = req
	} else {
		r.last.next = req
	}
	r.last = req
	r.sendSpare()
}

func (r *runner) sendSpare() {
	if !r.spare {
		r.spare = true
		go r.work()
	}
}

func (r *runner) work() {
	for req := r.take(true); req != nil; req = r.take(false) {
		req.Conn.run(req)
	}
}

// take returns the next call or nil. arriving is set for the spare goroutine.
func (r *runner) take(arriving bool) *Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.spare = r.spare && !arriving
	req := r.first
	if req == nil {
		return nil
	}
	if r.first, req.next = req.next, nil; r.first == nil {
		r.last = nil
	} else {
		r.sendSpare()
	}
	return req
}
