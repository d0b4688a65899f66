//go:build interop

// Package codec_test exchanges random and mutated messages with the reference implementation.
package codec_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the messages")
	count = flag.Int("messages", 400, "how many messages each side of each protocol starts from")
)

func TestProtocol8Client(t *testing.T) { exchange(t, piv8.ClientMessageCodec, "8", "client") }
func TestProtocol8Server(t *testing.T) { exchange(t, piv8.ServerMessageCodec, "8", "server") }
func TestProtocol1Client(t *testing.T) { exchange(t, piv1.ClientMessageCodec, "1", "client") }
func TestProtocol1Server(t *testing.T) { exchange(t, piv1.ServerMessageCodec, "1", "server") }

// A verdict is what the reference made of a stream or of a JSON text.
type verdict struct {
	Stream hexBytes
	JSON   string
	// Pristine marks a stream as the reference wrote it, with keys in declared order.
	Pristine bool
	OK       bool
	Why      string
	// Frames is the reference's encoding of the messages it read.
	Frames hexBytes
}

type hexBytes []byte

func (h *hexBytes) UnmarshalText(text []byte) (err error) {
	*h, err = hex.AppendDecode(nil, text)
	return err
}

func reference(t *testing.T, stdin string, args ...string) (verdicts []verdict) {
	t.Helper()
	var stderr strings.Builder
	node := exec.CommandContext(t.Context(), "node", append([]string{"reference.mjs"}, args...)...)
	node.Stdin, node.Stderr = strings.NewReader(stdin), &stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	for line := range bytes.Lines(out) {
		var v verdict
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func exchange[T any](t *testing.T, codec *wire.Codec[T], protocol, side string) {
	t.Parallel()
	random := rand.New(rand.NewPCG(*seed, 0))

	// From the reference to Go. What Go accepts it writes again, and once more after an edit of the Go value.
	var written [][]byte
	var refused, refusedEdits int
	invented := reference(t, "", protocol, side, "invent", fmt.Sprint(*seed), fmt.Sprint(*count))
	for _, want := range invented {
		messages, err := read(codec, want, random)
		if (err == nil) != want.OK {
			t.Fatalf("on %x%s\nGo says %v\nthe reference says %v %s", want.Stream, want.JSON, err, want.OK, want.Why)
		}
		if err != nil {
			refused++
			continue
		}
		var frames []byte
		for _, message := range messages {
			if frames, err = codec.AppendFrame(frames, message); err != nil {
				t.Fatalf("Go reads %x%s but cannot write it: %v", want.Stream, want.JSON, err)
			}
			edit(reflect.ValueOf(&message).Elem(), random)
			if frame, err := codec.AppendFrame(nil, message); err != nil {
				refusedEdits++
			} else {
				written = append(written, frame)
			}
		}
		if !sameMessages(t, frames, want.Frames) || want.Pristine && !bytes.Equal(frames, want.Stream) {
			t.Fatalf("on %x%s\nGo writes %x\nthe reference %x", want.Stream, want.JSON, frames, want.Frames)
		}
		written = append(written, frames)
	}

	// From Go to the reference.
	var input strings.Builder
	for _, frames := range written {
		fmt.Fprintf(&input, "%x\n", frames)
	}
	judged := reference(t, input.String(), protocol, side, "judge")
	for _, got := range judged {
		if !got.OK || !sameMessages(t, got.Frames, got.Stream) {
			t.Fatalf("Go wrote %x\nthe reference makes of it %x %s", got.Stream, got.Frames, got.Why)
		}
	}

	t.Logf("both refused %d of the reference's %d cases; the reference accepted Go's %d; Go refused to write %d edits", refused, len(invented), len(judged), refusedEdits)
	if len(judged) != len(written) || refused < *count || len(invented)-refused < *count || refusedEdits == 0 {
		t.Error("the cases are too few or too one-sided to show agreement")
	}
}

// read decodes a case: a JSON text, or a stream in chunks of random size.
func read[T any](codec *wire.Codec[T], c verdict, random *rand.Rand) (messages []T, _ error) {
	if c.JSON != "" {
		message, err := codec.DecodeJSON([]byte(c.JSON))
		return []T{message}, err
	}
	decoder := codec.NewDecoder()
	for chunk := range slices.Chunk(c.Stream, 1+random.IntN(1+len(c.Stream))) {
		more, err := decoder.Push(chunk)
		if err != nil {
			return nil, err
		}
		messages = append(messages, more...)
	}
	return messages, decoder.End()
}

// sameMessages reports whether two streams hold the same values, whatever the order of keys and the form of numbers.
func sameMessages(t *testing.T, a, b []byte) bool {
	t.Helper()
	split := func(stream []byte) [][]byte {
		decoder := wire.NewFrameDecoder()
		payloads, err := decoder.Push(stream)
		if err := errors.Join(err, decoder.End()); err != nil {
			t.Fatal(err)
		}
		return payloads
	}
	return slices.EqualFunc(split(a), split(b), func(a, b []byte) bool {
		x, errX := wire.ParseCBOR(a)
		y, errY := wire.ParseCBOR(b)
		return errX == nil && errY == nil && x.Equal(y)
	})
}

// edit changes one part of a Go value, as a program with or without a bug might.
func edit(v reflect.Value, random *rand.Rand) {
	pick := func(values ...any) { v.Set(reflect.ValueOf(values[random.IntN(len(values))]).Convert(v.Type())) }
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[wire.Value]():
		value, _ := wire.ValueOf([]any{[]any{uint64(1) << 53, 1e300, float32(0.5), "é", map[string]int{"b": 1, "a": -1}}[random.IntN(5)]})
		pick(value)
	case kind == reflect.String:
		pick("", "a", "😀", "\xff", "\xed\xa0\x80", strings.ToUpper(v.String()), v.String()+"\n", strings.Repeat("é", 40_000))
	case kind == reflect.Int64:
		pick(int64(-1), int64(0), int64(1<<53-1), int64(1<<53), int64(math.MinInt64))
	case kind == reflect.Float64:
		pick(-0.5, 0.25, 3.0, math.Copysign(0, -1), float64(1<<53), math.NaN(), math.Inf(1))
	case kind == reflect.Bool:
		v.SetBool(!v.Bool())
	case random.IntN(20) == 0:
		v.SetZero()
	case (kind == reflect.Interface || kind == reflect.Pointer) && !v.IsNil():
		edit(reflect.Indirect(v.Elem()), random)
	case kind == reflect.Slice && v.Len() > 0:
		edit(v.Index(random.IntN(v.Len())), random)
	case kind == reflect.Struct && v.NumField() > 0:
		edit(v.Field(random.IntN(v.NumField())), random)
	}
}
