package wire_test

import (
	"bytes"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/internal/test/testenv"
	"github.com/protogen/protogen/runtime/wire"
)

func zeros(n int) []byte { return append(longHead(0x9a, n), make([]byte, n)...) }

// textOfSize is one text item of size bytes, head included.
func textOfSize(size int) []byte {
	return append(longHead(0x7a, size-5), bytes.Repeat([]byte("a"), size-5)...)
}

func TestMillionItems(t *testing.T) {
	if err := wire.Check(zeros(wire.DefaultMaxItems)); err != nil {
		t.Errorf("a full array: %v", err)
	}
	wantError(t, wire.Check(zeros(wire.DefaultMaxItems+1)), wire.ErrLimit)

	// Comparing each pair of keys would take 5e11 steps, and the test would not end.
	full := mapOf(wire.DefaultMaxItems-1, 500_000)
	wantPlace(t, wantError(t, wire.Check(full), wire.ErrMalformed), "/500000", len(full)-8)
	copy(full[len(full)-7:], "unique")
	if err := wire.Check(full); err != nil {
		t.Errorf("a full map: %v", err)
	}
	copy(full, longHead(0xba, wire.DefaultMaxItems+1))
	wantError(t, wire.Check(full), wire.ErrLimit)
}

func TestLargestFrameInSmallChunks(t *testing.T) {
	item := append([]byte{0x78, 30}, strings.Repeat("a", 30)...)
	count := (16*mib - 16) / len(item)
	for name, payload := range map[string][]byte{
		"text":           textOfSize(16 * mib),
		"one long head":  slices.Concat(longHead(0x9a, count+1), unhex("1800"), bytes.Repeat(item, count)),
		"a million keys": slices.Concat(unhex("82"), mapOf(wire.DefaultMaxItems), textOfSize(8*mib)),
	} {
		stream, messages := framed(payload), 0
		size := allocated(func() {
			decoder := anyCodec.NewDecoder()
			for chunk := range slices.Chunk(stream, 100) {
				messages += len(must(decoder.Push(chunk)))
			}
		})
		if messages != 1 || (size >= 70*mib && !testenv.Race) {
			t.Errorf("%s: %d messages in %d MiB, want 1 in under 70", name, messages, size/mib)
		}
	}
}

func TestMemoryFollowsTheBytesThatArrive(t *testing.T) {
	for _, arrived := range []int{0, 10, mib} {
		stream := append(unhex("01000000"), make([]byte, arrived)...)
		pushed := allocated(func() { must(anyCodec.NewDecoder().Push(stream)) })
		read := allocated(func() { wantError(t, second(anyCodec.NewReader(bytes.NewReader(stream)).Read()), wire.ErrTruncated) })
		if most := uint64(arrived + min(arrived, 256*kib) + 16*kib); pushed > most || read > most {
			t.Errorf("%d bytes of 16 MiB came: pushing took %d and reading %d, want at most %d", arrived, pushed, read, most)
		}
	}
}

func TestClaimsTakeNoMemory(t *testing.T) {
	level := func(head []byte) []byte { return append(unhex("a1646b696473"), head...) }
	for name, payload := range map[string][]byte{
		"array":        longHead(0x9a, 1_000_000),
		"map":          longHead(0xba, 1_000_000),
		"text":         longHead(0x7a, 16*mib),
		"typed array":  level(longHead(0x9a, 1_000_000)),
		"typed arrays": append(bytes.Repeat(level(longHead(0x9a, 2000)), 30), make([]byte, 2000)...),
		"nested maps":  append(bytes.Repeat(append(longHead(0xba, 1024), 0x60), 60), make([]byte, 1024)...),
	} {
		for _, decode := range []func() error{
			func() error { return second(anyCodec.DecodeCBOR(payload)) },
			func() error { return second(treeCodec.DecodeCBOR(payload)) },
			func() error { return wire.Unmarshal(payload, new(any)) },
		} {
			if size := allocated(func() { wantError(t, decode(), wire.ErrMalformed) }); size >= mib {
				t.Errorf("%s: %d bytes of input took %d KiB", name, len(payload), size/kib)
			}
		}
	}
}

func TestLargeBuffersAreNotKept(t *testing.T) {
	payload := textOfSize(8 * mib)
	stream, large := framed(payload), must(wire.ParseCBOR(payload))
	for name, use := range map[string]func() any{
		"Decoder": func() any {
			decoder := anyCodec.NewDecoder()
			for chunk := range slices.Chunk(stream, 100_000) {
				must(decoder.Push(chunk))
			}
			return decoder
		},
		"Reader": func() any {
			reader := anyCodec.NewReader(bytes.NewReader(stream))
			must(reader.Read())
			return reader
		},
		"Writer": func() any {
			writer := anyCodec.NewWriter(io.Discard)
			return must(writer, writer.Write(large))
		},
		"FrameWriter": func() any {
			writer := wire.NewFrameWriter(io.Discard)
			return must(writer, writer.Write(payload))
		},
	} {
		if size := retained(use); size > 256*kib {
			t.Errorf("a %s keeps %d KiB", name, size/kib)
		}
	}
}

func TestShortStringKeepsLittleAlive(t *testing.T) {
	large := tree{Name: "short", Kids: slices.Repeat([]tree{{Name: "another short name"}}, 5000)}
	payload, whole := must(treeCodec.AppendCBOR(nil, large)), must(treeCodec.EncodeValue(large))
	const count = 50
	for name, get := range map[string]func() any{
		"a field": func() any { return must(treeCodec.DecodeCBOR(payload)).Kids[2500].Name },
		"a part":  func() any { part, _ := must(wire.ParseCBOR(whole.AppendCBOR(nil))).Get("name"); return part },
	} {
		size := retained(func() (kept [count]any) {
			for i := range kept {
				kept[i] = get()
			}
			return kept
		})
		if size/count > 5*kib {
			t.Errorf("%s keeps %d bytes alive", name, size/count)
		}
	}
}

func TestMaxMemory(t *testing.T) {
	const n = 10_000
	payload := must(treeCodec.AppendCBOR(nil, tree{Kids: make([]tree, n)}))
	need := n * int64(reflect.TypeFor[tree]().Size())
	if _, err := treeCodec.DecodeCBOR(payload, wire.MaxMemory(need)); err != nil {
		t.Errorf("with enough: %v", err)
	}
	size := allocated(func() { wantError(t, second(treeCodec.DecodeCBOR(payload, wire.MaxMemory(need-1))), wire.ErrLimit) })
	if size > uint64(need)/4 {
		t.Errorf("a refused decode took %d bytes", size)
	}
}
