package wire_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

const (
	kib = 1 << 10
	mib = 1 << 20
)

// anyCodec takes any JSON value under the pi profile.
var anyCodec = &wire.Codec[wire.Value]{Table: &impl.Table{Type: (*wire.Value)(nil), Profile: impl.Narrow, Text: "any"}}

// A tree is {"name": string, "kids": [tree]}.
type tree struct {
	Name string
	Kids []tree
}

var treeCodec = &wire.Codec[tree]{Table: &impl.Table{Type: (*tree)(nil), Profile: impl.Narrow, Text: `struct {"name" string; "kids" list tree}`}}

// unhex reads hexadecimal, in which spaces mean nothing.
func unhex(text string) []byte { return must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// value returns the value of text as CBOR holds it, so that it is == to other such values.
func value(text string) wire.Value {
	return must(wire.ParseCBOR(must(wire.ParseJSON([]byte(text))).AppendCBOR(nil)))
}

func cborOf(text string) []byte { return value(text).AppendCBOR(nil) }

func framed(payloads ...[]byte) []byte {
	var stream []byte
	for _, payload := range payloads {
		stream = append(binary.BigEndian.AppendUint32(stream, uint32(len(payload))), payload...)
	}
	return stream
}

// longHead is the head that starts with first and has a 4-byte argument.
func longHead(first byte, n int) []byte {
	return binary.BigEndian.AppendUint32([]byte{first}, uint32(n))
}

// nested is inner inside depth arrays.
func nested(depth int, inner string) []byte {
	return append(bytes.Repeat([]byte{0x81}, depth), unhex(inner)...)
}

// wantError fails the test unless err is a *wire.Error with the given cause.
func wantError(t *testing.T, err, cause error) wire.Error {
	t.Helper()
	own, ok := errors.AsType[*wire.Error](err)
	if !ok || !errors.Is(err, cause) {
		t.Fatalf("got error %v, want a *wire.Error of %v", err, cause)
	}
	return *own
}

func wantPlace(t *testing.T, err wire.Error, path string, offset int) {
	t.Helper()
	if err.Path != path || err.Offset != int64(offset) {
		t.Errorf("%s: at %q, offset %d; want %q, offset %d", err.Message, err.Path, err.Offset, path, offset)
	}
}

// allocated returns how many bytes f allocates in all.
func allocated(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// retained returns how many bytes the result of f keeps alive.
func retained[T any](f func() T) int64 {
	live := func() int64 {
		runtime.GC()
		runtime.GC() // pools take two cycles to empty
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	kept := f()
	after := live()
	runtime.KeepAlive(kept)
	runtime.KeepAlive(f)
	return after - before
}
