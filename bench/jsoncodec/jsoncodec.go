// Package jsoncodec sets protogen's generated codecs beside their rivals on the same JSON.
// Its benchmarks are for profiling; cmd/report compares.
package jsoncodec

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/bytedance/sonic"
	jsonv2 "github.com/go-json-experiment/json"
	goccy "github.com/goccy/go-json"

	"github.com/protogen/protogen/bench/codec"
	"github.com/protogen/protogen/bench/jsoncodec/plain"
	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/runtime/wire"
)

// The rivals, besides codec.EncodingJSON.
const (
	Sonic  codec.Name = "sonic"
	Goccy  codec.Name = "goccy"
	JSONv2 codec.Name = "json v2"
)

// Engine is protogen with -inline none. Only the build that [Overlay] describes has it.
const Engine codec.Name = "-inline none"

// A Workload is one message, and the Go types for it.
type Workload struct {
	Name string
	// Path is its file, relative to the top of the repository unless it is absolute.
	Path string
	// Contestants has protogen first.
	Contestants []Contestant
}

// Workloads lists them in the order of the report. The build that [Overlay] describes has more.
var Workloads = []Workload{
	newWorkload[plain.PiEvent]("Pi delta", "testdata/workloads/v1-server-delta.bin", piv1.ServerMessageCodec),
	newWorkload[plain.PiEvent]("Pi snapshot", "testdata/workloads/v1-server-snapshot.bin", piv1.ServerMessageCodec),
}

// A Contestant is a codec with its Go type for one workload.
type Contestant struct {
	Name codec.Name
	// Decode makes new values that own their memory.
	Decode func(text []byte) codec.Run
	// Encode writes the value of text into a new buffer each time.
	Encode func(text []byte) codec.Run
	// Append writes it into a reused one. Only protogen has it.
	Append func(text []byte) codec.Run
	// Trip decodes text and encodes the value.
	Trip func(text []byte) ([]byte, error)
}

var strictSonic = sonic.Config{CopyString: true, ValidateString: true}.Froze()

// newWorkload pits ours against the rivals, whose Go type is P.
func newWorkload[P, T any](name, path string, ours *wire.Codec[T]) Workload {
	return Workload{name, path, []Contestant{
		protogen(ours),
		rival[P](Sonic, strictSonic.Unmarshal, strictSonic.Marshal),
		rival[P](Goccy, goccy.Unmarshal, func(v any) ([]byte, error) { return goccy.MarshalWithOption(v, goccy.DisableHTMLEscape()) }),
		rival[P](JSONv2, func(text []byte, v any) error { return jsonv2.Unmarshal(text, v) }, func(v any) ([]byte, error) { return jsonv2.Marshal(v) }),
		rival[P](codec.EncodingJSON, json.Unmarshal, json.Marshal),
	}}
}

// AddEngine enters a codec without inlined code for the workload of that name.
func AddEngine[T any](name string, c *wire.Codec[T]) {
	contestant := protogen(c)
	contestant.Name = Engine
	for i, w := range Workloads {
		if w.Name == name {
			Workloads[i].Contestants = append(Workloads[i].Contestants, contestant)
		}
	}
}

// Messages are passed by value, so the timed loops call the codec with nothing in between that would copy them.
func protogen[T any](c *wire.Codec[T]) Contestant {
	encoder := func(reuse bool) func([]byte) codec.Run {
		return func(text []byte) codec.Run {
			v, err := c.DecodeJSON(text)
			var buffer []byte
			if reuse {
				buffer = make([]byte, 0, 2*len(text))
			}
			return repeat(err, func() error {
				_, err := c.AppendJSON(buffer, v)
				return err
			})
		}
	}
	return Contestant{
		Name: codec.Protogen,
		Decode: func(text []byte) codec.Run {
			return repeat(nil, func() error {
				_, err := c.DecodeJSON(text)
				return err
			})
		},
		Encode: encoder(false),
		Append: encoder(true),
		Trip: func(text []byte) ([]byte, error) {
			v, err := c.DecodeJSON(text)
			if err != nil {
				return nil, err
			}
			return c.AppendJSON(nil, v)
		},
	}
}

