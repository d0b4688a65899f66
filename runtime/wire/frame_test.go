package wire_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/protogen/protogen/runtime/wire"
)

// split pushes stream in chunks, spoiling each after use, and then ends it.
func split(stream []byte, size int, options ...wire.Option) (payloads [][]byte, _ error) {
	decoder := wire.NewFrameDecoder(options...)
	for chunk := range slices.Chunk(bytes.Clone(stream), size) {
		more, err := decoder.Push(chunk)
		clear(chunk)
		if payloads = append(payloads, more...); err != nil {
			return payloads, err
		}
	}
	return payloads, decoder.End()
}

func readFrames(r io.Reader, options ...wire.Option) (payloads [][]byte, _ error) {
	reader := wire.NewFrameReader(r, options...)
	for {
		payload, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return payloads, nil
		} else if err != nil {
			return payloads, err
		}
		payloads = append(payloads, payload)
	}
}

func samePayloads(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }

func TestFrameBytes(t *testing.T) {
	got := must(anyCodec.AppendFrame([]byte{0xaa}, value(`{"type":"hello","version":8}`)))
	if want := unhex("aa 00000015a264747970656568656c6c6f6776657273696f6e08"); !bytes.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestChunksSplitAndJoinAnywhere(t *testing.T) {
	var want [][]byte
	for _, size := range []int{0, 1, 0, 5, 64*kib - 1, 64 * kib, 3, 64*kib + 1, 128 * kib, 200_000, 0} {
		payload := make([]byte, size)
		for i := range payload {
			payload[i] = byte(1 + (i+size)%251)
		}
		want = append(want, payload)
	}
	stream := framed(want...)
	for _, size := range []int{1, 2, 3, 4, 5, 1000, 64 * kib, 64*kib + 4, len(stream)} {
		if got, err := split(stream, size); err != nil || !samePayloads(got, want) {
			t.Errorf("chunks of %d: %d payloads, error %v", size, len(got), err)
		}
	}
	for name, wrap := range map[string]func(io.Reader) io.Reader{
		"bytes": iotest.OneByteReader, "halves": iotest.HalfReader, "EOF with data": iotest.DataErrReader,
	} {
		if got, err := readFrames(wrap(bytes.NewReader(stream))); err != nil || !samePayloads(got, want) {
			t.Errorf("reading %s: %d payloads, error %v", name, len(got), err)
		}
	}
}

func TestFrameLimit(t *testing.T) {
	for _, c := range []struct {
		name    string
		options []wire.Option
		most    uint32
	}{
		{"default", nil, 16 * mib},
		{"zero", []wire.Option{wire.MaxBytes(0)}, 0},
		{"small", []wire.Option{wire.MaxBytes(10)}, 10},
		{"raised", []wire.Option{wire.MaxBytes(1 << 30)}, 1 << 30},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := wire.NewFrameDecoder(c.options...).Push(binary.BigEndian.AppendUint32(nil, c.most)); err != nil {
				t.Errorf("at the limit: %v", err)
			}
			header, decoder := binary.BigEndian.AppendUint32(nil, c.most+1), wire.NewFrameDecoder(c.options...)
			if _, err := decoder.Push(header[:3]); err != nil {
				t.Errorf("before the header is whole: %v", err)
			}
			_, err := decoder.Push(header[3:])
			wantError(t, err, wire.ErrLimit)
		})
	}
}

func TestLimitBindsEncoding(t *testing.T) {
	var sink bytes.Buffer
	limit, fits, over := wire.MaxBytes(4), value(`"abc"`), value(`"abcd"`)
	frames, messages := wire.NewFrameWriter(&sink, limit), anyCodec.NewWriter(&sink, limit)
	wantError(t, frames.Write(over.AppendCBOR(nil)), wire.ErrLimit)
	wantError(t, messages.Write(over), wire.ErrLimit)
	_, err := anyCodec.AppendFrame(nil, over, limit)
	wantError(t, err, wire.ErrLimit)

	if err := errors.Join(frames.Write(fits.AppendCBOR(nil)), messages.Write(fits)); err != nil {
		t.Fatalf("after a refused message: %v", err)
	}
	if want := must(anyCodec.AppendFrame(framed(fits.AppendCBOR(nil)), fits, limit)); !bytes.Equal(sink.Bytes(), want) {
		t.Errorf("wrote %x, want %x", sink.Bytes(), want)
	}
}

