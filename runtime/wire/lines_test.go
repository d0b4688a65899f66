package wire_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/protogen/protogen/examples/builder/build"
	"github.com/protogen/protogen/runtime/wire"
)

// readLines gives each path, or the place of its error.
func readLines(r io.Reader, options ...wire.Option) string {
	var parts []string
	for file, err := range wire.NewLineReader(build.FileCodec, r, options...).All() {
		if e, ok := errors.AsType[*wire.Error](err); ok {
			file.Path = fmt.Sprintf("(%d@%d %v)", e.Frame, e.FrameOffset, e.Err)
		} else if err != nil {
			file.Path = err.Error()
		}
		parts = append(parts, file.Path)
	}
	return strings.Join(parts, " ")
}

func TestLineReader(t *testing.T) {
	const a, b = `{"path":"a"}`, `{"path":"b"}`
	for stream, want := range map[string]string{
		"":           "",
		a + "\n" + b: "a b",
		"\ufeff" + a + "\r\n\r\n \t\n" + b + "\r\n":   "a b",
		a + "\n\n{}\n{\n" + b + "\n":                  "a (3@14 wire: does not match the schema) (4@17 wire: malformed) b",
		a + b + "\n":                                  "(1@0 wire: malformed)",
		a + "\n" + strings.Repeat(" ", 31) + "\n" + b: "a (2@13 wire: limit exceeded)",
	} {
		for _, r := range []io.Reader{strings.NewReader(stream), iotest.OneByteReader(strings.NewReader(stream))} {
			if got := readLines(r, wire.MaxBytes(30)); got != want {
				t.Errorf("%q gives %s, want %s", stream, got, want)
			}
		}
	}
	long := strings.Repeat("x", 1<<20)
	if got := readLines(strings.NewReader(`{"path":"` + long + "\"}\n" + strings.Repeat(a+"\n", 200_000))); got != long+strings.Repeat(" a", 200_000) {
		t.Errorf("after a long line, got %d bytes", len(got))
	}
	if got := readLines(strings.NewReader(a), wire.MaxDepth(-1)); got != "(0@0 wire: limit exceeded)" {
		t.Errorf("a bad option gives %s", got)
	}
}

func TestLineReaderGoesOnAfterATimeout(t *testing.T) {
	reader := wire.NewLineReader(build.FileCodec, iotest.TimeoutReader(iotest.OneByteReader(strings.NewReader(`{"path":"a"}`))))
	if _, err := reader.Read(); !errors.Is(err, iotest.ErrTimeout) {
		t.Fatal(err)
	}
	if file, err := reader.Read(); file.Path != "a" || err != nil {
		t.Errorf("got %v, %v", file, err)
	}
}

func TestLineWriter(t *testing.T) {
	var out strings.Builder
	writer := wire.NewLineWriter(build.StepCodec, &out, wire.MaxBytes(30))
	for step, want := range map[build.Step]error{{Path: "a\n"}: nil, {Percent: 101}: wire.ErrSchema, {Path: "12345678"}: wire.ErrLimit} {
		if err := writer.Write(step); !errors.Is(err, want) {
			t.Errorf("%v gives %v, want %v", step, err, want)
		}
	}
	if want := `{"path":"a\n","percent":0}` + "\n"; out.String() != want {
		t.Errorf("wrote %q, want %q", &out, want)
	}
}
