package check

import (
	"hash/maphash"

	"github.com/protogen/protogen/runtime/internal/syntax"
	"github.com/protogen/protogen/runtime/internal/tree"
)

// An element is an item of an array.
type element struct{ index, pos int }

// repeats adds e to seen, which is by hash, or returns the index of an element there that equals it.
func (c *Checker) repeats(seen map[uint64]element, e element) (index int, ok bool) {
	for hash := c.digest(e.pos).hash; ; hash++ {
		earlier, taken := seen[hash]
		if !taken {
			seen[hash] = e
			return 0, false
		}
		if same, _, _ := tree.Equal(&c.Doc, earlier.pos, &c.Doc, e.pos); same {
			return earlier.index, true
		}
	}
}

// A digest is an item's end, and a hash that is the same for items that JSON Schema calls equal.
type digest struct {
	hash uint64
	end  int
}

// digestSeed is random, so that no sender can choose items whose hashes collide.
var digestSeed = maphash.MakeSeed()

// digest remembers what was costly, so that arrays inside one another do not each read what the innermost holds.
func (c *Checker) digest(pos int) digest {
	kind := c.Doc.Kind(pos)
	switch kind {
	case syntax.Integer, syntax.Fraction:
		return digest{maphash.Comparable(digestSeed, c.Doc.Number(pos)), c.skip(pos)}
	case syntax.Null, syntax.Boolean, syntax.String:
		return digest{maphash.String(digestSeed, c.Doc.Tag(pos)), c.skip(pos)}
	}
	if d, ok := c.digests[pos]; ok {
		return d
	}
	before, d, child := c.steps, digest{hash: uint64(kind)}, c.Doc.Children(pos)
	for c.Doc.Next(&child) {
		c.steps++
		value := c.digest(child.At)
		if child.End = value.end; kind == syntax.Object {
			d.hash += combine(maphash.String(digestSeed, child.Key), value.hash) // a sum, since order does not count
		} else {
			d.hash = combine(d.hash, value.hash)
		}
	}
	if d.end = c.Doc.EndOfAll(&child); c.steps-before >= costlyCheck {
		if c.digests == nil {
			c.digests = map[int]digest{}
		}
		c.digests[pos], c.steps = d, before
	}
	return d
}

func combine(a, b uint64) uint64 { return maphash.Comparable(digestSeed, [2]uint64{a, b}) }
