package main

import (
	"bufio"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/command/cli"
	"github.com/protogen/protogen/runtime/wire"
)

func init() {
	program.Add(cli.Command{
		Name:    "encode",
		Usage:   "-from client|server [flags] [FILE]",
		Summary: "turn JSON messages into a stream of frames",
		Help: `Encode reads JSON messages from FILE or standard input, one a line or spread over several,
checks each against the protocol, and writes it as a frame with its keys in the order given.
At a bad message it stops, names the line and the cause, and exits with status 1.`,
		Example: `echo '{"type":"hello","version":8}' | pictl encode -from client > hello.bin`,
		Setup:   func(flags *flag.FlagSet) cli.Run { return streamFlags(flags, encodeStream) },
	})
}

func encodeStream(d dialect, in io.Reader, out io.Writer) error {
	limit := wire.MaxBytes(d.maxFrame)
	frames := wire.NewFrameWriter(out, limit)
	// JSON takes up to six bytes for one of CBOR, and more with indentation.
	messages := newJSONStream(in, 8*d.maxFrame+1<<20)
	var payload []byte
	for {
		text, err := messages.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		var message wire.Value
		if err == nil {
			message, err = wire.ParseJSON(text, limit, wire.WideNumbers(false))
		}
		if err == nil {
			payload = message.AppendCBOR(payload[:0])
			err = d.check(payload, limit)
		}
		if errors.As(err, new(*wire.Error)) || errors.Is(err, errBadJSON) {
			return cli.Findings(fmt.Errorf("line %d: %w", messages.line, err))
		}
		if err == nil {
			err = frames.Write(payload)
		}
		if err != nil {
			return err
		}
	}
}

var errBadJSON = errors.New("cannot read the message as UTF-8 JSON")

// A jsonStream splits text into JSON values of bounded size, and knows their lines.
type jsonStream struct {
	// line is where the latest value starts, or would have.
	line int

	in       *bufio.Reader
	decoder  *jsontext.Decoder
	newlines int   // in all that the decoder was given
	given    int64 // bytes of that
	most     int64
}

func newJSONStream(in io.Reader, most int64) *jsonStream {
	s := &jsonStream{in: bufio.NewReader(in), most: most}
	s.decoder = jsontext.NewDecoder(s, jsontext.AllowDuplicateNames(true)) // wire.ParseJSON reports those, with a path
	return s
}

// Read feeds the decoder. It gives little at a time, which keeps counting the unread lines cheap.
func (s *jsonStream) Read(p []byte) (int, error) {
	if s.given == 0 {
		if r, _, err := s.in.ReadRune(); err != nil {
			return 0, err
		} else if r != '\ufeff' {
			_ = s.in.UnreadRune() // it cannot fail right after ReadRune
		}
	}
	pending := s.given - s.decoder.InputOffset()
	if pending > s.most {
		return 0, fmt.Errorf("%w: it is longer than %d bytes", errBadJSON, s.most)
	}
	n, err := s.in.Read(p[:min(len(p), 4096)])
	s.given += int64(n)
	s.newlines += bytes.Count(p[:n], []byte("\n"))
	return n, err
}

// next returns the next value, which is valid until the next call, or io.EOF.
func (s *jsonStream) next() ([]byte, error) {
	text, err := s.decoder.ReadValue()
	unread := s.decoder.UnreadBuffer()
	if err != nil {
		unread = bytes.TrimLeft(unread, " \t\r\n")
	}
	s.line = 1 + s.newlines - bytes.Count(unread, []byte("\n")) - bytes.Count(text, []byte("\n"))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("%w: %w", errBadJSON, syntax.Err)
	}
	if errors.Is(err, errBadJSON) {
		return nil, errors.Unwrap(err) // without the decoder's own prefix
	}
	return text, err
}
