// Package sse reads and writes server-sent events, by the rules of the HTML standard.
package sse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// An Event is one that has data. Its fields are valid until the next is read.
type Event struct {
	// Name is empty for an event that has none. ID is the last one that the stream has set.
	Name, ID, Retry []byte
	Data            []byte
}

// The errors of a Reader, besides those of its source.
var (
	ErrTooLong = errors.New("an event is longer than the limit")
	ErrCut     = errors.New("the stream ends inside an event")
)

// A Reader reads events as they come.
type Reader struct {
	source *bufio.Reader
	limit  int
	event  Event
	line   []byte
	// afterCR is set where the last line has ended in CR, so that an LF is no line of its own.
	started, afterCR bool
}

// NewReader returns a reader that refuses an event, or a line, of more than limit bytes.
func NewReader(source io.Reader, limit int) *Reader {
	return &Reader{source: bufio.NewReaderSize(source, 16<<10), limit: limit}
}

// Next returns the next event, or io.EOF where the stream has ended between two.
func (r *Reader) Next() (*Event, error) {
	e := &r.event
	e.Name, e.Retry, e.Data = e.Name[:0], e.Retry[:0], e.Data[:0]
	for {
		line, err := r.readLine()
		if !r.started {
			r.started, line = true, bytes.TrimPrefix(line, []byte("\ufeff"))
		}
		switch {
		case errors.Is(err, io.EOF) && (len(e.Data)+len(e.Name) > 0 || (len(line) > 0 && line[0] != ':')):
			return nil, ErrCut
		case err != nil:
			return nil, err
		case len(line) == 0 && len(e.Data) > 0:
			e.Data = e.Data[:len(e.Data)-1]
			return e, nil
		case len(line) == 0:
			e.Name, e.Retry = e.Name[:0], e.Retry[:0]
		}
		field, value, _ := bytes.Cut(line, []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); string(field) {
		case "data":
			if len(e.Data)+len(value) > r.limit {
				return nil, ErrTooLong
			}
			e.Data = append(append(e.Data, value...), '\n')
		case "event":
			e.Name = append(e.Name[:0], value...)
		case "id":
			if bytes.IndexByte(value, 0) < 0 {
				e.ID = append(e.ID[:0], value...)
			}
		case "retry":
			if len(bytes.Trim(value, "0123456789")) == 0 {
				e.Retry = append(e.Retry[:0], value...)
			}
		}
	}
}

// readLine returns a line without its end. It never waits for the LF that may follow a CR. With an error, it returns what there was of a line.
func (r *Reader) readLine() ([]byte, error) {
	const longestField = len("retry: ")
	for r.line = r.line[:0]; len(r.line) <= r.limit+longestField; {
		if _, err := r.source.Peek(1); err != nil {
			return r.line, err
		}
		chunk, _ := r.source.Peek(r.source.Buffered())
		if r.afterCR && chunk[0] == '\n' {
			r.afterCR = false
			_, _ = r.source.Discard(1)
			continue
		}
		end := bytes.IndexByte(chunk, '\n')
		if end < 0 {
			end = len(chunk)
		}
		if cr := bytes.IndexByte(chunk[:end], '\r'); cr >= 0 {
			end = cr
		}
		r.afterCR = end < len(chunk) && chunk[end] == '\r'
		_, _ = r.source.Discard(min(end+1, len(chunk)))
		if end < len(chunk) && len(r.line) == 0 {
			return chunk[:end], nil
		}
		if r.line = append(r.line, chunk[:end]...); end < len(chunk) {
			return r.line, nil
		}
	}
	return nil, ErrTooLong
}

// Append appends an event. It reports false where the event cannot be written so that it is read back the same.
func Append(dst []byte, e *Event) ([]byte, bool) {
	for _, field := range []struct {
		name  string
		value []byte
	}{{"event: ", e.Name}, {"id: ", e.ID}, {"retry: ", e.Retry}} {
		if bytes.ContainsAny(field.value, "\r\n\x00") {
			return dst, false
		}
		if len(field.value) > 0 {
			dst = append(append(append(dst, field.name...), field.value...), '\n')
		}
	}
	for line := range bytes.SplitSeq(e.Data, []byte("\n")) {
		dst = append(append(append(dst, "data: "...), line...), '\n')
	}
	return append(dst, '\n'), bytes.IndexByte(e.Data, '\r') < 0
}
