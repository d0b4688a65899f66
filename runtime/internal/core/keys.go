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
	// expected has an entry for each name, and one that nothing matches.
	expected  []expectedKey
	constants []constant
	// required has a bit for each name.
	required []uint64
	// firstRequired is its first word, and narrow is set where it has no other.
	firstRequired uint64
	narrow        bool
	byName        map[string]int // nil for a few names

	// short holds the CBOR of each of the first keys that fits two words, and slots their numbers by a hash of it.
	short [][2]uint64
	slots [1 << slotBits]uint8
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
	x.firstRequired, x.narrow = x.required[0], len(x.required) == 1
	x.expect()
	x.hashShort()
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
