package rest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/protogen/protogen/runtime/impl/reststubs"
	"github.com/protogen/protogen/runtime/internal/engine"
	"github.com/protogen/protogen/runtime/internal/lines"
	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/params"
	"github.com/protogen/protogen/runtime/internal/rawjson"
	"github.com/protogen/protogen/runtime/internal/sse"
	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/wire"
)

// Stream checks a request, and returns a function that sends it and decodes each item into a variable. That calls next after each, until it returns false.
func (c *Client) Stream(ctx context.Context, op *reststubs.Operation, params, body any) func(item any, next func() bool) error {
	r, err := c.newRequest(op, params, body, true)
	return func(item any, next func() bool) error {
		if err != nil {
			return err
		}
		return c.exchange(ctx, new(*r), func(response *http.Response) error { return c.readStream(op, response, item, next) })
	}
}

func (c *Client) readStream(op *reststubs.Operation, response *http.Response, item any, next func() bool) error {
	defer response.Body.Close()
	declared := &op.Stream.Body
	if response.StatusCode == http.StatusNoContent {
		return nil
	}
	// Any text is a stream of no events, so for those the media type must be right.
	if !isOfType(response.Header, declared) && (declared.Encoding != reststubs.Lines || !mayBe(response.Header, declared)) {
		return c.unread(op, response, wrongType(response.Header, declared))
	}
	read := c.itemReader(declared, response.Body)
	for n := 1; ; n++ {
		text, err := read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errDone):
			discard(response.Body)
			return nil
		case errors.Is(err, sse.ErrTooLong), errors.Is(err, lines.ErrTooLong):
			return fmt.Errorf("%s: item %d is longer than the limit of %d bytes, which rest.WithLimits can raise: %w", nameOf(op), n, c.limits.MaxEventBytes, wire.ErrLimit)
		case errors.Is(err, sse.ErrCut):
			return fmt.Errorf("%s: the stream ends inside item %d: %w", nameOf(op), n, io.ErrUnexpectedEOF)
		case err != nil:
			return c.transportError(op, err)
		}
		if err := c.decodeResponse(declared.Table, reststubs.JSON, text, item); err != nil {
			if message := messageIn(rawjson.Get(text, "error"), 1); message != "" {
				err = fmt.Errorf("%w; the item says %.300q", err, message)
			}
			return c.errorOf(op, response, text, fmt.Errorf("item %d: %w", n, err))
		}
		if !next() {
			return nil
		}
	}
}

// errDone is for an event that says that the stream has ended.
var errDone = errors.New("done")

// itemReader returns a function that lends the JSON of each item.
func (c *Client) itemReader(declared *reststubs.Body, body io.Reader) func() ([]byte, error) {
	if declared.Encoding == reststubs.Lines {
		reader := &lines.Reader{Source: body}
		return func() (line []byte, err error) {
			for len(line) == 0 && err == nil {
				line, err = reader.Line(c.limits.MaxEventBytes)
				line = bytes.TrimSpace(line)
			}
			if err == nil && reader.Unterminated && !rawjson.Valid(line) {
				err = sse.ErrCut
			}
			return line, err
		}
	}
	reader, guide := sse.NewReader(body, c.limits.MaxEventBytes), declared.Table.Guide()
	var buffer []byte
	return func() ([]byte, error) {
		e, err := reader.Next()
		for err == nil && len(e.Data) == 0 && declared.Encoding == reststubs.Events && guide.Kinds&syntax.String == 0 {
			e, err = reader.Next() // an event without data only keeps the connection alive
		}
		switch {
		case err != nil:
			return nil, err
		case string(e.Data) == "[DONE]", string(e.Name) == "done" && string(e.Data) == "{}":
			return nil, errDone
		case declared.Encoding == reststubs.WholeEvents:
			buffer = appendWholeEvent(buffer[:0], e, guide)
		case guide.Kinds&syntax.String == 0:
			return e.Data, nil
		default:
			buffer = appendData(buffer[:0], e.Data, guide)
		}
		return buffer, nil
	}
}

// appendData appends the data of an event as JSON. It is that already, unless it is meant as a string.
func appendData(dst, data []byte, g engine.Guide) []byte {
	if g.Kinds&^syntax.Null != syntax.String && rawjson.Valid(data) {
		return append(dst, data...)
	}
	return rawjson.AppendQuote(dst, strings.ToValidUTF8(mem.Borrow(data), "\ufffd"))
}

// appendWholeEvent appends an event as an object of those of its fields that the schema declares.
func appendWholeEvent(dst []byte, e *sse.Event, g engine.Guide) []byte {
	if dst = append(dst, '{'); len(e.Name) == 0 && g.Requires("event") {
		dst = append(dst, `"event":"message",`...) // which the HTML standard calls an event without a name
	}
	for _, field := range []struct {
		key   string
		value []byte
	}{{"event", e.Name}, {"id", e.ID}, {"retry", e.Retry}} {
		if inner, declared := g.Key(field.key); len(field.value) > 0 && (declared || g.IsAny()) {
			dst, _ = params.AppendValue(append(dst, `"`+field.key+`":`...), strings.ToValidUTF8(mem.Borrow(field.value), "\ufffd"), inner)
			dst = append(dst, ',')
		}
	}
	data, _ := g.Key("data")
	return append(appendData(append(dst, `"data":`...), e.Data, data), '}')
}

// appendItem appends an item of a stream, which is JSON, as it travels.
func appendItem(dst, item []byte, declared *reststubs.Body) ([]byte, error) {
	if declared.Encoding == reststubs.Lines {
		return append(append(dst, item...), '\n'), nil
	}
	e, guide := sse.Event{Data: item}, declared.Table.Guide()
	if declared.Encoding == reststubs.WholeEvents {
		field := func(key string) []byte { return params.Text(rawjson.Get(item, key)) }
		e = sse.Event{Name: field("event"), ID: field("id"), Retry: field("retry"), Data: rawjson.Get(item, "data")}
		guide, _ = guide.Key("data")
	}
	// Beside other kinds, a string keeps its quotes where it would be taken for JSON without them.
	if rawjson.IsString(e.Data) && (guide.Kinds&^syntax.Null == syntax.String || !rawjson.Valid(params.Text(e.Data))) {
		e.Data = params.Text(e.Data)
	}
	dst, ok := sse.Append(dst, &e)
	if !ok {
		return dst, errors.New("an event cannot carry a carriage return, or a line break in its name or id")
	}
	return dst, nil
}
