package wire

import (
	"errors"
	"io"
	"iter"
	"math"

	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/lines"
	"github.com/protogen/protogen/runtime/internal/rawjson"
)

// A LineReader reads JSON Lines: one message on each line. It skips blank lines and a byte
// order mark, and takes CRLF. It reads ahead, so it must be the only user of its source.
type LineReader[T any] struct {
	codec   *Codec[T]
	options []Option
	source  lineSource
}

// NewLineReader returns a reader for one stream. [MaxBytes] also limits the length of a line.
func NewLineReader[T any](codec *Codec[T], r io.Reader, options ...Option) *LineReader[T] {
	return &LineReader[T]{codec, options, newLineSource(r, defaultsOf(codec.Table, codec.options), options)}
}

// Read returns the next message, and io.EOF at the end. An [*Error] has the number of the line
// as its Frame, and the next Read goes on after that line, unless it was too long to read.
func (r *LineReader[T]) Read() (v T, _ error) {
	line, err := r.source.next()
	if err != nil {
		return v, err
	}
	v, err = r.codec.DecodeJSON(line, r.options...)
	return v, r.source.place(err)
}

// All yields each message, or the error of its line, until the stream ends or cannot be read further.
func (r *LineReader[T]) All() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for {
			v, err := r.Read()
			if err == io.EOF || !yield(v, err) || r.source.stopped != nil { //nolint:errorlint // Read returns io.EOF itself
				return
			}
		}
	}
}

// A lineSource is the part of a LineReader that is the same for every type.
type lineSource struct {
	lines   lines.Reader
	limit   int
	stopped error // why the last call gave no line
	final   bool  // and no other will
}

func newLineSource(r io.Reader, base *engine.Options, options []Option) lineSource {
	limits, err := withOptions(base, options)
	if err != nil {
		return lineSource{stopped: err, final: true}
	}
	return lineSource{lines: lines.Reader{Source: r}, limit: int(min(uint64(limits.MaxBytes), math.MaxInt))}
}

func (s *lineSource) next() ([]byte, error) {
	for !s.final {
		line, err := s.lines.Line(s.limit)
		if s.stopped = err; errors.Is(err, lines.ErrTooLong) {
			s.stopped, s.final = s.place(errorf(ErrLimit, "line is longer than the limit of %d bytes", s.limit)), true
		} else if err != nil || len(rawjson.Trim(line)) > 0 {
			return line, err
		}
	}
	return nil, s.stopped
}

// place puts the last line into err, which may be nil.
func (s *lineSource) place(err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Frame, e.FrameOffset = s.lines.Number, s.lines.Offset
	}
	return err
}

// A LineWriter writes JSON Lines. It is not safe for concurrent use.
type LineWriter[T any] struct {
	codec   *Codec[T]
	options []Option
	pusher  pusher
}

// NewLineWriter returns a writer for one stream. [MaxBytes] also limits the length of a line.
func NewLineWriter[T any](codec *Codec[T], w io.Writer, options ...Option) *LineWriter[T] {
	return &LineWriter[T]{codec, options, newPusher(w, defaultsOf(codec.Table, codec.options), options)}
}

// Write sends v and a line feed with one Write. An invalid v writes nothing and leaves the
// stream usable. Once the destination has failed, so does every later call.
func (w *LineWriter[T]) Write(v T) error {
	p := &w.pusher
	if p.err != nil {
		return p.err
	}
	line, err := w.codec.AppendJSON(p.buffer[:0], v, w.options...)
	if err != nil {
		return err
	}
	if uint64(len(line)) > uint64(p.limits.MaxBytes) {
		return errorf(ErrLimit, "line is longer than the limit of %d bytes", p.limits.MaxBytes)
	}
	return p.push(append(line, '\n'))
}
