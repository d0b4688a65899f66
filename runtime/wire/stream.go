package wire

import (
	"io"
	"iter"

	"github.com/protogen/protogen/runtime/internal/core"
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
	d.frames.open(c, nil, options)
	return d
}

// Push takes the next bytes, which may be reused at once, and returns the messages
// they complete. With an error it still returns those before the bad frame.
//
//go:noinline
func (d *Decoder[T]) Push(chunk []byte) (messages []T, err error) {
	err = d.frames.push(&messages, chunk)
	return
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
	reader.frames.open(c, r, options)
	return reader
}

// Read returns the next message, and io.EOF only between frames. After an [*Error]
// every call fails. After an error of the source, such as a timeout, Read may be tried again.
//
//go:noinline
func (r *Reader[T]) Read() (v T, err error) {
	err = r.frames.read(&v)
	return
}

// All yields each message until the stream ends, and then its error if that is not io.EOF.
//
//go:noinline
func (r *Reader[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var (
			v   T
			err error
		)
		for r.frames.next(&v, &err) && yield(v, err) {
		}
	}
}

// messageFrames is the part of a Decoder or a Reader that is not generic. Each v is a *T.
type messageFrames struct {
	puller
	codec *core.Codec
}

//go:noinline
func (m *messageFrames) open(codec any, source io.Reader, options []Option) {
	m.codec = core.CodecOf(codec)
	m.splitter, m.source = newSplitter(m.codec.Limits, options), source
}

// push appends to messages, a *[]T, those that chunk completes.
func (m *messageFrames) push(messages any, chunk []byte) error {
	for {
		payload, ok := m.cut(&chunk)
		if !ok || !core.DecodeOnto(messages, func(v any) bool { return m.decode(v, payload) == nil }) {
			return m.error()
		}
	}
}

//go:noinline
func (m *messageFrames) read(v any) error {
	payload, err := m.pull()
	if err != nil {
		return err
	}
	return m.decode(v, payload)
}

// next replaces v and *err with the outcome of a read, and reports whether All is to yield them.
func (m *messageFrames) next(v any, err *error) bool {
	if *err != nil {
		return false
	}
	core.SetZero(v)
	*err = m.read(v)
	return *err != io.EOF //nolint:errorlint // read returns io.EOF itself
}

// decode ends the stream if payload is bad.
func (m *messageFrames) decode(v any, payload []byte) error {
	if f := m.codec.DecodeCBOR(v, core.Borrow(payload), m.limits); f != nil {
		m.fail(newError(f))
	}
	return m.error()
}

// A Writer writes messages as frames. It is not safe for concurrent use.
type Writer[T any] struct {
	_      [0]*T
	frames messagePusher
}

// NewWriter returns a writer for one stream.
//
//go:noinline
func (c *Codec[T]) NewWriter(w io.Writer, options ...Option) *Writer[T] {
	writer := new(Writer[T])
	writer.frames.open(c, w, options)
	return writer
}

// Write sends v with one Write. An invalid v writes nothing and leaves the stream
// usable. Once the destination has failed, so does every later call.
//
//go:noinline
func (w *Writer[T]) Write(v T) error { return w.frames.write(&v) }

// A messagePusher is the part of a Writer that is not generic.
type messagePusher struct {
	pusher
	codec *core.Codec
}

//go:noinline
func (m *messagePusher) open(codec any, sink io.Writer, options []Option) {
	m.codec = core.CodecOf(codec)
	m.pusher = newPusher(sink, m.codec.Limits, options)
}

func (m *messagePusher) write(v any) error {
	if m.err != nil {
		return m.err
	}
	frame, f := m.codec.AppendCBOR(append(m.buffer[:0], 0, 0, 0, 0), v, m.limits)
	if f != nil {
		return newError(f)
	}
	return m.push(sealFrame(frame, 0))
}
