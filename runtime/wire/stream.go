package wire

import (
	"io"
	"iter"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A Decoder turns chunks of a framed stream into messages. After a failure, or End,
// every call fails: there is no skipping a bad frame.
type Decoder[T any] struct {
	codec    *core.Codec[T]
	splitter splitter
}

// NewDecoder returns a decoder for one stream.
func (c *Codec[T]) NewDecoder(options ...Option) *Decoder[T] {
	return &Decoder[T]{c.core(), newSplitter(c.limits(), options)}
}

// Push takes the next bytes, which may be reused at once, and returns the messages
// they complete. With an error it still returns those before the bad frame.
func (d *Decoder[T]) Push(chunk []byte) ([]T, error) {
	var messages []T
	for {
		payload, ok := d.splitter.cut(&chunk)
		if !ok {
			return messages, d.splitter.error()
		}
		if v, f := core.Decode(d.codec, core.Borrow(payload), d.splitter.limits); f != nil {
			d.splitter.fail(newError(f))
		} else {
			messages = append(messages, v)
		}
	}
}

// End says that the stream is over, and fails where that is inside a frame.
func (d *Decoder[T]) End() error { return d.splitter.end() }

// A Reader reads framed messages. It reads ahead, so it must be the only user of its source.
type Reader[T any] struct {
	codec  *core.Codec[T]
	puller puller
}

// NewReader returns a reader for one stream.
func (c *Codec[T]) NewReader(r io.Reader, options ...Option) *Reader[T] {
	return &Reader[T]{c.core(), puller{splitter: newSplitter(c.limits(), options), source: r}}
}

// Read returns the next message, and io.EOF only between frames. After an [*Error]
// every call fails. After an error of the source, such as a timeout, Read may be tried again.
func (r *Reader[T]) Read() (v T, _ error) {
	payload, err := r.puller.pull()
	if err != nil {
		return v, err
	}
	v, f := core.Decode(r.codec, core.Borrow(payload), r.puller.limits)
	if f != nil {
		r.puller.fail(newError(f))
	}
	return v, r.puller.error()
}

// All yields each message until the stream ends, and then its error if that is not io.EOF.
func (r *Reader[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for {
			v, err := r.Read()
			if err == io.EOF || !yield(v, err) || err != nil { //nolint:errorlint // Read returns io.EOF itself
				return
			}
		}
	}
}

// A Writer writes messages as frames. It is not safe for concurrent use.
type Writer[T any] struct {
	codec  *core.Codec[T]
	pusher pusher
}

// NewWriter returns a writer for one stream.
func (c *Codec[T]) NewWriter(w io.Writer, options ...Option) *Writer[T] {
	return &Writer[T]{c.core(), newPusher(w, c.limits(), options)}
}

// Write sends v with one Write. An invalid v writes nothing and leaves the stream
// usable. Once the destination has failed, so does every later call.
func (w *Writer[T]) Write(v T) error {
	p := &w.pusher
	if p.err != nil {
		return p.err
	}
	frame, f := core.Encode(w.codec, append(p.buffer[:0], 0, 0, 0, 0), v, p.limits)
	if f != nil {
		return newError(f)
	}
	return p.push(sealFrame(frame, 0))
}
