package conformance_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv8"
	"github.com/protogen/protogen/runtime/wire"
)

// Long texts are checked as they are copied. Each ? is spoiled in turn.
func TestLongTextsAreCheckedAndCopiedWhole(t *testing.T) {
	for _, size := range []int{97, 1024, 1025, 65_535, 65_536, 70_001} {
		text := "?é" + strings.Repeat("x", size/2-3) + "?" + strings.Repeat("y", size-size/2-2) + "?"
		for _, update := range []string{`%q`, `[1,%q,"?"]`, `{%[1]q:%[1]q,"after":[%[1]q]}`, `[%q,1e15,[[[[[[[[[[[[[[[[["?"]]]]]]]]]]]]]]]]]]`} {
			want := &piv8.ServiceUpdate{SubscriptionID: text, Update: value(fmt.Sprintf(update, text))}
			payload := must(piv8.ServerMessageCodec.AppendCBOR(nil, want))
			for at := range payload {
				if payload[at] == '?' {
					spoiled := bytes.Clone(payload)
					spoiled[at] = 0xc3
					_, wantErr := wire.ParseCBOR(spoiled)
					if _, err := piv8.ServerMessageCodec.DecodeCBOR(spoiled); !errors.Is(err, wire.ErrMalformed) || !reflect.DeepEqual(err, wantErr) {
						t.Errorf("%d bytes in %s, spoiled at %d: got %v, want %v", size, update, at, err, wantErr)
					}
				}
			}
			got := must(piv8.ServerMessageCodec.DecodeCBOR(payload))
			if clear(payload); !reflect.DeepEqual(got, piv8.ServerMessage(want)) {
				t.Errorf("%d bytes in %s came back changed", size, update)
			}
		}
	}
}
