//go:build !race

// Under the race detector a sync.Pool drops things at random, so counts mean nothing.

package conformance_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// Each variant has an allocation of its own, and the strings share one.
func TestSmallMessagesDecodeInThreeAllocations(t *testing.T) {
	request, delta := workload(t, "v8-client-request")[4:], workload(t, "v8-server-delta")[4:]
	const runs = 100
	reader := piv8.ServerMessageCodec.NewReader(bytes.NewReader(bytes.Repeat(workload(t, "v8-server-delta"), runs+1)))
	for name, decode := range map[string]func(){
		"request":           func() { must(piv8.ClientMessageCodec.DecodeCBOR(request)) },
		"delta":             func() { must(piv8.ServerMessageCodec.DecodeCBOR(delta)) },
		"delta in a stream": func() { must(reader.Read()) },
	} {
		if n := testing.AllocsPerRun(runs, decode); n > 3 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}

func encodesInPlace[T any](t *testing.T, codec *wire.Codec[T], name string) {
	encodesInPlaceWith(t, codec, name)
	encodesInPlaceWith(t, codec.With(impl.EngineOnly()), name)
}

func encodesInPlaceWith[T any](t *testing.T, codec *wire.Codec[T], name string) {
	frame := workload(t, name)
	message, buffer := must(codec.DecodeCBOR(frame[4:])), make([]byte, 0, len(frame))
	if n := testing.AllocsPerRun(10, func() { must(codec.AppendFrame(buffer, message)) }); n > 0 {
		t.Errorf("%s: AppendFrame makes %v allocations", name, n)
	}
	if len(frame) > 64<<10 { // a Writer does not keep a large buffer
		return
	}
	writer := codec.NewWriter(io.Discard)
	if n := testing.AllocsPerRun(10, func() { must(writer, writer.Write(message)) }); n > 0 {
		t.Errorf("%s: Write makes %v allocations", name, n)
	}
}

func TestEncodingIntoAReusedBufferAllocatesNothing(t *testing.T) {
	encodesInPlace(t, piv8.ClientMessageCodec, "v8-client-request")
	for _, name := range []string{"v8-server-delta", "v8-server-snapshot", "v8-server-text"} {
		encodesInPlace(t, piv8.ServerMessageCodec, name)
	}
	for _, name := range []string{"v1-server-delta", "v1-server-snapshot"} {
		encodesInPlace(t, piv1.ServerMessageCodec, name)
	}
}

// A typed decode takes at most, for each byte of input, one copy of it and one of the
// largest array element of the schema. Any other value needs input of its own as well. An invalid
// message is read twice, since the engine looks for the reason once inlined code has given up.
func TestTypedDecodeMemoryPerInputByte(t *testing.T) {
	const n = 50_000
	largest := uint64(reflect.TypeFor[piv1.Model]().Size())
	array := func(element string) []byte {
		return append(binary.BigEndian.AppendUint32([]byte{0x9a}, n), bytes.Repeat([]byte(element), n)...)
	}
	for name, c := range map[string]struct {
		payload []byte
		valid   bool
		most    uint64
	}{
		"a real snapshot":                         {workload(t, "v1-server-snapshot")[4:], true, 2},
		"tiny valid elements":                     {hello("sessions", array("\xa2\x62id\x61a\x69createdAt\x00"), "models"), true, 9},
		"bytes that claim one large element each": {hello("models", array("\x00"), "sessions"), false, 2*(largest+1) + 1},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := piv1.ServerMessageCodec.DecodeCBOR(c.payload)
		runtime.ReadMemStats(&after)
		size := after.TotalAlloc - before.TotalAlloc
		if t.Logf("%s: %.1f bytes a byte", name, float64(size)/float64(len(c.payload))); (err == nil) != c.valid || size > c.most*uint64(len(c.payload)) {
			t.Errorf("%s: want at most %d, and valid=%v: %v", name, c.most, c.valid, err)
		}
	}
}

// hello is a server's hello in protocol 1, with one of its two lists full and the other empty.
func hello(full string, list []byte, empty string) []byte {
	return slices.Concat(
		[]byte("\xa4\x64type\x65hello\x67version\x01\x6cconnectionId\x61c\x68snapshot\xa5\x68serverId\x61s\x6fprotocolVersion\x01\x68revision\x00"),
		must(wire.Marshal(full)), list, must(wire.Marshal(empty)), []byte{0x80},
	)
}

func TestACodecWithOptionsAllocatesNoMore(t *testing.T) {
	codec := piv8.ServerMessageCodec.With(wire.MaxDepth(16), wire.MaxItems(100))
	message, buffer := must(codec.DecodeCBOR(workload(t, "v8-server-delta")[4:])), make([]byte, 0, 1000)
	if n := testing.AllocsPerRun(10, func() { must(codec.AppendJSON(must(codec.AppendCBOR(buffer, message)), message)) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// A struct of one number has nothing of its own to allocate.
func TestAMessageItselfStaysOnTheStack(t *testing.T) {
	want, codec := piv8.ClientHello{Version: 8}, piv8.ClientHelloCodec
	opaque := must(codec.EncodeValue(want))
	reader := codec.NewReader(bytes.NewReader(bytes.Repeat(must(codec.AppendFrame(nil, want)), 20)))
	buffer := make([]byte, 0, 100)
	for name, run := range map[string]func() (piv8.ClientHello, error){
		"DecodeCBOR":  func() (piv8.ClientHello, error) { return codec.DecodeCBOR(must(codec.AppendCBOR(buffer, want))) },
		"DecodeJSON":  func() (piv8.ClientHello, error) { return codec.DecodeJSON(must(codec.AppendJSON(buffer, want))) },
		"DecodeValue": func() (piv8.ClientHello, error) { return codec.DecodeValue(opaque) },
		"Read":        reader.Read,
	} {
		var got piv8.ClientHello
		if n := testing.AllocsPerRun(10, func() { got = must(run()) }); n > 0 || got != want {
			t.Errorf("%s gives %v in %v allocations", name, got, n)
		}
	}
}
