package conformance_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

const serverID = "1439c680-f02d-43f4-a24b-e58bf331d6b5"

// A side is the tests for what one side of one protocol sends.
type side interface {
	checkVector(t *testing.T, v vector)
	checkStream(t *testing.T, stream []byte)
	checkOtherCodecs(t *testing.T, stream []byte)
	recode(payload []byte) (wire.Value, error)
}

type sideOf[T any] struct{ *wire.Codec[T] }

// protocols holds the sides by protocol and then by sender.
var protocols = map[string]map[string]side{
	"v8": {"client": sideOf[piv8.ClientMessage]{piv8.ClientMessageCodec}, "server": sideOf[piv8.ServerMessage]{piv8.ServerMessageCodec}},
	"v1": {"client": sideOf[piv1.ClientMessage]{piv1.ClientMessageCodec}, "server": sideOf[piv1.ServerMessage]{piv1.ServerMessageCodec}},
}

// push decodes a copy of stream in chunks, and spoils each chunk after use.
func (s sideOf[T]) push(stream []byte, size int) (messages []T, _ error) {
	decoder := s.NewDecoder()
	for chunk := range slices.Chunk(bytes.Clone(stream), max(size, 1)) {
		more, err := decoder.Push(chunk)
		clear(chunk)
		if messages = append(messages, more...); err != nil {
			return messages, err
		}
	}
	return messages, decoder.End()
}

func (s sideOf[T]) recode(payload []byte) (wire.Value, error) {
	message, err := s.DecodeCBOR(payload)
	if err != nil {
		return wire.Value{}, err
	}
	return must(s.EncodeValue(message)), nil
}

// A vector is a stream with the reference's verdict on it.
type vector struct {
	Name, From, Hex, Why string
	OK, Canonical        bool
	Message              json.RawMessage
}

func (v vector) stream() []byte { return must(hex.DecodeString(v.Hex)) }

func readVectors(t testing.TB, path string) (vectors []vector) {
	t.Helper()
	for line := range bytes.Lines(testenv.Read(t, path)) {
		var v vector
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, v)
	}
	if len(vectors) == 0 {
		t.Fatalf("%s has no vectors", path)
	}
	return vectors
}

func vectorsOf(t testing.TB, protocol string) []vector {
	t.Helper()
	return readVectors(t, testenv.Root(t, "testdata", "vectors", protocol+".jsonl"))
}

func workload(t *testing.T, name string) []byte {
	t.Helper()
	return testenv.Read(t, testenv.Root(t, "testdata", "workloads", name+".bin"))
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// value returns the value of text as it is read from CBOR.
func value(text string) wire.Value {
	return must(wire.ParseCBOR(must(wire.ParseJSON([]byte(text))).AppendCBOR(nil)))
}

func TestAnEncodingErrorDoesNotDependOnTheBuffer(t *testing.T) {
	for _, size := range []int{60, 200} {
		message := piv8.Cancel{ID: strings.Repeat("a", size), Target: &piv8.ServerTarget{}}
		_, tight := piv8.CancelCodec.AppendCBOR(nil, message, wire.MaxBytes(30))
		_, roomy := piv8.CancelCodec.AppendCBOR(make([]byte, 0, 500), message, wire.MaxBytes(30))
		if !errors.Is(tight, wire.ErrLimit) || roomy == nil || roomy.Error() != tight.Error() {
			t.Errorf("an id of %d bytes gives %v in a new buffer, and %v in a large one", size, tight, roomy)
		}
	}
}
