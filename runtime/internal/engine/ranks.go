package engine

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// ranks orders some variants by how well they suit the keys of an object.
type ranks struct {
	given []variantKeys

	once sync.Once
	keys syntax.Index // the key of each bit
	// declared and required hold a mask of so many words for each variant.
	declared, required []uint64
	words              int
}

// variantKeys is the keys of one variant. Where table is set they are taken from that, when they are first needed.
type variantKeys struct {
	table              *Table
	required, optional []string
	// closed is set where the schema refuses all others.
	closed bool
}

func (v *variantKeys) takeFromTable() {
	n := v.table.node().unwrapped()
	if n.op != opStruct && n.op != opRareStruct {
		return
	}
	v.closed = !slices.ContainsFunc(n.object.groups, func(g group) bool { return !g.tolerated })
	for i := range n.object.fields {
		if f := &n.object.fields[i]; f.required[EitherWay] {
			v.required = append(v.required, f.key)
		} else if !f.forbidden {
			v.optional = append(v.optional, f.key)
		}
	}
}

func (r *ranks) prepare() {
	var keys []string
	bitOf := map[string]int{}
	for i := range r.given {
		if r.given[i].table != nil {
			r.given[i].takeFromTable()
		}
		for _, key := range slices.Concat(r.given[i].required, r.given[i].optional) {
			if _, ok := bitOf[key]; !ok {
				bitOf[key], keys = len(keys), append(keys, key)
			}
		}
	}
	r.keys, r.words = syntax.NewIndex(keys), len(keys)/64+1
	r.declared, r.required = make([]uint64, r.words*len(r.given)), make([]uint64, r.words*len(r.given))
	for i, v := range r.given {
		for j, key := range slices.Concat(v.required, v.optional) {
			word, bit := i*r.words+bitOf[key]/64, uint64(1)<<(bitOf[key]%64)
			if r.declared[word] |= bit; j < len(v.required) {
				r.required[word] |= bit
			}
		}
	}
}

// presentKeys is which of the variants' keys one object has.
type presentKeys struct {
	ranks *ranks
	count int // with the keys that no variant declares
	first uint64
	more  []uint64 // the other words, for variants with many keys
}

// keysAt returns the keys of the value at pos, which need be neither an object nor valid.
func (r *ranks) keysAt(doc *tree.Doc, pos int) presentKeys {
	r.once.Do(r.prepare)
	p := presentKeys{ranks: r, more: make([]uint64, r.words-1)}
	if doc.Kind(pos) != syntax.Object {
		return p
	}
	for c := doc.Children(pos); doc.Next(&c); p.count++ {
		if bit := r.keys.Find(c.Key); bit >= 64 {
			p.more[bit/64-1] |= 1 << (bit % 64)
		} else if bit >= 0 {
			p.first |= 1 << bit
		}
	}
	return p
}

// among counts the present keys in a variant's mask.
func (p *presentKeys) among(masks []uint64, variant int) int {
	masks = masks[variant*p.ranks.words:]
	n := bits.OnesCount64(p.first & masks[0])
	for i, word := range p.more {
		n += bits.OnesCount64(word & masks[i+1])
	}
	return n
}

// declared counts the present keys that a variant declares. Without ranks that is none.
func (p *presentKeys) declared(variant int) int {
	if p.ranks == nil {
		return 0
	}
	return p.among(p.ranks.declared, variant)
}

// misfits counts the keys that a variant misses or, for a strict decoder, refuses.
func (p *presentKeys) misfits(variant int, level Tolerance) int {
	v := &p.ranks.given[variant]
	n := len(v.required) - p.among(p.ranks.required, variant)
	if v.closed && level == Strict {
		n += p.count - p.declared(variant)
	}
	return n
}

// after returns the variant to attempt after previous, which is -1 at first, or -1 where none is left. Of those
// that the keys do not rule out it is the one that declares most of them, and the first on a tie.
// A lenient decoder may fill in what is missing, so the keys rule out nothing for it.
func (p *presentKeys) after(previous int, level Tolerance) int {
	ceiling := p.count + 1
	if previous >= 0 {
		ceiling = p.declared(previous)
	}
	best, most := -1, -1
	for i := range p.ranks.given {
		if n := p.declared(i); n > most && (n < ceiling || (n == ceiling && i > previous)) && (level >= Lenient || p.misfits(i, level) == 0) {
			best, most = i, n
		}
	}
	return best
}

// nearest returns the variant that declares most of the keys, and of those has the fewest misfits.
func (p *presentKeys) nearest(level Tolerance) int {
	best := 0
	for i := range p.ranks.given {
		if n, most := p.declared(i), p.declared(best); n > most || (n == most && p.misfits(i, level) < p.misfits(best, level)) {
			best = i
		}
	}
	return best
}

// blame follows a failure in the object at start. Where the variant
// nearest to the object was ruled out by a key, that key becomes the failure.
func (d *Decoder) blame(start int, keys *presentKeys) {
	doc, nearest := d.doc(), keys.nearest(d.level)
	if doc.Kind(start) != syntax.Object || d.level >= Lenient || keys.misfits(nearest, d.level) == 0 {
		return
	}
	v, f := keys.ranks.given[nearest], failure{cause: syntax.Schema, reached: d.failure.reached, understood: d.failure.understood}
	missing := slices.Clone(v.required)
	for c := doc.Children(start); doc.Next(&c); {
		if i := slices.Index(missing, c.Key); i >= 0 {
			missing = slices.Delete(missing, i, i+1)
		} else if v.closed && d.level == Strict && !slices.Contains(v.optional, c.Key) {
			f.offset, f.text = c.KeyAt, msgUnknownKey
			d.failure = f
			return
		}
	}
	if len(missing) > 0 {
		f.offset, f.reason, f.text = start, missingKey, missing[0]
		d.failure = f
	}
}
