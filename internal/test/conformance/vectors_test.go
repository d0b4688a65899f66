package conformance_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

func TestVectors(t *testing.T) {
	for protocol, sides := range protocols {
		t.Run(protocol, func(t *testing.T) {
			for _, v := range vectorsOf(t, protocol) {
				sides[v.From].checkVector(t, v)
			}
		})
	}
}

func TestRFC8949Examples(t *testing.T) {
	for _, v := range readVectors(t, testenv.Shared(t, "outside", "rfc8949-in-pi-v8.jsonl")) {
		protocols["v8"][v.From].checkVector(t, v)
	}
}

func (s sideOf[T]) checkVector(t *testing.T, v vector) {
	stream := v.stream()
	whole, err := s.push(stream, len(stream))
	bytewise, bytewiseErr := s.push(stream, 1)
	read, readErr := s.read(stream)
	if !reflect.DeepEqual([]any{bytewise, bytewiseErr, read, readErr}, []any{whole, err, whole, err}) {
		t.Errorf("%s: the result depends on chunking: %v, %v, %v", v.Name, err, bytewiseErr, readErr)
	}
	switch _, own := errors.AsType[*wire.Error](err); {
	case v.OK && (err != nil || len(whole) != 1):
		t.Errorf("%s: got %d messages and %v, want one message", v.Name, len(whole), err)
	case v.OK:
		if err := s.checkMessage(v, whole[0]); err != nil {
			t.Errorf("%s: %v", v.Name, err)
		}
	case !own || utf8.RuneCountInString(err.Error()) > 500:
		t.Errorf("%s: got %v, want a short *wire.Error for %q", v.Name, err, v.Why)
	}
}

func (s sideOf[T]) read(stream []byte) (messages []T, _ error) {
	for message, err := range s.NewReader(iotest.HalfReader(bytes.NewReader(stream))).All() {
		if err != nil {
			return messages, err
		}
		messages = append(messages, message)
	}
	return messages, nil
}

func (s sideOf[T]) checkMessage(v vector, message T) error {
	frame, err := s.AppendFrame(nil, message)
	if err != nil || (v.Canonical && !bytes.Equal(frame, v.stream())) {
		return fmt.Errorf("encodes as %x, %w", frame, err)
	}
	want := value(string(v.Message))
	if got := must(wire.ParseCBOR(frame[4:])); !got.Equal(want) {
		return fmt.Errorf("got %s, want %s", got, want)
	}
	fromJSON, err := s.DecodeJSON(v.Message)
	if err != nil {
		return err
	}
	if got := must(s.AppendJSON(nil, fromJSON)); !value(string(got)).Equal(want) {
		return fmt.Errorf("through JSON got %s, want %s", got, want)
	}
	return nil
}

// The chunks are spoiled after use, so this also shows that messages own their memory.
func TestRealStreamsSurviveByteForByte(t *testing.T) {
	for _, from := range []string{"client", "server"} {
		protocols["v8"][from].checkStream(t, testenv.Read(t, testenv.Root(t, "testdata", "recordings", "a-"+from+".bin")))
	}
	for _, name := range []string{"v8-client-request", "v8-server-delta", "v8-server-snapshot", "v8-server-text", "v1-server-delta", "v1-server-snapshot"} {
		parts := strings.Split(name, "-")
		t.Run(name, func(t *testing.T) { protocols[parts[0]][parts[1]].checkStream(t, workload(t, name)) })
	}
}

func (s sideOf[T]) checkStream(t *testing.T, stream []byte) {
	for _, size := range []int{7, 4096, len(stream)} {
		var out bytes.Buffer
		messages, err := s.push(stream, size)
		writer := s.NewWriter(&out)
		for _, message := range messages {
			err = errors.Join(err, writer.Write(message))
		}
		if err != nil || !bytes.Equal(out.Bytes(), stream) {
			t.Errorf("chunks of %d: %d bytes came back for %d: %v", size, out.Len(), len(stream), err)
		}
	}
}
