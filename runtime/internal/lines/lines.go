// Package lines cuts a stream of text into lines and counted bodies, within a limit.
package lines

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

const (
	// A buffer starts at minBuffer and doubles when a read fills it, up to keptBuffer. It grows
	// past that only for one long line, and does not keep that size.
	minBuffer  = 4 << 10
	keptBuffer = 64 << 10
	// maxEmptyReads is how often in a row a source may return nothing, as in package bufio.
	maxEmptyReads = 100
	byteOrderMark = "\ufeff"
)

// ErrTooLong is for a line past the limit.
var ErrTooLong = errors.New("line too long")

// A Reader reads ahead of what it returns, and lends that until its next call.
// After an error of the source other than io.EOF, the call may be made again.
type Reader struct {
	// Source is the stream.
	Source io.Reader
	// Number counts the last line from 1, and Offset is where it starts in the stream.
	Number, Offset int64
	// Unterminated is set once a line has ended with the stream, and not with a line feed.
	Unterminated bool

	buffer  []byte // what has been read, of which buffer[start:] has not been returned
	start   int
	taken   int64 // the offset in the stream of buffer[start]
	waiting error // came with the last bytes
}

// Line returns the next line without its LF or CRLF, which the last line may lack, and the
// first without a byte order mark. At the end of the stream it returns io.EOF.
func (r *Reader) Line(limit int) ([]byte, error) {
	for searched := 0; ; {
		rest := r.buffer[r.start:]
		if at := bytes.IndexByte(rest[searched:], '\n'); at >= 0 {
			return r.line(searched+at+1, limit)
		}
		if searched = len(rest); searched-len(byteOrderMark+"\r") > limit {
			r.Number, r.Offset = r.Number+1, r.taken
			return nil, ErrTooLong
		}
		if err := r.fill(); errors.Is(err, io.EOF) && searched > 0 {
			r.Unterminated = true
			return r.line(searched, limit)
		} else if err != nil {
			return nil, err
		}
	}
}

func (r *Reader) line(size, limit int) ([]byte, error) {
	r.Number, r.Offset = r.Number+1, r.taken
	line := bytes.TrimSuffix(bytes.TrimSuffix(r.take(size), []byte("\n")), []byte("\r"))
	if r.Offset == 0 {
		line = bytes.TrimPrefix(line, []byte(byteOrderMark))
	}
	if len(line) > limit {
		return nil, ErrTooLong
	}
	return line, nil
}

// Bytes returns the next n bytes, or io.EOF where the stream has fewer. Memory is taken as they arrive.
func (r *Reader) Bytes(n int) ([]byte, error) {
	for len(r.buffer)-r.start < n {
		if err := r.fill(); err != nil {
			return nil, err
		}
	}
	return r.take(n), nil
}

func (r *Reader) take(n int) []byte {
	end := r.start + n
	taken := r.buffer[r.start:end:end]
	r.start, r.taken = end, r.taken+int64(n)
	return taken
}

// fill reads at least one more byte.
func (r *Reader) fill() error {
	if err := r.waiting; err != nil {
		if !errors.Is(err, io.EOF) {
			r.waiting = nil
		}
		return err
	}
	r.makeRoom()
	for range maxEmptyReads {
		n, err := r.Source.Read(r.buffer[len(r.buffer):cap(r.buffer)])
		if r.buffer, r.waiting = r.buffer[:len(r.buffer)+n], err; n > 0 {
			return nil
		} else if err != nil {
			return r.fill()
		}
	}
	return io.ErrNoProgress
}

func (r *Reader) makeRoom() {
	rest, size := r.buffer[r.start:], cap(r.buffer)
	switch {
	case len(r.buffer) == size && (size < keptBuffer || len(rest) > size/2):
		r.buffer = append(slices.Grow([]byte(nil), max(2*size, minBuffer)), rest...)
	case size > keptBuffer && len(rest) < keptBuffer/2:
		r.buffer = append(make([]byte, 0, keptBuffer), rest...)
	case r.start > 0:
		r.buffer = append(r.buffer[:0], rest...)
	}
	r.start = 0
}
