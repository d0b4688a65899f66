package wire

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"

	"github.com/protogen/protogen/runtime/internal/engine"
)

const (
	headerSize = 4
	// chunkSize is the most memory that is taken at a time, and the most kept between frames.
	chunkSize = 64 << 10
)

// A splitter cuts a stream into payloads, which it lends until its next use.
type splitter struct {
	limits *engine.Options
	err    *Error

	header [headerSize]byte
	filled int      // bytes of header
	have   int      // bytes of payload
	full   [][]byte // whole chunks of the payload so far
	tail   []byte   // the rest of it

	frames int64 // begun so far
	start  int64 // of the latest frame
	next   int64 // where the frame after it starts
}

func newSplitter(base *engine.Options, options []Option) splitter {
	limits, err := withOptions(base, options)
	return splitter{limits: limits, err: err}
}

// fail ends the stream for good with err, placed in the latest frame.
func (s *splitter) fail(err *Error) {
	err.Frame, err.FrameOffset = s.frames, s.start
	s.err, s.full, s.tail = err, nil, nil
}

func (s *splitter) error() error {
	if s.err == nil {
		return nil
	}
	return s.err
}

// cut takes bytes from *chunk until a payload is whole or none are left.
func (s *splitter) cut(chunk *[]byte) (payload []byte, ok bool) {
	if s.err != nil || len(*chunk) == 0 {
		return nil, false
	}
	if s.filled == 0 {
		s.frames, s.start = s.frames+1, s.next
	}
	n := copy(s.header[s.filled:], *chunk)
	if s.filled, *chunk = s.filled+n, (*chunk)[n:]; s.filled < headerSize {
		return nil, false
	}
	length := binary.BigEndian.Uint32(s.header[:])
	if length > s.limits.MaxBytes || uint64(length) > math.MaxInt {
		s.fail(errorf(ErrLimit, "frame length %d exceeds the limit of %d", length, s.limits.MaxBytes))
		return nil, false
	}
	n = min(int(length)-s.have, len(*chunk))
	payload, *chunk = (*chunk)[:n], (*chunk)[n:]
	if n < int(length) {
		if s.store(payload); s.have < int(length) {
			return nil, false
		}
		if payload = s.tail; s.full != nil {
			payload = bytes.Join(append(s.full, s.tail), nil)
		}
	}
	s.filled, s.have, s.full, s.tail = 0, 0, nil, s.tail[:0]
	s.next += headerSize + int64(length)
	return payload, true
}

// store keeps part of a payload, taking memory only for bytes that have come.
func (s *splitter) store(part []byte) {
	s.have += len(part)
	for len(part) > 0 {
		if len(s.tail) == chunkSize {
			s.full, s.tail = append(s.full, s.tail), make([]byte, 0, chunkSize)
		}
		n := min(len(part), chunkSize-len(s.tail))
		if need := len(s.tail) + n; need > cap(s.tail) {
			s.tail = append(make([]byte, 0, min(2*need, chunkSize)), s.tail...)
		}
		s.tail, part = append(s.tail, part[:n]...), part[n:]
	}
}

func (s *splitter) end() error {
	switch {
	case s.err != nil:
	case s.filled > 0:
		s.fail(errorf(ErrTruncated, "truncated frame at end of stream"))
	default:
		s.err, s.tail = errorf(ErrEnded, "stream has ended"), nil
		return nil
	}
	return s.err
}

// A puller feeds a splitter from a reader.
type puller struct {
	splitter
	source  io.Reader
	buffer  []byte
	unread  []byte
	readErr error // came with the unread bytes
}

// The read buffer starts small, for idle connections, and doubles while reads fill it.
const (
	firstReadSize  = 1 << 10
	mostEmptyReads = 100
)

func (p *puller) pull() ([]byte, error) {
	for empty := 0; empty < mostEmptyReads; {
		if payload, ok := p.cut(&p.unread); ok {
			return payload, nil
		}
		if p.err != nil {
			return nil, p.err
		}
		if err := p.readErr; err != nil {
			if err == io.EOF && p.filled > 0 { //nolint:errorlint // readers return io.EOF itself
				return nil, p.end()
			}
			p.readErr = nil
			return nil, err
		}
		if len(p.buffer) == cap(p.buffer) && len(p.buffer) < chunkSize {
			p.buffer = make([]byte, max(2*len(p.buffer), firstReadSize))
		}
		var n int
		n, p.readErr = p.source.Read(p.buffer[:cap(p.buffer)])
		p.buffer = p.buffer[:n]
		if p.unread = p.buffer; n == 0 && p.readErr == nil {
			empty++
		} else {
			empty = 0
		}
	}
	return nil, io.ErrNoProgress
}

// A pusher writes whole frames, each with one Write.
type pusher struct {
	sink   io.Writer
	limits *engine.Options
	buffer []byte
	err    error
}

func newPusher(w io.Writer, base *engine.Options, options []Option) pusher {
	limits, err := withOptions(base, options)
	if err != nil {
		return pusher{err: err}
	}
	return pusher{sink: w, limits: limits}
}

// push writes frame. After a failed write the peer may hold part of a frame, so no other may follow.
func (p *pusher) push(frame []byte) error {
	if cap(frame) <= chunkSize {
		p.buffer = frame
	}
	n, err := p.sink.Write(frame)
	if p.err = err; err == nil && n < len(frame) {
		p.err = io.ErrShortWrite
	}
	return p.err
}

// sealFrame fills in the header that starts at frame[at].
func sealFrame(frame []byte, at int) []byte {
	binary.BigEndian.PutUint32(frame[at:], uint32(len(frame)-at-headerSize))
	return frame
}
