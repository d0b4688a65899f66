package cbor

import (
	"strings"

	"github.com/protogen/protogen/runtime/internal/mem"
	"github.com/protogen/protogen/runtime/internal/syntax"
)

// Keys are the keys of one struct, in the forms that are compared with CBOR a word at a time.
type Keys struct {
	// expected has an entry for each key, and a last one that nothing matches.
	expected []expectedKey
	keys     []syntax.Key
	index    *syntax.Index
}

// An expectedKey is the CBOR of a key. After a constant's key it goes on with the value, and
// with the next key if that is required. Nothing matches one that is too long.
type expectedKey struct {
	first, masks [2]uint64
	// Of more than sixteen bytes, these are the sixteen in the middle and the last.
	middle, end [2]uint64
	// instead is what to try where this does not match. It is nil after a few, where hashing is faster.
	instead *expectedKey

	bits     uint64 // of its keys
	size     int
	middleAt int
	last     int // the number of the last of its keys
	entries  int
	hasValue bool // the last is no constant's
}

// NewKeys prepares keys, whose names are in index.
func NewKeys(keys []syntax.Key, index *syntax.Index) Keys {
	const compared = 12 // the most keys that are faster compared in turn than hashed
	k := Keys{expected: make([]expectedKey, len(keys)+1), keys: keys, index: index}
	for i := range k.expected {
		if k.expected[i] = expect(keys, i); i%compared != 0 {
			k.expected[i-1].instead = &k.expected[i]
		}
	}
	return k
}

func expect(keys []syntax.Key, i int) expectedKey {
	const longest = 3 * 16
	var (
		k     expectedKey
		items []byte
	)
	for ; i < min(len(keys), syntax.MaskedKeys) && !k.hasValue && (k.entries == 0 || keys[i].Required); i++ {
		longer := append(AppendText(items, keys[i].Name), keys[i].Constant...)
		if len(longer) > longest {
			break
		}
		k.bits, k.last, k.entries, k.hasValue = k.bits|1<<i, i, k.entries+1, keys[i].Constant == ""
		items = longer
	}
	if k.size = len(items); k.size == 0 {
		return expectedKey{first: [2]uint64{1}}
	}
	text := mem.Padded(string(items))
	k.masks = mem.PrefixMasks[min(k.size, 16)]
	if k.first[0], k.first[1] = mem.Load128(text, 0); k.size > 16 {
		k.middleAt = (k.size - 16) / 2
		k.middle[0], k.middle[1] = mem.Load128(text, k.middleAt)
		k.end[0], k.end[1] = mem.Load128(text, k.size-16)
	}
	return k
}

// Fields is the state of reading one struct, which begins as the zero value:
//
//	var fields Fields
//	for r.Field(&fields, keys) {
//		switch fields.Index { ... }
//	}
type Fields struct {
	// Index is the number of the key just read, or -1 for a key that the struct does not declare.
	Index int
	// Seen has a bit for each of the first [syntax.MaskedKeys] keys that has come.
	Seen uint64
	// KeyAt is where the key just read starts, if it is not declared.
	KeyAt int

	// calls counts the calls of Field that are left: one for each entry, and one to leave the map.
	calls int
	next  int // the key that is expected, which has not been seen, nor has any after it
}

// Field reads the next key of a map, and reports whether there was one. It enters and leaves the
// map, and fails for a repeated key that has a bit in Seen. It passes over a key that has its
// constant in the shortest form.
//
// Keys nearly always come in the schema's order, with optional ones left out. That is done here, without a call.
func (r *Reader) Field(f *Fields, keys *Keys) bool {
	src, pos := r.Src, r.Pos
	if f.calls == 0 {
		if pos >= len(src) || r.Depth <= 0 {
			return r.anyField(f, keys)
		}
		n := uint32(mem.Byte(src, pos)) - MajorMap
		if n >= 24 || n > r.Limits.MaxItems {
			return r.anyField(f, keys)
		}
		f.calls = int(n) + 1
		pos++
		r.Pos, r.Depth = pos, r.Depth-1
	}
	for f.calls > 1 {
		if len(src)-pos < 16 {
			return r.anyField(f, keys)
		}
		k := &keys.expected[f.next]
		for first, second := mem.Load128(src, pos); first&k.masks[0] != k.first[0] || second&k.masks[1] != k.first[1]; {
			if k = k.instead; k == nil {
				return r.anyField(f, keys)
			}
		}
		if k.size > 16 && (k.size > len(src)-pos || differs(src, pos+k.middleAt, &k.middle) || differs(src, pos+k.size-16, &k.end)) || f.calls <= k.entries {
			return r.anyField(f, keys)
		}
		f.Index, f.next = k.last, k.last+1
		f.calls -= k.entries
		f.Seen |= k.bits
		pos += k.size
		if r.Pos = pos; k.hasValue {
			return true
		}
	}
	r.Depth++
	return false
}

// differs reports whether src has other words than these at pos.
func differs(src string, pos int, words *[2]uint64) bool {
	first, second := mem.Load128(src, pos)
	return first != words[0] || second != words[1]
}

// Ahead returns the next sixteen bytes, or zeros where there are fewer. Nobody may write to them.
func (r *Reader) Ahead() *[16]byte {
	if r.Pos+16 > len(r.Src) {
		return &nothingAhead
	}
	return (*[16]byte)(mem.In(r.Src, r.Pos))
}

var nothingAhead [16]byte

// Unexpected reports whether the map expects something other than the key with the given number and
// size, which the caller has seen to be ahead. Otherwise it does the work of Field for that key.
func (r *Reader) Unexpected(f *Fields, index, size int) bool {
	if f.calls < 2 || f.next != index {
		return true
	}
	f.next = index + 1
	f.calls--
	f.Seen |= 1 << uint(index)
	r.Pos += size
	return false
}

// anyField is Field for all cases.
func (r *Reader) anyField(f *Fields, keys *Keys) bool {
	if f.calls == 0 {
		f.calls = r.Object() + 1
	}
	for f.calls > 1 && !r.Failed {
		f.calls--
		f.KeyAt = r.Pos
		i := keys.index.Find(r.Key())
		if f.Index = i; i < 0 {
			return !r.Failed
		}
		bit := uint64(1) << uint(i)
		if f.Seen&bit != 0 || r.Failed {
			r.Fail()
			break
		}
		f.Seen, f.next = f.Seen|bit, max(f.next, i+1)
		constant := keys.keys[i].Constant
		if constant == "" || bit == 0 || !strings.HasPrefix(r.Src[r.Pos:], constant) {
			return true
		}
		r.Pos += len(constant)
	}
	r.Depth++
	return false
}

// OtherKey checks and copies the key just read, which the struct does not declare.
func (r *Reader) OtherKey(f *Fields) string {
	key, _ := TextAt(r.Src, f.KeyAt)
	return r.Keep(key)
}

var noKeys = Keys{expected: []expectedKey{{first: [2]uint64{1}}}, index: &syntax.Index{}}

// Entry is Field for a map that declares no keys.
func (r *Reader) Entry(f *Fields) bool { return r.Field(f, &noKeys) }
