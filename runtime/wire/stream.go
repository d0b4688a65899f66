package wire

import (
	"cmp"
	"io"
	"iter"

	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/mem"
)

// A Decoder turns chunks of a framed stream into messages. After a failure, or End,
// every call fails: there is no skipping a bad frame.
type Decoder[T any] struct {
	_      [0]*T // so that it converts to no other Decoder
	frames messageFrames
}

// NewDecoder returns a decoder for one stream.
//
//go:noinline
func (c *Codec[T]) NewDecoder(options ...Option) *Decoder[T] {
	d := new(Decoder[T])
	d.frames.open(c.Table, c.options, nil, options)
	return d
}

// Push takes the next bytes, which may be reused at once, and returns the messages
// they complete. With an error it still returns those before the bad frame.
//
//go:noinline
func (d *Decoder[T]) Push(chunk []byte) (messages []T, err error) {
	for decoded := d.frames.push(&chunk); decoded != nil; decoded = d.frames.push(&chunk) {
		messages = append(messages, make([]T, 1)...)
		take(decoded, &messages[len(messages)-1])
	}
	return messages, d.frames.error()
}

// End says that the stream is over, and fails where that is inside a frame.
//
//go:noinline
func (d *Decoder[T]) End() error { return d.frames.end() }

// A Reader reads framed messages. It reads ahead, so it must be the only user of its source.
type Reader[T any] struct {
	_      [0]*T
	frames messageFrames
}

// NewReader returns a reader for one stream.
//
//go:noinline
func (c *Codec[T]) NewReader(r io.Reader, options ...Option) *Reader[T] {
	reader := new(Reader[T])
	reader.frames.open(c.Table, c.options, r, options)
	return reader
}

// Read returns the next message, and io.EOF only between frames. After an [*Error]
// every call fails. After an error of the source, such as a timeout, Read may be tried again.
//
//go:noinline
func (r *Reader[T]) Read() (v T, err error) {
	d, err := r.frames.read()
	if err == nil {
		take(d, &v)
	}
	return
}

// All yields each message until the stream ends, and then its error if that is not io.EOF.
//
//go:noinline
func (r *Reader[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for {
			if v, err := r.Read(); err == io.EOF || !yield(v, err) || err != nil { //nolint:errorlint // Read returns io.EOF itself
				return
			}
		}
	}
}

// messageFrames is the part of a Decoder or a Reader that is not generic. A decoder that it returns holds a message.
type messageFrames struct {
	puller
	table *engine.Table
}

//go:noinline
func (m *messageFrames) open(t *engine.Table, base *engine.Options, source io.Reader, options []Option) {
	m.table, m.splitter, m.source = t, newSplitter(defaultsOf(t, base), options), source
}

// push takes bytes from chunk until a message is whole, and returns nil where none is.
//
//go:noinline
func (m *messageFrames) push(chunk *[]byte) *engine.Decoder {
	if payload, ok := m.cut(chunk); ok {
		return m.decode(payload)
	}
	return nil
}

//go:noinline
func (m *messageFrames) read() (*engine.Decoder, error) {
	payload, err := m.pull()
	if err != nil {
		return nil, err
	}
	d := m.decode(payload)
	return d, m.error()
}

// decode ends the stream and returns nil if payload is bad.
func (m *messageFrames) decode(payload []byte) *engine.Decoder {
	d := engine.NewDecoder(m.table, m.limits)
	if f := d.CBOR(mem.Borrow(payload)); f != nil {
		d.Release()
		m.fail(newError(f))
		return nil
	}
	return d
}

// A Writer writes messages as frames. It is not safe for concurrent use.
type Writer[T any] struct {
	codec  *Codec[T]
	pusher pusher
}

// NewWriter returns a writer for one stream.
//
//go:noinline
func (c *Codec[T]) NewWriter(w io.Writer, options ...Option) *Writer[T] {
	writer := &Writer[T]{codec: c.With(options...)}
	writer.pusher.open(w, writer.codec.options)
	return writer
}

// Write sends v with one Write. An invalid v writes nothing and leaves the stream
// usable. Once the destination has failed, so does every later call.
//
//go:noinline
func (w *Writer[T]) Write(v T) error {
	return w.pusher.pushFrame(w.codec.AppendFrame(w.pusher.buffer[:0], v))
}

//go:noinline
func (p *pusher) open(sink io.Writer, options *engine.Options) { *p = newPusher(sink, options, nil) }

// pushFrame writes a frame, unless making it has failed with err.
//
//go:noinline
func (p *pusher) pushFrame(frame []byte, err error) error {
	if p.err != nil || err != nil {
		return cmp.Or(p.err, err)
	}
	return p.push(frame)
}
