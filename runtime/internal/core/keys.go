package core

import (
	"slices"
	"strings"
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
	// narrow is index, where one word has a bit for each name.
	narrow atomic.Pointer[keyIndex]
	json   atomic.Pointer[jsonKeys]
}

// A keyIndex is the searchable form of a KeyTable.
type keyIndex struct {
	names []string
	// expected has an entry for each name, and one that nothing matches.
	expected  []*expectedKey
	constants []constant
	// required has a bit for each name.
	required      []uint64
	firstRequired uint64         // its first word
	byName        map[string]int // nil for a few names

	// short holds the CBOR of each of the first keys that fits two words, and slots their numbers by a hash of it.
	short [][2]uint64
	slots [1 << slotBits]uint8
}

// An expectedKey is the CBOR of a key, to be compared by words. After a constant's key it goes on with the
// value, and with the next key if that is required. Nothing matches one that is too long, or past the first word of bits.
type expectedKey struct {
	first, masks [2]uint64
	// Of more than sixteen bytes, these are the sixteen in the middle and the last.
	middle, end [2]uint64

	// instead is what to try where this does not match. It is nil after a few, where hashing is faster.
	instead *expectedKey

	bits     uint64 // of its keys
	size     int
	middleAt int
	last     int // the number of the last of them
	lastAt   int // where that starts
	entries  int
	hasValue bool // the last is no constant's
}

const expectedSize = 3 * 16

func (x *keyIndex) expect() {
	all := make([]expectedKey, min(len(x.names), wordBits)+1)
	for i := range all {
		all[i] = x.newExpectedKey(i)
		if x.expected = append(x.expected, &all[i]); i%fewKeys != 0 {
			all[i-1].instead = &all[i]
		}
	}
}

// padded returns b with enough after it that two words can be loaded.
func padded(b []byte) string { return string(b) + strings.Repeat("\x00", 16) }

func (x *keyIndex) newExpectedKey(i int) expectedKey {
	var (
		k    expectedKey
		cbor []byte
	)
	for ; i < min(len(x.names), wordBits) && !k.hasValue && (k.entries == 0 || x.firstRequired&(1<<i) != 0); i++ {
		longer := append(appendText(cbor, x.names[i]), x.constants[i].item...)
		if len(longer) > expectedSize {
			break
		}
		k.bits, k.last, k.lastAt, k.entries, k.hasValue = k.bits|1<<i, i, len(cbor), k.entries+1, x.constants[i].item == ""
		cbor = longer
	}
	if k.size = len(cbor); k.size == 0 {
		return expectedKey{first: [2]uint64{1}}
	}
	text := padded(cbor)
	k.masks = prefixMasks[min(k.size, 16)]
	if k.first[0], k.first[1] = loadPair(text, 0); k.size > 16 {
		k.middleAt = (k.size - 16) / 2
		k.middle[0], k.middle[1] = loadPair(text, k.middleAt)
		k.end[0], k.end[1] = loadPair(text, k.size-16)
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
	slotBits = 7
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
		x.constants = append(x.constants, c)
		if x.byName != nil {
			x.byName[name] = i
		}
	}
	for _, name := range t.Required {
		i := x.find(name)
		x.required[i/wordBits] |= 1 << (i % wordBits)
	}
	x.firstRequired = x.required[0]
	x.expect()
	x.hashShort()
	if t.index.Store(x); len(x.required) == 1 {
		t.narrow.Store(x)
	}
	return x
}

func (x *keyIndex) hashShort() {
	x.short = make([][2]uint64, max(min(len(x.names), wordBits), 1))
	for i, name := range x.names[:min(len(x.names), wordBits)] {
		if first, second := loadPair(padded(appendText(nil, name)), 0); len(name) < 16 {
			x.short[i], x.slots[slotFor(first, second)] = [2]uint64{first, second}, uint8(i)
		}
	}
}

func slotFor(first, second uint64) uint64 {
	return (first ^ second) * 0x9e3779b97f4a7c15 >> (64 - slotBits)
}

// shortAt returns the number and the end of the key at pos, or -1. It finds most short keys, and no others.
func (x *keyIndex) shortAt(src string, pos int) (i, end int) {
	if pos+16 > len(src) {
		return -1, 0
	}
	first, second := loadPair(src, pos)
	size := first % 16
	first, second = first&itemMasks[size][0], second&itemMasks[size][1]
	if i = int(x.slots[slotFor(first, second)]); first == 0 || x.short[i] != [2]uint64{first, second} {
		return -1, 0
	}
	return i, pos + 1 + int(size)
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
