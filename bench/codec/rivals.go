package codec

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/tinylib/msgp/msgp"
	"google.golang.org/protobuf/proto"

	"github.com/protogen/protogen/bench/codec/careful"
	"github.com/protogen/protogen/bench/codec/pb"
	"github.com/protogen/protogen/bench/codec/plain"
	"github.com/protogen/protogen/runtime/wire"
)

type plainMessage[S any] interface {
	*S
	msgp.Marshaler
	msgp.Unmarshaler
	Opaques() []*plain.Opaque
}

func msgpRival[S any, P plainMessage[S]]() format[P] {
	return format[P]{
		name: Msgp,
		decode: func(payload []byte) (P, error) {
			m := P(new(S))
			_, err := m.UnmarshalMsg(payload)
			return m, err
		},
		encode: func(dst []byte, m P) ([]byte, error) { return m.MarshalMsg(dst) },
		payload: func(v wire.Value) ([]byte, error) {
			m := P(new(S))
			if err := json.Unmarshal(v.AppendJSON(nil), m); err != nil {
				return nil, err
			}
			for _, opaque := range m.Opaques() {
				if err := opaque.Pack(); err != nil {
					return nil, err
				}
			}
			return m.MarshalMsg(nil)
		},
		value: func(m P) (wire.Value, error) {
			var text bytes.Buffer
			payload, err := m.MarshalMsg(nil)
			if err == nil {
				_, err = msgp.UnmarshalAsJSON(&text, payload)
			}
			if err != nil {
				return wire.Value{}, err
			}
			return wire.ParseJSON(text.Bytes())
		},
	}
}

func encodingJSON[S any]() format[*S] {
	return format[*S]{
		name: EncodingJSON,
		decode: func(text []byte) (*S, error) {
			m := new(S)
			return m, json.Unmarshal(text, m)
		},
		payload: wire.Value.MarshalJSON,
		value:   func(m *S) (wire.Value, error) { return wire.ValueOf(m) },
	}
}

type pbMessage[B any] interface {
	*B
	proto.Message
	SizeVT() int
	MarshalToSizedBufferVT(dst []byte) (int, error)
	UnmarshalVT(payload []byte) error
}

func vtprotobuf[B any, P pbMessage[B]]() format[P] {
	return format[P]{
		name: VTProtobuf,
		decode: func(payload []byte) (P, error) {
			m := P(new(B))
			return m, m.UnmarshalVT(payload)
		},
		encode: func(dst []byte, m P) ([]byte, error) {
			at, size := len(dst), m.SizeVT()
			dst = slices.Grow(dst, size)[:at+size]
			_, err := m.MarshalToSizedBufferVT(dst[at:])
			return dst, err
		},
		payload: func(v wire.Value) ([]byte, error) {
			m := P(new(B))
			if err := pb.Fill(m.ProtoReflect(), v); err != nil {
				return nil, err
			}
			return proto.Marshal(m)
		},
		value: func(m P) (wire.Value, error) { return wire.ValueOf(pb.Tree(m.ProtoReflect())) },
	}
}

func carefulRival(decode careful.Decode) format[any] {
	buffer := new(bytes.Buffer)
	return format[any]{
		name:   Careful,
		decode: decode,
		encode: func(dst []byte, m any) ([]byte, error) {
			*buffer = *bytes.NewBuffer(dst)
			err := careful.Encode(buffer, m)
			return buffer.Bytes(), err
		},
		payload: asCBOR,
		value:   func(m any) (wire.Value, error) { return wire.ValueOf(m) },
	}
}