func TestOptionRanges(t *testing.T) {
	for _, bad := range []wire.Option{
		wire.MaxBytes(-1), wire.MaxBytes(1 << 32), wire.MaxItems(-1), wire.MaxItems(1 << 32),
		wire.MaxDepth(-1), wire.MaxDepth(513), wire.MaxMemory(-1),
	} {
		null := unhex("f6")
		for _, err := range []error{
			wire.Check(null, bad),
			wire.Unmarshal(null, new(any), bad),
			second(wire.Marshal(nil, bad)),
			second(wire.ValueOf(nil, bad)),
			second(wire.ParseCBOR(null, bad)),
			second(wire.ParseJSON([]byte("null"), bad)),
			second(anyCodec.DecodeCBOR(null, bad)),
			second(anyCodec.DecodeJSON([]byte("null"), bad)),
			second(anyCodec.AppendFrame(nil, wire.Value{}, bad)),
			second(anyCodec.AppendJSON(nil, wire.Value{}, bad)),
			second(anyCodec.NewDecoder(bad).Push(nil)),
			second(anyCodec.NewReader(bytes.NewReader(nil), bad).Read()),
			anyCodec.NewWriter(io.Discard, bad).Write(wire.Value{}),
			wire.NewFrameDecoder(bad).End(),
			wire.NewFrameWriter(io.Discard, bad).Write(nil),
		} {
			wantError(t, err, wire.ErrLimit)
		}
	}
	err := wire.Check(unhex("f6"), wire.MaxBytes(0xffffffff), wire.MaxItems(0xffffffff), wire.MaxDepth(512), wire.MaxMemory(0))
	if err != nil {
		t.Errorf("at the ends of the ranges: %v", err)
	}
}

func second[T any](_ T, err error) error { return err }

func TestEmptyFrameIsBadCBOR(t *testing.T) {
	_, err := anyCodec.NewDecoder().Push(framed(nil))
	wantError(t, err, wire.ErrMalformed)
}

func TestStreamEndsInsideFrame(t *testing.T) {
	first := framed(unhex("01"))
	stream := append(bytes.Clone(first), framed(unhex("820102"))...)
	for end := len(first) + 1; end < len(stream); end++ {
		pushed, pushErr := split(stream[:end], 1)
		read, readErr := readFrames(bytes.NewReader(stream[:end]))
		if len(pushed) != 1 || len(read) != 1 {
			t.Errorf("cut at %d: got %d and %d payloads, want 1", end, len(pushed), len(read))
		}
		for _, err := range []error{pushErr, readErr} {
			if own := wantError(t, err, wire.ErrTruncated); own.Frame != 2 || own.FrameOffset != int64(len(first)) {
				t.Errorf("cut at %d: placed in frame %d at %d", end, own.Frame, own.FrameOffset)
			}
		}
	}
}

func TestFailureIsFinal(t *testing.T) {
	good := framed(cborOf(`{"name":"a","kids":[]}`))
	for cause, bad := range map[error][]byte{
		wire.ErrLimit:     unhex("ffffffff"),
		wire.ErrMalformed: framed(unhex("ff")),
		wire.ErrSchema:    framed(cborOf(`{"name":1}`)),
	} {
		stream := slices.Concat(good, good, bad, good)
		decoder := treeCodec.NewDecoder()
		messages, err := decoder.Push(stream)
		if own := wantError(t, err, cause); len(messages) != 2 || own.Frame != 3 || own.FrameOffset != int64(2*len(good)) {
			t.Errorf("%v: %d messages, then frame %d at %d", cause, len(messages), own.Frame, own.FrameOffset)
		}
		if messages, err = decoder.Push(good); len(messages) > 0 {
			t.Errorf("%v: a message came after the failure", cause)
		}
		wantError(t, err, cause)
		wantError(t, decoder.End(), cause)

		reader := treeCodec.NewReader(bytes.NewReader(stream))
		var errs []error
		for _, err := range reader.All() {
			errs = append(errs, err)
		}
		if len(errs) != 3 || errs[0] != nil || errs[1] != nil {
			t.Fatalf("%v: All gave %v", cause, errs)
		}
		wantError(t, errs[2], cause)
		wantError(t, second(reader.Read()), cause)
	}
}

