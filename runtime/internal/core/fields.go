package core

import (
	"math/bits"
	"strings"
)

// Fields is the state of reading one struct, which begins as the zero value:
//
//	var fields Fields
//	for d.Field(&fields, &table) {
//		switch fields.Index { ... }
//	}
type Fields struct {
	// Index is the number in the table of the key just read, or -1 for another key.
	Index int

	// calls counts the calls of Field that are left: one for each entry, and one to close the map.
	calls int
	start int
	next  int    // the key that is expected, which has not been seen, nor has any after it
	seen  uint64 // the first of the table's keys; the others are at the end of Decoder.seen
}

// Field reads the next key of a map that is not a constant's, and reports whether there was one. It opens
// and closes the map, and fails for a key that is repeated, missing or, unless the table is open, unknown.
//
// Keys nearly always come in the schema's order, with optional ones left out. That is done here, without a call.
func (d *Decoder) Field(f *Fields, table *KeyTable) bool {
	keys, pos := table.index.Load(), d.pos
	if keys == nil {
		return d.anyField(f, table)
	}
	if f.calls == 0 {
		if !keys.narrow || pos >= len(d.src) || d.depth <= 0 {
			return d.anyField(f, table)
		}
		n := uint32(byteAt(d.src, pos)) - majorMap
		if n >= 24 || n > d.limits.MaxItems {
			return d.anyField(f, table)
		}
		f.start, f.calls = pos, int(n)+1
		pos++
		d.pos, d.depth = pos, d.depth-1
	}
	for f.calls > 1 {
		if len(d.src)-pos < 16 {
			return d.anyField(f, table)
		}
		k := &keys.expected[f.next]
		for first, second := loadPair(d.src, pos); first&k.masks[0] != k.first[0] || second&k.masks[1] != k.first[1]; {
			if k = k.instead; k == nil {
				return d.anyField(f, table)
			}
		}
		if k.size > 16 && (k.size > len(d.src)-pos || differs(d.src, pos+k.middleAt, &k.middle) || differs(d.src, pos+k.size-16, &k.end)) || f.calls <= k.entries {
			return d.anyField(f, table)
		}
		f.Index, f.next = k.last, k.last+1
		f.calls -= k.entries
		f.seen |= k.bits
		d.last = pos + k.lastAt
		pos += k.size
		if d.pos = pos; k.hasValue {
			return true
		}
	}
	if !keys.narrow || keys.firstRequired&^f.seen != 0 {
		return d.anyField(f, table)
	}
	d.depth, d.last = d.depth+1, f.start
	return false
}

// differs reports whether src has other words than these at pos.
func differs(src string, pos int, words *[2]uint64) bool {
	first, second := loadPair(src, pos)
	return first != words[0] || second != words[1]
}

// Ahead returns the next sixteen bytes, or zeros where there are fewer. Nobody may write to them.
func (d *Decoder) Ahead() *[16]byte {
	if d.pos+16 > len(d.src) {
		return &nothingAhead
	}
	return pairAt(d.src, d.pos)
}

var nothingAhead [16]byte

// Unexpected reports whether the map expects something other than the key with the given number and
// size, which the caller has seen to be ahead. Otherwise it does the work of Field for that key.
func (d *Decoder) Unexpected(f *Fields, index, size int) bool {
	if f.calls < 2 || f.next != index {
		return true
	}
	f.next = index + 1
	f.calls--
	f.seen |= 1 << uint(index)
	d.pos += size
	return false
}

// anyField is Field for all cases.
func (d *Decoder) anyField(f *Fields, table *KeyTable) bool {
	keys := table.prepared()
	if f.calls == 0 {
		span := d.open(majorMap, Object)
		f.start, f.calls = span.Start, span.Left+1
		d.seen = append(d.seen, make([]uint64, len(keys.required)-1)...)
	}
	for f.calls > 1 && !d.failed {
		f.calls--
		switch f.Index = d.anyKey(f, keys); {
		case d.failed:
		case f.Index < 0 && table.Tolerant:
			if d.TolerateKey(); !d.failed {
				return true
			}
		case f.Index < 0 && !table.Open:
			d.Unknown()
		case f.Index < 0 || keys.constants[f.Index].item == "":
			return true
		default:
			d.constant(keys.constants[f.Index])
		}
	}
	d.depth, d.last = d.depth+1, f.start
	d.checkRequired(f, keys)
	return false
}

// anyKey reads a key, records it as seen and returns its number, or -1.
func (d *Decoder) anyKey(f *Fields, keys *keyIndex) int {
	i, end := keys.shortAt(d.src, d.pos)
	if i >= 0 {
		d.last, d.pos = d.pos, end
	} else if key := d.Key(); f.next < len(keys.names) && keys.names[f.next] == key {
		i = f.next
	} else {
		i = keys.find(key)
	}
	switch {
	case i >= wordBits:
		d.Once(&d.seen[len(d.seen)-len(keys.required)+i/wordBits], uint(i%wordBits))
	case i >= 0:
		d.Once(&f.seen, uint(i))
	}
	f.next = max(f.next, i+1)
	return i
}

// constant reads a text, boolean or null, which must be c.
func (d *Decoder) constant(c constant) {
	if strings.HasPrefix(d.src[d.pos:], c.item) {
		d.last, d.pos = d.pos, d.pos+len(c.item)
		return
	}
	var same bool
	switch text, next := textAt(c.item, 0); {
	case next >= 0:
		same = d.Key() == text
	case c.item != rawNull:
		same = d.Bool() == (c.item[0] == itemTrue)
	case d.Null():
		return
	default:
		d.Expect(Null)
	}
	if !same {
		d.Unlisted(c.refusal)
	}
}

func (d *Decoder) checkRequired(f *Fields, keys *keyIndex) {
	rest := len(d.seen) - (len(keys.required) - 1)
	for word, required := range keys.required {
		seen := f.seen
		if word > 0 {
			seen = d.seen[rest+word-1]
		}
		if absent := required &^ seen; absent != 0 {
			d.Missing(1, keys.names[word*wordBits+bits.TrailingZeros64(absent)])
		}
	}
	d.seen = d.seen[:rest]
}

// OtherKey checks and copies the key just read, which is not in the table.
func (d *Decoder) OtherKey() string {
	key, _ := textAt(d.src, d.last)
	return d.Keep(key)
}
