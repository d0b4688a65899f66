package wire

import (
	"io"
	"iter"

	"github.com/protogen/protogen/runtime/internal/core"
)

// A Decoder turns chunks of a framed stream into messages. After a failure, or End,
// every call fails: there is no skipping a bad frame.
type Decoder[T any] struct {
	decode func(*core.Decoder) T
	frames messageFrames
}

// NewDecoder returns a decoder for one stream.
//
//go:noinline
func (c *Codec[T]) NewDecoder(options ...Option) *Decoder[T] {
	d := &Decoder[T]{decode: c.Impl.Decode}
	d.frames.open(nil, c.Impl.Limits, options)
	return d
}

// Push takes the next bytes, which may be reused at once, and returns the messages
// they complete. With an error it still returns those before the bad frame.
//
//go:noinline
func (d *Decoder[T]) Push(chunk []byte) (messages []T, _ error) {
	for {
		decoder, err := d.frames.startPushed(&chunk)
		if decoder == nil {
			return messages, err
		}
		if v := d.decode(decoder); d.frames.finish(decoder) == nil {
			messages = append(messages, v)
		}
	}
}

// End says that the stream is over, and fails where that is inside a frame.
//
//go:noinline
func (d *Decoder[T]) End() error { return d.frames.end() }

// A Reader reads framed messages. It reads ahead, so it must be the only user of its source.
type Reader[T any] struct {
	decode func(*core.Decoder) T
	frames messageFrames
}

// NewReader returns a reader for one stream.
//
//go:noinline
func (c *Codec[T]) NewReader(r io.Reader, options ...Option) *Reader[T] {
	reader := &Reader[T]{decode: c.Impl.Decode}
	reader.frames.open(r, c.Impl.Limits, options)
	return reader
}

// Read returns the next message, and io.EOF only between frames. After an [*Error]
// every call fails. After an error of the source, such as a timeout, Read may be tried again.
//
//go:noinline
func (r *Reader[T]) Read() (v T, err error) {
	decoder, err := r.frames.startPulled()
	if err == nil {
		v = r.decode(decoder)
		if err = r.frames.finish(decoder); err != nil {
			var zero T
			v = zero
		}
	}
	return v, err
}

// All yields each message until the stream ends, and then its error if that is not io.EOF.
//
//go:noinline
func (r *Reader[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for {
			v, err := r.Read()
			if err != nil && isEOF(err) || !yield(v, err) || err != nil {
				return
			}
		}
	}
}

//go:noinline
func isEOF(err error) bool { return err == io.EOF } //nolint:errorlint // Read returns io.EOF itself

// messageFrames is the part of a Decoder or a Reader that is not generic.
type messageFrames struct{ puller }

//go:noinline
func (m *messageFrames) open(source io.Reader, limits *core.Limits, options []Option) {
	m.splitter, m.source = newSplitter(limits, options), source
}

// startPushed returns a decoder for the next payload that chunk completes, or nil.
func (m *messageFrames) startPushed(chunk *[]byte) (*core.Decoder, error) {
	payload, ok := m.cut(chunk)
	if !ok {
		return nil, m.error()
	}
	return core.Start(core.Borrow(payload), m.limits), nil
}

func (m *messageFrames) startPulled() (*core.Decoder, error) {
	payload, err := m.pull()
	if err != nil {
		return nil, err
	}
	return core.Start(core.Borrow(payload), m.limits), nil
}

// finish ends the stream if d has failed.
func (m *messageFrames) finish(d *core.Decoder) error {
	if f := core.Finish(d); f != nil {
		m.fail(newError(f))
	}
	return m.error()
}

// A Writer writes messages as frames. It is not safe for concurrent use.
type Writer[T any] struct {
	encode func(core.Output, T) ([]byte, *core.Fault)
	frames messagePusher
}

// NewWriter returns a writer for one stream.
//
//go:noinline
func (c *Codec[T]) NewWriter(w io.Writer, options ...Option) *Writer[T] {
	writer := &Writer[T]{encode: c.Impl.Encode}
	writer.frames.open(w, c.Impl.Limits, options)
	return writer
}

// Write sends v with one Write. An invalid v writes nothing and leaves the stream
// usable. Once the destination has failed, so does every later call.
//
//go:noinline
func (w *Writer[T]) Write(v T) error {
	if w.frames.err != nil {
		return w.frames.err
	}
	return w.frames.send(w.encode(w.frames.output(), v))
}

// A messagePusher is the part of a Writer that is not generic.
type messagePusher struct{ pusher }

//go:noinline
func (m *messagePusher) open(sink io.Writer, limits *core.Limits, options []Option) {
	m.pusher = newPusher(sink, limits, options)
}

//go:noinline
func (m *messagePusher) output() core.Output {
	return core.To(append(m.buffer[:0], 0, 0, 0, 0), m.limits)
}

func (m *messagePusher) send(frame []byte, f *core.Fault) error {
	if f != nil {
		return newError(f)
	}
	return m.push(sealFrame(frame, 0))
}
