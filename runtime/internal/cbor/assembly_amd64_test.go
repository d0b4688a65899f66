//go:build !purego

package cbor

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/protogen/protogen/runtime/internal/syntax"
)

// randomItem is mostly plain, and now and then just beyond it or invalid.
func randomItem(r *rand.Rand, b []byte, depth int) []byte {
	Head := func(major byte, n uint64) []byte {
		if r.IntN(200) == 0 {
			return binary.BigEndian.AppendUint32(append(b, major|26), uint32(n))
		}
		return AppendHead(b, major, n)
	}
	switch kind := r.IntN(10); {
	case kind < 3 && depth > 0:
		n := pick(r, 0, 1, 2, 3, 5, pick(r, 4, 23, 24, 32, 33))
		b = Head(MajorMap, uint64(n))
		prefix := pick(r, "", "k", "key", "four", "seven..", "é", strings.Repeat("p", 21), strings.Repeat("p", 40))
		for i := range n {
			if r.IntN(100) == 0 {
				i = r.IntN(n)
			}
			b = randomItem(r, AppendText(b, prefix+strconv.Itoa(i)), depth-1-n/8)
		}
		return b
	case kind < 4 && depth > 0:
		n := pick(r, 0, 1, 2, pick(r, 3, 23, 24, 255, 256))
		for b = Head(MajorArray, uint64(n)); n > 0; n-- {
			b = randomItem(r, b, depth-1-n/8)
		}
		return b
	case kind < 7:
		text := []byte(strings.Repeat("x", pick(r, r.IntN(40), r.IntN(40), r.IntN(300))))
		if len(text) > 0 && r.IntN(8) == 0 {
			copy(text[r.IntN(len(text)):], pick(r, "é", "€", "😀", "é", "€", "\x80"))
		}
		return append(Head(MajorText, uint64(len(text))), text...)
	case kind < 8:
		return Head(pick[byte](r, MajorUint, MajorNegint), uint64(1)<<pick(r, 0, 4, 8, 16, 32, 40, pick(r, 52, 53, 63))-uint64(r.IntN(2)))
	case kind < 9:
		f := pick(r, 0.5, -1e-300, 1<<51+0.5, 0.1, pick(r, 0.2, 2, 1e300, math.NaN(), math.Inf(1), math.Copysign(0, -1)))
		return binary.BigEndian.AppendUint64(append(b, Float64), math.Float64bits(f))
	}
	return append(b, pick[byte](r, False, True, Null))
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// sameWithoutAssembly holds the scanner, and the search for a key, to what they find without it.
func sameWithoutAssembly(t *testing.T, src string, limits syntax.Limits) (plain bool) {
	t.Helper()
	fast, slow := scanner{src: src, limits: &limits}, scanner{src: src, limits: &limits, tried: math.MaxInt}
	got, want := fast.whole(), slow.whole()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%x has the fault %v, and without assembly %v", src, got, want)
	}
	// search may miss a match that is near the end.
	for _, key := range []string{"k1", "key1", "seven..2", strings.Repeat("p", 21) + "1"} {
		item := string(AppendText(nil, key))
		first, end := strings.Index(src, item), search(src, 0, key)
		if (end >= 0 && (first < 0 || end != first+len(item))) || (end < 0 && scansPlain && first >= 0 && first < len(src)-88) {
			t.Fatalf("%x has %q at %d, but it is said to end at %d", src, key, first, end)
		}
	}
	if want != nil {
		Find(src, 0, "k1") // it need only come back
		return false
	}
	if fast.room != slow.room || fast.items != slow.items || fast.wide != slow.wide || fast.longhand != slow.longhand {
		t.Fatalf("%x is noted as %+v, and without assembly as %+v", src, fast, slow)
	}
	if major, n, pos := Head(src, 0); major == MajorMap {
		for ; n > 0; n-- {
			key, value := TextAt(src, pos)
			if at := Find(src, 0, key); at != value {
				t.Fatalf("%x has %q at %d, not %d", src, key, value, at)
			}
			for i := range len(key) {
				if other := key[:i] + "\xff" + key[i+1:]; Find(src, 0, other) >= 0 {
					t.Fatalf("%x does not have %q", src, other)
				}
			}
			pos = slow.item(value, limits.MaxDepth)
		}
		if at := Find(src, 0, "k absent"); at >= 0 && !strings.Contains(src, "k absent") {
			t.Fatalf("%x has an absent key at %d", src, at)
		}
	}
	return fast.tried == 0 && src[0]&0xc0 == MajorArray
}

func TestAssemblyChangesNoOutcome(t *testing.T) {
	r, plain := rand.New(rand.NewPCG(1, 2)), 0
	for range 30_000 {
		item := randomItem(r, nil, 4)
		for range pick(r, 0, 0, 0, r.IntN(20)) {
			item = append([]byte{MajorArray | 1}, item...)
		}
		switch r.IntN(8) {
		case 0:
			item[r.IntN(len(item))] = byte(r.Uint32())
		case 1:
			item = item[:r.IntN(len(item))]
		}
		limits := syntax.Defaults(r.IntN(2) == 0)
		limits.MaxDepth, limits.MaxItems = pick[int32](r, 64, 64, 2, 17), pick[uint32](r, 1000, 1000, 3, 24)
		if sameWithoutAssembly(t, string(item), limits) {
			plain++
		}
	}
	if scansPlain && plain < 2000 {
		t.Errorf("only %d containers were plain", plain)
	}
}

func TestManyKeysOfNestedMapsAreScanned(t *testing.T) {
	var item []byte
	for level := range 6 {
		item = AppendHead(item, MajorMap, smallMap)
		for i := range smallMap - 1 {
			item = append(AppendText(item, strconv.Itoa(level*100+i)), Null)
		}
		item = AppendText(item, "next")
		sameWithoutAssembly(t, string(item)+"\xf6", syntax.Defaults(true))
		sameWithoutAssembly(t, strings.Replace(string(item), "\x64next", "\x6229", 1)+"\xf6", syntax.Defaults(true))
	}
}

func FuzzAssembly(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		f.Add(randomItem(r, nil, 3))
	}
	f.Fuzz(func(t *testing.T, item []byte) {
		sameWithoutAssembly(t, string(item), syntax.Defaults(len(item)%2 == 0))
	})
}
