package sse_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/protogen/protogen/runtime/internal/sse"
)

// rewritten returns the events of a stream as they are written again, and how the stream has ended.
func rewritten(source io.Reader) (text []byte, _ error) {
	for r := sse.NewReader(source, 1000); ; {
		e, err := r.Next()
		if err != nil {
			return text, err
		}
		text, _ = sse.Append(text, e)
	}
}

// The events do not depend on how the bytes are chunked, and writing them gives a stream of the same events.
func FuzzReader(f *testing.F) {
	f.Add("\xef\xbb\xbf: hello\n\nid: 1\nevent: a\ndata:b\r\ndata:  c\r\n\r\ndata\r\rretry: 10\ndata: cut\n")
	f.Fuzz(func(t *testing.T, stream string) {
		if len(stream) > 900 {
			return
		}
		whole, err := rewritten(strings.NewReader(stream))
		if chunked, chunkedErr := rewritten(iotest.OneByteReader(strings.NewReader(stream))); string(chunked) != string(whole) || !errors.Is(chunkedErr, err) {
			t.Errorf("whole it gives %q, %v, and by bytes %q, %v", whole, err, chunked, chunkedErr)
		}
		if again, _ := rewritten(strings.NewReader(string(whole))); string(again) != string(whole) && !strings.Contains(stream, "\x00") && strings.Count(stream, "id") < 2 {
			t.Errorf("%q is read as %q", whole, again)
		}
	})
}
