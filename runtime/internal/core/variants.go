package core

import (
	"math/bits"
	"slices"
	"sync"
)

// A VariantTable holds the keys that each of some object variants declares.
type VariantTable struct {
	Variants []VariantKeys

	once sync.Once
	keys []string       // the key of each bit
	bits map[string]int // the bit of each key, where there are many
	// declared and required hold a mask of so many words for each variant.
	declared, required []uint64
	words              int
}

// A VariantKeys is the keys of one variant.
type VariantKeys struct {
	Required, Optional []string
	// Closed is set where the variant refuses all others.
	Closed bool
}

// fewVariantKeys is the most keys that are quicker to compare than to hash.
const fewVariantKeys = 16

func (t *VariantTable) prepare() {
	t.bits = map[string]int{}
	for _, v := range t.Variants {
		for _, key := range slices.Concat(v.Required, v.Optional) {
			if _, ok := t.bits[key]; !ok {
				t.bits[key], t.keys = len(t.keys), append(t.keys, key)
			}
		}
	}
	t.words = len(t.keys)/64 + 1
	t.declared, t.required = make([]uint64, t.words*len(t.Variants)), make([]uint64, t.words*len(t.Variants))
	for i, v := range t.Variants {
		for j, key := range slices.Concat(v.Required, v.Optional) {
			word, bit := i*t.words+t.bits[key]/64, uint64(1)<<(t.bits[key]%64)
			if t.declared[word] |= bit; j < len(v.Required) {
				t.required[word] |= bit
			}
		}
	}
}

// PresentKeys is which keys of a table one object has.
type PresentKeys struct {
	table *VariantTable
	count int // with the keys that no variant declares
	first uint64
	more  []uint64 // the other words, for a table of many keys
}

// NoKeys returns the keys of an empty object, to which Add adds.
func (t *VariantTable) NoKeys() PresentKeys {
	t.once.Do(t.prepare)
	p := PresentKeys{table: t}
	if t.words > 1 {
		p.more = make([]uint64, t.words-1)
	}
	return p
}

// Add records a key of the object.
func (p *PresentKeys) Add(key string) {
	p.count++
	bit := -1
	if t := p.table; len(t.keys) <= fewVariantKeys {
		bit = slices.Index(t.keys, key)
	} else if i, ok := t.bits[key]; ok {
		bit = i
	}
	if bit >= 64 {
		p.more[bit/64-1] |= 1 << (bit % 64)
	} else if bit >= 0 {
		p.first |= 1 << bit
	}
}

// keysAt returns the keys of the item at pos, which need be neither a map nor well formed.
func (t *VariantTable) keysAt(src string, pos int) PresentKeys {
	p := t.NoKeys()
	for key := range keysOfMap(src, pos) {
		p.Add(key)
	}
	return p
}

// keysOfMap yields each key of the unchecked item at pos with its offset, as far as that is a map.
func keysOfMap(src string, pos int) func(yield func(string, int) bool) {
	return func(yield func(string, int) bool) {
		major, n, pos := head(src, pos)
		for ; major == majorMap && n > 0 && uint(pos) < uint(len(src)); n-- {
			key, next := textAt(src, pos)
			if next < 0 || !yield(key, pos) || n == 1 {
				return
			}
			pos = skip(src, next)
		}
	}
}

// among counts the present keys in a variant's mask.
func (p *PresentKeys) among(masks []uint64, variant int) int {
	masks = masks[variant*p.table.words:]
	n := bits.OnesCount64(p.first & masks[0])
	for i, word := range p.more {
		n += bits.OnesCount64(word & masks[i+1])
	}
	return n
}

// declared counts the present keys that a variant declares. Without a table that is none.
func (p *PresentKeys) declared(variant int) int {
	if p.table == nil {
		return 0
	}
	return p.among(p.table.declared, variant)
}

// misfits counts the keys that a variant misses or, unless tolerant, refuses.
func (p *PresentKeys) misfits(variant int, tolerant bool) int {
	v := &p.table.Variants[variant]
	n := len(v.Required) - p.among(p.table.required, variant)
	if v.Closed && !tolerant {
		n += p.count - p.declared(variant)
	}
	return n
}

// After returns the variant to attempt after previous, which is -1 at first, or -1 where none is left.
// Of those that the keys do not rule out it is the one that declares most of them, and the first on a tie.
func (p *PresentKeys) After(previous int, tolerant bool) int {
	ceiling := p.count + 1
	if previous >= 0 {
		ceiling = p.declared(previous)
	}
	best, most := -1, -1
	for i := range p.table.Variants {
		if n := p.declared(i); n > most && (n < ceiling || (n == ceiling && i > previous)) && p.misfits(i, tolerant) == 0 {
			best, most = i, n
		}
	}
	return best
}

// nearest returns the variant that declares most of the keys, and of those has the fewest misfits.
func (p *PresentKeys) nearest(tolerant bool) int {
	best := 0
	for i := range p.table.Variants {
		if n, most := p.declared(i), p.declared(best); n > most || (n == most && p.misfits(i, tolerant) < p.misfits(best, tolerant)) {
			best = i
		}
	}
	return best
}

// Blame follows a dispatch by keys of the item that began at start. Where that has failed, and the
// variant nearest to the item was ruled out by a key, that key becomes the failure.
func (d *Decoder) Blame(start int, table *VariantTable) {
	if d.failed {
		d.blameAt(start, table)
	}
}

func (d *Decoder) blameAt(start int, table *VariantTable) {
	if d.failure.cause == Schema {
		keys := table.keysAt(d.src, start)
		d.blame(start, &keys)
	}
}

func (d *Decoder) blame(start int, keys *PresentKeys) {
	nearest := keys.nearest(d.tolerant())
	if KindAt(d.src, start) != Object || keys.misfits(nearest, d.tolerant()) == 0 {
		return
	}
	v, f := keys.table.Variants[nearest], failure{cause: Schema, reached: d.failure.reached, understood: d.failure.understood}
	missing := slices.Clone(v.Required)
	for key, at := range keysOfMap(d.src, start) {
		if i := slices.Index(missing, key); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else if v.Closed && !d.tolerant() && !slices.Contains(v.Optional, key) {
			f.offset, f.message = at, msgUnknownKey
			d.failure = f
			return
		}
	}
	if len(missing) > 0 {
		f.offset, f.message, f.key, f.hasKey = start, "missing key", missing[0], true
		d.failure = f
	}
}
