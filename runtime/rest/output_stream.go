package rest

import (
	"errors"
	"fmt"
	"iter"
	"net/http"
	"sync"
	"time"

	"github.com/protogen/protogen/runtime/impl/reststubs"
)

// A stream's response begins with its first item, so that an error before that still gets its status. If no item has
// come after firstItemWait, it begins without one. A stream of events then has a comment after each quiet keepAlive.
const (
	firstItemWait = 200 * time.Millisecond
	keepAlive     = 15 * time.Second
	// writeTimeout is how long a client may take to read one item.
	writeTimeout = time.Minute
)

// A streamWriter is shared by a handler and its timer.
type streamWriter struct {
	*exchange
	declared *reststubs.Response
	control  *http.ResponseController

	mu    sync.Mutex
	timer *time.Timer
	ended bool
}

// writeStream sends each item as it comes.
func (x *exchange) writeStream(items iter.Seq2[any, error]) error {
	w := &streamWriter{exchange: x, declared: x.route.Operation.Stream, control: http.NewResponseController(x.w)}
	w.mu.Lock()
	w.timer = time.AfterFunc(firstItemWait, w.tick)
	w.mu.Unlock()
	defer w.stop()
	var text, framed []byte
	for item, err := range items {
		if err != nil {
			return err
		}
		if text, err = encode(text[:0], w.declared.Body.Table, reststubs.JSON, item, &x.responses); err == nil {
			framed, err = appendItem(framed[:0], text, &w.declared.Body)
		}
		if err != nil {
			return fmt.Errorf("invalid item: %v", err) //nolint:errorlint // it must not be taken for a fault of the request
		}
		if err := w.write(framed); err != nil || x.r.Method == http.MethodHead {
			return err
		}
	}
	return w.write(nil)
}

func (w *streamWriter) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ended = true
	w.timer.Stop()
}

func (w *streamWriter) tick() {
	var comment []byte
	w.mu.Lock()
	if w.status != 0 && w.declared.Body.Encoding != reststubs.Lines {
		comment = []byte(":\n\n")
	}
	w.mu.Unlock()
	_ = w.write(comment) // the handler's context ends if the client has left
}

func (w *streamWriter) write(data []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ended {
		return nil
	}
	if w.status == 0 {
		w.w.Header().Set("Content-Type", mediaTypeOf(&w.declared.Body))
		w.w.Header().Set("Cache-Control", "no-cache")
		w.writeHeader(w.statusOf(w.declared))
	}
	w.timer.Reset(keepAlive)
	_ = w.control.SetWriteDeadline(time.Now().Add(writeTimeout)) // not every ResponseWriter has one
	defer w.control.SetWriteDeadline(time.Time{})                //nolint:errcheck // nor can every one clear it
	if _, err := w.w.Write(data); err != nil {
		return err
	}
	if err := w.control.Flush(); !errors.Is(err, http.ErrNotSupported) {
		return err
	}
	return nil
}
