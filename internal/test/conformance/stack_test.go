package conformance_test

import (
	"bytes"
	"errors"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// below calls f under so many small frames.
//
//go:noinline
func below(frames int, f func()) {
	if frames == 0 {
		f()
		return
	}
	below(frames-1, f)
}

// A message and its encoder lie on the stack, where the compiler does not know that they are pointed to.
// Each run starts a little deeper in a new stack, so that it is moved at every call in turn.
func TestCodecsSurviveAMoveOfTheStack(t *testing.T) {
	codec, want := piv8.ServiceUpdateCodec, piv8.ServiceUpdate{SubscriptionID: "s"}
	cbor, text := must(codec.AppendCBOR(nil, want)), must(codec.AppendJSON(nil, want))
	for name, works := range map[string]func() bool{
		"AppendCBOR": func() bool { got, _ := codec.AppendCBOR(nil, want); return bytes.Equal(got, cbor) },
		"AppendJSON": func() bool { got, _ := codec.AppendJSON(nil, want); return bytes.Equal(got, text) },
		"DecodeCBOR": func() bool { got, _ := codec.DecodeCBOR(cbor); return got.SubscriptionID == "s" },
		"DecodeJSON": func() bool { got, _ := codec.DecodeJSON(text); return got.SubscriptionID == "s" },
		"a refusal": func() bool {
			_, err := codec.AppendCBOR(nil, piv8.ServiceUpdate{})
			return errors.Is(err, wire.ErrSchema)
		},
		"an option": func() bool {
			_, err := codec.AppendCBOR(nil, piv8.ServiceUpdate{}, wire.MaxDepth(8))
			return errors.Is(err, wire.ErrSchema)
		},
	} {
		for frames := range 1000 {
			worked := make(chan bool, 1)
			go below(frames, func() { worked <- works() })
			if !<-worked {
				t.Fatalf("%s fails under %d frames", name, frames)
			}
		}
	}
}
