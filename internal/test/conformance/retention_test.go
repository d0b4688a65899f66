package conformance_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/generated/piv1"
	"github.com/protogen/protogen/runtime/impl"
	"github.com/protogen/protogen/runtime/wire"
)

// userItem has a text of each of the given sizes.
func userItem(sizes ...int) piv1.UserItem {
	item := piv1.UserItem{ID: "u"}
	for i, size := range sizes {
		item.Content = append(item.Content, &piv1.TextContent{Text: fmt.Sprint(i, strings.Repeat("x", size))})
	}
	return item
}

// eachFormat runs test with a function that decodes item afresh.
func eachFormat(t *testing.T, item piv1.UserItem, test func(t *testing.T, decode func() piv1.UserItem)) {
	cbor, text := must(piv1.UserItemCodec.AppendCBOR(nil, item)), must(piv1.UserItemCodec.AppendJSON(nil, item))
	for name, codec := range map[string]*wire.Codec[piv1.UserItem]{"inlined": piv1.UserItemCodec, "engine": piv1.UserItemCodec.With(impl.EngineOnly())} {
		t.Run(name+" CBOR", func(t *testing.T) { test(t, func() piv1.UserItem { return must(codec.DecodeCBOR(cbor)) }) })
		t.Run(name+" JSON", func(t *testing.T) { test(t, func() piv1.UserItem { return must(codec.DecodeJSON(text)) }) })
	}
}

func liveHeap() int64 {
	runtime.GC()
	runtime.GC() // pools take two cycles to empty
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// mostHeld is what a kept value may keep alive beyond itself.
const mostHeld = 512

func TestAKeptStringHoldsLittleOfItsMessage(t *testing.T) {
	eachFormat(t, userItem(slices.Repeat([]int{30}, 30)...), func(t *testing.T, decode func() piv1.UserItem) {
		kept := make([]string, 2000)
		before := liveHeap()
		for i := range kept {
			kept[i] = decode().ID
		}
		if each := (liveHeap() - before) / int64(len(kept)); each > mostHeld {
			t.Errorf("an id keeps %d bytes alive", each)
		}
		runtime.KeepAlive(kept)
		runtime.KeepAlive(decode)
	})
}

// The variants after the kept one have texts of every size, and the program then stores more in all its neighbours.
func TestAKeptVariantHoldsLittleOfItsNeighbours(t *testing.T) {
	const small, count = 41, 100
	for _, neighbour := range []int{0, 900, 50_000} {
		sizes := make([]int, small+16)
		for i := small; i < len(sizes); i++ {
			sizes[i] = neighbour
		}
		eachFormat(t, userItem(sizes...), func(t *testing.T, decode func() piv1.UserItem) {
			kept := make([]any, count)
			before := liveHeap()
			for i := range kept {
				content := decode().Content
				for _, other := range content[:small-1] {
					other.(*piv1.TextContent).Text = strings.Repeat("y", 1000) //nolint:errcheck // as it was made
				}
				kept[i] = content[small-1]
			}
			if each := (liveHeap() - before) / count; each > mostHeld {
				t.Errorf("beside texts of %d bytes, a variant keeps %d bytes alive", neighbour, each)
			}
			runtime.KeepAlive(kept)
			runtime.KeepAlive(decode)
		})
	}
}

func TestValuesThatShareABlockStayApart(t *testing.T) {
	want := userItem(1, 2)
	eachFormat(t, want, func(t *testing.T, decode func() piv1.UserItem) {
		items := make([]piv1.UserItem, 500)
		for i := range items {
			items[i] = decode()
		}
		for i := 0; i < len(items); i += 2 {
			*items[i].Content[0].(*piv1.TextContent) = piv1.TextContent{} //nolint:errcheck // as it was made
			items[i].Content = append(items[i].Content, nil)
		}
		for i := 1; i < len(items); i += 2 {
			if !reflect.DeepEqual(items[i], want) {
				t.Fatalf("item %d has become %v", i, items[i])
			}
		}
	})
}

func TestEncodedJSONIsTheCallersOwn(t *testing.T) {
	var texts, want [][]byte
	for i, size := range []int{20_000, 20_000, 20_001, 20_002, 10, 20_003, 9000, 20_000, 20_000, 20_000, 90_000, 20_000, 8100, 8100, 8100, 8200, 8200, 8200} {
		for _, sizes := range [][]int{{size}, slices.Repeat([]int{i}, size/(30+i))} {
			for range 3 {
				item := userItem(sizes...)
				item.ID = strconv.Itoa(len(texts))
				texts, want = append(texts, must(piv1.UserItemCodec.AppendJSON(nil, item))), append(want, must(piv1.UserItemCodec.EncodeValue(item)).AppendJSON(nil))
			}
		}
	}
	for i, text := range texts {
		if !bytes.Equal(text, want[i]) || cap(text) != len(text) {
			t.Errorf("message %d has room for %d more bytes, or has become %.100s", i, cap(text)-len(text), text)
		}
	}
}

func TestTheMemoryLimitIsTheSameInEveryWay(t *testing.T) {
	const variants = 1000
	item := userItem(make([]int, variants)...)
	cbor, text := must(piv1.UserItemCodec.AppendCBOR(nil, item)), must(piv1.UserItemCodec.AppendJSON(nil, item))
	need := variants * int64(reflect.TypeFor[piv1.Content]().Size()+reflect.TypeFor[piv1.TextContent]().Size())
	for _, way := range []wire.Option{wire.WideNumbers(false), impl.EngineOnly()} {
		for limit, want := range map[int64]error{need: nil, need - 1: wire.ErrLimit, need/2 + 100: wire.ErrLimit} {
			codec := piv1.UserItemCodec.With(wire.MaxMemory(limit), way)
			_, inCBOR := codec.DecodeCBOR(cbor)
			if _, inJSON := codec.DecodeJSON(text); !errors.Is(inCBOR, want) || !errors.Is(inJSON, want) {
				t.Errorf("within %d bytes: got %v and %v, want %v", limit, inCBOR, inJSON, want)
			}
		}
	}
}
