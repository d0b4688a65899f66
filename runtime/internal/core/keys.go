package core

import (
	"math/bits"
	"slices"
	"sync"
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
	// fields ends in one that nothing matches, which is what is expected after the last.
	fields []cborField
	// required has a bit for each name.
	required []uint64
	byName   map[string]int // nil for a few names
}

type cborField struct {
	key, constant cborLiteral
	bit           uint64 // in Fields.seen, or 0 for a key past the first word
	refusal       string // of another value than the constant
}

// A cborLiteral is an item whose first two words are compared at once.
type cborLiteral struct {
	first, firstMask, second, secondMask uint64
	item                                 string
}

func newCBORLiteral(item []byte) cborLiteral {
	masks, padded := prefixMasks[min(len(item), 16)], Borrow(slices.Concat(item, make([]byte, 16)))
	return cborLiteral{load64(padded, 0), masks[0], load64(padded, 8), masks[1], string(item)}
}

// begins reports whether the sixteen bytes at pos, which must be there, begin as l does.
func (l *cborLiteral) begins(src string, pos int) bool {
	return (load64(src, pos)&l.firstMask^l.first)|(load64(src, pos+8)&l.secondMask^l.second) == 0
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
		field := cborField{key: newCBORLiteral(appendText(nil, name)), bit: 1 << i}
		if t.Constants != nil && t.Constants[i] != "" {
			limits := Loosest()
			item, _, _ := ConvertJSON(nil, []byte(t.Constants[i]), &limits, false) // the generator wrote it
			field.constant, field.refusal = newCBORLiteral(item), "must be "+t.Constants[i]
		}
		x.fields = append(x.fields, field)
		if x.byName != nil {
			x.byName[name] = i
		}
	}
	x.fields = append(x.fields, cborField{key: cborLiteral{first: 1}})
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

// Fields is the state of reading one struct, which begins as the zero value:
//
//	var fields Fields
//	for d.Field(&fields, &table) {
//		switch fields.Index { ... }
//	}
type Fields struct {
	// Index is the number in the table of the key just read, or -1 for another key.
	Index int

	keys        *keyIndex
	start, left int
	next        int    // the key that is expected
	seen        uint64 // the first of the table's keys; the others are at the end of Decoder.seen
}

// Field reads the next key of a map that is not a constant's, and reports whether there was one. It opens
// and closes the map, and fails for a key that is repeated, missing or, unless the table is open, unknown.
func (d *Decoder) Field(f *Fields, table *KeyTable) bool {
	if f.keys == nil {
		d.openFields(f, table)
	}
	for f.left > 0 {
		f.left--
		src, pos, i := d.src, d.pos, f.next
		field := &f.keys.fields[i]
		if size := len(field.key.item); pos+32 <= len(src) && field.key.begins(src, pos) && size <= 16 && field.bit&^f.seen != 0 {
			f.Index, f.next, f.seen = i, i+1, f.seen|field.bit
			d.last, d.pos = pos, pos+size
			if c := &field.constant; c.item == "" {
				return true
			} else if c.begins(src, pos+size) && len(c.item) <= 16 {
				d.pos += len(c.item)
				continue
			}
		} else if d.anyKey(f, table); d.failed {
			break
		} else if f.Index < 0 || f.keys.fields[f.Index].constant.item == "" {
			return true
		}
		d.constant(&f.keys.fields[f.Index])
	}
	d.depth++
	d.last = f.start
	if required := f.keys.required; len(required) > 1 || required[0]&^f.seen != 0 {
		d.checkRequired(f)
	}
	return false
}

func (d *Decoder) openFields(f *Fields, table *KeyTable) {
	pos := d.pos
	f.keys, f.start = table.prepared(), pos
	if more := len(f.keys.required) - 1; more > 0 {
		d.seen = append(d.seen, make([]uint64, more)...)
	}
	if uint(pos) < uint(len(d.src)) && d.depth > 0 {
		if n := uint32(d.src[pos] - majorMap); n < 24 && n <= d.limits.MaxItems {
			d.pos, d.depth, f.left = pos+1, d.depth-1, int(n)
			return
		}
	}
	f.left = d.open(majorMap, Object).Left
}

// anyKey reads a key that is not the one expected, or is long or near the end of the input.
func (d *Decoder) anyKey(f *Fields, table *KeyTable) {
	// Keys nearly always come in the schema's order, with optional ones left out.
	i, key := -1, d.Key()
	for next, end := f.next, min(f.next+fewKeys/2, len(table.Names)); next < end && i < 0; next++ {
		if table.Names[next] == key {
			i = next
		}
	}
	if i < 0 {
		i = f.keys.find(key)
	}
	switch f.Index = i; {
	case d.failed:
	case i >= wordBits:
		f.next = i + 1
		d.Once(&d.seen[len(d.seen)-len(f.keys.required)+i/wordBits], uint(i%wordBits))
	case i >= 0:
		f.next = i + 1
		d.Once(&f.seen, uint(i))
	case table.Tolerant:
		d.TolerateKey()
	case !table.Open:
		d.Unknown()
	}
}

// constant reads the text, boolean or null that field must have.
func (d *Decoder) constant(field *cborField) {
	var same bool
	item := field.constant.item
	switch text, next := textAt(item, 0); {
	case next >= 0:
		same = d.Key() == text
	case item != rawNull:
		same = d.Bool() == (item[0] == itemTrue)
	case d.Null():
		return
	default:
		d.Expect(Null)
	}
	if !same {
		d.Unlisted(field.refusal)
	}
}

func (d *Decoder) checkRequired(f *Fields) {
	rest := len(d.seen) - (len(f.keys.required) - 1)
	for word, required := range f.keys.required {
		seen := f.seen
		if word > 0 {
			seen = d.seen[rest+word-1]
		}
		if absent := required &^ seen; absent != 0 {
			d.Missing(1, f.keys.names[word*wordBits+bits.TrailingZeros64(absent)])
		}
	}
	d.seen = d.seen[:rest]
}

// OtherKey checks and copies the key just read, which is not in the table.
func (d *Decoder) OtherKey() string {
	key, _ := textAt(d.src, d.last)
	return d.Keep(key)
}

// SortedKeys holds the keys of a map in the order that they are written.
type SortedKeys struct{ List []string }

var (
	sortedKeys = sync.Pool{New: func() any { return new(SortedKeys) }}
	noKeys     SortedKeys
)

// SortKeys returns m's keys. Release must follow.
//
//go:noinline
func SortKeys[T any](m map[string]T) *SortedKeys {
	if len(m) == 0 {
		return &noKeys
	}
	keys := takeKeys(len(m))
	i := 0
	for key := range m {
		keys.List[i] = key
		i++
	}
	keys.sort()
	return keys
}

func takeKeys(n int) *SortedKeys {
	keys := sortedKeys.Get().(*SortedKeys) //nolint:errcheck // the pool holds nothing else
	keys.List = slices.Grow(keys.List[:0], n)[:n]
	return keys
}

//go:noinline
func (k *SortedKeys) sort() { slices.Sort(k.List) }

// Release gives up k.
//
//go:noinline
func (k *SortedKeys) Release() {
	if k != &noKeys && cap(k.List) <= keptSlots {
		clear(k.List)
		sortedKeys.Put(k)
	}
}

// Declared fails key, which is about to be appended to b from the map named group, if it is in the table.
//
//go:noinline
func (e *Encoder) Declared(b []byte, table *KeyTable, key, group string) {
	if table.prepared().find(key) >= 0 {
		e.Reject(b, "is a declared key, and cannot be in "+group)
	}
}
