package wire

import (
	"bytes"
	"io"
)

// A FrameDecoder splits chunks into payloads. A frame is a 4-byte big-endian length
// and then that many bytes. After a failure, or End, every call fails.
type FrameDecoder struct{ splitter splitter }

// NewFrameDecoder returns a decoder. [MaxBytes] is the option that matters to it.
func NewFrameDecoder(options ...Option) *FrameDecoder {
	return &FrameDecoder{newSplitter(narrowDefaults, options)}
}

// Push takes the next bytes and returns the payloads they complete. With an error it
// still returns those before the bad frame.
func (d *FrameDecoder) Push(chunk []byte) ([][]byte, error) {
	var payloads [][]byte
	for {
		payload, ok := d.splitter.cut(&chunk)
		if !ok {
			return payloads, d.splitter.error()
		}
		payloads = append(payloads, bytes.Clone(payload))
	}
}

// End says that the stream is over, and fails where that is inside a frame.
func (d *FrameDecoder) End() error { return d.splitter.end() }

// A FrameReader reads payloads. It reads ahead, so it must be the only user of its source.
type FrameReader struct{ puller puller }

// NewFrameReader returns a reader. [MaxBytes] is the option that matters to it.
func NewFrameReader(r io.Reader, options ...Option) *FrameReader {
	return &FrameReader{puller{splitter: newSplitter(narrowDefaults, options), source: r}}
}

// Read returns the next payload, and io.EOF only between frames.
func (r *FrameReader) Read() ([]byte, error) {
	payload, err := r.puller.pull()
	return bytes.Clone(payload), err
}

// A FrameWriter writes payloads as frames.
type FrameWriter struct{ pusher pusher }

// NewFrameWriter returns a writer. [MaxBytes] is the option that matters to it.
func NewFrameWriter(w io.Writer, options ...Option) *FrameWriter {
	return &FrameWriter{newPusher(w, narrowDefaults, options)}
}

// Write sends one frame with one Write. Once that has failed, so does every later call.
func (w *FrameWriter) Write(payload []byte) error {
	p := &w.pusher
	if p.err != nil {
		return p.err
	}
	if uint64(len(payload)) > uint64(p.limits.MaxBytes) {
		return errorf(ErrLimit, "frame length %d exceeds the limit of %d", len(payload), p.limits.MaxBytes)
	}
	return p.push(sealFrame(append(append(p.buffer[:0], 0, 0, 0, 0), payload...), 0))
}
