package rpc

import (
	"fmt"
	"sync"

	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// maxBatch limits the messages of one batch, whose responses are all held until the last.
const maxBatch = 100_000

// A batch collects the responses to an array of messages.
type batch struct {
	mu   sync.Mutex
	due  int // responses, and one while the array is being read
	text []byte
	// answered holds the calls whose responses are in text.
	answered []*incoming
}

func (r *reader) takeBatch(text []byte) (err error) {
	count := 0
	switch valid := rawjson.Elements(text, func([]byte) { count++ }); {
	case !valid:
		r.refuse(notAnObject(text), text, nil)
	case count == 0 || count > maxBatch:
		r.refuse(message{fault: invalidRequest(fmt.Sprintf("a batch must have from 1 to %d messages", maxBatch))}, text, nil)
	default:
		b := &batch{due: 1}
		rawjson.Elements(text, func(element []byte) {
			if err == nil {
				err = r.take(element, b)
			}
		})
		r.reply(nil, b)
	}
	return err
}

// expect counts one more response. b may be nil.
func (b *batch) expect() {
	if b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.due++
	}
}

// collect takes a response that is due, or nil in its place, and the call that it is for, if any. After the last it
// returns what is to be sent, if anything. A result that would take the whole past limit gives way to an error.
func (b *batch) collect(m *message, in *incoming, l *layout, limit int) *message {
	b.mu.Lock()
	defer b.mu.Unlock()
	if m != nil {
		if len(b.text)+m.size() > limit && len(m.body) > envelopeBytes {
			*m = l.failed(m.id, m.method, &Error{Code: CodeInternal, Message: "the responses to the batch are too large"})
		}
		if b.text = append(append(l.appendHead(append(b.text, ','), m, 0), m.body...), '}'); in != nil {
			b.answered = append(b.answered, in)
		}
	}
	if b.due--; b.due > 0 || b.text == nil {
		return nil
	}
	b.text[0] = '['
	return &message{kind: enveloped, body: append(b.text, ']')}
}
