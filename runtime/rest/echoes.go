package rest

import (
	"hash/maphash"
	"sync"

	"github.com/protogen/protogen/runtime/internal/engine"
)

// echoes remembers the values that a server has sent against its own document, such as a new value of
// an enum. A request may send those back, although a value that the program has made up is refused.
type echoes struct {
	mu sync.Mutex
	// recent takes the place of older when it is full.
	recent, older map[uint64]bool
}

const mostEchoes = 4096

var echoSeed = maphash.MakeSeed()

// attach has the decoding of responses note such values, and the encoding of requests allow them.
func (e *echoes) attach(requests, responses *engine.Options) {
	report := responses.Report
	responses.Report = new(func(t engine.Toleration) {
		if t.Tag != "" {
			e.add(maphash.String(echoSeed, t.Tag))
		}
		if report != nil {
			(*report)(t)
		}
	})
	if !requests.Forward { // with which the user allows any
		requests.Forward, requests.Echo = true, new(e.has)
	}
}

func (e *echoes) add(hash uint64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.recent) == mostEchoes || e.recent == nil {
		e.recent, e.older = map[uint64]bool{}, e.recent
	}
	e.recent[hash] = true
}

func (e *echoes) has(tag string) bool {
	hash := maphash.String(echoSeed, tag)
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.recent[hash] || e.older[hash]
}
