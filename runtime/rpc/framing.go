package rpc

import (
	"bytes"
	"errors"
	"io"
	"strconv"

	"github.com/protogen/protogen/runtime/internal/lines"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/wire"
)

// A framing marks where the messages of a stream begin and end.
type framing interface {
	read(in *lines.Reader, limit int) ([]byte, error)
	// appendStart and appendEnd append what stands before and after a message of size bytes.
	appendStart(dst []byte, size int) []byte
	appendEnd(dst []byte) []byte
}

type lineFraming struct{}

func (lineFraming) read(in *lines.Reader, limit int) ([]byte, error) {
	for {
		line, err := in.Line(limit)
		if errors.Is(err, lines.ErrTooLong) {
			return nil, tooLarge(limit)
		}
		if err != nil || len(rawjson.Trim(line)) > 0 {
			if err == nil && in.Unterminated && !rawjson.Valid(line) {
				return nil, inMessage(io.EOF)
			}
			return line, err
		}
	}
}

func (lineFraming) appendStart(dst []byte, _ int) []byte { return dst }

func (lineFraming) appendEnd(dst []byte) []byte { return append(dst, '\n') }

type headerFraming struct{}

// maxHeaderBytes limits the headers of one message.
const maxHeaderBytes = 8 << 10

func (headerFraming) read(in *lines.Reader, limit int) ([]byte, error) {
	size, err := readHeaders(in)
	if err != nil {
		return nil, err
	}
	if size > int64(limit) {
		return nil, tooLarge(limit)
	}
	body, err := in.Bytes(int(size))
	return body, inMessage(err)
}

// readHeaders returns the Content-Length. It skips blank lines before the headers, and other headers.
func readHeaders(in *lines.Reader) (int64, error) {
	size, taken := int64(-1), 0
	for {
		line, err := in.Line(maxHeaderBytes - taken)
		switch line = rawjson.Trim(line); {
		case errors.Is(err, lines.ErrTooLong):
			return 0, malformed("headers are longer than the limit of %d bytes", maxHeaderBytes)
		case err != nil && taken == 0:
			return 0, err
		case err != nil:
			return 0, inMessage(err)
		case len(line) > 0:
			if size, err = contentLength(line, size); err != nil {
				return 0, err
			}
			taken += len(line)
		case size >= 0:
			return size, nil
		case taken > 0:
			return 0, malformed("message has no Content-Length header")
		}
	}
}

// contentLength returns the length that holds after a header line. size held before it, or is negative.
func contentLength(line []byte, size int64) (int64, error) {
	name, value, ok := bytes.Cut(line, []byte(":"))
	if !ok || bytes.ContainsAny(name, `{["`) {
		return 0, malformed("expected a header such as Content-Length, not %.60q", line)
	}
	if !bytes.EqualFold(rawjson.Trim(name), []byte("Content-Length")) {
		return size, nil
	}
	n, err := strconv.ParseUint(string(rawjson.Trim(value)), 10, 63)
	if err != nil || (size >= 0 && int64(n) != size) {
		return 0, malformed("Content-Length must be one number of bytes, not %.60q", rawjson.Trim(value))
	}
	return int64(n), nil
}

// inMessage is err for a read that has a message's start behind it.
func inMessage(err error) error {
	if errors.Is(err, io.EOF) {
		return &wire.Error{Message: "input ends inside a message", Err: wire.ErrTruncated}
	}
	return err
}

func (headerFraming) appendStart(dst []byte, size int) []byte {
	return append(strconv.AppendInt(append(dst, "Content-Length: "...), int64(size), 10), "\r\n\r\n"...)
}

func (headerFraming) appendEnd(dst []byte) []byte { return dst }
