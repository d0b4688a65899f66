package core

import (
	"slices"
	"sync/atomic"
)

// A KeyTable holds the keys of a generated struct. It must not change once used.
type KeyTable struct {
	// Names is in the schema's order, in which keys are expected.
	Names []string
	// Required is those of Names that must be there.
	Required []string
	// Constants is nil, or holds for each name the JSON of the one text, boolean or null
	// that it can have, or "".
	Constants []string
	// Open is set where other keys may be there too.
	Open bool
	// Tolerant is set in place of Open where a tolerant codec keeps the keys that the schema refuses.
	Tolerant bool

	index atomic.Pointer[keyIndex]
	json  atomic.Pointer[jsonKeys]
}

// A keyIndex is the searchable form of a KeyTable.
type keyIndex struct {
	names []string
	// expected ends in one that nothing matches, which is what is expected after the last key.
	expected  []expectedKey
	constants []constant
	// required has a bit for each name.
	required []uint64
	byName   map[string]int // nil for a few names
}

// An expectedKey is the CBOR of a key, followed by its value if that is a constant, to be
// compared as three words. Nothing matches one that is longer, or past the first word of bits.
type expectedKey struct {
	words, masks [3]uint64
	bit          uint64
	size         uint32
	special      uint32
}

// What can be special about an expectedKey.
const (
	hasConstant = 1 << iota
	hasThirdWord
)

const expectedSize = 3 * 8

var neverExpected = expectedKey{words: [3]uint64{1}}

func newExpectedKey(i int, name string, c constant) expectedKey {
	cbor := append(appendText(nil, name), c.item...)
	if len(cbor) > expectedSize || i >= wordBits {
		return neverExpected
	}
	k := expectedKey{bit: 1 << i, size: uint32(len(cbor))}
	if c.item != "" {
		k.special |= hasConstant
	}
	if len(cbor) > 16 {
		k.special |= hasThirdWord
	}
	for at, b := range cbor {
		k.words[at/8] |= uint64(b) << (at % 8 * 8)
		k.masks[at/8] |= 0xff << (at % 8 * 8)
	}
	return k
}

// A constant is the one value that a key can have, or is empty.
type constant struct{ item, refusal string }

func newConstant(json string) constant {
	if json == "" {
		return constant{}
	}
	limits := Loosest()
	item, _, _ := ConvertJSON(nil, []byte(json), &limits, false) // the generator wrote it
	return constant{string(item), "must be " + json}
}

const (
	wordBits = 64
	// fewKeys is the most keys that are faster compared in turn than hashed.
	fewKeys = 12
)

func (t *KeyTable) prepared() *keyIndex {
	if x := t.index.Load(); x != nil {
		return x
	}
	return t.prepare()
}

func (t *KeyTable) prepare() *keyIndex {
	x := &keyIndex{names: t.Names, required: make([]uint64, max(len(t.Names)-1, 0)/wordBits+1)}
	if len(t.Names) > fewKeys {
		x.byName = make(map[string]int, len(t.Names))
	}
	for i, name := range t.Names {
		var c constant
		if t.Constants != nil {
			c = newConstant(t.Constants[i])
		}
		x.constants, x.expected = append(x.constants, c), append(x.expected, newExpectedKey(i, name, c))
		if x.byName != nil {
			x.byName[name] = i
		}
	}
	x.expected = append(x.expected, neverExpected)
	for _, name := range t.Required {
		i := x.find(name)
		x.required[i/wordBits] |= 1 << (i % wordBits)
	}
	t.index.Store(x)
	return x
}

// find returns the number of a key, or -1.
func (x *keyIndex) find(key string) int {
	if x.byName == nil {
		return slices.Index(x.names, key)
	}
	if i, ok := x.byName[key]; ok {
		return i
	}
	return -1
}

// Declared fails key, which is about to be appended to b from the map named group, if it is in the table.
//
//go:noinline
func (e *Encoder) Declared(b []byte, table *KeyTable, key, group string) {
	if table.prepared().find(key) >= 0 {
		e.Reject(b, "is a declared key, and cannot be in "+group)
	}
}
