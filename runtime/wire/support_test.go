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
var anyCodec = impl.NewCodec(impl.ProfilePi, impl.ReadValue, func(out impl.Output, v wire.Value) ([]byte, *impl.Fault) {
	var e impl.Encoder
	b := impl.AppendValue(&e, e.Start(out), v)
	return b, e.Fault(b)
})

// A tree is {"name": string, "kids": [tree]}, coded in the manner of generated code.
type tree struct {
	Name string
	Kids []tree
}

var treeCodec = impl.NewCodec(impl.ProfilePi, decodeTree, func(out impl.Output, t tree) ([]byte, *impl.Fault) {
	var e impl.Encoder
	b := appendTree(&e, e.Start(out), t)
	return b, e.Fault(b)
})

func decodeTree(d *impl.Decoder) (t tree) {
	var seen uint64
	object := d.Object()
	for d.Next(&object) {
		switch d.Key() {
		case "name":
			d.Once(&seen, 0)
			t.Name = d.Text()
		case "kids":
			d.Once(&seen, 1)
			array := d.Array()
			t.Kids = impl.Slice[tree](d, array)
			for i := 0; d.Next(&array); i++ {
				t.Kids[i] = decodeTree(d)
			}
			d.End(array)
		default:
			d.Unknown()
		}
	}
	if d.End(object); seen != 3 {
		d.Missing(3&^seen, "name", "kids")
	}
	return t
}

func appendTree(e *impl.Encoder, b []byte, t tree) []byte {
	if !e.Enter(b, 2) {
		e.Refuse(b, 2)
		return b
	}
	defer e.Leave()
	b = e.Text(append(e.Object(b, 2), "\x64name"...), t.Name)
	if b = append(b, "\x64kids"...); !e.Enter(b, len(t.Kids)) {
		e.Refuse(b, len(t.Kids))
		return b
	}
	defer e.Leave()
	b = e.Array(b, len(t.Kids))
	for _, kid := range t.Kids {
		b = appendTree(e, b, kid)
	}
	return b
}

// unhex reads hexadecimal, in which spaces mean nothing.
func unhex(text string) []byte { return must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func value(text string) wire.Value { return must(wire.ParseJSON([]byte(text))) }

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
