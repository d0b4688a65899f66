// Package validate checks the messages of a file or stream against a schema, one by one.
package validate

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/protogen/protogen/internal/schema/model"
	"github.com/protogen/protogen/runtime/wire"
)

// Formats names the forms of input: one JSON value, one on each line, documents of YAML, and length-prefixed frames of CBOR.
var Formats = []string{"json", "jsonl", "yaml", "cbor"}

// MaxText is the most bytes of JSON in one message.
const MaxText = 4 * wire.DefaultMaxBytes

// A Checker checks inputs and counts their messages.
type Checker struct {
	// Codec checks a message against Schema.
	Schema *model.Schema
	Codec  *wire.Codec[wire.Value]
	// Log, if it is set, then checks it against a method table.
	Log *Log
	// Format is one of Formats. Where it is empty, a file's ending decides, or else how it starts.
	Format string
	// Report is given "place: path: cause" for each message that fails.
	Report func(line string) error

	Valid, Invalid int
}

var endings = map[string]string{".jsonl": "jsonl", ".ndjson": "jsonl", ".cbor": "cbor", ".bin": "cbor", ".yaml": "yaml", ".yml": "yaml"}

// Check reads input to its end, or to a frame that cannot be skipped. An error is one of input or of Report.
func (c *Checker) Check(name string, input io.Reader) error {
	r := bufio.NewReader(input)
	format := c.Format
	if format == "" {
		format = endings[strings.ToLower(filepath.Ext(name))]
	}
	if c.Log != nil && (format == "yaml" || format == "cbor") {
		return fmt.Errorf("%s: the messages of a method table are JSON; for another format choose a definition, as in SCHEMA#NAME", name)
	}
	if format == "yaml" {
		return c.yaml(name, r)
	}
	// The length of any frame within the limit starts with 0 or 1, and no JSON does.
	if start, _ := r.Peek(1); format == "cbor" || (format == "" && c.Log == nil && len(start) == 1 && start[0] <= 1) {
		return c.frames(name, r)
	}
	if start, _ := r.Peek(3); string(start) == "\ufeff" {
		_, _ = r.Discard(len(start))
	}
	return c.text(name, r, format)
}

func (c *Checker) fail(format string, args ...any) error {
	c.Invalid++
	return c.Report(fmt.Sprintf(format, args...))
}

func (c *Checker) frames(name string, r io.Reader) error {
	frames := wire.NewFrameReader(r)
	for n, offset := 1, int64(0); ; n++ {
		payload, err := frames.Read()
		if fault, ok := errors.AsType[*wire.Error](err); ok {
			if n == 1 && errors.Is(err, wire.ErrLimit) {
				return c.fail("%s: frame 1 at byte 0: %s; each message needs its length in front, as 4 big-endian bytes", name, fault.Message)
			}
			return c.fail("%s: frame %d at byte %d: %s", name, n, offset, fault.Message)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, fault := c.Codec.DecodeCBOR(payload); fault == nil {
			c.Valid++
		} else if err := c.fail("%s: frame %d at byte %d: %v", name, n, offset, fault); err != nil {
			return err
		}
		offset += 4 + int64(len(payload))
	}
}

// text reads lines. Where no format is given, they are messages if the first is a whole JSON value.
func (c *Checker) text(name string, r io.Reader, format string) error {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, MaxText)
	var whole []byte
	n := 0
	for lines.Scan() && len(whole) <= MaxText {
		n++
		line := lines.Bytes()
		blank := len(bytes.Trim(line, " \t\r")) == 0
		if format == "" && !blank {
			if format = "json"; jsontext.Value(line).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) {
				format = "jsonl"
			}
		}
		if format != "jsonl" {
			whole = append(append(whole, line...), '\n')
		} else if !blank {
			if err := c.message(name, n, line, ""); err != nil {
				return err
			}
		}
	}
	switch {
	case len(whole) > MaxText || errors.Is(lines.Err(), bufio.ErrTooLong):
		return c.fail("%s:%d:1: a message is longer than the limit of %d MiB, so the rest is not read", name, n+1, MaxText>>20)
	case lines.Err() != nil || format == "jsonl":
		return lines.Err()
	case format == "":
		return c.fail("%s:1:1: there is no message", name)
	}
	if n > 1 {
		return c.message(name, 1, whole, "; the input is read as one JSON value, and -format jsonl reads one from each line")
	}
	return c.message(name, 1, whole, "")
}

// message checks JSON text that starts on the given line. hint follows the cause where it is not JSON.
func (c *Checker) message(name string, line int, text []byte, hint string) error {
	value, err := c.Codec.DecodeJSON(text)
	if err == nil && c.Log != nil {
		err = c.Log.Check(value)
	}
	fault, ok := errors.AsType[*wire.Error](err)
	if !ok {
		c.Valid++
		return err
	}
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) {
		return c.fail("%s:%d:1: the text is UTF-16; save it as UTF-8", name, line)
	}
	if !errors.Is(fault, wire.ErrMalformed) {
		hint = ""
	}
	before := text[:min(fault.Offset, int64(len(text)))]
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	return c.fail("%s:%d:%d: %v%s", name, line+bytes.Count(before, []byte("\n")), column, fault, hint)
}
