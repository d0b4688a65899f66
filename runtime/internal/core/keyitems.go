package core

import "strings"

// This file has the forms of a table's keys that are compared with CBOR a word at a time.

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
	x.expected = make([]expectedKey, len(x.names)+1)
	for i := range x.expected {
		if x.expected[i] = x.newExpectedKey(i); i%fewKeys != 0 && i < wordBits {
			x.expected[i-1].instead = &x.expected[i]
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
	if len(src)-pos < 16 {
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
