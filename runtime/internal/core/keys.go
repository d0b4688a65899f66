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

	index atomic.Pointer[keyIndex]
	json  atomic.Pointer[jsonKeys]
}

// A keyIndex is the searchable form of a KeyTable.
type keyIndex struct {
	names []string
	words []keyWords
	// required has a bit for each name.
	required []uint64
	byName   map[string]int // nil for a few names
}

// keyWords are the first sixteen bytes of a key's CBOR, and the masks that leave out what follows a shorter one.
type keyWords struct {
	first, firstMask, second, secondMask uint64
	size                                 int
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
		item := appendText(nil, name)
		masks, padded := prefixMasks[min(len(item), 16)], Borrow(append(item, make([]byte, 16)...))
		x.words = append(x.words, keyWords{load64(padded, 0), masks[0], load64(padded, 8), masks[1], len(item)})
		if x.byName != nil {
			x.byName[name] = i
		}
	}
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

// Field reads the next key of a map, and reports whether there was one. It opens and closes the
// map, and fails for a key that is repeated, missing or, unless the table is open, unknown.
func (d *Decoder) Field(f *Fields, table *KeyTable) bool {
	if f.keys == nil {
		span := d.open(majorMap, Object)
		f.keys, f.start, f.left = table.prepared(), span.Start, span.Left
		if more := len(f.keys.required) - 1; more > 0 {
			d.seen = append(d.seen, make([]uint64, more)...)
		}
	}
	if f.left--; f.left < 0 || d.failed {
		d.depth++
		d.last = f.start
		if required := f.keys.required; len(required) > 1 || required[0]&^f.seen != 0 {
			d.checkRequired(f)
		}
		return false
	}
	// Keys nearly always come in the schema's order, with optional ones left out.
	if src, pos := d.src, d.pos; pos+16 <= len(src) {
		words, first := f.keys.words, load64(src, pos)
		for i, end := f.next, min(len(words), f.next+fewKeys, wordBits); i < end; i++ {
			w := &words[i]
			if first&w.firstMask != w.first || load64(src, pos+8)&w.secondMask != w.second {
				continue
			}
			if w.size > 16 || f.seen&(1<<uint(i)) != 0 {
				break
			}
			f.Index, f.next, f.seen = i, i+1, f.seen|1<<uint(i)
			d.last, d.pos = pos, pos+w.size
			return true
		}
	}
	return d.anyField(f, table)
}

func (d *Decoder) anyField(f *Fields, table *KeyTable) bool {
	i := f.next
	if key := d.Key(); i >= len(table.Names) || table.Names[i] != key {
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
	case !table.Open:
		d.Unknown()
	}
	return !d.failed || d.Field(f, table)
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