func rival[P any](name codec.Name, unmarshal func([]byte, any) error, marshal func(any) ([]byte, error)) Contestant {
	return Contestant{
		Name:   name,
		Decode: func(text []byte) codec.Run { return repeat(nil, func() error { return unmarshal(text, new(P)) }) },
		Encode: func(text []byte) codec.Run {
			v := new(P)
			return repeat(unmarshal(text, v), func() error {
				_, err := marshal(v)
				return err
			})
		},
		Trip: func(text []byte) ([]byte, error) {
			v := new(P)
			if err := unmarshal(text, v); err != nil {
				return nil, err
			}
			return marshal(v)
		},
	}
}

// repeat times job, unless setting it up has failed.
func repeat(failure error, job func() error) codec.Run {
	return func(n int) (time.Duration, error) {
		start, err := time.Now(), failure
		for ; n > 0 && err == nil; n-- {
			err = job()
		}
		return time.Since(start), err
	}
}

// Texts are the forms of one message.
type Texts struct {
	Compact, Indented []byte
	// Reversed has every object's keys backwards, which puts most tags last.
	Reversed []byte
}

// Texts reads w's message, and checks that each contestant carries all of it in each form.
func (w Workload) Texts() (Texts, error) {
	message, err := w.message()
	if err != nil {
		return Texts{}, fmt.Errorf("%s: %w", w.Path, err)
	}
	var indented bytes.Buffer
	if err := json.Indent(&indented, message.AppendJSON(nil), "", "  "); err != nil {
		return Texts{}, err
	}
	texts := Texts{message.AppendJSON(nil), indented.Bytes(), codec.Backwards(message)}
	for _, c := range w.Contestants {
		for _, text := range [][]byte{texts.Compact, texts.Indented, texts.Reversed} {
			if err := carries(c, text, message); err != nil {
				return Texts{}, fmt.Errorf("%s: %w", c.Name, err)
			}
		}
	}
	return texts, nil
}

// message reads JSON, compressed JSON or one frame of CBOR.
func (w Workload) message() (wire.Value, error) {
	path := w.Path
	if !filepath.IsAbs(path) {
		root, err := codec.Root()
		if err != nil {
			return wire.Value{}, err
		}
		path = filepath.Join(root, path)
	}
	content, err := os.ReadFile(path)
	switch {
	case err != nil:
		return wire.Value{}, err
	case filepath.Ext(path) == ".bin":
		const header = 4
		return wire.ParseCBOR(content[min(header, len(content)):])
	case filepath.Ext(path) == ".gz":
		r, err := gzip.NewReader(bytes.NewReader(content))
		if err != nil {
			return wire.Value{}, err
		}
		if content, err = io.ReadAll(r); err != nil {
			return wire.Value{}, err
		}
	}
	return wire.ParseJSON(content)
}

func carries(c Contestant, text []byte, want wire.Value) error {
	out, err := c.Trip(text)
	if err != nil {
		return err
	}
	got, err := wire.ParseJSON(out)
	if err == nil && !got.Equal(want) && (c.Name == codec.Protogen || !alike(got, want)) {
		err = fmt.Errorf("the message came back changed: %.200s", out)
	}
	return err
}

// alike is Equal for plain structs, which do not tell an absent key from one with a zero value.
func alike(a, b wire.Value) bool {
	x, y := children(a), children(b)
	if len(x)+len(y) == 0 {
		return a.Equal(b) || (isZero(a) && isZero(b))
	}
	for key, child := range x {
		if !alike(child, y[key]) {
			return false
		}
		delete(y, key)
	}
	for _, child := range y {
		if !alike(wire.Value{}, child) {
			return false
		}
	}
	return true
}

func children(v wire.Value) map[string]wire.Value {
	all := map[string]wire.Value{}
	for key, entry := range v.Entries() {
		all[key] = entry
	}
	for element := range v.Elements() {
		all[fmt.Sprint(len(all))] = element
	}
	return all
}

func isZero(v wire.Value) bool {
	switch v.String() {
	case "null", "false", "0", `""`, "[]", "{}":
		return true
	}
	return false
}
