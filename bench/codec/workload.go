// Package codec sets protogen's generated codecs beside their rivals on the same messages.
// Its benchmarks are for profiling; cmd/report compares.
package codec

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/protogen/protogen/bench/codec/careful"
	"github.com/protogen/protogen/bench/codec/pb"
	"github.com/protogen/protogen/bench/codec/plain"
	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// A Workload is one message, or a stream of them.
type Workload struct {
	Name string
	// NoReference is set where the TypeScript reference takes seconds, which is no comparison of codecs.
	NoReference bool

	file     string // below testdata
	protocol protocol
	stream   bool
	json     bool // it is also decoded from JSON
}

// Workloads lists them in the order of the report.
var Workloads = []Workload{
	{Name: "v8 request", file: "workloads/v8-client-request.bin", protocol: v8Client},
	{Name: "v8 delta", file: "workloads/v8-server-delta.bin", protocol: v8Server},
	{Name: "v8 snapshot", file: "workloads/v8-server-snapshot.bin", protocol: v8Server},
	{Name: "v8 1 MiB text", file: "workloads/v8-server-text.bin", protocol: v8Server},
	{Name: "v8 recording", file: "recordings/a-server.bin", protocol: v8Server, stream: true},
	{Name: "v1 delta", file: "workloads/v1-server-delta.bin", protocol: v1Server, json: true},
	{Name: "v1 snapshot", file: "workloads/v1-server-snapshot.bin", protocol: v1Server, json: true, NoReference: true},
}

// A protocol is one direction of one version, and how each contestant is set up for it.
type protocol struct {
	version    int
	from       string
	cbor, json []setup
}

var (
	v8Client = newProtocol[piv8.ClientMessage, plain.ClientMessage, pb.ClientMessage](8, "Client", piv8.ClientMessageCodec, careful.DecodeClient)
	v8Server = newProtocol[piv8.ServerMessage, plain.ServerMessage, pb.ServerMessage](8, "Server", piv8.ServerMessageCodec, careful.DecodeServer)
	v1Server = newProtocol[piv1.ServerMessage, plain.EventMessage, pb.EventMessage](1, "Server", piv1.ServerMessageCodec, careful.DecodeEvent)
)

func newProtocol[T, S, B any, SP plainMessage[S], BP pbMessage[B]](version int, from string, codec *wire.Codec[T], decode careful.Decode) protocol {
	return protocol{
		version: version,
		from:    from,
		cbor:    []setup{protogen(codec), reversed(codec), msgpRival[S, SP](), vtprotobuf[B, BP](), carefulRival(decode)},
		json:    []setup{protogenJSON(codec), encodingJSON[S]()},
	}
}

// Root returns the top of the repository, from anywhere inside it.
func Root() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "testdata", "workloads")); err == nil {
			return dir, nil
		}
		if dir == filepath.Dir(dir) {
			err = errors.New("no testdata/workloads above this folder; run inside the repository")
		}
	}
	return "", err
}

func (w Workload) messages() ([]wire.Value, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	path := filepath.Join(root, "testdata", w.file)
	stream, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoder := wire.NewFrameDecoder()
	payloads, err := decoder.Push(stream)
	if err = errors.Join(err, decoder.End()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return each(payloads, func(payload []byte) (wire.Value, error) { return wire.ParseCBOR(payload) })
}

// Contestants sets up those written in Go.
func (w Workload) Contestants() ([]Contestant, error) {
	messages, err := w.messages()
	if err != nil {
		return nil, err
	}
	setups := w.protocol.cbor
	if w.json {
		setups = slices.Concat(setups, w.protocol.json)
	}
	return each(setups, func(s setup) (Contestant, error) { return s.prepare(messages, w.stream) })
}

// each maps from with f, and stops at an error.
func each[A, B any](from []A, f func(A) (B, error)) ([]B, error) {
	to := make([]B, len(from))
	for i, a := range from {
		var err error
		if to[i], err = f(a); err != nil {
			return nil, err
		}
	}
	return to, nil
}