func TestUseAfterEnd(t *testing.T) {
	decoder := anyCodec.NewDecoder()
	if err := decoder.End(); err != nil {
		t.Fatal(err)
	}
	wantError(t, second(decoder.Push(nil)), wire.ErrEnded)
	wantError(t, second(decoder.Push(framed(unhex("01")))), wire.ErrEnded)
	wantError(t, decoder.End(), wire.ErrEnded)
}

func TestReaderResumesAfterTimeout(t *testing.T) {
	source := iotest.TimeoutReader(iotest.OneByteReader(bytes.NewReader(framed(cborOf(`"abc"`)))))
	reader := anyCodec.NewReader(source)
	if _, err := reader.Read(); !errors.Is(err, iotest.ErrTimeout) {
		t.Fatalf("got %v, want the source's error", err)
	}
	if got, err := reader.Read(); err != nil || got != value(`"abc"`) {
		t.Errorf("then got %v, %v", got, err)
	}
	if _, err := reader.Read(); err != io.EOF { //nolint:errorlint // it must be io.EOF itself
		t.Errorf("at the end got %v", err)
	}
}

func TestAllLeavesTheRestAfterBreak(t *testing.T) {
	reader := anyCodec.NewReader(bytes.NewReader(framed(unhex("01"), unhex("02"))))
	for _, err := range reader.All() {
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if got, err := reader.Read(); err != nil || got != value("2") {
		t.Errorf("got %v, %v", got, err)
	}
}

type ioFunc func([]byte) (int, error)

func (f ioFunc) Read(b []byte) (int, error)  { return f(b) }
func (f ioFunc) Write(b []byte) (int, error) { return f(b) }

func TestReaderGivesUpOnEmptyReads(t *testing.T) {
	_, err := wire.NewFrameReader(ioFunc(func([]byte) (int, error) { return 0, nil })).Read()
	if !errors.Is(err, io.ErrNoProgress) {
		t.Errorf("got %v", err)
	}
}

func TestWriterStopsAfterFailedWrite(t *testing.T) {
	for want, given := range map[error]error{os.ErrClosed: os.ErrClosed, io.ErrShortWrite: nil} {
		writes := 0
		writer := anyCodec.NewWriter(ioFunc(func([]byte) (int, error) { writes++; return 1, given }))
		for range 2 {
			if err := writer.Write(wire.Value{}); !errors.Is(err, want) || writes != 1 {
				t.Errorf("got %v after %d writes, want %v after 1", err, writes, want)
			}
		}
	}
}

// FuzzFrames holds both framers, at any chunk size, to a model that sees the whole stream.
func FuzzFrames(f *testing.F) {
	f.Add(framed(unhex("01"), nil, unhex("820102")), uint8(0), uint16(3))
	f.Add(unhex("00000002 01"), uint8(2), uint16(9))
	f.Add(unhex("00000000 ffffffff"), uint8(200), uint16(0))
	f.Fuzz(func(t *testing.T, stream []byte, chunk uint8, most uint16) {
		var (
			want    [][]byte
			wantErr error
		)
		for rest := stream; len(rest) > 0 && wantErr == nil; {
			if len(rest) < 4 {
				wantErr = wire.ErrTruncated
			} else if n := binary.BigEndian.Uint32(rest); n > uint32(most) {
				wantErr = wire.ErrLimit
			} else if int(n) > len(rest)-4 {
				wantErr = wire.ErrTruncated
			} else {
				want, rest = append(want, rest[4:4+n]), rest[4+n:]
			}
		}
		limit := wire.MaxBytes(int64(most))
		if got, err := split(stream, 1+int(chunk), limit); !errors.Is(err, wantErr) || !samePayloads(got, want) {
			t.Errorf("pushed: %x, %v; want %x, %v", got, err, want, wantErr)
		}
		if got, err := readFrames(iotest.HalfReader(bytes.NewReader(stream)), limit); !errors.Is(err, wantErr) || !samePayloads(got, want) {
			t.Errorf("read: %x, %v; want %x, %v", got, err, want, wantErr)
		}
	})
}
